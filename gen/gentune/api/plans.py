"""From a request to its plan: what the given plan says, unless a flag overrides it."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from gentune.api.console import notify
from gentune.api.requests import Bundling, Multiplying
from gentune.codegen.prefix import checked_prefix, default_prefix
from gentune.families.registry import select_operations, without_all
from gentune.formats.curves.target import load_target
from gentune.formats.formulas import Function, formulas_in_file, with_functions
from gentune.formats.plan import is_plan, read_plan
from gentune.messages import Notify
from gentune.operations.formulas import ROUTINE_PREFIX
from gentune.operations.orders import check_order
from gentune.plan import SMALL, SPEED, USUAL_TABLE_BYTES, Plan
from gentune.tracing.formula import USERS


def load_target_or_plan(text: str, notify: Notify = notify) -> Plan:
    """A target comes as a plan without kernels."""
    return read_plan(Path(text), notify) if is_plan(text) else Plan(load_target(text, notify), {})


def with_profile(plan: Plan, profile: str | None) -> Plan:
    """Bytes for tables that were one profile's usual ones become the other's."""
    usual = {SPEED: USUAL_TABLE_BYTES, SMALL: 0}
    if profile and plan.table_bytes == usual[plan.profile]:
        plan = replace(plan, table_bytes=usual[profile])
    return replace(plan, profile=profile or plan.profile)


def with_methods(plan: Plan, request: Multiplying) -> Plan:
    table_bytes = plan.table_bytes if request.table_bytes is None else request.table_bytes
    return replace(plan, method=request.method or plan.method, table_bytes=table_bytes)


def with_formulas(plan: Plan, given: Iterable[Function | str | os.PathLike[str]]) -> Plan:
    """Functions or their files, in the place of the plan's own. What was timed of others goes."""
    files = (formulas_in_file(Path(x)) if isinstance(x, str | os.PathLike) else [x] for x in given)
    if not (functions := [function for each in files for function in each]):
        return plan
    target = with_functions(plan.target, functions)
    gone = {program.name for program in {*plan.target.formulas} - {*target.formulas}}
    kernels = {
        name: replace(
            entry,
            costs={
                k: x for k, x in entry.costs.items() if k not in {ROUTINE_PREFIX + x for x in gone}
            },
            variants={k: x for k, x in entry.variants.items() if k not in gone or x != USERS},
        )
        for name, entry in plan.kernels.items()
    }
    kept = {*plan.ops} - {name.lower() for name in gone - {x.name for x in target.formulas}}
    own = {x.name.lower() for x in target.formulas if not x.is_variant}
    ops = (kept | own if kept.isdisjoint(own) else kept) if plan.ops else set()
    return replace(plan, target=target, kernels=kernels, ops=tuple(sorted(ops)))


def with_options(plan: Plan, request: Bundling) -> Plan:
    """Also refuses what the target cannot have, as this comes before any long work."""
    ops, single_header = without_all(plan.target, request.ops or plan.ops), request.single_header
    plan = replace(
        with_methods(with_profile(plan, request.profile), request),
        order=request.order or plan.order,
        ops=ops,
        single_header=plan.single_header if single_header is None else single_header,
    )
    plan = with_formulas(plan, request.formulas)
    check_order(plan.target, plan.order)
    select_operations(plan.target, plan.ops)
    return plan


def chosen_prefix(request: Bundling, plan: Plan) -> str:
    if request.prefix is None:
        return default_prefix(plan.target.name)
    return checked_prefix(request.prefix)
