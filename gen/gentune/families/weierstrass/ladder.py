"""The Montgomery ladder on y^2 + xy = x^3 + ax^2 + b (Lopez and Dahab, CHES 1999).

Points are (X : Z). From (1 : 0) and (x : 1), the ladder is right for every scalar and every
affine point, so no bit has to be forced.
"""

from typing import Literal

from gentune.reference.curve import Curve
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import InOut, formula, hot_formula

Doubling = Literal["sqrt_b", "b"]  # the constant that it multiplies by


@hot_formula
def ladder_step(
    x: E | int,
    x0: InOut[E],
    z0: InOut[E],
    x1: InOut[E],
    z1: InOut[E],
    second: Mask,
    curve: Curve,
    variant: Doubling = "sqrt_b",
) -> tuple[E, ...]:
    """Map (P0, P1) to (2*P0, P0 + P1), or to (2*P1, P0 + P1) where `second` is set.

    x is the affine x-coordinate of P1 - P0. The sum is symmetric, so a selection does the work
    of the usual swap. Cost: 5M + 4S + 1 constant, and one S more if that is b.
    """
    left, right = x0 * z1, x1 * z0
    xx, zz = select(second, x1, x0).square(), select(second, z1, z0).square()
    z_sum = (left + right).square()
    x_sum = z_sum * x + left * right
    if variant == "b":
        x_double = xx.square() + zz.square() * curve.b
    else:
        x_double = (xx + zz * curve.field.sqrt(curve.b)).square()
    return x_double, xx * zz, x_sum, z_sum


@hot_formula
def generator_step(
    unused: E,
    x0: InOut[E],
    z0: InOut[E],
    x1: InOut[E],
    z1: InOut[E],
    second: Mask,
    curve: Curve,
    variant: Doubling = "sqrt_b",
) -> tuple[E, ...]:
    """The ladder's step for the generator, whose x is a constant."""
    return ladder_step(curve.generator[0], x0, z0, x1, z1, second, curve, variant)


@formula
def recover(x: E, y: E, x0: E, z0: E, x1: E, z1: E, swapped: Mask) -> tuple[E, E, E]:
    """kP as (X : Y : Z), with x = X/Z and y = Y/Z, from P and the ladder's kP and (k + 1)P.

    Those two come in the other order where `swapped` is set. Infinity gets Z = 0. Cost: 10M + S.
    """
    x0, x1 = select(swapped, x1, x0), select(swapped, x0, x1)
    z0, z1 = select(swapped, z1, z0), select(swapped, z0, z1)
    both = z0 * z1
    offset = x0 + x * z0
    slope = offset * (x1 + x * z1) + (x.square() + y) * both
    scale = x * both
    z = scale * z0
    # (k + 1)P = O leaves no slope, but then kP = -P.
    is_last = z1.is_zero()
    return (
        select(is_last, x, scale * x0),
        select(is_last, x + y, y * z + offset * slope),
        select(is_last, z.constant(1), z),
    )
