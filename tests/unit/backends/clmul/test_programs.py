"""Word-level programs, run on integers against the reference."""

import random
from dataclasses import replace
from itertools import pairwise, product

import pytest

from gentune.backends.clmul.arithmetic import Arithmetic
from gentune.backends.clmul.backend import Clmul
from gentune.backends.clmul.karatsuba import TERMS, forms
from gentune.backends.clmul.recipe import Recipe, options
from gentune.backends.clmul.words import WordGraph
from gentune.backends.clmul.writer import Writer, result_of
from gentune.formats.curves.target import load_target
from gentune.isa import table

LAYOUTS = [
    table.VPCLMUL,
    table.PCLMUL_ONE,
    table.PMULL_ONE,
    table.HOLES,
    table.NEON_ONE,
    table.THUMB2,
]
LAYOUTS += [replace(isa, name=f"{isa.name}-narrow", word_bits=32) for isa in LAYOUTS[:2]]
MODULI = [
    *("2,1,0", "0x11b", "60,59,0", "64,4,3,1,0", "gf2_65", "0x10000000000391fa3ccb598b69"),
    *("127,63,0", "128,127,126,121,0", "163,7,6,3,0", "239,158,0", "257,12,0"),
]


def field_of(modulus):
    return load_target(modulus).field


def multiplications(program):
    return len(program.products)


def assert_right(field, isa, recipe):
    draw = random.Random(field.modulus)
    bits = (
        field.degree if recipe.form == "reduced" else field.degree + -field.degree % isa.word_bits
    )
    a, (b, c, d) = 2**bits - 1, (draw.getrandbits(bits) for _ in range(3))
    small = field.reduce(0x1_0000_0000_0000_0087)
    cases = [
        (lambda x: x.products("ab", "cd"), field.mul(a, b) ^ field.mul(c, d)),
        (Arithmetic.square, field.square(a)),
        (lambda x: x.scale(small), field.mul(a, small)),
    ]
    for make, expected in cases:
        got = result_of(make(Arithmetic(field, isa, recipe)), isa, {"a": a, "b": b, "c": c, "d": d})
        assert got >> bits == 0 and field.reduce(got) == expected, recipe


def test_formulas_take_the_fewest_products_known():
    assert [len(forms(terms)) for terms in TERMS] == [3, 6, 9, 13, 17, 22, 26, 30]


@pytest.mark.parametrize("isa", LAYOUTS[:2], ids=lambda isa: isa.name)
@pytest.mark.parametrize("terms", TERMS)
def test_every_split_of_every_size(terms, isa):
    field = field_of(f"gf2_{64 * terms - 1}")
    allowed = options(field, isa)
    assert (terms,) in allowed["splits"]
    for splits, unpack in product(allowed["splits"], allowed["unpack"]):
        assert_right(field, isa, Recipe(splits, unpack))


@pytest.mark.parametrize("isa", LAYOUTS, ids=lambda isa: isa.name)
@pytest.mark.parametrize("modulus", MODULI)
def test_every_reduction_form_and_squaring(modulus, isa):
    field = field_of(modulus)
    allowed, keys = options(field, isa), ("reduction", "form", "squaring")
    for values in product(*(allowed[key] for key in keys)):
        recipe = Recipe(allowed["splits"][-1], **dict(zip(keys, values, strict=True)))
        assert_right(field, isa, recipe)


def test_a_product_of_four_words_takes_nine_multiplications():
    arithmetic = Arithmetic(field_of("B-233"), table.PCLMUL_ONE, Recipe((2, 2)))
    assert multiplications(arithmetic.products("ab")) == 9


def test_a_wrong_program_is_never_printed(monkeypatch):
    writer, shift = Writer(field_of("B-233"), table.VPCLMUL, Recipe()), WordGraph.shift
    assert "k_product0" in writer.mul()
    monkeypatch.setattr(WordGraph, "shift", lambda graph, x, by: shift(graph, x, by + (by == 23)))
    with pytest.raises(AssertionError, match="disagrees with the reference"):
        writer.mul()


@pytest.mark.parametrize(
    "damage", [{"splits": [5]}, {"splits": "2"}, {"fusion": "twins"}, {"tables": -1}, {"x": 1}]
)
def test_damaged_choices_are_refused_by_name(damage):
    field, good = field_of("B-233"), replace(Recipe(), splits=(2, 2)).to_choices()
    assert Clmul().check_choices(field, table.VPCLMUL, good) == good
    (key,) = damage
    with pytest.raises(ValueError, match=f"`{key}`" if key in good else "exactly"):
        Clmul().check_choices(field, table.VPCLMUL, good | damage)


@pytest.mark.parametrize("isa", [table.PCLMUL_ONE, table.HOLES, table.THUMB2], ids=lambda x: x.name)
def test_a_word_that_only_moves_is_read_before_its_place_is_written(isa):
    moved = Arithmetic(field_of("B-571"), isa, Recipe()).scale(1 << 128)
    stores = [x for x in moved.program() if x.op == "store"]
    assert stores and all(isinstance(x.sources[0], str) for x in stores)


def test_an_interleaved_order_puts_products_in_a_row():
    computation = Arithmetic(field_of("127,63,0"), table.PMULL_ONE, Recipe()).products("ab")

    def waits(program):
        pairs = pairwise(program)
        return sum(x.op.startswith("product") and x.target in y.sources for x, y in pairs)

    assert waits(computation.program(is_interleaved=True)) < waits(computation.program())
