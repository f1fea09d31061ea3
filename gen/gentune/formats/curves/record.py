"""A target as a table of keys: the form of curve files, of `show --json` and of plans."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from gentune.errors import InputError
from gentune.formats.curves import genus2, values
from gentune.formats.curves.pari import counted_order
from gentune.formats.curves.validation import (
    check_equation,
    checked_curve,
    checked_edwards,
    checked_tower,
    hasse_interval,
)
from gentune.messages import Notify, did_you_mean, ignore, located, quoted
from gentune.reference.curve import Curve
from gentune.reference.edwards import Edwards
from gentune.reference.field import Field
from gentune.reference.genus2.target import Genus2Target
from gentune.reference.target import Target, field_name
from gentune.reference.tower import Tower

VERSION = 1

_EDWARDS_KEYS = ("d", "d1", "d2")
_CURVE_KEYS = ("a", "b", "gx", "gy", "generator", "order", "cofactor", "form", *_EDWARDS_KEYS)
_KEYS = ("version", "name", "aliases", "oid", "source", "modulus", "tower", *_CURVE_KEYS)
# What standards call the same things; offered as corrections, never assumed.
_SYNONYMS = {
    **dict.fromkeys(("f", "p", "m", "poly", "polynomial", "field", "degree"), "modulus"),
    **{"g": "generator", "x": "gx", "y": "gy", "n": "order", "r": "order", "h": "cofactor"},
}
_HEXADECIMAL = "Strings are read as hexadecimal; write a decimal number without quotes."

T = TypeVar("T")
Record = dict[str, object]


def target_to_record(target: Target) -> dict[str, object]:
    if isinstance(target, Genus2Target):
        return genus2.to_record(target)
    record: dict[str, object] = {"name": target.name, "modulus": list(target.field.exponents)}
    if isinstance(target.field, Tower):
        record["tower"] = True
    if curve := target.curve:
        elements = dict(
            zip(("a", "b", "gx", "gy"), (curve.a, curve.b, *curve.generator), strict=True)
        )
        if edwards := target.edwards:
            elements |= {"d1": edwards.d1, "d2": edwards.d2}
        for key, value in elements.items():
            halves = list(map(hex, target.field.halves(value)))
            record[key] = halves if halves[1:] else halves[0]
        record |= {"order": hex(curve.order), "cofactor": hex(curve.cofactor)}
    return record


def target_from_record(
    record: object, origin: str, notify: Notify = ignore, default_name: str = ""
) -> Target:
    """Validate a record from `origin`, which every message names. No curve keys means a field."""
    with located(origin):
        if isinstance(record, dict) and "model" in record and "prime" in record:
            _check_version(record.get("version", 1))
            return genus2.from_record(record)
        table = _checked_table(record)
        field = _read_field(table)
        curve, edwards = None, _read_edwards(table, field)
        if any(key in table for key in _CURVE_KEYS):
            curve = _read_curve(table, field, edwards, lambda note: notify(f"{origin}: {note}"))
        name = default_name or (f"curve_{field_name(field)}" if curve else field_name(field))
        table = {"name": name, "aliases": [], "oid": "", "source": ""} | table
        return Target(
            name=_read(table, "name", values.read_name),
            field=field,
            curve=curve,
            aliases=_read(table, "aliases", values.read_names),
            oid=_read(table, "oid", values.read_line),
            source=_read(table, "source", values.read_prose),
            edwards=edwards,
        )


def _checked_table(record: object) -> Record:
    """The record with its keys in lower case, once they are all known to this version."""
    if not isinstance(record, dict):
        raise values.wrong_type(
            record, "a table of keys", "what `gen-tune show B-233 --json` prints"
        )
    table: Record = {}
    for written, value in record.items():
        key = str(written).strip().lower()
        if key in table:
            raise InputError(f"the key {quoted(key)} appears twice", "Keep one; case is ignored.")
        table[key] = value
    # A newer format may have new keys, and then its version is the better explanation.
    _check_version(table.get("version", 1))
    table.pop("warnings", None)  # which `show --json` adds
    for key, value in table.items():
        if key not in _KEYS:
            raise _unknown_key(key, value)
    return table


def _check_version(version: object) -> None:
    if isinstance(version, str) and re.fullmatch("[0-9]{1,9}", version):
        version = int(version)
    if type(version) is not int or not 0 < version < 1 << 32:
        raise InputError("version is not a format's number", f"Write version = {VERSION}.")
    if version > VERSION:
        raise InputError(
            f"format version {version} is newer than this gen-tune reads (version {VERSION})",
            "Upgrade gen-tune.",
        )


def _unknown_key(key: str, value: object) -> InputError:
    if isinstance(value, dict):
        advice = "Put the keys at the top level, under no [heading].\n"
    else:
        advice = did_you_mean(key, {known: known for known in _KEYS} | _SYNONYMS)
    return InputError(f"{quoted(key)} is not a key", f"{advice}The keys are {', '.join(_KEYS)}.")


def _read_field(table: Record) -> Field:
    tower = table.get("tower", False)
    if not isinstance(tower, bool):
        raise InputError("tower is neither true nor false", "Write it without quotes, or omit it.")
    field = _read(table, "modulus", values.read_modulus)
    return checked_tower(field) if tower else field


def _read(table: Record, key: str, reader: Callable[[object], T]) -> T:
    if key not in table:
        raise InputError(
            f"the key {key} is missing",
            "A field needs modulus. A curve also needs a and b, or d1 and d2; gx comes with gy.",
        )
    with located(key):
        return reader(table[key])


def _is_edwards(table: Record) -> bool:
    form = _read(table, "form", values.read_line).strip().lower() if "form" in table else ""
    if form not in ("", "weierstrass", "edwards", "binary edwards"):
        raise InputError(f"{quoted(form)} is no form", 'Write "weierstrass" or "edwards".')
    return "edwards" in form


def _read_edwards(table: Record, field: Field) -> Edwards | None:
    """Beside a and b, as `show --json` has them, d1 and d2 only say what the curve came from."""
    if not _is_edwards(table):
        if table.keys().isdisjoint(_EDWARDS_KEYS):
            return None
        if "a" not in table and "b" not in table:
            raise InputError("d, d1 and d2 are those of an Edwards curve", 'Add form = "edwards".')
    elif "a" in table or "b" in table or "generator" in table:
        raise InputError(
            "a, b and generator are those of a Weierstrass curve, but the form is Edwards",
            "Give d1 and d2, or d for both. gx and gy are then a point of the Edwards curve.",
        )
    if "d" in table and ("d1" in table or "d2" in table):
        raise InputError("d stands for both d1 and d2", "Keep either d, or d1 and d2.")
    keys = ("d", "d") if "d" in table else ("d1", "d2")
    return checked_edwards(field, *_read_elements(table, field, *keys))


def _read_curve(table: Record, field: Field, edwards: Edwards | None, notify: Notify) -> Curve:
    generator: tuple[int, int] | bytes | None
    if edwards and _is_edwards(table):
        a, b, generator = edwards.a, edwards.b, _read_edwards_generator(table, edwards)
    else:
        (a, b), generator = _read_elements(table, field, "a", "b"), _read_generator(table, field)
    if edwards and (a, b) != (edwards.a, edwards.b):
        raise InputError("a and b are not those of d1 and d2", "Keep either pair.")
    cofactor = _read(table, "cofactor", values.read_number) if "cofactor" in table else None
    if "order" in table:
        order = _read_order(table, field, notify)
    else:
        check_equation(field, a, b)
        order, counted = counted_order(field, a, b)
        notify(f"PARI/GP counted the points: order = {order:#x}, cofactor = {counted:#x}")
        cofactor = counted if cofactor is None else cofactor
    try:
        curve = checked_curve(field, a, b, generator, order, cofactor)
    except InputError as error:
        written = (table.get(key) for key in _CURVE_KEYS)
        if any(isinstance(text, str) and re.fullmatch(r"[1-9][0-9\s]+", text) for text in written):
            raise InputError(error.cause, f"{error.hint}\n{_HEXADECIMAL}") from None
        raise
    if generator is None:
        notify(
            "no generator is given, so it is derived: the cofactor times the first point, "
            "by least x and then least y, that this does not take to infinity"
        )
    return curve


def _read_elements(table: Record, field: Field, first: str, second: str) -> tuple[int, int]:
    reader = partial(values.read_element, field)
    return _read(table, first, reader), _read(table, second, reader)


def _read_edwards_generator(table: Record, edwards: Edwards) -> tuple[int, int] | None:
    if "gx" not in table and "gy" not in table:
        return None
    x, y = _read_elements(table, edwards.field, "gx", "gy")
    if not edwards.contains(x, y):
        raise InputError("the generator is not on the Edwards curve", "Check gx, gy, d1 and d2.")
    if point := edwards.to_weierstrass(x, y):
        return point
    raise InputError("the generator is (0, 0), the neutral point", "Give a point of prime order.")


def _read_generator(table: Record, field: Field) -> tuple[int, int] | bytes | None:
    if "generator" not in table:
        is_given = "gx" in table or "gy" in table
        return _read_elements(table, field, "gx", "gy") if is_given else None
    if "gx" in table or "gy" in table:
        raise InputError("the generator is given twice", "Keep either generator, or gx and gy.")
    return _read(table, "generator", values.read_point)


def _read_order(table: Record, field: Field, notify: Notify) -> int:
    order = _read(table, "order", values.read_number)
    # FIPS 186 prints orders in decimal among hexadecimal values. A wrong guess cannot
    # survive validation, since only one prime kills the generator.
    written, most = table["order"], hasse_interval(field)[1]
    digits = "".join(written.split()) if isinstance(written, str) else ""
    if order > most and re.fullmatch("[0-9]{1,400}", digits) and int(digits) <= most:
        notify("the order is too large as hexadecimal, so it is read as decimal")
        return int(digits)
    return order
