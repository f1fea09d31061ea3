"""The group law on the Jacobian of y^2 = x^5 + f3 x^3 + f2 x^2 + f1 x + f0.

(U1 : U0 : V1 : V0 : Z) is the divisor with u = x^2 + (U1 x + U0) / Z and v = (V1 x + V0) / Z. The
formulas homogenise the affine law of Hisil and Costello ("Jacobian Coordinates on Genus 2
Curves"), in which the cubic through the operands is v - u (C x + A) / B.

A result is right exactly when its Z is not 0, and an operand with Z = 0 gives Z = 0. The formulas
fail where the operands share an x-coordinate, where a double meets a Weierstrass point, and where
the result has a weight below 2.
"""

from gentune.reference.genus2.curves import GenericCurve
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import InOut, formula


@formula
def double(
    u1: InOut[E], u0: InOut[E], v1: InOut[E], v0: InOut[E], z: InOut[E], curve: GenericCurve
) -> tuple[E, ...]:
    """2D. Cost: 33M + 6S + 2 constants, or 33M + 5S where f3 = f2 = 0."""
    uu, vv, uz, vz = u1.square(), v1.square(), u0 * z, v0 * z
    n = uz + uz
    if any(curve.f[2:]):
        zz = z.square()
        t = uu + zz * curve.f[3] - n
        k0 = z * (zz * curve.f[2] - vv) + u1 * (n - t)
    else:
        t = uu - n
        k0 = u1 * (n - t) - z * vv
    k1, w = t + uu + uu, u1 * v1 - vz
    a, c, half = k1 * (uz * v1) - k0 * w, k1 * vz - k0 * v1, v0 * w - u0 * vv
    b = (half + half) * z
    bz, cz = b * z, c * z
    e = a * cz
    q = e + e - bz.square()
    r = a.square() + (b + b) * (u1 * bz - v1 * cz)
    *coordinates, scale = _third(q, r, e, cz.square(), c * cz, bz * cz, (u1, u0, v1, v0))
    return *coordinates, scale * z


def add_mixed(u1: E, u0: E, v1: E, v0: E, z: E, s1: E, s0: E, t1: E, t0: E) -> tuple[E, ...]:
    """The sum of a projective divisor and an affine one. Cost: 34M + 2S."""
    m, n = s1 * z, t1 * z
    d1 = u1 - m
    a, b, c = _cubic(d1, u0 - s0 * z, v1 - n, v0 - t0 * z, s1, s0)
    az, bz, cz = a * z, b * z, c * z
    part = az + d1 * c
    e, cc = part * cz, cz.square()
    q = e + (az * cz - bz.square())
    r = az * part + b * ((u1 + m) * bz - (v1 + n) * cz)
    return _third(q, r, e, cc, cc, bz * cz, (s1, s0, t1, t0))


@formula
def accumulate(
    u1: InOut[E],
    u0: InOut[E],
    v1: InOut[E],
    v0: InOut[E],
    z: InOut[E],
    s1: E,
    s0: E,
    t1: E,
    t0: E,
    skip: Mask,
    empty: Mask,
) -> tuple[E, ...]:
    """sum + entry; but the sum where `skip` is set, and otherwise the entry where `empty` is."""
    old, entry = (u1, u0, v1, v0, z), (s1, s0, t1, t0)
    alone, is_special = (*entry, entry[0].constant(1)), skip | empty
    return tuple(
        select(is_special, select(skip, kept, new), added)
        for added, new, kept in zip(add_mixed(*old, *entry), alone, old, strict=True)
    )


@formula
def add_affine(u1: E, u0: E, v1: E, v0: E, s1: E, s0: E, t1: E, t0: E) -> tuple[E, ...]:
    """The projective sum of two affine divisors. Cost: 25M + 3S."""
    d1 = u1 - s1
    a, b, c = _cubic(d1, u0 - s0, v1 - t1, v0 - t0, s1, s0)
    cc, bb, bc, ac = c.square(), b.square(), b * c, a * c
    e = ac + d1 * cc
    r = a.square() + d1 * ac + (u1 + s1) * bb - (v1 + t1) * bc
    return _third(e + ac - bb, r, e, cc, cc, bc, (s1, s0, t1, t0))


def _cubic(d1: E, d0: E, e1: E, e0: E, s1: E, s0: E) -> tuple[E, E, E]:
    """A, B and C, from the differences of the operands' u and v."""
    y, x = s1 * d1 - d0, s0 * d1
    return e0 * y - e1 * x, d0 * y - d1 * x, d1 * e0 - d0 * e1


def _third(q: E, r: E, e: E, cc: E, g: E, bc: E, base: tuple[E, ...]) -> tuple[E, ...]:
    """The negative of the third divisor on the cubic, whose u is x^2 + (q x + r) / g."""
    x1, x0, y1, y0 = base
    first, second, w = x1 * g - q, x0 * g - r, bc * g
    v1 = second * cc + first * (e - q) - y1 * w
    v0 = second * e - first * r - y0 * w
    return q * bc, r * bc, v1, v0, w


@formula
def is_on_curve(u1: E, u0: E, v1: E, v0: E, curve: GenericCurve) -> Mask:
    """Whether u divides f - v^2. The additions read no coefficient, so they would not notice."""
    f0, f1, f2, f3 = curve.f
    vv = v1.square()
    # The quotient is x^3 - u1 x^2 + q1 x + q0.
    q1 = u1.square() - u0 + f3
    q0 = u1 * (u0 - q1) - vv + f2
    linear, constant = u1 * q0 + u0 * q1 + (v1 + v1) * v0, u0 * q0 + v0.square()
    return (linear - u1.constant(f1)).is_zero() & (constant - u1.constant(f0)).is_zero()


@formula
def are_equal(u1: E, u0: E, v1: E, v0: E, z: E, s1: E, s0: E, t1: E, t0: E) -> Mask:
    """Whether a projective divisor is the affine one, and so has not failed."""
    same = ~z.is_zero()
    for projective, affine in zip((u1, u0, v1, v0), (s1, s0, t1, t0), strict=True):
        same &= (projective - affine * z).is_zero()
    return same


@formula
def negate_where(v1: InOut[E], v0: InOut[E], minus: Mask) -> tuple[E, ...]:
    """-D where the mask is set."""
    return tuple(select(minus, v.constant(0) - v, v) for v in (v1, v0))


@formula
def psi(
    u1: InOut[E],
    u0: InOut[E],
    v1: InOut[E],
    v0: InOut[E],
    z: InOut[E],
    alpha: E,
    beta: E,
    gamma: E,
    delta: E,
    odd: Mask,
) -> tuple[E, ...]:
    """A power of the endomorphism, given its four factors and whether it is odd. Cost: 4M."""
    u1, u0, v1, v0, z = (select(odd, x.conjugate(), x) for x in (u1, u0, v1, v0, z))
    return u1 * alpha, u0 * beta, v1 * gamma, v0 * delta, z
