"""Finds each kernel's plan: the user's, else a shipped one, else the cost model's."""

import json
import tomllib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from gentune.backends.kernels import Kernel
from gentune.backends.representation import representation
from gentune.data import data_folder
from gentune.errors import InputError
from gentune.families.registry import family_of
from gentune.formats.curves.record import target_to_record
from gentune.formats.plan import read_entry
from gentune.messages import Notify, ignore, quoted
from gentune.operations.formulas import ROUTINE_PREFIX
from gentune.plan import FIXED, KernelPlan, Plan
from gentune.reference.target import Target


def complete_plan(
    given: Plan, kernels: Iterable[Kernel], cpu: str | None = None, notify: Notify = ignore
) -> Plan:
    """`given` with an entry for each of the kernels. Says where each comes from."""
    target, entries = given.target, dict(given.kernels)
    shipped = _shipped(target, cpu)
    for kernel in kernels:
        if kernel.name in entries:
            source = "the given plan"
        elif kernel.name in shipped:
            source, entries[kernel.name] = shipped[kernel.name]
        else:
            source = "the cost model"
            entries[kernel.name] = KernelPlan(family_of(target).default_choices(kernel))
        notify(f"{kernel.name}: from {source}, {entries[kernel.name].origin}")
    return replace(given, kernels=entries)


def _shipped(target: Target, cpu: str | None) -> dict[str, tuple[str, KernelPlan]]:
    found: dict[str, tuple[str, KernelPlan]] = {}
    for folder in _folders(cpu):
        for path, kernels in _plans_over(folder, target):
            source = f"the shipped plan {folder.name}/{path.name}"
            for name in (kernels.keys() & family_of(target).kernels.keys()) - found.keys():
                stored = kernels[name]
                if path.stem != target.name:  # it may name formulas that this target lacks
                    stored = stored | {"inline": None, "variants": {}}
                entry = replace(read_entry(target, name, stored), is_shipped=True)
                if entry.is_simulated:  # a comb of its own would take bytes from the others'
                    methods = {role: x for role, x in entry.methods.items() if role != FIXED}
                    entry = replace(entry, methods=methods)
                kept = entry if path.stem == target.name else borrowed(entry, target)
                if target.curve or not representation(target.field, entry.choices).changes_basis:
                    found[name] = source, kept
    return found


def borrowed(entry: KernelPlan, target: Target) -> KernelPlan:
    """What carries over from another target: all but what depends on b or on the cofactor."""
    entry = replace(entry, variants={})
    if entry.inline:
        known = family_of(target).formulas()
        entry = replace(entry, inline=tuple(x for x in entry.inline if x in known) or None)
    if target.curve:
        costs = {
            key: cost
            for key, cost in entry.costs.items()
            if key != "in_subgroup" and not key.startswith(ROUTINE_PREFIX)
        }
        methods = {role: each for role, each in entry.methods.items() if role == "fixed_base"}
        return replace(entry, costs=costs, methods=methods)
    costs = {key: cost for key, cost in entry.costs.items() if key.startswith(("field_", "block_"))}
    return replace(entry, costs=costs, methods={})


def _folders(cpu: str | None) -> list[Path]:
    root = data_folder("strategies")
    names: list[str] = tomllib.loads((root / "defaults.toml").read_text("utf-8"))["order"]
    known = sorted(path.name for path in root.iterdir() if path.is_dir())
    if cpu is not None and cpu.lower() not in known:
        raise InputError(
            f"no plans are shipped for the CPU {quoted(cpu)}.",
            f"Choose from: {', '.join(known)}. Or run `gen-tune tune` on that CPU.",
        )
    return [root / name for name in ([cpu.lower()] if cpu else []) + names]


def _plans_over(folder: Path, target: Target) -> list[tuple[Path, dict[str, dict[str, object]]]]:
    """The folder's plans over the target's field: the one of the same name, then those of its kind.

    Curves with b = 1 are a kind of their own, as their methods and costs differ from the others'.
    """
    record, ranked = target_to_record(target), []
    for path in folder.glob("*.json"):
        document = json.loads(path.read_text("utf-8"))
        theirs = document["target"]
        if all(theirs.get(key) == record.get(key) for key in ("modulus", "tower", "prime")):
            is_unlike = (theirs.get("b") == "0x1") != (record.get("b") == "0x1")
            ranked.append((path.stem != target.name, is_unlike, path, document["kernels"]))
    return [entry[2:] for entry in sorted(ranked)]
