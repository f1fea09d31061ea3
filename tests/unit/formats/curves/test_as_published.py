"""Curves as papers give them: Edwards form, polynomials, and no generator or order."""

import json
import subprocess
from itertools import product

import pytest

from gentune.errors import InputError
from gentune.formats.curves.catalog import find
from gentune.formats.curves.record import target_from_record, target_to_record
from gentune.formats.curves.target import load_target
from gentune.reference.curve import Curve
from gentune.reference.edwards import Edwards
from gentune.reference.field import Field
from support.tools import need

BBE251 = {"form": "edwards", "modulus": "t^251+t^7+t^4+t^2+1", "d": "t^57+t^54+t^44+1"}
ORDER = {"order": hex(find("bbe251_weierstrass").curve.order)}


def read(record, notes=None):
    return target_from_record(record, "file", [].append if notes is None else notes.append)


def edwards_sum(curve, p, q):
    """The paper's addition law, which the product does not use."""
    mul, d1, d2 = curve.field.mul, curve.d1, curve.d2

    def coordinate(x1, y1, x2, y2):
        w = x1 ^ mul(x1, x1)
        above = mul(d1, x1 ^ x2) ^ mul(d2, mul(x1 ^ y1, x2 ^ y2))
        above ^= mul(w, mul(x2, y1 ^ y2 ^ 1) ^ mul(y1, y2))
        return mul(above, curve.field.inv(d1 ^ mul(w, x2 ^ y2)))

    return coordinate(*p, *q), coordinate(*p[::-1], *q[::-1])


@pytest.mark.parametrize(("d1", "d2"), [(1, 1), (6, 9), (3, 3), (5, 2), (7, 0)])
def test_the_maps_undo_each_other_and_keep_sums(d1, d2):
    edwards = Edwards(field := Field(0x25), d1, d2)
    curve, pairs = Curve(field, edwards.a, edwards.b, (0, 0), 0, 0), [*product(range(32), repeat=2)]
    images = {p: edwards.to_weierstrass(*p) for p in pairs if edwards.contains(*p)}
    back = {q: edwards.from_weierstrass(q) for q in (None, *filter(curve.contains, pairs))}
    assert {p: q for q, p in back.items() if p} == images
    if field.trace(d2):
        assert len(back) == len(images)
        for p, q in product(images, repeat=2):
            assert images[edwards_sum(edwards, p, q)] == curve.add(images[p], images[q])


def test_bbe251_is_the_named_weierstrass_curve_with_a_derived_generator():
    target, named = read(BBE251 | ORDER, notes := []), find("bbe251_weierstrass").curve
    curve = target.curve
    assert (curve.a, curve.b, curve.cofactor) == (named.a, named.b, 4)
    first = next(filter(None, (curve.lift(x) for x in range(1, 99))))
    assert curve.generator == curve.multiply(4, min(first, curve.negate(first)))
    assert "derived" in notes[0]
    assert read(json.loads(json.dumps(target_to_record(target)))) == target
    gx, gy = target.edwards.from_weierstrass(named.generator)
    assert read(BBE251 | ORDER | {"gx": hex(gx), "gy": hex(gy)}, notes := []).curve == named
    assert not notes


@pytest.mark.parametrize(
    "b",
    ["z^13+z^9+z^8+z^7+z^2+z+1", "x¹³ + x⁹ + x⁸ + x⁷ + x² + x + 1", "$a^{13}+a^9+a^8+a^7+a^2+a+1$"],
)
def test_an_element_may_be_a_polynomial(b):
    named = find("curve2251")
    assert read(target_to_record(named) | {"b": b, "gx": "w**3 + w**2 + w"}).curve == named.curve


@pytest.mark.parametrize("name", ["sect163k1", "c2pnb176v1", "gls254"])
def test_pari_counts_a_missing_order(name):
    need("gp")
    record = {
        k: x for k, x in target_to_record(find(name)).items() if k not in ("order", "cofactor")
    }
    assert read(record, notes := []).curve == find(name).curve
    assert "PARI/GP counted" in notes[0]


def test_without_pari_the_message_has_the_command_that_counts(monkeypatch):
    need("gp")
    with (
        monkeypatch.context() as patched,
        pytest.raises(InputError, match="not installed") as error,
    ):
        patched.setenv("PATH", "")
        read(BBE251)
    command = error.value.hint.splitlines()[-1]
    printed = subprocess.run(
        ["sh", "-c", command], capture_output=True, text=True, check=True
    ).stdout
    assert printed == f"order = {ORDER['order']}\ncofactor = 0x4\n"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"d": 0}, "d1 = 0"),
        ({"d": None, "d1": "z", "d2": "z^2+z"}, "d2 = d1^2 + d1"),
        ({"d": None, "d1": "z"}, "d2 is missing"),
        ({"d1": 1}, "stands for both"),
        ({"d": "t^251+1"}, "wider"),
        ({"d": "t^57+z"}, "two variables"),
        ({"form": None}, "Edwards curve"),
        ({"form": "hessian"}, "no form"),
        ({"a": 1}, "Weierstrass curve"),
        ({"form": None, "a": 1, "b": 1}, "not those of d1 and d2"),
        ({"gx": 2, "gy": 5}, "not on the Edwards curve"),
        ({"gx": 0, "gy": 0}, "neutral"),
        ({"gx": 1}, "gy is missing"),
        ({"order": hex(find("curve2251").curve.order)}, "no generator can be derived"),
    ],
)
def test_a_fault_is_named(change, cause):
    with pytest.raises(InputError) as error:
        read({key: x for key, x in (BBE251 | ORDER | change).items() if x is not None})
    assert cause in error.value.cause


def test_an_order_that_does_not_divide_the_count_is_refused():
    with pytest.raises(InputError, match="does not fit this curve"):
        read({"modulus": [5, 2, 0], "a": 1, "b": 1, "order": 23})


def test_a_generator_is_derived_where_the_orders_square_divides_the_count():
    field, derived = Field(0x25), 0
    for b in range(1, 32):
        if sum(map(Curve(field, 0, b, (0, 0), 0, 0).contains, product(range(32), repeat=2))) == 35:
            derived += read({"modulus": [5, 2, 0], "a": 0, "b": b, "order": 3}).curve.cofactor == 12
    assert derived


def test_a_gls_curve_gets_a_generator_though_no_x_of_the_base_field_has_a_point():
    record = target_to_record(find("gls254"))
    curve = read({key: record[key] for key in ("modulus", "tower", "a", "b", "order")}).curve
    assert curve.contains(curve.generator)
    assert curve.multiply(curve.order, curve.generator) is None


def test_the_named_bbe251_knows_its_edwards_form():
    assert load_target("BBE251").edwards == read(BBE251 | ORDER).edwards
