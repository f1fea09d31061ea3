"""Tracing refuses what could leak or is meaningless, simplifies, and gives the C signature."""

import pytest

from gentune.backends.calls import Calls
from gentune.families.weierstrass.ladder import ladder_step
from gentune.formats.curves.target import load_target
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import Formula, InOut

BINARY, TOWER, PRIME = map(load_target, ("B-163", "gls254", "kummer_p61"))


def traced(body, target=BINARY):
    def function(a: E, b: E):
        return body(a, b)

    return Formula(function).trace(target)


LEAKS = {
    "if on an element": lambda a, b: a if a else b,
    "if on a mask": lambda a, b: a if a.is_zero() else b,
    "and": lambda a, b: select(a.is_zero() and b.is_zero(), b, a),
    "not": lambda a, b: select(not a.is_zero(), b, a),
    "==": lambda a, b: [a, b][a == b],
    "!=": lambda a, b: [a, b][a != 0],
    "== on masks": lambda a, b: [a, b][a.is_zero() == b.is_zero()],
    "<": lambda a, b: min(a, b),
    "in a list": lambda a, b: [a, b][a in [0, 1]],
    "in a set": lambda a, b: [a, b][a in {0, 1}],
    "as an index": lambda a, b: [a, b][a.is_zero()],
    "an element as a mask": lambda a, b: select(a, a, b),
}


@pytest.mark.parametrize("target", [BINARY, PRIME], ids=["binary", "prime"])
@pytest.mark.parametrize("body", LEAKS.values(), ids=LEAKS)
def test_a_formula_cannot_branch_on_or_compare_an_element(body, target):
    with pytest.raises(TypeError):
        traced(body, target)


MEANINGLESS = {
    "^ in a prime field": (PRIME, lambda a, b: a ^ b),
    "& of elements": (BINARY, lambda a, b: a & b),
    "an element plus a mask": (BINARY, lambda a, b: a + b.is_zero()),
    "a mask ^ an element": (BINARY, lambda a, b: a.is_zero() ^ b),
    "a negative constant": (PRIME, lambda a, b: a * -1),
    "sqrt in a prime field": (PRIME, lambda a, b: a.sqrt()),
    "halves without a tower": (BINARY, lambda a, b: a.halves()[0].join(b)),
    "a half times a whole": (TOWER, lambda a, b: a.halves()[0] * b),
    "a half as a result": (TOWER, lambda a, b: a.halves()[0]),
    "a mask among the results": (BINARY, lambda a, b: (a, b.is_zero())),
    "a fraction as a result": (BINARY, lambda a, b: 0.5),
}


@pytest.mark.parametrize(("target", "body"), MEANINGLESS.values(), ids=MEANINGLESS)
def test_what_means_nothing_is_refused(target, body):
    with pytest.raises(TypeError):
        traced(body, target)


@pytest.mark.parametrize(
    ("target", "body", "operations"),
    [
        (BINARY, lambda a, b: a * a, {"square": 1}),
        (PRIME, lambda a, b: a * a, {"square": 1}),
        (BINARY, lambda a, b: (a * b + a, b * a + b), {"mul": 1, "add": 2}),
        (PRIME, lambda a, b: (a * b + a, b * a - b), {"mul": 1, "add": 1, "sub": 1}),
        (BINARY, lambda a, b: a + b + b, {}),
        (PRIME, lambda a, b: a + b + b, {"add": 2}),
        (BINARY, lambda a, b: (a - b, a ^ b, b + a), {"add": 1}),
        (BINARY, lambda a, b: a * 1 + b * 0, {}),
    ],
)
def test_what_is_left_to_compute(target, body, operations):
    assert traced(body, target).operations() == operations


def test_the_signature_follows_from_the_annotations():
    def step(minus: Mask, y: E, x: InOut[E], curve) -> tuple[E, E]:
        slope = x * y
        return slope, select(minus, x + curve.a, x)

    text = Calls().lower(Formula(step).trace(BINARY)).text
    assert "void k_step(k_element *slope, k_element *x, const k_element *y, k_mask minus," in text


def test_a_parameter_needs_an_annotation_or_a_value():
    def power(x: E, times):
        return x.square(times)

    assert Formula(power).given(times=3, width=2).trace(BINARY).operations() == {"square": 3}
    with pytest.raises(TypeError, match="times"):
        Formula(power).trace(BINARY)


def test_the_c_has_the_formulas_names_summary_and_cost():
    text = Calls().lower(Formula(ladder_step).trace(BINARY)).text
    assert "k_mul(left, x0, z1," in text
    assert text.startswith("/* Map (P0, P1)")
    assert "5M + 4S + 1 constant." in " ".join(text.replace(" * ", " ").split())
