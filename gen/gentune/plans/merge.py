"""Joins plans for one target, such as those tuned on different machines."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gentune.backends.kernels import ALL_KERNELS
from gentune.errors import InputError
from gentune.inputs.messages import Notify, ignore
from gentune.plans.plan import KernelPlan, Plan, described


def merge_plans(plans: Sequence[tuple[Path, Plan]], notify: Notify = ignore) -> Plan:
    """Each kernel takes its best entry, and the first of equals. Says which that was."""
    first_path, first = plans[0]
    offers: dict[str, list[tuple[Path, KernelPlan]]] = {}
    for path, plan in plans:
        if (plan.target.field, plan.target.curve) != (first.target.field, first.target.curve):
            raise InputError(
                f"{first_path} is a plan for {described(first.target)}, "
                f"but {path} is for another target, {described(plan.target)}.",
                "Merge only plans for the same field and curve.",
            )
        if (plan.method, plan.table_bytes) != (first.method, first.table_bytes):
            notify(f"warning: {path} has another --method or --table-bytes; {first_path}'s stand")
        for name, entry in plan.kernels.items():
            offers.setdefault(name, []).append((path, entry))

    entries = {}
    for name, rivals in sorted(offers.items()):
        path, entries[name] = min(rivals, key=lambda rival: _precedence(name, rival[1]))
        cpu = entries[name].measured_on
        notify(f"{name}: from {path}, {f'measured on {cpu}' if cpu else 'estimated'}")
    return replace(first, kernels=entries)


def _precedence(name: str, entry: KernelPlan) -> tuple[bool, int]:
    """Measured entries come first. A portable kernel takes the slowest machine's: with a faster
    one's cycles it would look better than the slow machine's own vector kernels."""
    cost = entry.costs.get("block_mul")
    slowness = cost.block if cost and "portable" in ALL_KERNELS[name].isa.names else 0
    return not entry.measured_on, -slowness
