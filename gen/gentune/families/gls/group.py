"""The encodings of a GLS curve's group, each cut around an inversion that a batch can share.

An element travels as w = (lambda + a + 1)^2, with lambda = x + y/x, and the neutral one as 0
(Pornin, "Faster Complete Formulas for the GLS254 Binary Curve"). Then x^4 and its mate b^2/x^4 are
the roots of X^2 + dX + b^2, with d = w^2 + w + a^4, which is never 0 as it has trace 1.
"""

from gentune.reference.curve import Curve
from gentune.reference.group import group_of
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import InOut, formula, hot_formula
from gentune.tracing.quadratic import solve_quadratic


@hot_formula
def element_denominator(code: E, curve: Curve) -> E:
    """The d that decoding w divides by."""
    return code.square() + code + _a4(curve)


@hot_formula
def is_element(code: E, inverse: E, curve: Curve) -> Mask:
    """Whether w is an encoding, given 1/d."""
    return ~_trace(inverse * curve.b, curve) | code.is_zero()


@hot_formula
def decoded(code: E, inverse: E, curve: Curve) -> tuple[E, E]:
    """The point of a nonzero w, given 1/d. Cost: 2M, two square roots and a quadratic."""
    root = code.sqrt()
    xx = _odd_root(code + root + curve.field.square(curve.a), inverse * curve.b, curve)
    x = xx.sqrt()
    return x, x * (root + (curve.a ^ 1)) + xx


@hot_formula
def encoding_fraction(x: InOut[E], y: InOut[E], z: InOut[E], curve: Curve) -> tuple[E, E, E]:
    """Of (X : Y : Z), the root of w and 1/x over one denominator, which is 0 for infinity."""
    denominator = x * z
    return x.square() + y * z + denominator * (curve.a ^ 1), z.square(), denominator


@hot_formula
def encoded(numerator: InOut[E], inverse: E) -> E:
    """w, from `encoding_fraction`."""
    return (numerator * inverse).square()


@hot_formula
def pair_denominator(p: E, q: E, curve: Curve) -> E:
    """One denominator for two encodings."""
    return element_denominator(p, curve) * element_denominator(q, curve)


@hot_formula
def split_inverse(p: E, q: E, inverse: E, curve: Curve) -> tuple[E, E]:
    """1/d of each, from 1 / `pair_denominator`."""
    return inverse * element_denominator(q, curve), inverse * element_denominator(p, curve)


@hot_formula
def encoded_sum(p: InOut[E], q: E, over_p: E, over_q: E, curve: Curve) -> tuple[E, E]:
    """w of the sum of two elements, as a denominator and a numerator."""
    x1, x2 = (
        _odd_root(element_denominator(code, curve), (inverse * curve.b).square(), curve)
        for code, inverse in ((p, over_p), (q, over_q))
    )
    numerator, denominator = _sum(p, x1, q, x2, curve)
    trivial = p.is_zero() | q.is_zero()
    numerator = select(trivial, p + q, numerator)
    return select(trivial, p.constant(1), denominator), numerator


def _map_start(c: E, curve: Curve) -> tuple[E, E]:
    """The map's first candidate for d^2, and its product with the second."""
    field, flips = curve.field, group_of(curve).trace_flips
    first = select(~_trace(c, curve), c + flips[0], c)
    first = select(_trace(c * field.inv(2), curve), first + flips[1], first)
    return first, first.square() + first * field.square(2)


@hot_formula
def maps_denominator(c1: E, c2: E, curve: Curve) -> E:
    """One denominator for the two maps of a hash."""
    return _map_start(c1, curve)[1] * _map_start(c2, curve)[1]


@hot_formula
def mapped_sum(c1: InOut[E], c2: E, inverse: E, curve: Curve) -> tuple[E, E]:
    """w of the sum of both maps, as a denominator and a numerator, given 1 / `maps_denominator`."""
    (m1, product1), (m2, product2) = _map_start(c1, curve), _map_start(c2, curve)
    scaled = inverse * curve.field.square(curve.b)
    first = _map(c1, m1, product1, scaled * product2, curve)
    numerator, denominator = _sum(*first, *_map(c2, m2, product2, scaled * product1, curve), curve)
    return denominator, numerator


def _map(c: E, first: E, product: E, scaled: E, curve: Curve) -> tuple[E, E]:
    """w and x^4. The three candidates' inverses sum to 0, so one gives b^2/d^2 the trace 0."""
    field = curve.field
    zz = field.square(2)
    second_ratio, third_ratio = scaled * first, scaled * zz
    first_ratio = second_ratio + third_ratio
    not_first, not_second = _trace(first_ratio, curve), _trace(second_ratio, curve)
    square = select(not_first, select(not_second, product * field.inv(zz), first + zz), first)
    ratio = select(not_first, select(not_second, third_ratio, second_ratio), first_ratio)
    d = square.sqrt()
    code = _with_low_bit(solve_quadratic(d + _a4(curve), field), _trace(c, curve))
    return code, _odd_root(d, ratio, curve)


def _sum(w1: E, x1: E, w2: E, x2: E, curve: Curve) -> tuple[E, E]:
    """The (x,s) addition, with all but S/T cancelled; x1 and x2 are fourth powers. Cost: 4M.

    It holds for any two finite points of odd order. Opposite ones give the denominator 0.
    """
    bb = curve.field.square(curve.b)
    left, right = w1 + w2 + 1, x1 * x2 + bb
    return (w1 * w2 + _a4(curve)) * right + left * bb, left * right


@formula
def is_raw_element(x: E, s: E, curve: Curve) -> Mask:
    """Whether (X : S : 1 : X) is in the group."""
    side = x.square() * curve.b + x * _a4(curve) + curve.b
    return (s * (s + x) + side.square()).is_zero() & ~_trace(x * curve.b, curve)


@formula
def raw_decoded(s: E, inverse: E, curve: Curve) -> tuple[E, E]:
    """The point of (X : S : 1 : X), given 1/X."""
    xx = (inverse * curve.b).sqrt()
    x = xx.sqrt()
    return x, x * ((s * inverse).sqrt().sqrt() + (curve.a ^ 1)) + xx


@formula
def raw_encoded(zz: InOut[E], numerator: InOut[E], inverse: E, curve: Curve) -> tuple[E, E]:
    """X and S, from `encoding_fraction`."""
    x = (zz * inverse).square(2) * curve.b
    s = x * (numerator * inverse).square(2)
    return x, select(inverse.is_zero(), s.constant(curve.b), s)


@hot_formula
def lambda_compressed(x: InOut[E], y: E, inverse: E, curve: Curve) -> E:
    """x, whose trace is always 1, plus u times the low bit of lambda (Aardal and Aranha)."""
    return select((x + y * inverse).parity(1), x + group_of(curve).gls.tower.u, x)


@hot_formula
def lambda_abscissa(compressed: E, curve: Curve) -> E:
    """x of a compressed point."""
    return select(~_trace(compressed, curve), compressed + group_of(curve).gls.tower.u, compressed)


@hot_formula
def lambda_side(x: E, inverse: E, curve: Curve) -> E:
    """lambda^2 + lambda for the points at x, given 1/x."""
    return inverse.square() * curve.b + x.square() + curve.a


@hot_formula
def has_abscissa(side: E, curve: Curve) -> Mask:
    """Whether the curve has such a point."""
    return ~_trace(side, curve)


@hot_formula
def lambda_ordinate(compressed: E, x: E, side: E, curve: Curve) -> E:
    """y of a compressed point."""
    root = solve_quadratic(side, curve.field)
    return x * (x + _with_low_bit(root, ~_trace(compressed, curve)))


def _odd_root(d: E, ratio: E, curve: Curve) -> E:
    """The root of X^2 + dX = ratio * d^2 that has trace 1, as points of odd order do."""
    x = d * solve_quadratic(ratio, curve.field)
    return select(~_trace(x, curve), x + d, x)


def _with_low_bit(root: E, bit: Mask) -> E:
    return select(root.parity(1) ^ bit, root + 1, root)


def _trace(value: E, curve: Curve) -> Mask:
    return value.parity(curve.field.trace_mask)


def _a4(curve: Curve) -> int:
    return curve.field.square(curve.field.square(curve.a))
