"""A plan as JSON. docs/tuning.md describes the format."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from gentune.backends.bitsliced.strategy import Strategy
from gentune.backends.kernels import Kernel
from gentune.errors import InputError
from gentune.families.registry import family_of, parse_method
from gentune.formats.curves.catalog import recognised
from gentune.formats.curves.record import target_from_record, target_to_record
from gentune.formats.document import parse_document
from gentune.formats.formulas import Stored, stored, with_stored
from gentune.formats.text_file import read_text
from gentune.messages import Notify, ignore, located, quoted
from gentune.operations.orders import BIG, check_order
from gentune.plan import MOST_CYCLES, USUAL_TABLE_BYTES, Cost, KernelPlan, Method, Plan
from gentune.reference.target import Target

FORMAT = "gen-tune plan"
VERSION = 2
_LATER_KERNELS = ("clmul-neon-one", "clmul-thumb2", "clmul-words32", "shuffle")  # than version 1
_LATER_CHOICES = {"order": "interleaved", "lazy": "results"}
_MOST_BYTES = 64_000_000  # which the most formulas fit, with the widest constants
_REMAKE = "Restore the plan, or make a new one with `gen-tune tune`."

T = TypeVar("T")
_Count = Annotated[int, msgspec.Meta(ge=0, le=MOST_CYCLES)]


class _Cost(msgspec.Struct):
    call: _Count
    block: _Count


class _Entry(msgspec.Struct, kw_only=True, omit_defaults=True):
    origin: Literal["measured", "simulated", "estimated"]
    cpu: str | None = None
    shipped: bool = False
    checksum: str | None = None
    choices: dict[str, Any]
    methods: dict[str, str] = {}
    inline: tuple[str, ...] | None = None
    variants: dict[str, str] = {}
    cycles: dict[str, Any]


class _Options(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    order: str = BIG
    ops: tuple[str, ...] = ()
    single_header: bool = False
    kernels: tuple[str, ...] = ()
    profile: Literal["speed", "small"] = "speed"


class _Document(msgspec.Struct, kw_only=True, omit_defaults=True):
    format: str
    version: int
    target: dict[str, Any]
    method: str | None = None
    table_bytes: Annotated[int, msgspec.Meta(ge=0)] = USUAL_TABLE_BYTES
    options: _Options = _Options()
    formulas: dict[str, Stored] = {}
    kernels: Annotated[dict[str, Any], msgspec.Meta(min_length=1)]


def plan_text(plan: Plan) -> str:
    """In version 1 unless it has something that the reader of that version would misread."""
    profile: Any = plan.profile
    options = _Options(plan.order, plan.ops, plan.single_header, plan.selection, profile)
    is_plain = options == _Options()
    is_newer = any(_is_newer(plan.target, *each) for each in plan.kernels.items())
    is_newer = is_newer or bool(plan.target.formulas or plan.target.edwards)
    document = _Document(
        format=FORMAT,
        version=1 if is_plain and not is_newer else VERSION,
        target=target_to_record(plan.target),
        method=plan.method and str(plan.method),
        table_bytes=plan.table_bytes,
        formulas={program.name: stored(program) for program in plan.target.formulas},
        kernels={name: _entry(plan, name) for name in sorted(plan.kernels)},
    )
    if not is_plain:
        document.options = options
    return _layout(msgspec.to_builtins(document))


def _is_newer(target: Target, name: str, entry: KernelPlan) -> bool:
    if entry.inline is not None or entry.variants or entry.is_simulated:
        return True
    if name.startswith(_LATER_KERNELS):
        return True
    if any(entry.choices.get(key) == value for key, value in _LATER_CHOICES.items()):
        return True
    if "strategy" not in entry.choices:
        return False
    return not Strategy.from_choices(target.field.base.degree, entry.choices).is_plain


def _entry(plan: Plan, name: str) -> _Entry:
    entry = plan.kernels[name]
    origin: Any = entry.origin.partition(" ")[0]
    return _Entry(
        origin=origin,
        cpu=entry.measured_on,
        shipped=entry.is_shipped,
        checksum="-".join(_checksums(plan, name)) if entry.measured_on else None,
        choices=dict(entry.choices),
        methods={role: str(method) for role, method in sorted(entry.methods.items())},
        inline=entry.inline,
        variants=dict(sorted(entry.variants.items())),
        cycles={routine: cost._asdict() for routine, cost in sorted(entry.costs.items())},
    )


def _checksums(plan: Plan, name: str) -> list[str]:
    """Of what was measured, and of the measurements."""
    entry = plan.kernels[name]
    target = target_to_record(replace(plan.target, edwards=None)) | {"name": ""}
    subject: list[object] = [
        target,
        plan.method,
        plan.table_bytes,
        name,
        entry.choices,
        entry.methods,
    ]
    subject += [] if entry.inline is None else [entry.inline]
    subject += [entry.variants] if entry.variants else []
    texts = (json.dumps(part, sort_keys=True) for part in (subject, entry.costs))
    return [hashlib.sha256(text.encode()).hexdigest()[:8] for text in texts]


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


def read_plan(path: Path, notify: Notify = ignore) -> Plan:
    text = read_text(path, _MOST_BYTES)
    with located(str(path)):
        document = _typed(parse_document(text, "plan", FORMAT, VERSION, _REMAKE), _Document, "$")
        target, options = (
            recognised(target_from_record(document.target, "target")),
            document.options,
        )
        try:
            target = with_stored(target, document.formulas) if document.formulas else target
        except ValueError as error:
            raise _damaged(error, "$.formulas") from None
        with located("$.options"):
            check_order(target, options.order)
            selection = tuple(_kernel(target, name).name for name in options.kernels)
        plan = Plan(
            target,
            {name: read_entry(target, name, entry) for name, entry in document.kernels.items()},
            None if document.method is None else _method(document.method, None, "$.method"),
            document.table_bytes,
            options.order,
            options.ops,
            options.single_header,
            selection,
            options.profile,
        )
    kernels = dict(plan.kernels)
    for name, entry in plan.kernels.items():
        stated = document.kernels[name].get("checksum")
        if entry.measured_on and stated and stated.split("-") != (sums := _checksums(plan, name)):
            notify(f"note: {name} was edited in {path}, so it no longer counts as measured")
            # Cycles that were edited too are the user's own; others timed some other code.
            costs = {} if stated.endswith(sums[1]) else entry.costs
            kernels[name] = replace(
                entry, measured_on=None, costs=costs, is_shipped=False, is_simulated=False
            )
    return replace(plan, kernels=kernels)


def read_entry(target: Target, name: str, value: object) -> KernelPlan:
    kernel, path = _kernel(target, name), f"$.kernels.{name}"
    entry = _typed(value, _Entry, path)
    try:
        choices = family_of(target).checked_choices(kernel, entry.choices)
    except ValueError as error:
        raise _damaged(error, f"{path}.choices") from None
    cpu = "" if entry.origin == "estimated" else entry.cpu
    if cpu is None:
        raise _damaged(f"a {entry.origin} entry needs its `cpu`", path)
    costs = {
        key: _typed(x, _Cost, f"{path}.cycles[{quoted(key)}]") for key, x in entry.cycles.items()
    }
    return KernelPlan(
        choices,
        cpu if cpu and cpu.isprintable() else None,
        {routine: Cost(cost.call, cost.block) for routine, cost in costs.items()},
        {role: _method(text, role, f"{path}.methods") for role, text in entry.methods.items()},
        entry.shipped,
        None if entry.inline is None else _formulas(target, entry.inline, f"{path}.inline"),
        _variants(target, entry.variants, f"{path}.variants"),
        entry.origin == "simulated",
    )


def _kernel(target: Target, name: str) -> Kernel:
    known = family_of(target).kernels
    if name not in known:
        raise InputError(
            f"the plan names the unknown kernel {quoted(name)}",
            f"The kernels are {', '.join(known)}. A newer gen-tune may know more.",
        )
    return known[name]


def _formulas(target: Target, names: tuple[str, ...], path: str) -> tuple[str, ...]:
    known = family_of(target).formulas()
    for name in names:
        if name not in known:
            raise InputError(
                f"the plan names the unknown formula {quoted(name)} at {path}",
                f"Choose from: {', '.join(sorted(known))}." if known else "Remove the key.",
            )
    return tuple(sorted(set(names)))


def _variants(target: Target, chosen: dict[str, str], path: str) -> dict[str, str]:
    for name in _formulas(target, tuple(chosen), path):
        known = family_of(target).with_rivals[name].variants
        if chosen[name] not in known:
            raise InputError(
                f"the plan names the unknown variant {quoted(chosen[name])} at {path}.{name}",
                f"Choose from: {', '.join(known)}." if known else "Remove the key.",
            )
    return chosen


def _method(text: str, role: str | None, path: str) -> Method:
    try:
        return parse_method(text, role)
    except ValueError as error:
        raise _damaged(error, path) from None


def _typed(value: object, kind: type[T], path: str) -> T:
    """msgspec leaves a table's keys out of its paths, so each entry of one is read by itself."""
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause, _, within = str(error).partition(" - at `$")
        raise _damaged(cause[:200], path + within.rstrip("`")) from None


def _damaged(cause: object, path: str) -> InputError:
    return InputError(f"the plan is damaged at {path}: {cause}", _REMAKE)
