"""Chooses the fewest bundles that hold every method of every kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from gentune.backends.kernels import Kernel
from gentune.families.family import KernelSource
from gentune.families.registry import METHODS, family_of, operation_of
from gentune.plan import FIXED, LADDER, Method, Plan
from gentune.reference.target import Target


class Variant(NamedTuple):
    plan: Plan
    kernels: Sequence[Kernel]
    ops: Sequence[str]


def variants(whole: Variant, every_width: bool, every_operation: bool) -> Iterator[Variant]:
    """The plan itself, and then each kernel's next methods, as long as any has one left.

    Unless `every_operation`, those serve only one of the operations that share a main routine.
    """
    yield whole
    plan, kernels, ops = whole
    family = family_of(plan.target)
    if not every_operation:
        ops = list(
            {operation_of(family.target, op).routines[:1]: op for op in reversed(ops)}.values()
        )
    served = {op: family.roles_in(operation_of(family.target, op)) for op in ops}
    roles = [role for role in family.roles if any(role in each for each in served.values())]
    turns = [_other_methods(plan, kernel, roles, every_width) for kernel in kernels]
    for turn in zip_longest(*turns):
        methods = {kernel: each for kernel, each in zip(kernels, turn, strict=True) if each}
        changed = {role for each in methods.values() for role in each}
        wanted = [op for op in whole.ops if changed & set(served.get(op, ()))]
        entries = {
            kernel.name: replace(
                plan.kernels[kernel.name], methods=family.kernel_methods(plan, kernel) | each
            )
            for kernel, each in methods.items()
        }
        other = Plan(plan.target, entries)
        # Each table gets as many bytes as one of the plan's own.
        room = plan.table_bytes // _tables(plan, kernels) * _tables(other, list(methods))
        yield Variant(replace(other, table_bytes=room), list(methods), wanted)


def method_of(op: str, target: Target, source: KernelSource) -> str:
    return "+".join(
        source.methods[role] for role in family_of(target).roles_in(operation_of(target, op))
    )


def _other_methods(
    plan: Plan, kernel: Kernel, roles: Sequence[str], every_width: bool
) -> list[dict[str, Method]]:
    """The tuner's candidates, and the ladder as the measure of them all."""
    columns, family = [], family_of(plan.target)
    for role in roles:
        is_forced = plan.method and role in METHODS[plan.method.name].roles
        ladder = [LADDER] * (family.allows(LADDER) and not is_forced)
        kinds: dict[object, Method] = {}
        for method in family.method_candidates(plan, kernel, role) + ladder:
            kinds.setdefault(method if every_width else method.name, method)
        columns.append(list(kinds.values())[1:])
    return [
        {role: method for role, method in zip(roles, row, strict=True) if method}
        for row in zip_longest(*columns)
    ]


def _tables(plan: Plan, kernels: Sequence[Kernel]) -> int:
    fixed = {
        (k.backend, family_of(plan.target).kernel_methods(plan, k).get(FIXED)) for k in kernels
    }
    return sum(method not in (None, LADDER) for _, method in fixed) or 1
