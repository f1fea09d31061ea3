"""The plan and its file format. docs/tuning.md describes it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gentune.backends.backend import Choices
from gentune.backends.kernels import FAMILY_KERNELS
from gentune.errors import InputError
from gentune.inputs.document import parse_document
from gentune.inputs.messages import located, quoted
from gentune.inputs.record import target_from_record, target_to_record
from gentune.inputs.text_file import read_text
from gentune.plans.methods import Method, parse_method
from gentune.plans.modelled import checked_choices
from gentune.reference.target import Target

FORMAT = "gen-tune plan"
VERSION = 1
MOST_CYCLES = 2**32 - 1
USUAL_TABLE_BYTES = 128 * 1024
_REMAKE = "Restore the plan, or make a new one with `gen-tune tune`."


class Cost(NamedTuple):
    """A routine takes `call` cycles, and `block` more for each block."""

    call: int
    block: int


@dataclass(frozen=True)
class KernelPlan:
    choices: Choices
    measured_on: str | None = None  # a CPU, or None when the cost model chose
    costs: Mapping[str, Cost] = field(default_factory=dict)
    methods: Mapping[str, Method] = field(default_factory=dict)  # by role; others are as usual


@dataclass(frozen=True)
class Plan:
    target: Target
    kernels: Mapping[str, KernelPlan]
    method: Method | None = None  # forced on every kernel
    table_bytes: int = USUAL_TABLE_BYTES  # for all the bundle's combs together

    def to_json(self) -> str:
        kernels = {
            name: {
                "origin": "measured" if entry.measured_on else "estimated",
                **({"cpu": entry.measured_on} if entry.measured_on else {}),
                "choices": entry.choices,
                **({"methods": _as_text(entry.methods)} if entry.methods else {}),
                "cycles": {
                    routine: cost._asdict() for routine, cost in sorted(entry.costs.items())
                },
            }
            for name, entry in sorted(self.kernels.items())
        }
        document = {"format": FORMAT, "version": VERSION, "target": target_to_record(self.target)}
        if self.method:
            document["method"] = str(self.method)
        if self.table_bytes != USUAL_TABLE_BYTES:
            document["table_bytes"] = self.table_bytes
        return _layout(document | {"kernels": kernels})


def _as_text(methods: Mapping[str, Method]) -> dict[str, str]:
    return {role: str(method) for role, method in sorted(methods.items())}


def _layout(value: object, indent: str = "") -> str:
    """JSON with each innermost table on one line, so that plans are short and diff well."""
    if not isinstance(value, dict) or all(isinstance(each, int) for each in value.values()):
        return json.dumps(value)
    inner = indent + "  "
    rows = (f"{inner}{json.dumps(key)}: {_layout(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}" + "\n" * (not indent)


def is_plan(text: str) -> bool:
    """Whether a TARGET argument names a plan, even a damaged one."""
    named_so = text.lower().endswith("plan.json")
    try:
        if not Path(text).is_file():  # a pipe can be read only once
            return named_so
        with Path(text).open("rb") as file:
            start = file.read(4096).replace(b"\0", b"")
    except (OSError, ValueError):
        return named_so
    return named_so or FORMAT.encode() in start or b'"kernels"' in start


def read_plan(path: Path) -> Plan:
    text = read_text(path)
    with located(str(path)):
        document = parse_document(text, "plan", FORMAT, VERSION, _REMAKE)
        target = target_from_record(document.get("target"), "target")
        kernels = read_kernels(document.get("kernels"), target)
        try:
            method = parse_method(document["method"]) if "method" in document else None
            table_bytes = document.get("table_bytes", USUAL_TABLE_BYTES)
            if type(table_bytes) is not int or table_bytes < 0:
                raise ValueError("`table_bytes` is not a count")
        except ValueError as error:
            raise InputError(f"the plan is damaged: {error}", _REMAKE) from None
        return Plan(target, kernels, method, table_bytes)


def read_kernels(entries: object, target: Target) -> dict[str, KernelPlan]:
    if not isinstance(entries, dict) or not entries:
        raise InputError("the plan is damaged: it lists no kernels", _REMAKE)
    kernels, known = {}, FAMILY_KERNELS[target.family]
    for name, entry in entries.items():
        if name not in known:
            raise InputError(
                f"the plan names the unknown kernel {quoted(name)}",
                f"The kernels are {', '.join(known)}. A newer gen-tune may know more.",
            )
        try:
            kernels[name] = _read_kernel(name, entry, target)
        except ValueError as error:
            raise InputError(f"the plan for {name} is damaged: {error}", _REMAKE) from None
    return kernels


def _read_kernel(name: str, entry: object, target: Target) -> KernelPlan:
    match entry:
        case {"origin": "measured", "cpu": str(cpu), "choices": choices, "cycles": dict(cycles)}:
            measured_on = cpu if cpu.isprintable() else None
        case {"origin": "estimated", "choices": choices, "cycles": dict(cycles)}:
            measured_on = None
        case _:
            raise ValueError("it needs `origin`, `choices`, `cycles` and, if measured, `cpu`")
    checked = checked_choices(target, FAMILY_KERNELS[target.family][name], choices)
    costs = {routine: _read_cost(routine, cost) for routine, cost in cycles.items()}
    named = entry.get("methods", {}) if isinstance(entry, dict) else {}
    if not isinstance(named, dict):
        raise ValueError("`methods` is not an object")
    methods = {role: parse_method(text, role) for role, text in named.items()}
    return KernelPlan(checked, measured_on, costs, methods)


def _read_cost(routine: str, cost: object) -> Cost:
    match cost:
        case {"call": int(call), "block": int(block)} if 0 <= call | block <= MOST_CYCLES:
            return Cost(int(call), int(block))
    raise ValueError(f"the cycles of {quoted(routine)} need `call` and `block`, each below 2^32")


def require_same_field(plan: Plan, origin: Path, target: Target) -> None:
    if plan.target.field != target.field:
        raise InputError(
            f"{origin} is a plan for {described(plan.target)}, not for {described(target)}.",
            "Give a plan for the same field, or make one with `gen-tune tune`.",
        )


def described(target: Target) -> str:
    return f"{quoted(target.name)} ({target.field_text})"
