"""From a request to its plan: what the given plan says, unless a flag overrides it."""

from dataclasses import replace
from pathlib import Path

from gentune.api.console import notify
from gentune.api.requests import Bundling, Multiplying
from gentune.codegen.prefix import checked_prefix, default_prefix
from gentune.families.registry import select_operations
from gentune.formats.curves.target import load_target
from gentune.formats.plan import is_plan, read_plan
from gentune.messages import Notify
from gentune.operations.orders import check_order
from gentune.plan import SMALL, SPEED, USUAL_TABLE_BYTES, Plan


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


def with_options(plan: Plan, request: Bundling) -> Plan:
    """Also refuses what the target cannot have, as this comes before any long work."""
    ops, single_header = request.ops or plan.ops, request.single_header
    plan = replace(
        with_methods(with_profile(plan, request.profile), request),
        order=request.order or plan.order,
        ops=() if "all" in ops else tuple(sorted(set(ops))),
        single_header=plan.single_header if single_header is None else single_header,
    )
    check_order(plan.target, plan.order)
    select_operations(plan.target, plan.ops)
    return plan


def chosen_prefix(request: Bundling, plan: Plan) -> str:
    if request.prefix is None:
        return default_prefix(plan.target.name)
    return checked_prefix(request.prefix)
