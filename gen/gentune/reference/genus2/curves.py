"""The three models of group. A point of each is four elements of the field."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import count
from typing import ClassVar

from gentune.reference.genus2.field import PrimeField, parts
from gentune.reference.genus2.jacobian import (
    NEUTRAL,
    Divisor,
    Jacobian,
    Polynomial,
    Polynomials,
    trimmed,
)
from gentune.reference.genus2.lattice import DIMENSION, Lattice

Point = tuple[int, ...]


@dataclass(frozen=True)
class Genus2Curve(ABC):
    """The Jacobian has order * cofactor elements, and the generator has the prime order."""

    field: PrimeField
    generator: Point
    order: int
    cofactor: int

    model: ClassVar[str]
    equation: ClassVar[str]
    automorphisms: ClassVar[int] = 2
    point_bytes: ClassVar[int] = 64

    @property
    def scalar_bytes(self) -> int:
        return (self.order.bit_length() + 7) // 8

    @property
    def rho_bits(self) -> float:
        """The group operations of Pollard's rho, as a power of two."""
        return math.log2(math.pi * self.order / (2 * self.automorphisms)) / 2

    @property
    def index_calculus_bits(self) -> float:
        """The paper's lower estimate for Gaudry's attack: p^(3/2) 2^12 log p."""
        bits = math.log2(self.field.prime)
        return 1.5 * bits + 12 + math.log2(bits) - 1e-9  # a float rounds p up to 2^64

    def encode(self, point: Point) -> bytes:
        return b"".join(part.to_bytes(8) for value in point for part in parts(value))

    def decode(self, data: bytes) -> Point | None:
        """None for anything but the encoding of a point that the bundles take."""
        words = [int.from_bytes(data[i : i + 8]) for i in range(0, self.point_bytes, 8)]
        point = tuple(map(self.field.element, words[::2], words[1::2]))
        return point if self.encode(point) == data and self.contains(point) else None

    def multiply(self, k: int, point: Point) -> Point | None:
        """None if the product has no such coordinates."""
        jacobian, divisor = self.to_divisor(point)
        return self.from_divisor(jacobian.multiply(k, divisor), jacobian)

    def has_prime_order(self, point: Point) -> bool:
        jacobian, divisor = self.to_divisor(point)
        return divisor != NEUTRAL and jacobian.multiply(self.order, divisor) == NEUTRAL

    def some_point(self, seed: int) -> Point:
        """One outside the subgroup."""
        jacobian = self.to_divisor(self.generator)[0]
        point = self.from_divisor(jacobian.some_divisor(seed), jacobian)
        assert point
        return point

    @abstractmethod
    def contains(self, point: Point) -> bool: ...

    @abstractmethod
    def to_divisor(self, point: Point) -> tuple[Jacobian, Divisor]: ...

    @abstractmethod
    def from_divisor(self, divisor: Divisor, jacobian: Jacobian) -> Point | None: ...


@dataclass(frozen=True)
class GenericCurve(Genus2Curve):
    """(u1, u0, v1, v0) is the divisor (x^2 + u1 x + u0, v1 x + v0)."""

    f: tuple[int, ...]  # f0 to f3

    model = "generic"
    equation = "y^2 = x^5 + f3 x^3 + f2 x^2 + f1 x + f0"

    @property
    def jacobian(self) -> Jacobian:
        return Jacobian(self.field, (*self.f, 0, 1))

    def contains(self, point: Point) -> bool:
        return self.jacobian.contains(self.to_divisor(point)[1])

    def to_divisor(self, point: Point) -> tuple[Jacobian, Divisor]:
        u1, u0, v1, v0 = point
        return self.jacobian, Divisor((u0, u1, 1), trimmed(v0, v1))

    def from_divisor(self, divisor: Divisor, jacobian: Jacobian) -> Point | None:
        u, v = divisor.u, (*divisor.v, 0, 0)
        return (u[1], u[0], v[1], v[0]) if len(u) == 3 else None


@dataclass(frozen=True)
class BuhlerKoblitzCurve(GenericCurve):
    """Its endomorphism psi has order 20."""

    subgroup_lattice: Lattice  # of the polynomials in psi that send the generator to zero
    jacobian_lattice: Lattice  # of those that send every divisor to zero

    model = "buhler-koblitz"
    equation = "y^2 = x^5 + f0"
    automorphisms = 10

    @cached_property
    def psi_factors(self) -> list[Point]:
        """psi^j conjugates the coordinates j times, and multiplies them by entry j."""
        field = self.field
        w = field.inv(field.power(self.f[0], (field.prime - 1) // 10))
        first = [field.power(w, exponent) for exponent in (2, 4, 3, 5)]
        factors: list[Point] = [(1, 1, 1, 1)]
        while len(factors) < DIMENSION:
            factors.append(tuple(map(field.mul, first, map(field.conjugate, factors[-1]))))
        return factors


@dataclass(frozen=True)
class KummerSurface(Genus2Curve):
    """Points are (1, y, z, t) in squared theta coordinates. Each stands for a divisor and its
    negative, on y^2 = x (x - 1) (x - lambda) (x - mu) (x - nu) or on its twist."""

    rosenhain: tuple[int, ...]  # lambda, mu and nu
    neutral: Point
    twist_order: int  # the largest prime factor

    model = "kummer"
    equation = "E xyzt = (x^2 + y^2 + z^2 + t^2 - F (xt + yz) - G (xz + yt) - H (xy + zt))^2"

    @cached_property
    def coefficients(self) -> tuple[int, ...]:
        """E, F, G and H."""
        field, (a, b, c, d) = self.field, self.neutral
        mul, sub, dot = field.mul, field.sub, field.dot
        f, g, h = (
            field.div(sub(dot((a, x), (a, x)), dot((y, z), (y, z))), sub(mul(a, x), mul(y, z)))
            for x, y, z in ((d, b, c), (c, b, d), (b, c, d))
        )
        return mul(4, sub(dot((f, g, h, f), (f, g, h, mul(g, h))), 4)), f, g, h

    def contains(self, point: Point) -> bool:
        """The ladder divides by each coordinate, so a point with a zero among them is left out."""
        field, (x, y, z, t), (e, *others) = self.field, point, self.coefficients
        pairs = (((x, y), (t, z)), ((x, y), (z, t)), ((x, z), (y, t)))
        root = field.sub(field.dot(point, point), field.dot(others, (field.dot(*p) for p in pairs)))
        return x == 1 and all(point) and reduce(field.mul, point, e) == field.square(root)

    def to_divisor(self, point: Point) -> tuple[Jacobian, Divisor]:
        """Raises ValueError for the rare points whose u has a root at 0 or at infinity."""
        field, ring = self.field, Polynomials(self.field)
        factors: list[Polynomial] = [(field.sub(0, root), 1) for root in (0, 1, *self.rosenhain)]
        f = reduce(ring.mul, factors)
        first, second, third, fourth = _solve(field, self._matrix, point)
        if not (first or second or third):
            return Jacobian(field, f), NEUTRAL
        if not (first and third):
            raise ValueError("the map to the Jacobian is not defined at this point")
        u1, u0 = field.div(second, first), field.div(third, first)
        v0_squared = field.mul(u0, field.sub(field.div(fourth, first), field.mul(u0, u1)))
        r0 = (*ring.divide(f, (u0, u1, 1))[1], 0)[0]
        v1_squared = field.div(field.sub(v0_squared, r0), u0)
        no_square = next(x for i in count() if field.sqrt(x := field.element(i, 1)) is None)
        for twist in (1, no_square):
            jacobian = Jacobian(field, ring.mul(f, (twist,)))
            v0, v1 = (field.sqrt(field.mul(twist, x)) or 0 for x in (v0_squared, v1_squared))
            for v in (trimmed(v0, v1), trimmed(v0, field.sub(0, v1))):
                if jacobian.contains(divisor := Divisor((u0, u1, 1), v)):
                    return jacobian, divisor
        raise ValueError("the point is not on the surface")

    def from_divisor(self, divisor: Divisor, jacobian: Jacobian) -> Point | None:
        """The map of Renes, Schwabe, Smith and Batina ("muKummer")."""
        field, image = self.field, self.neutral
        if divisor != NEUTRAL:
            if len(divisor.u) < 3 or not divisor.u[0]:
                raise ValueError("the map to the surface is not defined at this divisor")
            (u0, u1, _), v0 = divisor.u, (*divisor.v, 0)[0]
            v0_squared = field.div(field.square(v0), jacobian.f[-1])
            last = field.add(field.mul(u0, u1), field.div(v0_squared, u0))
            image = tuple(field.dot(row, (1, u1, u0, last)) for row in self._matrix)
        return tuple(field.div(value, image[0]) for value in image) if image[0] else None

    @cached_property
    def _matrix(self) -> list[Point]:
        """Takes (1, u1, u0, u0 u1 + v0^2 / u0) to the surface."""
        field, (lam, mu, nu) = self.field, self.rosenhain
        add, mul = field.add, field.mul
        products = mu, mul(lam, nu), nu, mul(lam, mu)
        sums = add(lam, nu), add(1, mu), add(lam, mu), add(1, nu)
        return [
            tuple(mul(theta, x) for x in (mul(p, s), p, field.sub(0, s), field.sub(0, 1)))
            for theta, p, s in zip(self.neutral, products, sums, strict=True)
        ]


def _solve(field: PrimeField, matrix: list[Point], values: Point) -> list[int]:
    """Gauss and Jordan's elimination."""
    rows = [[*row, value] for row, value in zip(matrix, values, strict=True)]
    for i in range(len(rows)):
        rows[i:] = sorted(rows[i:], key=lambda row: not row[i])
        pivot = [field.div(x, rows[i][i]) for x in rows[i]]
        rows = [
            [field.sub(x, field.mul(row[i], y)) for x, y in zip(row, pivot, strict=True)]
            for row in rows
        ]
        rows[i] = pivot
    return [row[-1] for row in rows]
