"""Steps of the tau-adic methods, in the coordinates of xs.py.

A point is plain, and is kept as (X, S, Z): forming T = XZ at the start of an addition, and not at
its end, spares T the squarings in between. An entry of a table is X and S of a low point.
"""

from gentune.families.koblitz.structure import ring_of
from gentune.families.weierstrass import xs
from gentune.families.weierstrass.membership import can_be_halved
from gentune.reference.curve import Curve
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import InOut, formula, hot_formula


def frobenius(*coordinates: E, squarings: int) -> tuple[E, ...]:
    """A power of tau. The coordinates take turns, so that none waits for its own last square."""
    for _ in range(squarings):
        coordinates = tuple(each.square() for each in coordinates)
    return coordinates


@hot_formula
def tau_once(x: E, s: E, z: E, curve: Curve) -> tuple[E, ...]:
    """The image of a point under tau."""
    return frobenius(x, s, z, squarings=ring_of(curve).squarings)


@hot_formula
def tau_whole(x: InOut[E], s: InOut[E], z: InOut[E], t: InOut[E]) -> tuple[E, ...]:
    """The image under tau of a point with its T, on a curve over GF(2)."""
    return frobenius(x, s, z, t, squarings=1)


@formula
def tau_clear(z: InOut[E], curve: Curve) -> tuple[E, E, E]:
    """Infinity."""
    return z.constant(0), z.constant(curve.field.sqrt(curve.b)), z.constant(1)


@formula
def tau_enter(x: E, y: E, curve: Curve) -> tuple[E, E, E]:
    """The point for an affine one."""
    b = curve.field.sqrt(curve.b)
    return x.constant(b), affine_s(x, y, curve) * b, x


@formula
def affine_s(x: E, y: E, curve: Curve) -> E:
    """S of the low point (1, S, x)."""
    return xs.from_affine(x, y, curve)[1]


@formula
def tau_leave(x: E, s: E, z: E, curve: Curve) -> tuple[E, E, E]:
    """A point as (X : Y : Z), with affine coordinates X/Z and Y/Z."""
    return xs.to_projective(x, s, z, x * z, curve)


@hot_formula
def tau_add(
    x1: InOut[E],
    s1: InOut[E],
    z1: InOut[E],
    x2: E,
    s2: E,
    z2: E,
    minus1: Mask,
    minus2: Mask,
    curve: Curve,
) -> tuple[E, ...]:
    """The sum of two points, each negated where its mask is set. Cost: 9M + 2S, or 8M if a = 0."""
    x2, s2 = _lowered(x2, s2, curve)
    t1, t2 = x1 * z1, x2 * z2
    s1, s2 = xs.negate_where(s1, t1, minus1), xs.negate_where(s2, t2, minus2)
    return xs.add_plain(x1, s1, z1, t1, x2, s2, z2, t2, curve)[:3]


@formula
def tau_entry(x: E, s: E, inverse_z: InOut[E], curve: Curve) -> tuple[E, E]:
    """A point as an entry of a table. Cost: 2M + S."""
    return _lowered(x * inverse_z, s * inverse_z.square(), curve)


@formula
def tau_first(x2: E, s2: E, minus: Mask, curve: Curve) -> tuple[E, E, E]:
    """An entry, or its opposite, as a point."""
    return *xs.rescale(x2, xs.negate_where(s2, x2, minus), x2, curve)[:2], x2.constant(1)


@hot_formula
def tau_add_entry(
    x: InOut[E], s: InOut[E], z: InOut[E], x2: E, s2: E, minus: Mask, curve: Curve
) -> tuple[E, ...]:
    """Add or subtract an entry. Cost: 7M + 2S, or 6M if a = 0."""
    return xs.add_entry(x, s, z, x * z, x2, s2, minus, curve)[:3]


@hot_formula
def leftward_step(
    x: InOut[E], s: InOut[E], z: InOut[E], x2: E, s2: E, minus: Mask, curve: Curve, squarings: int
) -> tuple[E, ...]:
    """Left to right: apply a power of tau to the sum, then add or subtract an entry."""
    x, s, z = frobenius(x, s, z, squarings=squarings)
    return tau_add_entry(x, s, z, x2, s2, minus, curve)


@hot_formula
def rightward_step(
    x: E, s: E, z: E, x2: InOut[E], s2: InOut[E], minus: Mask, curve: Curve, squarings: int
) -> tuple[E, ...]:
    """Right to left: add or subtract the low point (1, s2, x2), then apply a power of tau to it."""
    total = _add_affine(x, s, z, x2, xs.negate_where(s2, x2, minus), curve)
    return *total, *frobenius(x2, s2, squarings=squarings)


@formula
def tau_double(x: E, y: E, curve: Curve) -> tuple[E, ...]:
    """Twice an affine point of any order."""
    return _add_affine(*tau_enter(x, y, curve), x, affine_s(x, y, curve), curve)


@formula
def odd_part(x: E, s: E, z: E, half_x: E, curve: Curve) -> tuple[E, ...]:
    """Of 2P, given P's affine x. Unless 8 divides the cofactor, the rest is N or nothing."""
    if curve.cofactor % 4:
        return x, s, z
    return _select_point(~can_be_halved(half_x, curve), _plus_order_two(x, s, z, curve), (x, s, z))


@formula
def with_low_bits(
    x: InOut[E],
    s: InOut[E],
    z: InOut[E],
    px: E,
    py: E,
    dx: E,
    ds: E,
    dz: E,
    bit0: Mask,
    bit1: Mask,
    curve: Curve,
) -> tuple[E, ...]:
    """kP from P, its double D, and floor(k / 2) times the odd part of D."""
    if curve.cofactor % 4 == 0:
        lacks_n = bit1 & ~can_be_halved(px, curve)
        x, s, z = _select_point(lacks_n, _plus_order_two(x, s, z, curve), (x, s, z))
    total = _add_affine(x, s, z, px, affine_s(px, py, curve), curve)
    # The sum is (0 : 0 : 0) just where its terms differ by N.
    fails = total[0].is_zero() & total[2].is_zero()
    odd = _select_point(fails, _plus_order_two(dx, ds, dz, curve), total)
    return _select_point(bit0, odd, (x, s, z))


def _plus_order_two(x: E, s: E, z: E, curve: Curve) -> tuple[E, E, E]:
    b = curve.field.sqrt(curve.b)
    return z * b, (s + x * z) * b, x


def _select_point(mask: Mask, if_set: tuple[E, ...], otherwise: tuple[E, ...]) -> tuple[E, ...]:
    return tuple(select(mask, x, y) for x, y in zip(if_set, otherwise, strict=True))


def _add_affine(x: E, s: E, z: E, x2: E, s2: E, curve: Curve) -> tuple[E, E, E]:
    x, s, z, _ = xs.add_affine(x, s, z, x * z, x2, s2, curve)
    return x, s, z


def _lowered(x: E, s: E, curve: Curve) -> tuple[E, E]:
    inverse = curve.field.inv(curve.field.sqrt(curve.b))
    return x * inverse, s * inverse
