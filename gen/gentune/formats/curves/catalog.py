"""The named curves that ship in curves/."""

import re
import tomllib
import unicodedata
from dataclasses import replace
from functools import cache
from pathlib import Path

from gentune.data import data_folder
from gentune.formats.curves import genus2
from gentune.formats.curves.values import read_element
from gentune.messages import did_you_mean
from gentune.reference import poly
from gentune.reference.curve import Curve
from gentune.reference.edwards import Edwards
from gentune.reference.field import Field
from gentune.reference.target import Target
from gentune.reference.tower import Tower

# WTLS gave five of the curves a second name and OID, and X9.62 spells one name differently.
_WTLS = {3: "sect163k1", 4: "sect113r1", 5: "c2pnb163v1", 10: "sect233k1", 11: "sect233r1"}
_RENAMED = {
    f"{start}{number}": name
    for start in ("wap-wsg-idm-ecid-wtls", "2.23.43.1.4.")
    for number, name in _WTLS.items()
} | {"c2pnb176w1": "c2pnb176v1"}


def catalog() -> list[Target]:
    """Every named binary curve, smallest field first. None is validated, so listing is quick."""
    return list(_entries())


def every_curve() -> list[Target]:
    return [*_entries(), *genus2.instances()]


def find(name: str) -> Target | None:
    """The entry with this name, alias or OID."""
    return _by_spelling().get(plain(name))


def recognised(target: Target) -> Target:
    """A named curve has its OID under any name, since its keys and its functions go by that."""
    for entry in _entries() if target.curve else ():
        if entry.curve == target.curve and entry.oid:
            return replace(target, oid=entry.oid, is_standard=True)
    return target


def find_unlisted(name: str) -> Target | None:
    """A curve that is known by name or OID only: a file with its numbers keeps its own name."""
    entries = map(_read_trusted, (data_folder("curves") / "unlisted").glob("*.toml"))
    return next((each for each in entries if plain(name) in (plain(each.name), each.oid)), None)


def same_name(one: str, other: str) -> bool:
    """Whether two labels are spellings of one name, or names of one entry."""
    entry = find(one)
    return entry is find(other) if entry else plain(one) == plain(other)


def file_of(entry: Target) -> Path:
    return next(data_folder("curves").rglob(f"{entry.name}.toml"))


def suggestion(name: str) -> str:
    names = [label for entry in every_curve() for label in (entry.name, *entry.aliases)]
    spellings = {plain(label): label for label in (*names, *_RENAMED) if not label[0].isdigit()}
    # A size is seldom the slip, so curves of that size go first: secp163k1 is not sect113r1.
    sizes = re.findall("[0-9]{3}", name)[-1:]
    same_size = {key: label for key, label in spellings.items() if sizes and sizes[0] in key}
    return did_you_mean(plain(name), same_size) or did_you_mean(plain(name), spellings)


def plain(name: str) -> str:
    """One spelling for B-233, b233, NIST B-233 and nistb233."""
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[-_\s\u2010-\u2015\u2212]", "", name).removeprefix("nist")


@cache
def _by_spelling() -> dict[str, Target]:
    spellings = {
        plain(label): entry
        for entry in every_curve()
        for label in (entry.name, *entry.aliases, entry.oid)
        if label
    }
    return spellings | {plain(label): spellings[name] for label, name in _RENAMED.items()}


@cache
def _entries() -> tuple[Target, ...]:
    entries = map(_read_trusted, data_folder("curves").glob("*.toml"))
    return tuple(sorted(entries, key=lambda entry: (entry.field.degree, entry.name)))


def _read_trusted(path: Path) -> Target:
    record = tomllib.loads(path.read_text(encoding="utf-8"))
    field = (Tower if record.get("tower") else Field)(poly.from_exponents(record["modulus"]))
    a, b, x, y = (read_element(field, record[key]) for key in ("a", "b", "gx", "gy"))
    order, cofactor = int(record["order"], 16), int(record["cofactor"], 16)
    ds = [read_element(field, record[key]) for key in ("d1", "d2") if key in record]
    return Target(
        name=record["name"],
        field=field,
        curve=Curve(field, a, b, (x, y), order, cofactor),
        aliases=tuple(record.get("aliases", ())),
        oid=record.get("oid", ""),
        source=record["source"],
        is_standard="oid" in record,
        edwards=Edwards(field, *ds) if ds else None,
    )
