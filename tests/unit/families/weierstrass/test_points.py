"""Each formula on points against the affine law, at the cost that its docstring states."""

import re
from collections import Counter
from functools import cache
from itertools import product
from typing import get_args

import numpy as np
import pytest

from gentune.families.weierstrass import affine, ladder, membership, xs
from gentune.formats.curves.target import load_target
from gentune.tracing import inversion
from gentune.tracing.known import Known
from gentune.tracing.quadratic import solve_quadratic
from support.oracles import affine_points, toy_curve

# Even and odd degrees; a of 0, 1, b and others; b = 1; cofactors with and without odd parts.
TOYS = [(2, 2, 2), (5, 1, 1), (5, 0, 1), (5, 15, 15), (6, 62, 52), (6, 10, 32), (7, 24, 47)]
NAMED = ["sect163k1", "sect113r1", "sect163r2", "curve2251", "c2pnb208w1"]
YES, NO = np.True_, np.False_


@cache
def curve_and_points(name):
    """Points of odd order, infinity first, and finite points of any order. All, for a toy."""
    if isinstance(name, str):
        curve = load_target(name).curve
        odd = [curve.multiply(k, curve.generator) for k in (0, 1, -1, 2, 77)]
        return curve, odd, [*odd[1:3], curve.lift(0), curve.add(curve.lift(0), odd[4])]
    curve = toy_curve(*name).curve
    points = affine_points(curve.field, curve.a, curve.b)
    count = curve.order * curve.cofactor
    odd_part = count // (count & -count)
    return curve, [None, *(p for p in points if not curve.multiply(odd_part, p))], points


every_curve = pytest.mark.parametrize("name", TOYS + NAMED, ids=str)


def elements(curve, *values):
    counts = Counter()
    return [Known(curve.field, value, counts) for value in values]


def divided(curve, x, y, z):
    inverse = curve.field.inv(z.value)
    return tuple(curve.field.mul(each.value, inverse) for each in (x, y)) if inverse else None


def low(curve, point):
    """With a Z other than 1, which would hide a missing factor."""
    if point:
        x, s, z, t = xs.from_affine(*elements(curve, *point), curve)
    else:
        x, s, z, t = elements(curve, 0, 1, 1, 0)
    return x * 2, s * 2 * 2, z * 2, t * 2 * 2


def lifted(curve, x, s, z, t):
    x, s, t = xs.rescale(x, s, t, curve)
    return x, s, z, t


def plain(curve, point):
    return lifted(curve, *low(curve, point))


def point_of(curve, x, s, z, t):
    """The affine form of a plain point."""
    assert s.value or z.value
    return divided(curve, *xs.to_projective(x, s, z, t, curve))


@every_curve
def test_affine_sums(name):
    curve, odd, _ = curve_and_points(name)
    for p, q in product(odd, repeat=2):
        x1, y1, x2, y2 = elements(curve, *p or (0, 0), *q or (0, 0))
        inverse = x1.constant(curve.field.inv(affine.sum_denominator(x1, x2).value))
        x, y = affine.affine_sum(x1, y1, x2, y2, inverse, curve)
        assert (x.value, y.value) == (curve.add(p, q) or (0, 0))


@every_curve
def test_compression(name):
    curve, _, points = curve_and_points(name)
    for point in (point for point in points if point[0]):
        x, y, inverse = elements(curve, *point, curve.field.inv(point[0]))
        bit = affine.compression_bit(y, inverse)
        assert 2 + bit == curve.compress(point)[0]
        assert affine.decompressed_y(x, inverse, bit, curve).value == point[1]
        assert affine.decompressed_y(x, inverse, ~bit, curve).value == point[0] ^ point[1]


@every_curve
@pytest.mark.parametrize("variant", get_args(ladder.Doubling))
def test_the_ladder_on_any_point_with_any_scalar(name, variant):
    curve, _, points = curve_and_points(name)
    n = curve.order
    scalars = range(n + 3) if n < 100 else (0, 1, 6, n - 1, n)
    for point, k in product([curve.generator, *points[:: 1 + len(points) // 40]], scalars):
        x, y, one, zero = elements(curve, *point, 1, 0)
        step = ladder.generator_step if point == curve.generator else ladder.ladder_step
        state, previous = (one, zero, x, one), NO
        for digit in f"0{k:b}":
            bit = np.bool_(digit == "1")
            state, previous = step(x, *state, bit ^ previous, curve, variant), bit
        result = ladder.recover(x, y, *state, previous)
        assert divided(curve, *result) == curve.multiply(k, point)


@every_curve
def test_xs_sums_are_complete_on_odd_orders(name):
    curve, odd, _ = curve_and_points(name)
    for p, q in product(odd, repeat=2):
        left = plain(curve, p)
        assert point_of(curve, *left) == p
        assert point_of(curve, *xs.add_plain(*left, *low(curve, q), curve)) == curve.add(p, q)
        entry = elements(curve, *xs.table_entry(q, curve))
        for minus, addend in ((NO, q), (YES, curve.negate(q))):
            total = xs.add_entry(*left, *entry, minus, curve)
            assert point_of(curve, *total) == curve.add(p, addend)


@every_curve
def test_xs_chains_of_doublings(name):
    curve, odd, _ = curve_and_points(name)
    for point, times in product(odd, (1, 2, 5)):
        x, s, z, t = plain(curve, point)
        state = x, xs.enter_doublings(x, s, t, curve), z, t
        for _ in range(times):
            state = xs.chained_double(*state, curve)
        result = lifted(curve, *xs.leave_doublings(*state, curve), state[3])
        assert point_of(curve, *result) == curve.multiply(1 << times, point)
        total = xs.add_plain(*result, *low(curve, curve.generator), curve)
        assert point_of(curve, *total) == curve.add(point_of(curve, *result), curve.generator)


@pytest.mark.parametrize("name", TOYS[:5], ids=str)
def test_the_curve_equation_on_every_pair(name):
    curve, _, points = curve_and_points(name)
    pairs = product(range(1 << curve.field.degree), repeat=2)
    accepted = {pair for pair in pairs if membership.is_on_curve(*elements(curve, *pair), curve)}
    assert accepted == set(points)


@pytest.mark.parametrize(
    "name", [(7, 1, 1), (6, 10, 32), (5, 15, 15), (6, 12, 13), (7, 22, 56), (9, 66, 16)], ids=str
)
def test_halving_finds_the_odd_orders_for_cofactors_up_to_32(name):
    curve, odd, points = curve_and_points(name)
    accepted = [p for p in points if membership.has_odd_order(*elements(curve, *p), curve)]
    assert accepted == odd[1:]


@pytest.mark.parametrize("degree", [*range(2, 13), 64, 163, 176])
def test_quadratics(degree):
    field = load_target(f"gf2_{degree}").field
    for root in (field.reduce(i * 0x9E3779B97F4A7C15**3) for i in range(40)):
        c = Known(field, field.square(root) ^ root, Counter())
        assert solve_quadratic(c, field).value in (root, root ^ 1)


def test_a_shared_inversion_passes_over_zeros():
    curve, *_ = curve_and_points((5, 1, 1))
    for values in product((0, 1, 7, 30), repeat=3):
        first, *others = elements(curve, *values)
        products = [inversion.nonzero(first)]
        for value in others:
            products.append(inversion.batch_invert_forward(products[-1], value))
        inverse = inversion.invert(products.pop(), curve.field)
        for value in reversed(others):
            own, inverse = inversion.batch_invert_backward(inverse, products.pop(), value)
            assert own.value == curve.field.inv(value.value)
        assert inverse.value == (curve.field.inv(first.value) or 1)


def stated_cost(formula):
    cost = re.search(r"Cost: (\d+)M(?: \+ (\d*)S)?", formula.__doc__)
    return int(cost[1]), 0 if cost[2] is None else int(cost[2] or 1)


@pytest.mark.parametrize(
    ("formula", "arguments", "name", "change", "constants"),
    [
        (affine.affine_sum, "eeeeec", "sect113r1", (0, 0), 0),
        (membership.is_on_curve, "eec", "sect113r1", (0, 0), 0),
        (inversion.batch_invert_forward, "ee", "sect113r1", (0, 0), 0),
        (inversion.batch_invert_backward, "eee", "sect113r1", (0, 0), 0),
        (ladder.ladder_step, "eeeeemc", "sect113r1", (0, 0), 1),
        (ladder.ladder_step, "eeeeemcb", "curve2251", (0, 1), 1),
        (ladder.recover, "eeeeeem", "sect113r1", (0, 0), 0),
        (xs.add_plain, "eeeeeeeec", "sect163r2", (0, 0), 0),
        (xs.add_plain, "eeeeeeeec", "curve2251", (-1, 0), 0),
        (xs.add_entry, "eeeeeemc", "sect163r2", (0, 0), 0),
        (xs.add_entry, "eeeeeemc", "curve2251", (-1, 0), 0),
        (xs.chained_double, "eeeec", "sect163r2", (0, 0), 2),
        (xs.chained_double, "eeeec", "sect163k1", (0, 0), 0),
    ],
)
def test_costs_are_as_stated(formula, arguments, name, change, constants):
    """Arguments are elements, masks, the curve or a variant. `change` is the stated exception."""
    curve = load_target(name).curve
    (element,) = elements(curve, 5)
    formula(*({"e": element, "m": NO, "c": curve, "b": "b"}[kind] for kind in arguments))
    counts, (products, squares) = element.counts, stated_cost(formula)
    assert (counts["M"] - products, counts["S"] - squares) == change
    assert counts["constant"] == constants
