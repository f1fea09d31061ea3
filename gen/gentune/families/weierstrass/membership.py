"""Tests that a point lies on the curve, and in its subgroup of prime order."""

from gentune.reference.curve import Curve
from gentune.tracing.element import E, Mask
from gentune.tracing.formula import hot_formula
from gentune.tracing.quadratic import solve_quadratic

_MOST_HALVINGS = 4


@hot_formula
def is_on_curve(x: E, y: E, curve: Curve) -> Mask:
    """Whether y^2 + xy = x^3 + ax^2 + b. Cost: 2M + S."""
    return (y * (y + x) + x.square() * (x + curve.a) + curve.b).is_zero()


def halvings(curve: Curve) -> int:
    """How often 2 divides the cofactor."""
    return (curve.cofactor & -curve.cofactor).bit_length() - 1


def traces_decide(curve: Curve) -> bool:
    """Traces see only the powers of two, and need a cofactor that the Hasse bound fixes."""
    certain = curve.order**2 > 16 << curve.field.degree
    return certain and curve.cofactor in (2 << k for k in range(_MOST_HALVINGS))


def can_be_halved(x: E, curve: Curve) -> Mask:
    trace = x.parity(curve.field.trace_mask)
    return trace if curve.field.trace(curve.a) else ~trace


@hot_formula
def has_odd_order(x: E, y: E, curve: Curve) -> Mask:
    """Whether a point can be halved as often as 2 divides the cofactor.

    A half would take a square root. Its square, on the curve with a^2 and b^2, does as well.
    """
    field, a = curve.field, curve.a
    odd = can_be_halved(x, curve)
    for _ in range(halvings(curve) - 1):
        slope = solve_quadratic(x + a, field)
        x = y + slope * x + x
        y, a = x * (slope.square() + x), field.square(a)
        odd &= can_be_halved(x, curve)
    return odd
