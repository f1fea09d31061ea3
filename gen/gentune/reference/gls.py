"""Curves of Galbraith, Lin and Scott: their endomorphism, and the split of a scalar along it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import isqrt

from gentune.reference.curve import Curve, Point
from gentune.reference.tower import Tower


@dataclass(frozen=True)
class Gls:
    """psi multiplies the subgroup by `eigenvalue`, a root of -1. That is e/f modulo the order,
    and e^2 + f^2 is the order, so (e, -f) and (f, e) span the ways to split zero."""

    curve: Curve
    tower: Tower
    eigenvalue: int
    e: int
    f: int

    @property
    def challenge_bytes(self) -> int:
        """Of each half of a Schnorr signature's challenge."""
        return -(-self.curve.scalar_bytes // 4)

    @property
    def radix(self) -> int:
        """The generated code divides by the order by multiplying with a fraction of this."""
        return 1 << 64 * -(-self.curve.scalar_bytes // 8)

    @property
    def _reach(self) -> Fraction:
        """How many basis vectors an odd split is from zero at most, in each direction."""
        return 1 + Fraction(self.curve.order, 2 * self.radix)

    @property
    def odd_half_bits(self) -> int:
        """The halves of an odd split are smaller in size than 2 to this power."""
        return int((self.e + self.f) * self._reach).bit_length()

    def suits_incomplete_formulas(self, width: int) -> bool:
        """Whether all sums before the last window's are shorter than any split of zero."""
        shortest = isqrt(self.curve.order)
        longest = (shortest + 1) * self._reach / (1 << width) + (2 << width) + 1
        return 2 * longest * longest < shortest * shortest

    def split(self, k: int) -> tuple[int, int]:
        """The shortest k0 and k1 with k = k0 + k1 * eigenvalue."""
        r, e, f = self.curve.order, self.e, self.f
        c, d = ((2 * k * x + r) // (2 * r) for x in (f, e))
        return k - d * e - c * f, d * f - c * e


def endomorphism(tower: Tower, point: Point) -> Point:
    if point is None:
        return None
    x, y = map(tower.conjugate, point)
    return x, y ^ tower.mul(tower.u, x)


@lru_cache(maxsize=32)
def gls_of(curve: Curve) -> Gls | None:
    """The structure of a curve over a tower, with a = a0 + u and with b in the base field."""
    tower, r = curve.field, curve.order
    if not isinstance(tower, Tower) or tower.halves(curve.a)[1] != 1 or curve.b >= tower.u:
        return None
    # Where the order divides the cofactor, psi may leave the subgroup.
    if r % 4 != 1 or curve.cofactor % r == 0:
        return None
    root = next(x for base in range(2, r) if (x := pow(base, r // 4, r)) ** 2 % r == r - 1)
    image = endomorphism(tower, curve.generator)
    eigenvalue = root if curve.multiply(root, curve.generator) == image else r - root
    larger, e = r, root
    while e * e > r:  # Cornacchia's method
        larger, e = e, larger % e
    f = isqrt(r - e * e)
    if (f * eigenvalue - e) % r:
        e, f = f, e
    return Gls(curve, tower, eigenvalue, e, f)
