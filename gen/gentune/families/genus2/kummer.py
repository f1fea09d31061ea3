"""Gaudry's ladder on a Kummer surface, in squared theta coordinates.

It has no exceptional scalar and no exceptional point, provided that no coordinate of the base is 0.
"""

from collections.abc import Sequence

from gentune.families.genus2.field import invert
from gentune.reference.genus2.curves import KummerSurface
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import InOut, formula


def _hadamard(point: Sequence[E]) -> list[E]:
    x, y, z, t = point
    first, second, third, fourth = x + y, z + t, x - y, z - t
    return [first + second, first - second, third + fourth, third - fourth]


def _divided(point: Sequence[E], ratios: Sequence[E | int]) -> list[E]:
    return [point[0], *(value * ratio for value, ratio in zip(point[1:], ratios, strict=True))]


def _ratios(curve: KummerSurface) -> tuple[list[int], list[int]]:
    """The first coordinate over each other one: of the neutral point, and of its transform."""
    field, minus = curve.field, curve.field.prime - 1
    signs = (1, 1, 1, 1), (1, 1, minus, minus), (1, minus, 1, minus), (1, minus, minus, 1)
    dual = [field.dot(row, curve.neutral) for row in signs]
    own, transformed = ([field.div(p[0], x) for x in p[1:]] for p in (curve.neutral, dual))
    return own, transformed


@formula
def kummer_step(
    x0: InOut[E],
    y0: InOut[E],
    z0: InOut[E],
    t0: InOut[E],
    x1: InOut[E],
    y1: InOut[E],
    z1: InOut[E],
    t1: InOut[E],
    iy: E,
    iz: E,
    it: E,
    second: Mask,
    curve: KummerSurface,
) -> tuple[E, ...]:
    """Map (P, Q) to (2P, P + Q), or to (2Q, P + Q) where `second` is set.

    The points are followed by 1/y, 1/z and 1/t of Q - P. Cost: 10M + 9S + 6 constants.
    """
    own, transformed = _ratios(curve)
    pairs = (x0, x1), (y0, y1), (z0, z1), (t0, t1)
    p = _hadamard([select(second, b, a) for a, b in pairs])
    q = _hadamard([select(second, a, b) for a, b in pairs])
    weighted = _divided(p, transformed)
    doubled = [p[0].square(), *(a * b for a, b in zip(weighted[1:], p[1:], strict=True))]
    summed = [a * b for a, b in zip(weighted, q, strict=True)]
    return (
        *_divided([x.square() for x in _hadamard(doubled)], own),
        *_divided([x.square() for x in _hadamard(summed)], (iy, iz, it)),
    )


@formula
def neutral(
    x: InOut[E], y: InOut[E], z: InOut[E], t: InOut[E], curve: KummerSurface
) -> tuple[E, ...]:
    """The neutral point, in the place of any other."""
    return tuple(map(x.constant, curve.neutral))


@formula
def reciprocals(y: E, z: E, t: E, curve: KummerSurface) -> tuple[E, ...]:
    """1/y, 1/z and 1/t, with one inversion."""
    both = y * z
    inverse = invert(both * t, curve)
    partial = inverse * t
    return partial * z, partial * y, inverse * both


@formula
def is_on_surface(x: E, y: E, z: E, t: E, curve: KummerSurface) -> Mask:
    """Whether x = 1, no coordinate is 0, and the equation holds."""
    e, f, g, h = curve.coefficients
    yz = y * z
    product = yz * t
    root = y.square() + z.square() + t.square() + 1 - (t + yz) * f - (z + y * t) * g
    holds = (product * e - (root - (y + z * t) * h).square()).is_zero()
    return holds & (x - x.constant(1)).is_zero() & ~product.is_zero()


@formula
def is_neutral(x: E, y: E, z: E, t: E, curve: KummerSurface) -> Mask:
    """Whether a point is the neutral one."""
    same = ~x.is_zero()
    for value in _divided((x, y, z, t), _ratios(curve)[0])[1:]:
        same &= (value - x).is_zero()
    return same
