"""The families there are, and the methods and functions that they have between them."""

import re
from collections import ChainMap
from collections.abc import Collection
from functools import lru_cache

from gentune.errors import InputError
from gentune.families.family import Family
from gentune.families.genus2.family import Genus2
from gentune.families.gls.family import Gls
from gentune.families.koblitz.family import Koblitz
from gentune.families.weierstrass.family import Weierstrass
from gentune.messages import quoted
from gentune.operations.curve import CURVE
from gentune.operations.encodings import ENCODINGS, Encoding
from gentune.operations.record import Operation
from gentune.plan import Method
from gentune.reference.target import Target


class _KoblitzGls(Gls, Koblitz):
    """A curve over a tower with b = 1 can be both."""

    @classmethod
    def includes(cls, target: Target) -> bool:
        return Koblitz.includes(target) and Gls.includes(target)


_FAMILIES: tuple[type[Family], ...] = (
    Genus2,
    _KoblitzGls,
    Koblitz,
    Gls,
    Weierstrass,
)  # narrowest first
METHODS = {name: kind for each in reversed(_FAMILIES) for name, kind in each.METHODS.items()}
# Where families have a function of one name, this holds the record of binary curves.
ALL_OPERATIONS: dict[str, Operation] = dict(
    ChainMap(*({op.name: op for op in each.OPERATIONS} for each in reversed(_FAMILIES)))
)


@lru_cache(maxsize=64)
def family_of(target: Target) -> Family:
    return next(each for each in _FAMILIES if each.includes(target))(target, METHODS)


def select_operations(target: Target, names: Collection[str] = ()) -> list[Operation]:
    """The named ones and their companions, or those that the target usually has."""
    family = family_of(target)
    if not names:
        return [op for op in family.operations if op.section.is_usual(target)]
    encodings = {x.name: x.companions for x in select_encodings(target)}
    offered = {op.name: op.companions for op in family.operations} | encodings
    spellings = {name.lower(): name for name in offered}
    names = [spellings.get(name.lower(), name) for name in names]
    for name in names:
        if name not in offered:
            raise InputError(
                f"{quoted(name)} {_why_absent(family, name)}.",
                f"Choose from: {', '.join(offered)}.",
            )
    wanted = {each for name in names for each in (name, *offered[name])}
    ops = [op for op in family.operations if op.name in wanted]
    if (alone := sorted(wanted & encodings.keys())) and not any(op.needs_curve for op in ops):
        raise InputError(
            f"{quoted(alone[0])} needs a function on the curve beside it.",
            "Add one, such as ecdsa_sign or ecdsa_verify.",
        )
    return ops


def without_all(target: Target, names: Collection[str]) -> tuple[str, ...]:
    """`all` stands for the usual functions, which no names at all do too."""
    if "all" not in names:
        return tuple(sorted(set(names)))
    usual = {x.name.lower() for each in (select_operations, select_encodings) for x in each(target)}
    extra = set(names) - {"all", *usual}
    return tuple(sorted(usual | extra)) if extra else ()


def operation_of(target: Target, name: str) -> Operation:
    return next(op for op in family_of(target).operations if op.name == name)


def select_encodings(target: Target, names: Collection[str] = ()) -> list[Encoding]:
    offered = (x for x in family_of(target).ENCODINGS if not x.obstacle(target))
    return [x for x in offered if x.name in names or not names]


def _why_absent(family: Family, name: str) -> str:
    needs = {op.name: op.section.needs for op in ALL_OPERATIONS.values()}
    needs |= dict.fromkeys((x.name for x in ENCODINGS), CURVE.needs)
    if name not in needs:
        return "is no known operation"
    own = {op.name: op.section.obstacle for op in family.OPERATIONS}
    own |= {x.name: x.obstacle for x in family.ENCODINGS}
    return f"needs {own[name](family.target) if name in own else needs[name]}"


def parse_method(text: str, role: str | None = None) -> Method:
    match = re.fullmatch(r"(.*[a-z])([1-9])", text)
    method = Method(match[1], int(match[2])) if match and text not in METHODS else Method(text)
    kind = METHODS.get(method.name)
    if kind and method.width in (0, *kind.widths) and role in (None, *kind.roles):
        return method
    purpose = f" for {role!r:.40}" if role else ""
    names = (f"{n}[{k.widths[0]}-{k.widths[-1]}]" if k.widths else n for n, k in METHODS.items())
    raise ValueError(f"{text!r:.40} is no method{purpose}; the methods are {', '.join(names)}")
