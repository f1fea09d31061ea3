"""The GLS formulas against the affine law, at the costs of both papers' tables."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from gentune.families.gls import entries as gls
from gentune.families.gls import lambdas
from gentune.families.weierstrass import xs
from gentune.formats.curves.target import load_target
from gentune.reference.gls import endomorphism, gls_of
from gentune.tracing.known import Known
from support.gls import TOYS, toy_gls

GLS254 = load_target("gls254").curve
every_curve = pytest.mark.parametrize("name", ["gls254", *TOYS])
MASKS = list(product((np.False_, np.True_), repeat=2))


class Bench:
    """Points as multiples of the generator, in each form, sharing one count."""

    def __init__(self, name):
        self.curve = GLS254 if name == "gls254" else toy_gls(name).curve
        self.field, self.counts = self.curve.field, Counter()
        self.mu = gls_of(self.curve).eigenvalue

    def known(self, *values):
        return [Known(self.field, value, self.counts) for value in values]

    def point(self, k):
        return self.curve.multiply(k % self.curve.order, self.curve.generator)

    def affine(self, k):
        x, y = self.point(k)
        return self.known(x, x ^ self.field.mul(y, self.field.inv(x)))

    def projective(self, k):
        values = [*(each.value for each in self.affine(k)), 1] if k else [1, 1, 0]
        return self.known(*(self.field.mul(value, self.field.u | 2) for value in values))

    def entry(self, k):
        b = xs.constants(self.curve).b
        return self.known(
            *(self.field.mul(b, v) for v in xs.table_entry(self.point(k), self.curve))
        )

    def plain(self, k):
        x, s = self.entry(k)
        return x * 2, s * 2 * 2, x.constant(2), x * 2 * 2

    def divided(self, x, y, z):
        inverse = self.field.inv(z.value)
        return tuple(self.field.mul(each.value, inverse) for each in (x, y)) if inverse else None

    def of_lambda(self, *point):
        assert any(each.value for each in point)
        return self.divided(*lambdas.lambda_to_projective(*point))

    def of_plain(self, *point):
        assert point[1].value or point[2].value
        return self.divided(*xs.to_projective(*point, self.curve))

    def spent(self):
        """Products and squares so far, with those of the base field as halves, as the paper has."""
        c = Counter(self.counts)
        self.counts.clear()
        return c["M"] + c["m"] / 2, c["S"] + c["s"] / 2


def test_the_constants_of_gls254_are_the_papers():
    found = gls_of(GLS254)
    assert found.eigenvalue == 0x17E6D0D00F54BC939F58BDDA363FE4991EEFADF1FAE163FC1B8487FC89A1F614
    assert (found.e, found.e + found.f) == (0x3FFFFFFFFFFFFFFF639973CF3FA56696, 2**127 - 1)
    assert (found.odd_half_bits, found.challenge_bytes) == (128, 8)
    assert gls_of(load_target("B-233").curve) is None


@every_curve
def test_psi_multiplies_by_the_eigenvalue(name):
    b = Bench(name)
    assert endomorphism(b.field, b.point(5)) == b.point(5 * b.mu)


# Table 1 of "2DT-GLS". Operands are affine (p) or projective (Q); then the result and its cost.
LAMBDA_TABLE = [
    (lambdas.double, "Q3", [6], (3, 4)),
    (lambdas.double_affine, "p3", [6], (1, 3)),
    (lambdas.triple_affine, "p3", [9], (4, 4)),
    (lambdas.add_affine, "p3 p5", [8], (5, 2)),
    (lambdas.sum_and_difference, "p3 Q5", [8, -2], (12, 5)),
    (lambdas.affine_sum_and_difference, "p3 p5", [8, -2], (6, 4)),
    (lambdas.double_and_add, "Q3 p5", [11], (10, 6)),
    (lambdas.double_and_add_two, "Q3 p5 p7", [18], (17, 8)),
    # The paper's 11M computes two of the addition's products again.
    *((lambdas.add_completely, f"Q{k} p5", [k + 5], (9, 5)) for k in (3, 5, -5, 0)),
]


@every_curve
@pytest.mark.parametrize("formula, operands, results, cost", LAMBDA_TABLE)
def test_lambda_formulas(name, formula, operands, results, cost):
    b = Bench(name)
    forms = {"p": b.affine, "Q": b.projective}
    arguments = [x for word in operands.split() for x in forms[word[0]](int(word[1:]))]
    got = formula(*arguments, *[b.curve] * ("curve" in formula.__annotations__))
    assert b.spent() == cost
    points = [b.of_lambda(*got[i : i + 3]) for i in range(0, len(got), 3)]
    assert points == [*map(b.point, results)]


def test_the_doubling_for_dense_constants_takes_a_fourth_product(monkeypatch):
    monkeypatch.setattr(lambdas, "_SPARSE", 0)
    b = Bench("m7-dense")
    got = lambdas.double(*b.projective(3), b.curve)
    assert b.spent() == (4, 4)
    assert b.of_lambda(*got) == b.point(6)


@every_curve
def test_lambda_formulas_with_psi(name):
    b = Bench(name)
    got = lambdas.add_own_twist(*b.affine(3))
    assert b.spent() == (3.5, 1.5)
    assert b.of_lambda(*got) == b.point(3 + 3 * b.mu)
    assert b.of_lambda(*lambdas.twist(*b.projective(3), b.curve)) == b.point(3 * b.mu)
    for twist, minus in MASKS:
        got = lambdas.orient(*b.affine(3), twist, minus, b.curve)
        assert got == tuple(b.affine(3 * b.mu ** int(twist) * (-1) ** int(minus)))


@every_curve
def test_xs_entries_add_completely_at_pornins_costs(name):
    b = Bench(name)
    for i, j in product((0, 1, -1, 4, -4, 3), repeat=2):
        total = gls.sum_of_entries(*b.entry(i), *b.entry(j), b.curve)
        assert b.spent() == (5, 1)
        assert b.of_plain(*total) == b.point(i + j)
        x, s, z, t = b.plain(i)
        state = x, xs.enter_doublings(x, s, t, b.curve), z, t
        b.spent()
        for _ in range(2):
            state = xs.chained_double(*state, b.curve)
            assert b.spent() == (2, 4)
        total = gls.leave_and_add(*state, *b.entry(j), b.curve)
        assert b.spent() == (7, 2)
        assert b.of_plain(*total) == b.point(4 * i + j)
        b.spent()


@every_curve
def test_xs_formulas_with_psi(name):
    b = Bench(name)
    total = xs.add_plain(*b.plain(2), *gls.twist_low(*b.plain(3), b.curve), b.curve)
    assert b.of_plain(*total) == b.point(2 + 3 * b.mu)
    for twist, minus in MASKS:
        got = gls.orient_entry(*b.entry(3), twist, minus, b.curve)
        assert got == tuple(b.entry(3 * b.mu ** int(twist) * (-1) ** int(minus)))
