"""Measures what each routine costs on each kernel. Contexts choose their kernels by it."""

from collections.abc import Sequence
from dataclasses import replace

from gentune.backends.kernels import Kernel
from gentune.codegen.bundle import Bundle
from gentune.families.registry import family_of, select_operations
from gentune.operations.record import by_main_routine
from gentune.plan import MOST_CYCLES, Cost, Plan
from gentune.search.session import Session
from gentune.toolchain.workloads import Workload, workload_cases

_ITEMS = 256  # enough for a call's own cost to stop mattering
_BLOCKS = 8  # with one, a wide kernel would seem to pay for a call in every block
_ROW_BYTES = 8192
_SECONDS_A_CASE = 0.008


def with_measured_costs(
    session: Session, plan: Plan, bundle: Bundle, kernels: Sequence[Kernel], most_seconds: float
) -> Plan:
    """A line through the times of one block and of several, for each kernel and routine."""
    session.progress("timing each function on each kernel")
    timed_by = by_main_routine(select_operations(plan.target))
    points, whole_group = {}, {}
    for source in (source for source in bundle.kernels if source.kernel in kernels):
        name, lanes = source.kernel.name, source.kernel.lanes
        for routine, op in timed_by.items():
            if routine in ("block_pack", "block_unpack"):  # blocks never leave their kernel
                continue
            inverts = routine in source.inverting
            blocks = (
                source.group if inverts else max(1 if op.needs_curve else _BLOCKS, _ITEMS // lanes)
            )
            blocks = min(blocks, 8) if op.needs_curve else blocks
            if op.is_bulk and not op.extents:  # a block may take a single cycle
                blocks = max(blocks, _ROW_BYTES // (lanes * plan.target.field.byte_length))
            whole_group[name, routine] = inverts and blocks == source.group
            points[name, routine] = [Workload(op.name, name, n * lanes) for n in (1, blocks)]
    workloads = list(dict.fromkeys(w for pair in points.values() for w in pair))
    seconds = min(most_seconds, _SECONDS_A_CASE * len(workloads))
    timings = session.harness.race(*workload_cases(session.harness, bundle, workloads), seconds)
    cycles = {w: timing.cycles for w, timing in zip(workloads, timings, strict=True)}

    costs: dict[str, dict[str, Cost]] = {kernel.name: {} for kernel in kernels}
    for (name, routine), (one, many) in points.items():
        blocks = many.n // one.n
        block = cycles[many] / blocks
        # A full group's inversion recurs in every group, so it counts among the blocks' costs.
        if blocks > 1 and not whole_group[name, routine]:
            block = min(block, max(block / 4, (cycles[many] - cycles[one]) / (blocks - 1)))
        call = max(0, cycles[one] - block)
        costs[name][routine] = Cost(*(min(MOST_CYCLES, round(x)) for x in (call, max(1, block))))
    cpu = session.harness.machine.cpu
    measured = {name: plan.kernels[name].tuned_on(cpu, each) for name, each in costs.items()}
    return replace(plan, kernels={**plan.kernels, **measured})


class Routes:
    """What a default context does under a plan, on a CPU where it may use these kernels."""

    def __init__(self, plan: Plan, bundled: Sequence[Kernel], usable: Sequence[Kernel]) -> None:
        ops = select_operations(plan.target)
        routines = list(dict.fromkeys(routine for op in ops for routine in op.routines))
        costs = family_of(plan.target).costs(plan, bundled, routines, plan.order)
        self.costs = {k: dict(zip(routines, costs[k], strict=True)) for k in costs if k in usable}

    def kernel(self, routine: str, n: int) -> Kernel:
        if routine.startswith("block_"):
            return next(iter(self.costs))
        return min(self.costs, key=lambda kernel: self._cycles(kernel, routine, n))

    def cycles(self, routine: str, n: int) -> int:
        return self._cycles(self.kernel(routine, n), routine, n)

    def _cycles(self, kernel: Kernel, routine: str, n: int) -> int:
        call, block = self.costs[kernel][routine]
        return call + block * -(-n // kernel.lanes)
