"""Lambda coordinates (Oliveira, Lopez, Aranha and Rodriguez-Henriquez), with the atomic formulas
of Aardal and Aranha, "2DT-GLS".

An affine point is (x, l) with l = x + y/x. (X : L : Z) stands for (X/Z, L/Z), and infinity has
Z = 0. Only `add_completely` takes equal operands, or infinity as one.
"""

from gentune.reference.curve import Curve
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import InOut, formula, hot_formula

_SPARSE = 8  # the most terms of a constant whose product is cheaper than a general one


def _u(curve: Curve) -> int:
    return curve.field.element(1 << curve.field.base.degree)


@formula
def lambda_of(x: E, y: E, inverse_x: E) -> E:
    """The second coordinate of the affine point (x, y). Cost: 1M."""
    return x + y * inverse_x


@formula
def lambda_to_affine(x: InOut[E], lam: InOut[E], inverse_z: E) -> tuple[E, E]:
    """Divide by Z. Cost: 2M."""
    return x * inverse_z, lam * inverse_z


@formula
def lambda_to_projective(x: E, lam: E, z: E) -> tuple[E, E, E]:
    """(X : Y : Z), with affine coordinates X/Z and Y/Z. Cost: 2M + S."""
    return x * z, x * (lam + x), z.square()


@hot_formula
def orient(x: InOut[E], lam: InOut[E], twist: Mask, minus: Mask, curve: Curve) -> tuple[E, E]:
    """Apply psi to an affine point where `twist` is set, and negate it where `minus` is."""
    lam = select(twist, lam.conjugate() + _u(curve), lam)
    return select(twist, x.conjugate(), x), select(minus, lam + 1, lam)


@formula
def twist(x: InOut[E], lam: InOut[E], z: InOut[E], curve: Curve) -> tuple[E, E, E]:
    """psi of a projective point."""
    z = z.conjugate()
    return x.conjugate(), lam.conjugate() + z * _u(curve), z


@hot_formula
def double(x: InOut[E], lam: InOut[E], z: InOut[E], curve: Curve) -> tuple[E, E, E]:
    """2Q. Cost: 3M + 4S, and 1M more unless a and b are sparse."""
    zz, constant = z.square(), curve.field.square(curve.a) ^ curve.b
    if constant.bit_count() > _SPARSE:
        across = lam * z
        t = lam.square() + across + zz * curve.a
        x2, z2 = t.square(), t * zz
        return x2, (x * z).square() + x2 + t * across + z2, z2
    t, u = lam * (lam + z) + zz * curve.a, (lam + x).square()
    x2, z2 = t.square(), t * zz
    return x2, u * (u + t + zz) + zz.square() * constant + x2 + z2 * (curve.a ^ 1), z2


def double_affine(x: E, lam: E, curve: Curve) -> tuple[E, E, E]:
    """2p. Cost: 1M + 3S."""
    t = lam.square() + lam + curve.a
    return t.square(), x.square() + t * (t + lam + 1), t


@formula
def triple_affine(x: E, lam: E, curve: Curve) -> tuple[E, E, E]:
    """3p. Cost: 4M + 4S."""
    t = lam.square() + lam + curve.a
    a = (x + t).square() + t
    z = a * (a + t)
    return x * a.square(), t.square() * t + z * (lam + 1), z


@hot_formula
def add_affine(x1: E, l1: E, x2: E, l2: E) -> tuple[E, E, E]:
    """p1 + p2. Cost: 5M + 2S."""
    a, d = l1 + l2, (x1 + x2).square()
    left, z = a * x1, a * d
    return left * (a * x2), (left + d).square() + (l2 + 1) * z, z


def _add(x: E, z: E, a: E, u: E, l2: E) -> tuple[E, E, E]:
    """Q + p, from a = L + l2 Z and u = x2 Z."""
    left, d = a * x, (x + u).square()
    z = a * d * z
    return left * (a * u), (left + d).square() + (l2 + 1) * z, z


@formula
def add_completely(
    x: InOut[E], lam: InOut[E], z: InOut[E], x2: E, l2: E, curve: Curve
) -> tuple[E, ...]:
    """Q + p for any Q of odd order; opposite points need no care. Cost: 9M + 5S."""
    a, u = lam + l2 * z, x2 * z
    is_same, is_infinite = a.is_zero() & (x + u).is_zero(), z.is_zero()
    cases = _add(x, z, a, u, l2), double_affine(x2, l2, curve), (x2, l2, x2.constant(1))
    return tuple(
        select(is_infinite, alone, select(is_same, twice, total))
        for total, twice, alone in zip(*cases, strict=True)
    )


def _double_and_add(x: E, lam: E, z: E, x2: E, l2: E, curve: Curve) -> tuple[E, E, E]:
    """X and Z of the result, and its L less (l2 + 1) Z."""
    ll, zz = lam.square(), z.square()
    t = ll + lam * z + zz * curve.a
    a = (x * z).square() + t * (ll + (l2 + (curve.a ^ 1)) * zz)
    u = x2 * zz
    d = (u + t).square()
    return u * a.square(), t * (a + d).square(), a * d * zz


@hot_formula
def double_and_add(
    x: InOut[E], lam: InOut[E], z: InOut[E], x2: E, l2: E, curve: Curve
) -> tuple[E, E, E]:
    """2Q + p. Cost: 10M + 6S."""
    x, w, z = _double_and_add(x, lam, z, x2, l2, curve)
    return x, w + (l2 + 1) * z, z


@hot_formula
def double_and_add_two(
    x: InOut[E], lam: InOut[E], z: InOut[E], x2: E, l2: E, x3: E, l3: E, curve: Curve
) -> tuple[E, E, E]:
    """2Q + p1 + p2. Cost: 17M + 8S."""
    x, w, z = _double_and_add(x, lam, z, x2, l2, curve)
    return _add(x, z, w + (l2 + l3 + 1) * z, x3 * z, l3)


@formula
def sum_and_difference(x1: E, l1: E, x: E, lam: E, z: E) -> tuple[E, ...]:
    """p + Q, then p - Q. Cost: 12M + 5S."""
    a, u, zz = l1 * z + lam, x1 * z, z.square()
    b, c = (u + x).square(), u * x
    return _both(l1, a, b, c, x, a * b * z, c * zz, b * zz, x * z)


@formula
def affine_sum_and_difference(x1: E, l1: E, x2: E, l2: E) -> tuple[E, ...]:
    """p1 + p2, then p1 - p2. Cost: 6M + 4S."""
    a, b, c = l1 + l2, (x1 + x2).square(), x1 * x2
    return _both(l1, a, b, c, x2, a * b, c, b, x2)


def _both(l1: E, a: E, b: E, c: E, x: E, z: E, x_gap: E, z_gap: E, root: E) -> tuple[E, ...]:
    minus = l1 + 1
    x, lam = a.square() * c, (a * x + b).square() + z * minus
    return x, lam, z, x + x_gap, lam + root.square() + z_gap * minus, z + z_gap


@formula
def add_own_twist(x: E, lam: E) -> tuple[E, E, E]:
    """p + psi(p), mostly in the base field. Cost: 2M + S, and 3m + s there."""
    (x0, x1), (_, l1) = x.halves(), lam.halves()
    across, xx = x1 * l1, x1.square()
    a, b = (x0 * l1 + x1).join(across + x0 + x1), across.join(x1)
    z = (xx * l1).join(xx)
    return a * (a + b), (a + b + xx.join(xx.constant(0))).square() + z * (lam + 1), z
