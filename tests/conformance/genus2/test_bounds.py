"""Every recipe, compiled, on words at the very edges of their bounds."""

import ctypes
import random
from collections import Counter
from dataclasses import dataclass

import pytest

from gentune.backends.prime.recipe import Recipe, recipes
from gentune.backends.prime.writer import Writer
from gentune.isa.table import MUL32, MUL64
from gentune.reference.genus2.field import PrimeField, parts
from gentune.symbols import Symbol, reach
from gentune.toolchain.machine import support_headers
from gentune.toolchain.temporary import temporary_directory
from gentune.tracing.element import E, select
from gentune.tracing.formula import Formula, InOut
from support.genus2 import TARGETS
from support.library import host

FIELDS = sorted({target.field for target in TARGETS.values()}, key=lambda field: field.prime)


def strained(a: InOut[E], b: InOut[E], c: InOut[E], d: InOut[E], field):
    """Long sums before, between and after products, so that each kind of tightening is needed."""
    wide, narrow = a + b + c + d + a + b, a - b - c - d.conjugate()
    total = wide * narrow - narrow * narrow.conjugate() + wide.square() - (a + b) * (c + d) - a
    other = (total + total + total).square() + (c + d).norm() - b * dense(field)
    return total, other, select((a - b).is_zero(), wide, a * b - c), other.constant(0) - a * b


@dataclass(frozen=True)
class Plain:
    field: PrimeField
    value: int

    def __add__(self, other):
        return self.constant(self.field.add(self.value, other.value))

    def __sub__(self, other):
        return self.constant(self.field.sub(self.value, other.value))

    def __mul__(self, other):
        return self.constant(self.field.mul(self.value, getattr(other, "value", other)))

    def square(self):
        return self * self

    def conjugate(self):
        return self.constant(self.field.conjugate(self.value))

    def norm(self):
        return self * self.conjugate()

    def constant(self, value):
        return Plain(self.field, value)

    def is_zero(self):
        return self.value == 0


def dense(field):
    return field.element(field.prime // 2, field.prime // 2 + 1)


def lowered(function, field, recipe):
    target = next(target for target in TARGETS.values() if target.field == field)
    return Writer(field, recipe).formula(Formula(function).trace(target)).text


def compiled(field, bits):
    p = field.prime
    source = f"""#include "NAME_compiler.h"
        #define K_FUNCTION static NAME_UNUSED
        #define K_INLINE K_FUNCTION
        #define K_WORD_BITS {bits}
        #define k_multiply(x, y) {(MUL64 if bits == 64 else MUL32).ops["multiply"].format("x", "y")}
        #define K_P ((uint64_t){p}U)
        #define K_P_BITS {p.bit_length()}
        static const uint64_t k_p_inverse = {pow(p, -1, 2**64)}U;
    """
    source += "".join(s.text for s in reach(["field/prime/reductions.h"], [Symbol("base/layout")]))
    for i, recipe in enumerate(recipes(field)):
        source += lowered(strained, field, recipe).replace("k_strained", f"k_{i}")
        source += f"void f{i}(k_element *a) {{ k_{i}(a, a + 1, a + 2, a + 3); }}\n"
    with temporary_directory(support_headers() | {"f.c": source}) as folder:
        flags = ["-O0", "-fPIC", "-shared"]
        return ctypes.CDLL(str(host().compiler.link([folder / "f.c"], folder / "f.so", flags)))


@pytest.mark.parametrize("bits", [64, 32])
@pytest.mark.parametrize("field", FIELDS, ids=lambda field: field.prime_text)
def test_no_word_overflows(field, bits):
    code, generator, p = compiled(field, bits), random.Random(1), field.prime
    for i, recipe in enumerate(recipes(field)):
        words = Writer(field, recipe).words
        (low, high), scale = words.stored, pow(words.radix, -1, p)
        edges = [x for x in (0, 1, -1, p, -p, p - 1, 1 - p, 2**32 - 1) if low <= x <= high]
        for trial in range(120):
            pool = [low, high] + edges * (trial % 2) + [generator.randint(low, high)] * (trial % 3)
            given = generator.choices(pool, k=8)
            memory = ((ctypes.c_int64 if low else ctypes.c_uint64) * 8)(*given)
            getattr(code, f"f{i}")(memory)
            plain = [Plain(field, field.element(*given[j : j + 2])) * scale for j in range(0, 8, 2)]
            wanted = [part for x in strained(*plain, field) for part in parts(x.value)]
            assert [x * scale % p for x in memory] == wanted, (recipe, given)
            assert all(low <= x <= high for x in memory), (recipe, given)


def test_each_prime_has_its_own_reduction():
    offered = [list(dict.fromkeys(r.reduction for r in recipes(field))) for field in FIELDS]
    assert offered == [
        ["mersenne", "montgomery-friendly", "montgomery"],
        *[["montgomery-friendly", "montgomery"]] * 2,
        *[["pseudo-mersenne", "montgomery"]] * 2,
    ]


@pytest.mark.parametrize(
    ("product", "lazy", "products", "reductions"),
    [("schoolbook", "products", 8, 4), ("schoolbook", "sums", 8, 2), ("karatsuba", "sums", 6, 2)],
)
@pytest.mark.parametrize("field", FIELDS, ids=lambda field: field.prime_text)
def test_what_two_products_and_their_difference_cost(field, product, lazy, products, reductions):
    def difference(a: E, b: E, c: E, d: E):
        return a * b - c * d

    text = lowered(difference, field, Recipe("montgomery", product, lazy))
    calls = Counter({name: text.count(f"{name}(") for name in ("product", "montgomery")})
    assert calls == {"product": products, "montgomery": reductions}
