"""Finds where a field lies within the polynomials modulo a sparse one."""

from functools import lru_cache

from gentune.reference import poly
from gentune.reference.field import Field


@lru_cache(maxsize=64)
def factor_of_degree(ring: int, degree: int) -> int | None:
    """The polynomial's irreducible factor of that degree, if it has exactly one."""
    reduce, power, smaller = poly.reducer(ring), 0b10, []
    for i in range(1, degree + 1):
        power = reduce(poly.square(power))
        if degree % i == 0:
            smaller.append(power ^ 0b10)  # the product of the irreducibles whose degree divides i
    factor = poly.gcd(ring, smaller.pop())
    for sieve in smaller:
        factor = poly.divide(factor, poly.gcd(factor, sieve))[0]
    return factor if poly.degree(factor) == degree else None


def find_root(modulus: int, field: Field, ring: int) -> int:
    """A root of `modulus` in a field of its degree, whose own modulus divides the sparse `ring`.

    Berlekamp's trace algorithm: the roots r with Tr(z^j r) = 0 are those of a gcd.
    """
    over, other = _Polynomials(field, ring), Field(modulus)
    conjugates = [0b10]  # of x, modulo the modulus
    while len(conjugates) < field.degree:
        conjugates.append(other.square(conjugates[-1]))
    conjugates = list(map(over.spread, conjugates))
    factor, weight = over.spread(modulus), 1
    while over.degree(factor) > 1:
        weight = field.mul(weight, 0b10)
        trace, conjugate = 0, weight
        for power in conjugates:
            trace ^= power * conjugate  # which carries nothing, as the terms lie far apart
            conjugate = field.square(conjugate)
        common = over.gcd(factor, trace)
        factor = common if over.degree(common) > 0 else factor
    return field.reduce(factor % (1 << over.stride))


def inverse_map(images: tuple[int, ...]) -> tuple[int, ...]:
    """By Gauss and Jordan, with each image's source above it."""
    size = len(images)
    rows = [image | 1 << size + i for i, image in enumerate(images)]
    for i in range(size):
        pivot = rows.pop(next(j for j in range(i, size) if rows[j] >> i & 1))
        rows = [row ^ pivot if row >> i & 1 else row for row in rows]
        rows.insert(i, pivot)
    return tuple(row >> size for row in rows)


class _Polynomials:
    """Over a field. Each is one integer, so that a step works on all its coefficients at once."""

    def __init__(self, field: Field, ring: int) -> None:
        self.field, (self.top, *self.tail) = field, poly.exponents(ring)
        self.stride = 2 * self.top
        self.low_halves = self.spread((2 << field.degree) - 1) * ((1 << self.top) - 1)

    def spread(self, p: int) -> int:
        """A polynomial over GF(2)."""
        return sum(1 << self.stride * i for i in poly.exponents(p))

    def degree(self, p: int) -> int:
        return poly.degree(p) // self.stride

    def gcd(self, a: int, b: int) -> int:
        """Monic, as `a` must be."""
        while b := self._monic(b):
            while (excess := self.degree(a) - self.degree(b)) >= 0:
                leading = a >> self.stride * self.degree(a)
                a ^= self._scaled(b, leading) << self.stride * excess
            a, b = b, a
        return a

    def _monic(self, p: int) -> int:
        while p:
            at = self.stride * self.degree(p)
            leading, p = self.field.reduce(p >> at), p & (1 << at) - 1
            if leading:
                return 1 << at | self._scaled(p, self.field.inv(leading))
        return 0

    def _scaled(self, p: int, factor: int) -> int:
        product = poly.multiply(p, factor)
        while high := product >> self.top & self.low_halves:
            product &= self.low_halves
            for power in self.tail:
                product ^= high << power
        return product
