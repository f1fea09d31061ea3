"""Which kernels a bundle has: those that its plan names, or the fewest that keep it fast."""

from collections.abc import Callable, Collection, Sequence
from itertools import combinations
from typing import NamedTuple

from gentune.backends.kernels import Kernel
from gentune.codegen.platform import best_first
from gentune.errors import InputError
from gentune.families.registry import family_of, select_operations
from gentune.isa.cpus import CPUS
from gentune.operations.record import Operation
from gentune.plan import Plan


class Tolerance(NamedTuple):
    """A call on each of these counts may take `factor` times the best cycles, and `cycles` more."""

    counts: Sequence[int]
    factor: float
    cycles: int = 0


def planned_kernels(plan: Plan) -> list[Kernel]:
    """Those that it selects, else those that it has entries for, else all."""
    family = family_of(plan.target)
    selected = [kernel for name, kernel in family.kernels.items() if name in plan.selection]
    return selected or in_profile(plan, family.select_kernels(usual=plan.kernels))


def in_profile(plan: Plan, kernels: Sequence[Kernel]) -> list[Kernel]:
    """A small bundle has those of the fewest lanes, less any that ask more of a CPU than another
    of its architecture with the same multiplier."""
    if not plan.is_small:
        return list(kernels)
    narrow = [kernel for kernel in kernels if kernel.lanes == min(k.lanes for k in kernels)]
    if not any(kernel.isa.is_portable for kernel in narrow):
        fallback = next((kernel for kernel in kernels if kernel.isa.is_fallback), None)
        narrow = [kernel for kernel in kernels if kernel in narrow or kernel is fallback]
    asked = [set(kernel.isa.features) for kernel in narrow if kernel.isa.features]
    return [k for k in narrow if not any(less < set(k.isa.features) for less in asked)]


def selected(plan: Plan, runnable: Sequence[Kernel]) -> list[Kernel]:
    """Those that are worth tuning for the plan."""
    kernels = [kernel for kernel in runnable if kernel.name in plan.selection or not plan.selection]
    kernels = kernels if plan.selection else in_profile(plan, kernels)
    if not kernels:
        raise InputError(
            f"this machine runs none of the chosen kernels: {', '.join(plan.selection)}.",
            "Choose others with --kernels, or add --estimate.",
        )
    return kernels


def lean_kernels(plan: Plan, among: Sequence[Kernel], wanted: Collection[Kernel]) -> list[Kernel]:
    """The fewest that keep the main functions within a tenth on common CPUs, and one fallback.

    The main functions of a curve are those that multiply points. Of the `wanted` kernels, those
    for any other architecture stay.
    """
    family, ops = family_of(plan.target), select_operations(plan.target, plan.ops)
    ops = [op for op in ops if family.roles_in(op)] or ops
    architectures = {kernel.isa.architecture for kernel in among}
    cpus = [cpu for cpu in CPUS if cpu.architecture in architectures] or CPUS
    chosen = {kernel for kernel in wanted if not any(cpu.runs(kernel.isa) for cpu in CPUS)}
    for architecture in dict.fromkeys(cpu.architecture for cpu in cpus):
        own = (cpu for cpu in cpus if cpu.architecture == architecture)
        usable = ([kernel for kernel in among if cpu.may_choose(kernel.isa)] for cpu in own)
        chosen |= {*fewest_kernels(plan, ops, [*filter(None, usable)], Tolerance((1, 512), 1.1))}
    # The last of the fewest lanes needs no 64-bit multiplier, which some CPUs time by its operands.
    portable = [kernel for kernel in reversed(among) if kernel.isa.is_fallback]
    chosen |= set(sorted(portable, key=lambda kernel: kernel.lanes)[:1])
    return [kernel for kernel in among if kernel in chosen]


def fewest_kernels(
    plan: Plan, ops: Sequence[Operation], cpus: Sequence[Collection[Kernel]], within: Tolerance
) -> list[Kernel]:
    """By the plan's costs. Each of the `cpus` is the kernels that a default context may use."""
    family = family_of(plan.target)
    # Blocks stay in the kernel that multiplies them best, whatever else is done to them.
    functions = {("block_mul",) if op.on_blocks else tuple(op.routines) for op in ops}
    routines = sorted({routine for function in functions for routine in function})
    everyone = [k for k in family.kernels.values() if any(k in cpu for cpu in cpus)]
    costs = family.costs(plan, everyone, routines, plan.order)

    def cycles(kernel: Kernel, routine: str, n: int) -> float:
        cost = costs[kernel][routines.index(routine)]
        if routine == "block_mul":
            return cost.block * n / kernel.lanes
        return cost.call + cost.block * -(-n // kernel.lanes)

    table = {(r, n): {k: cycles(k, r, n) for k in costs} for r in routines for n in within.counts}

    def times(kernels: Collection[Kernel]) -> list[float]:
        best = {key: min(map(each.__getitem__, kernels)) for key, each in table.items()}
        return [sum(best[r, n] for r in function) for function in functions for n in within.counts]

    limits = [[within.factor * time + within.cycles for time in times(cpu)] for cpu in cpus]

    def serve(chosen: Collection[Kernel]) -> bool:
        usable = ([kernel for kernel in chosen if kernel in cpu] for cpu in cpus)
        return all(
            kernels and all(x <= y for x, y in zip(times(kernels), limit, strict=True))
            for kernels, limit in zip(usable, limits, strict=True)
        )

    winners = {min(cpu, key=each.__getitem__) for cpu in cpus for each in table.values()}
    candidates = [kernel for kernel in everyone if kernel in winners]
    sizes = range(len(candidates) + 1)
    return next(list(x) for size in sizes for x in combinations(candidates, size) if serve(x))


def built_kernels(
    is_preferred: Callable[[Kernel], bool], plan: Plan, kernels: Sequence[Kernel]
) -> list[Kernel]:
    """Of those that run on a machine, a small bundle builds only the best."""
    if not plan.is_small:
        return list(kernels)
    narrow = best_first(kernels if plan.selection else in_profile(plan, kernels))
    return [next(filter(is_preferred, narrow), narrow[-1])]
