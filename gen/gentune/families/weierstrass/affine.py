"""Affine formulas, each cut in two around an inversion that a batch can share.

Infinity is (0, 0). Among the points of odd order, only it has x = 0.
"""

from gentune.reference.curve import Curve
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import InOut, hot_formula
from gentune.tracing.quadratic import solve_quadratic


@hot_formula
def sum_denominator(x1: E, x2: E) -> E:
    """The denominator of the chord's slope, or of the tangent's."""
    run = x1 + x2
    return select(run.is_zero(), x1, run)


@hot_formula
def affine_sum(x1: InOut[E], y1: InOut[E], x2: E, y2: E, inverse: E, curve: Curve) -> tuple[E, E]:
    """The sum of any two points of odd order, given 1 / `sum_denominator`. Cost: 2M + 2S."""
    run, rise = x1 + x2, y1 + y2
    vertical = run.is_zero()
    slope = select(vertical, x1.square() + y1, rise) * inverse
    x = slope.square() + slope + run + curve.a
    y = slope * (x1 + x) + x + y1
    # With infinity as an operand the result is the other one, which is `run` and `rise`.
    trivial, cancels = x1.is_zero() | x2.is_zero(), vertical & ~rise.is_zero()
    return select(trivial | cancels, run, x), select(trivial, rise, select(cancels, run, y))


@hot_formula
def compression_bit(y: E, inverse_x: E) -> Mask:
    """The bit that SEC 1 keeps of y: the lowest of y/x."""
    return (y * inverse_x).parity(1)


@hot_formula
def decompressed_y(x: E, inverse_x: E, bit: Mask, curve: Curve) -> E:
    """The y that goes with x and the bit. If there is none, (x, y) is off the curve."""
    root = solve_quadratic(x + curve.a + inverse_x.square() * x.constant(curve.b), curve.field)
    return x * select(root.parity(1) ^ bit, root + 1, root)
