"""(x,s) coordinates (Pornin, "Efficient and Complete Formulas for Binary Curves").

With b = sqrt(B), a point P is kept as P + N on s^2 + xs = (x^2 + ax + b)^2, where N has order two.
(X : S : Z : T) stands for x = X/Z and s = S/Z^2, with T = XZ. The formulas are complete on the
points of odd order, infinity included, whatever the cofactor.

A point is *low* when its X, S and T have been divided by b. The sum of a plain point and a low
one needs no curve constant, and tables and doublings give low points for free.

A GLS curve has a sparse B, so its points are raised to the fourth power on the way in. That makes
the constants B^2 and B where they would be its square and fourth roots.
"""

from functools import lru_cache
from typing import NamedTuple

from gentune.reference.curve import Curve, Point
from gentune.reference.gls import gls_of
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import InOut, formula, hot_formula


class Constants(NamedTuple):
    a: int
    b: int
    squarings: int  # of each coordinate, on the way in


@lru_cache(maxsize=32)
def constants(curve: Curve) -> Constants:
    field = curve.field
    if gls_of(curve) and curve.b != 1:  # the tau-adic steps take points as they come
        return Constants(field.square(field.square(curve.a)), field.square(curve.b), 2)
    return Constants(curve.a, field.sqrt(curve.b), 0)


def table_entry(point: Point, curve: Curve) -> tuple[int, int]:
    """X and S of the low point with Z = 1."""
    if point is None:
        return 0, 1
    field, (x, y) = curve.field, point
    a, _, squarings = constants(curve)
    for _ in range(squarings):
        x, y = field.square(x), field.square(y)
    inverse = field.inv(x)
    return inverse, field.mul(inverse, x ^ field.mul(y, inverse) ^ a ^ 1)


def plain_entry(point: Point, curve: Curve) -> tuple[int, int]:
    """X and S of the plain point with Z = 1."""
    (x, s), b = table_entry(point, curve), constants(curve).b
    return curve.field.mul(x, b), curve.field.mul(s, b)


@formula
def from_affine(x: E, y: E, curve: Curve) -> tuple[E, E, E, E]:
    """The low point for an affine one."""
    a, _, squarings = constants(curve)
    x, y = x.square(squarings), y.square(squarings)
    return x.constant(1), y + x.square() + x * a + x, x, x


@hot_formula
def rescale(x: InOut[E], s: InOut[E], t: InOut[E], curve: Curve) -> tuple[E, E, E]:
    """Rescale by sqrt(B), from a low point to a plain one."""
    b = constants(curve).b
    return x * b, s * b, t * b


@formula
def rescale_down(s: InOut[E], z: InOut[E], t: InOut[E], curve: Curve) -> tuple[E, E, E]:
    """Rescale a plain point to a low one. X stays."""
    b = constants(curve).b
    return s * b, z * b, t * b


@formula
def to_projective(x: E, s: E, z: E, t: E, curve: Curve) -> tuple[E, E, E]:
    """A plain point as (X : Y : Z), with affine coordinates X/Z and Y/Z. Infinity gets Z = 0."""
    a, b, squarings = constants(curve)
    x, y, z = t * b, (s + t * a + t + z.square() * b) * b, x.square()
    for _ in range(squarings):
        x, y, z = x.sqrt(), y.sqrt(), z.sqrt()
    return x, y, z


@hot_formula
def negate_where(s: InOut[E], t: E, mask: Mask) -> E:
    """S of the opposite point where the mask is set."""
    return select(mask, s + t, s)


@hot_formula
def add_plain(
    x1: E, s1: E, z1: E, t1: E, x2: InOut[E], s2: InOut[E], z2: InOut[E], t2: InOut[E], curve: Curve
) -> tuple[E, ...]:
    """The plain sum of a plain point and a low one. Cost: 8M + 2S, and 1M less if a = 0."""
    return add_parts(x1, s1, (z1 * z2).square(), t1, x2, s2, t2, curve)


@hot_formula
def add_entry(
    x1: InOut[E], s1: InOut[E], z1: InOut[E], t1: InOut[E], x2: E, s2: E, minus: Mask, curve: Curve
) -> tuple[E, ...]:
    """Add or subtract a table entry. Cost: 7M + 2S, and 1M less if a = 0."""
    return add_parts(x1, s1, z1.square(), t1, x2, negate_where(s2, x2, minus), x2, curve)


def add_affine(x1: E, s1: E, z1: E, t1: E, x2: E, s2: E, curve: Curve) -> tuple[E, ...]:
    """Add what `from_affine` gives, with the affine x2. Cost: 7M + 2S, and 1M less if a = 0."""
    return add_parts(x1, s1, (z1 * x2).square(), t1, 1, s2, x2, curve)


def add_parts(x1: E, s1: E, g: E, t1: E, x2: E | int, s2: E, t2: E, curve: Curve) -> tuple[E, ...]:
    """An addition, given g = (Z1 Z2)^2."""
    c, d = s1 * s2, (s1 + t1) * (s2 + t2)
    f = (x1 * x2).square()
    if a := constants(curve).a:
        e = t1 * t2 * curve.field.square(a)
        c, d = c + e, d + e
    x, z = c + d, f + g
    return x, g * c + f * d, z, x * z


@hot_formula
def enter_doublings(x: E, s: InOut[E], t: E, curve: Curve) -> E:
    """The Y that stands for S during a chain of doublings of a plain point."""
    a = constants(curve).a
    return s + x.square() + t * a if a else s + x.square()


@hot_formula
def chained_double(
    x: InOut[E], y: InOut[E], z: InOut[E], t: InOut[E], curve: Curve
) -> tuple[E, E, E, E]:
    """One doubling in a chain. Cost: 2M + 4S + 2 constants, which are 1 on a Koblitz curve."""
    return _second_half(*_first_half(x, y, z, t, curve), curve)


@hot_formula
def leave_doublings(x: InOut[E], y: InOut[E], z: InOut[E], t: E, curve: Curve) -> tuple[E, E, E]:
    """X, S and Z of the low point that a chain of doublings has reached. T stays."""
    a, s = constants(curve).a, y + x.square()
    return z, s + t * (a ^ 1) if a != 1 else s, x


# The same chain with its loop cut in mid-doubling, where each product and square has an independent
# twin. The state is the new X and Z, the old Y, and what that Y is to be multiplied by.


@formula
def open_doublings(
    x: InOut[E], s: InOut[E], z: InOut[E], t: InOut[E], curve: Curve
) -> tuple[E, E, E, E]:
    """The first half of a doubling of a plain point. Cost: 4S + 1 constant."""
    return _first_half(x, enter_doublings(x, s, t, curve), z, t, curve)


@hot_formula
def staggered_double(
    x: InOut[E], y: InOut[E], z: InOut[E], factor: InOut[E], curve: Curve
) -> tuple[E, E, E, E]:
    """The rest of one doubling and the first half of the next. Cost: 2M + 4S + 2 constants."""
    return _first_half(*_second_half(x, y, z, factor, curve), curve)


@formula
def close_doublings(
    x: InOut[E], y: InOut[E], z: InOut[E], factor: InOut[E], curve: Curve
) -> tuple[E, E, E, E]:
    """The rest of a doubling, to a low point. Cost: 2M + 2S + 1 constant."""
    x, y, z, t = _second_half(x, y, z, factor, curve)
    return *leave_doublings(x, y, z, t, curve), t


@hot_formula
def add_between_doublings(
    x: InOut[E],
    y: InOut[E],
    z: InOut[E],
    factor: InOut[E],
    x2: E,
    s2: E,
    z2: E,
    t2: E,
    curve: Curve,
) -> tuple[E, E, E, E]:
    """The rest of a doubling, the addition of a plain point, and the first half of the next."""
    x, s, z, t = add_plain(x2, s2, z2, t2, *close_doublings(x, y, z, factor, curve), curve)
    return open_doublings(x, s, z, t, curve)


def _first_half(x: E, y: E, z: E, t: E, curve: Curve) -> tuple[E, E, E, E]:
    d = (x + z * curve.field.sqrt(constants(curve).b)).square()
    factor = y + d + t
    z, x = t.square(), d.square()
    return x, y, z, factor


def _second_half(x: E, y: E, z: E, factor: E, curve: Curve) -> tuple[E, E, E, E]:
    a, b, _ = constants(curve)
    product, t = y * factor, x * z
    # Keep to the constants that other formulas have: a + b is as dense as b.
    terms = [z * b, z * a] if b > 1 and a else [z * (b ^ a)] * (b != a)
    y = sum(terms, product).square()
    return x, y + t * (a ^ 1) if a != 1 else y, z, t
