"""Lets a kernel compute modulo a sparser polynomial than the user's, unseen from outside.

That polynomial is irreducible, or it is *redundant*: one of its factors gives the field (Brent
and Zimmermann's almost irreducible trinomials). Unless that factor is the user's modulus, packing
and unpacking change the basis.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from operator import xor
from typing import Any

from gentune.backends.isomorphism import factor_of_degree, find_root, inverse_map
from gentune.reference import poly
from gentune.reference.field import Field
from gentune.reference.tower import Tower

KEY = "representation"  # among a kernel's choices; without it the user's modulus serves
MOST_TERMS = 5
_Z = 0b10


@dataclass(frozen=True)
class Redundant(Field):
    """A field whose products a back end may leave reduced by a multiple of the modulus."""

    multiple: int


@dataclass(frozen=True)
class _RedundantTower(Tower):
    multiple: int

    @cached_property
    def base(self) -> Field:
        return Redundant(self.modulus, self.multiple)


@dataclass(frozen=True)
class Representation:
    outer: Field  # as users and formulas see it
    ring: int  # the polynomial that the kernel reduces by
    z: int = _Z  # the kernel's element for the user's z

    @property
    def changes_basis(self) -> bool:
        return self.z != _Z

    @property
    def label(self) -> str:
        """Tells apart the tables of kernels with different bases."""
        return hashlib.sha256(f"{self.ring:x} {self.z:x}".encode()).hexdigest()[:8]

    @cached_property
    def inner(self) -> Field:
        """The field that the back end is given."""
        modulus = self.outer.modulus
        if self.changes_basis:
            modulus = factor_of_degree(self.ring, self.outer.base.degree) or modulus
        if modulus == self.ring:
            return replace(self.outer, modulus=modulus)
        return (_RedundantTower if isinstance(self.outer, Tower) else Redundant)(modulus, self.ring)

    @cached_property
    def images(self) -> tuple[int, ...]:
        """Of each power of z in the user's base field."""
        base, powers = self.inner.base, [1]
        while len(powers) < base.degree:
            powers.append(base.mul(powers[-1], self.z))
        return tuple(powers)

    @cached_property
    def preimages(self) -> tuple[int, ...]:
        return inverse_map(self.images)

    def element(self, a: int) -> int:
        """The kernel's element for the user's."""
        if not self.changes_basis:
            return a
        halves = map(poly.exponents, self.outer.halves(a))
        return self._joined([reduce(xor, map(self.images.__getitem__, x), 0) for x in halves])

    def pair(self, pair: tuple[int, int]) -> tuple[int, int]:
        return self.element(pair[0]), self.element(pair[1])

    def mask(self, bits: int) -> int:
        """The kernel's coefficients whose parity is that of these, the user's."""
        if not self.changes_basis:
            return bits
        rows, halves = list(enumerate(self.preimages)), self.outer.halves(bits)
        return self._joined([sum((x & r).bit_count() % 2 << i for i, r in rows) for x in halves])

    def _joined(self, halves: list[int]) -> int:
        return sum(half << 8 * self.outer.base.byte_length * i for i, half in enumerate(halves))

    def to_choices(self) -> dict[str, Any]:
        if self.ring == self.outer.modulus and not self.changes_basis:
            return {}
        basis = {"z": f"{self.z:#x}"} if self.changes_basis else {}
        return {KEY: {"modulus": list(poly.exponents(self.ring)), **basis}}


_shared = lru_cache(maxsize=32)(Representation)


def representation(field: Field, choices: Mapping[str, Any]) -> Representation:
    """That of choices which have been checked."""
    entry = choices.get(KEY, {"modulus": field.exponents})
    return _shared(field, poly.from_exponents(entry["modulus"]), int(entry.get("z", "2"), 16))


def check_representation(field: Field, choices: object, widest: int) -> Representation:
    """That of a plan's choices. Raises ValueError, saying what is wrong."""
    if not isinstance(choices, dict) or KEY not in choices:
        return representation(field, {})
    entry = choices[KEY] if isinstance(choices[KEY], dict) else {}
    terms, z, m = entry.get("modulus"), entry.get("z", "0x2"), field.base.degree
    if not (
        isinstance(terms, list)
        and all(type(term) is int and 0 <= term <= widest for term in terms)
        and terms == sorted({0, *terms}, reverse=True)
        and 2 < len(terms) <= MOST_TERMS
    ):
        raise ValueError(
            f"`{KEY}` needs a `modulus` of 3 to {MOST_TERMS} exponents, "
            f"falling from at most {widest} to 0"
        )
    if not (isinstance(z, str) and re.fullmatch("0x[0-9a-f]+", z)) or int(z, 16) >> m:
        raise ValueError(f"`z` of `{KEY}` must be a hexadecimal string below 2^{m}")
    found = representation(field, choices)
    base, value = found.inner.base, 0
    for bit in f"{field.modulus:b}":
        value = base.mul(value, found.z) ^ int(bit)
    if value or poly.remainder(found.ring, base.modulus):
        raise ValueError(f"`{KEY}` is none of this field")
    return found


def described(choices: Mapping[str, Any]) -> str:
    """To follow a back end's own description."""
    terms = choices.get(KEY, {}).get("modulus")
    return f" modulo {poly.to_text(poly.from_exponents(terms))}" if terms else ""


def basis_seconds(field: Field) -> float:
    """Roughly, to find another basis."""
    return (field.base.degree / 250) ** 4


@lru_cache(maxsize=32)
def alternatives(field: Field, widest: int, any_basis: bool, search: bool) -> list[Representation]:
    """Sparser polynomials than the modulus, up to that degree.

    Those are a trinomial that it divides, and in other bases the sparsest irreducible polynomial
    and, with `search`, a redundant trinomial.
    """
    m, second, *_ = field.exponents
    is_crowded = 2 * second > m + 1  # so that one round of reduction is not enough
    if len(field.exponents) <= 3 and not is_crowded:
        return []
    powers = [1]
    while len(powers) <= widest:
        powers.append(field.base.reduce(powers[-1] << 1))
    rings = [_trinomial(n, k) for n, k in _shapes(m, widest) if powers[n] ^ powers[k] == 1][:1]
    if any_basis:
        sparsest = poly.low_weight_irreducible(m)
        if search and not rings and sparsest.bit_count() > 3:
            trinomials = (_trinomial(*shape) for shape in _shapes(m, widest))
            rings = next(([ring] for ring in trinomials if factor_of_degree(ring, m)), [])
        if sparsest.bit_count() < len(field.exponents) or is_crowded:
            rings.append(sparsest)
    return [_within(field, ring) for ring in rings if ring != field.modulus]


@lru_cache(maxsize=32)
def _within(field: Field, ring: int) -> Representation:
    if poly.remainder(ring, field.modulus) == 0:
        return Representation(field, ring)
    factor = factor_of_degree(ring, field.base.degree)
    assert factor
    return Representation(field, ring, find_root(field.modulus, Field(factor), ring))


def _trinomial(n: int, k: int) -> int:
    return poly.from_exponents((n, k, 0))


def _shapes(m: int, widest: int) -> Iterator[tuple[int, int]]:
    """The widest trinomials first: one that fills its words needs the fewest shifts."""
    return ((n, k) for n in range(widest, m, -1) for k in range(1, n // 2 + 1))
