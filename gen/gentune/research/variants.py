"""Chooses the fewest bundles that hold every method of every kernel."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import singledispatch
from itertools import zip_longest
from typing import NamedTuple

from gentune.backends.kernels import Kernel
from gentune.emit import genus2
from gentune.emit.kernel import KernelSource
from gentune.emit.operations import OPERATIONS
from gentune.emit.parts import FIXED_BASE, VARIABLE_BASE
from gentune.emit.routines import needs
from gentune.emit.scheme import Scheme, schemes
from gentune.plans.methods import FIXED, LADDER, ROLES, VARIABLE, Method
from gentune.plans.plan import Plan
from gentune.reference.genus2.target import Genus2Target
from gentune.reference.target import Target
from gentune.tune.methods import method_candidates


class Variant(NamedTuple):
    plan: Plan
    kernels: Sequence[Kernel]
    ops: Sequence[str]


def variants(whole: Variant, every_width: bool, every_operation: bool) -> Iterator[Variant]:
    """The plan itself, and then each kernel's next methods, as long as any has one left.

    Unless `every_operation`, those serve only one of the operations that share a main routine.
    """
    yield whole
    yield from _others(whole.plan.target, whole, every_width, every_operation)


@singledispatch
def _others(
    target: Target, whole: Variant, every_width: bool, every_operation: bool
) -> Iterator[Variant]:
    plan, kernels, ops = whole
    if not every_operation:
        ops = list({OPERATIONS[op].routines[0]: op for op in reversed(ops)}.values())
    scheme = schemes(plan, kernels)[kernels[0]]
    served = {op: _roles(plan.target, op, scheme) for op in ops}
    roles = [role for role in ROLES if any(role in each for each in served.values())]
    turns = [_other_methods(plan, kernel, roles, every_width) for kernel in kernels]
    for turn in zip_longest(*turns):
        methods = {kernel: each for kernel, each in zip(kernels, turn, strict=True) if each}
        changed = {role for each in methods.values() for role in each}
        wanted = [op for op in whole.ops if changed & set(served.get(op, ()))]
        entries = {
            kernel.name: replace(plan.kernels[kernel.name], methods=_own(plan, kernel) | each)
            for kernel, each in methods.items()
        }
        other = Plan(plan.target, entries)
        # Each table gets as many bytes as one of the plan's own.
        room = plan.table_bytes // _tables(plan, kernels) * _tables(other, list(methods))
        yield Variant(replace(other, table_bytes=room), list(methods), wanted)


@_others.register
def _(
    target: Genus2Target, whole: Variant, every_width: bool, every_operation: bool
) -> Iterator[Variant]:
    """A model has one method, so only its widths are left."""
    plan, kernels, ops = whole
    for method in genus2.method_candidates(plan, kernels[0])[1:] if every_width else ():
        yield Variant(replace(plan, method=method), kernels, ops)


def method_of(op: str, target: Target, source: KernelSource) -> str:
    """As the kernel was written, so a comb that found no room shows as the ladder."""
    names = {FIXED: source.scheme.comb or LADDER, VARIABLE: source.scheme.variable}
    used = "+".join(str(names[role]) for role in _roles(target, op, source.scheme))
    return re.sub(r"_\d+x\d+", "", used).replace("_", "-")  # without a comb's shape


@singledispatch
def _roles(target: Target, op: str, scheme: Scheme) -> list[str]:
    used = [part for name in OPERATIONS[op].routines for part in needs(name, target, scheme).parts]
    return [role for role, part in ((FIXED, FIXED_BASE), (VARIABLE, VARIABLE_BASE)) if part in used]


@_roles.register
def _(target: Genus2Target, op: str, scheme: Scheme) -> list[str]:
    return [VARIABLE]


def _own(plan: Plan, kernel: Kernel) -> dict[str, Method]:
    return {role: method_candidates(plan, kernel, role)[0] for role in ROLES}


def _other_methods(
    plan: Plan, kernel: Kernel, roles: Sequence[str], every_width: bool
) -> list[dict[str, Method]]:
    """The tuner's candidates, and the ladder as the measure of them all."""
    columns = []
    for role in roles:
        is_forced = plan.method and role in plan.method.roles
        kinds: dict[object, Method] = {}
        for method in method_candidates(plan, kernel, role) + [LADDER] * (not is_forced):
            kinds.setdefault(method if every_width else method.name, method)
        columns.append(list(kinds.values())[1:])
    return [
        {role: method for role, method in zip(roles, row, strict=True) if method}
        for row in zip_longest(*columns)
    ]


def _tables(plan: Plan, kernels: Sequence[Kernel]) -> int:
    return len({(k.backend, s.comb) for k, s in schemes(plan, kernels).items() if s.comb}) or 1
