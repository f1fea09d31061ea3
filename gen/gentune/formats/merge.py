"""Joins plans for one target, such as those tuned on different machines."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gentune.backends.kernels import ALL_KERNELS
from gentune.errors import InputError
from gentune.messages import Notify, ignore
from gentune.plan import KernelPlan, Plan, described, same_target

_MUST_AGREE = ("profile", "order", "ops", "single_header", "method", "table_bytes")


def merge_plans(plans: Sequence[tuple[Path, Plan]], notify: Notify = ignore) -> Plan:
    """Each kernel takes its best entry, and the first of equals. Says which that was."""
    offers: dict[str, list[tuple[Path, KernelPlan]]] = {}
    for path, plan in plans:
        _require_agreement(*plans[0], path, plan)
        for name, entry in plan.kernels.items():
            offers.setdefault(name, []).append((path, entry))

    entries = {}
    for name, rivals in sorted(offers.items()):
        path, entries[name] = min(rivals, key=lambda rival: _precedence(name, rival[1]))
        notify(f"{name}: from {path}, {entries[name].origin}")
    selected = {name for _, plan in plans for name in plan.selection or plan.kernels}
    selection = sorted(selected) if any(plan.selection for _, plan in plans) else []
    return replace(plans[0][1], kernels=entries, selection=tuple(selection))


def _require_agreement(first_path: Path, first: Plan, path: Path, plan: Plan) -> None:
    if not same_target(first.target, plan.target):
        raise InputError(
            f"{first_path} is a plan for {described(first.target)}, "
            f"but {path} is for another target, {described(plan.target)}.",
            "Merge only plans for the same field and curve.",
        )
    if first.target.formulas != plan.target.formulas:
        raise InputError(
            f"{first_path} and {path} have different formulas.",
            "Give both the same; `gen-tune emit PLAN --formulas FILE.py ...` changes them.",
        )
    for option in _MUST_AGREE:
        if (one := getattr(first, option)) != (other := getattr(plan, option)):
            flag = "--" + option.replace("_", "-")
            raise InputError(
                f"{first_path} has {_stated(flag, one)}, but {path} has {_stated(flag, other)}.",
                f"Give both the same {flag}; `gen-tune emit PLAN {flag} ...` changes it.",
            )


def _stated(flag: str, value: object) -> str:
    if value is None or value is False or value == ():
        return f"no {flag}"
    return flag if value is True else f"{flag} {','.join(value) if type(value) is tuple else value}"


def _precedence(name: str, entry: KernelPlan) -> tuple[bool, bool, bool, int]:
    """Measured entries come first, the user's before shipped ones. A portable kernel takes the
    slowest machine's: with a faster one's cycles it would look better than the slow machine's own
    vector kernels."""
    cost = entry.costs.get("block_mul")
    slowness = cost.block if cost and ALL_KERNELS[name].isa.is_portable else 0
    return not entry.measured_on, entry.is_shipped, entry.is_simulated, -slowness
