"""(x,s) coordinates (Pornin, "Efficient and Complete Formulas for Binary Curves").

With b = sqrt(B), a point P is kept as P + N on s^2 + xs = (x^2 + ax + b)^2, where N has order two.
(X : S : Z : T) stands for x = X/Z and s = S/Z^2, with T = XZ. The formulas are complete on the
points of odd order, infinity included, whatever the cofactor.

A point is *low* when its X, S and T have been divided by b. The sum of a plain point and a low
one needs no curve constant, and tables and doublings give low points for free.
"""

from gentune.formulas.element import E, Mask
from gentune.reference.curve import Curve, Point


def table_entry(point: Point, curve: Curve) -> tuple[int, int]:
    """X and S of the low point with Z = 1."""
    if point is None:
        return 0, 1
    field, (x, y) = curve.field, point
    inverse = field.inv(x)
    return inverse, field.mul(inverse, x ^ field.mul(y, inverse) ^ curve.a ^ 1)


def from_affine(x: E, y: E, curve: Curve) -> tuple[E, E, E, E]:
    """The low point for an affine one."""
    return x.constant(1), y + x.square() + x * curve.a + x, x, x


def lift(x: E, s: E, t: E, curve: Curve) -> tuple[E, E, E]:
    """Make a low point plain."""
    b = curve.field.sqrt(curve.b)
    return x * b, s * b, t * b


def to_projective(x: E, s: E, z: E, t: E, curve: Curve) -> tuple[E, E, E]:
    """A plain point as (X : Y : Z), with affine coordinates X/Z and Y/Z. Infinity gets Z = 0."""
    b = curve.field.sqrt(curve.b)
    return t * b, (s + t * curve.a + t + z.square() * b) * b, x.square()


def negate_where(s: E, t: E, mask: Mask) -> E:
    """S of the opposite point where the mask is set."""
    return s.unless(mask, s + t)


def add_plain(
    x1: E, s1: E, z1: E, t1: E, x2: E, s2: E, z2: E, t2: E, curve: Curve
) -> tuple[E, ...]:
    """The plain sum of a plain point and a low one. Cost: 8M + 2S, and 1M less if a = 0."""
    return _add(x1, s1, z1 * z2, t1, x2, s2, t2, curve)


def add_entry(x1: E, s1: E, z1: E, t1: E, x2: E, s2: E, minus: Mask, curve: Curve) -> tuple[E, ...]:
    """Add or subtract a table entry. Cost: 7M + 2S, and 1M less if a = 0."""
    return _add(x1, s1, z1, t1, x2, negate_where(s2, x2, minus), x2, curve)


def add_affine(x1: E, s1: E, z1: E, t1: E, x2: E, s2: E, curve: Curve) -> tuple[E, ...]:
    """Add what `from_affine` gives, with the affine x2. Cost: 7M + 2S, and 1M less if a = 0."""
    return _add(x1, s1, z1 * x2, t1, 1, s2, x2, curve)


def _add(x1: E, s1: E, z12: E, t1: E, x2: E | int, s2: E, t2: E, curve: Curve) -> tuple[E, ...]:
    c, d = s1 * s2, (s1 + t1) * (s2 + t2)
    f, g = (x1 * x2).square(), z12.square()
    if curve.a:
        e = t1 * t2 * curve.field.square(curve.a)
        c, d = c + e, d + e
    x, z = c + d, f + g
    return x, g * c + f * d, z, x * z


def enter_doublings(x: E, s: E, t: E, curve: Curve) -> E:
    """The Y that stands for S during a chain of doublings of a plain point."""
    return s + x.square() + t * curve.a if curve.a else s + x.square()


def chained_double(x: E, y: E, z: E, t: E, curve: Curve) -> tuple[E, E, E, E]:
    """One doubling in a chain. Cost: 2M + 4S + 2 constants, which are 1 on a Koblitz curve."""
    b = curve.field.sqrt(curve.b)
    d = (x + z * curve.field.sqrt(b)).square()
    product = y * (y + d + t)
    z, x = t.square(), d.square()
    t = x * z
    # Keep to the constants that other formulas have: a + b is as dense as b.
    terms = [z * b, z * curve.a] if b > 1 and curve.a else [z * (b ^ curve.a)] * (b != curve.a)
    y = sum(terms, product).square()
    return x, y + t * (curve.a ^ 1) if curve.a != 1 else y, z, t


def leave_doublings(x: E, y: E, z: E, t: E, curve: Curve) -> tuple[E, E, E]:
    """X, S and Z of the low point that a chain of doublings has reached. T stays."""
    s = y + x.square()
    return z, s + t * (curve.a ^ 1) if curve.a != 1 else s, x
