"""The functions on long rows, on every kernel, against the reference: seeded, at odd addresses."""

import ctypes
import random
from functools import cache

import pytest

from gentune.formats.curves.target import load_target
from gentune.operations.bulk import BULK_OPERATIONS
from gentune.operations.orders import from_item, item_bytes, to_item
from gentune.plan import KernelPlan
from gentune.reference import linear
from support import matrix
from support.calls import Buffer
from support.library import build, kernels_for, main_kernels, split

pytestmark = pytest.mark.xdist_group("matrix")
OPS = ["field_mul", *(op.name for op in BULK_OPERATIONS)]
# Each target and order, with the kernels whose code it changes.
CASES = {
    "bytes": ("0x11d", "big", "shuffle"),
    "nibbles, mirrored": ("0x13", "ghash", "shuffle-avx2 shuffle-neon"),
    "two bytes": ("0x1100b", "little", "shuffle-avx512-gfni shuffle-ssse3 shuffle-neon"),
    "padded": ("gf2_23", "uint", "bitsliced-portable clmul-pclmul clmul-pmull"),
    "a word": ("gf2_64", "big", "clmul-avx clmul-pmull"),
    "gcm": ("128,7,2,1,0", "ghash", "clmul-avx clmul-pmull"),
    "two words": ("gf2_127", "big", "clmul-avx512 clmul-pclmul clmul-pmull"),
    "wide": ("gf2_163", "big", "bitsliced-portable32 clmul-pclmul clmul-portable32"),
    "tower": ("gf2_31x2", "little", "bitsliced-portable32 clmul-vpclmul-one clmul-portable32"),
}


@cache
def library(case):
    if case == "every kernel":
        return matrix.library("field"), "big"
    name, order, wanted = CASES[case]
    target = load_target(name)
    kernels = [k for k in kernels_for(target) if k.startswith(tuple(wanted.split()))]
    return build(target, kernels or main_kernels(), OPS, order=order), order


class Rows:
    """Calls a context on lists of integers, which need not be reduced."""

    def __init__(self, context, order):
        self.context, self.order, self.field = context, order, context.target.field
        self.width, self.draw = item_bytes(self.field, order), random.Random(context.kernel)

    def random(self, n):
        return [self.draw.getrandbits(8 * self.width) for _ in range(n)]

    def buffer(self, elements):
        return Buffer(b"".join(to_item(x, self.width, self.order) for x in elements))

    def read(self, buffer):
        return [from_item(item, self.order) for item in split(buffer.read(), self.width)]

    def call(self, verb, *arguments):
        returned = self.context.call(f"field_{verb}", *arguments)
        assert not self.context.scratch(), (verb, self.context.kernel)
        return returned

    def matmul(self, coefficients, rows, n):
        given, out = [*map(self.buffer, rows)], [self.buffer(self.random(n)) for _ in coefficients]
        to, of = ((ctypes.c_void_p * len(x))(*(y._as_parameter_ for y in x)) for x in (out, given))
        flat = self.buffer(x for row in coefficients for x in row)
        self.call("matmul", to, flat, of, len(out), len(given), n)
        assert [*map(self.read, given)] == rows
        return [*map(self.read, out)]

    def solve(self, a, b, n):
        left, right = (self.buffer(x for row in each for x in row) for each in (a, b))
        verdict, flat = self.call("solve", left, right, len(a), n), self.read(right)
        assert not any(left.read())
        return verdict, [flat[i * n : (i + 1) * n] for i in range(len(a))]


@pytest.fixture(params=["every kernel", *CASES])
def each(request):
    built, order = library(request.param)
    return [Rows(context, order) for context in built.contexts()]


def test_rows_of_any_length(each):
    for rows in each:
        field, lanes = rows.field, rows.context.lanes
        for n in {0, 1, lanes - 1, lanes, 2 * lanes + 1, min(1100, 20 * lanes + 3)}:
            x, y, (c, state) = rows.random(n), rows.random(n), rows.random(2)
            xs, ys, cs, out = map(rows.buffer, (x, y, [c], rows.random(n)))
            scaled = [field.mul(c, each) for each in x]
            rows.call("scale", out, xs, cs, n)
            assert rows.read(out) == scaled
            rows.call("mul", out, xs, ys, n)
            assert rows.read(out) == list(map(field.mul, x, y))
            rows.call("dot", one := rows.buffer([state]), xs, ys, n)
            assert rows.read(one) == [linear.dot(field, x, y)]
            rows.call("horner", one := rows.buffer([state]), cs, xs, n)
            assert rows.read(one) == [linear.horner(field, state, c, x)]
            rows.call("axpy", ys, xs, cs, n)
            assert rows.read(ys) == [field.reduce(a) ^ b for a, b in zip(y, scaled, strict=True)]
            rows.call("scale", xs, xs, cs, n)
            assert rows.read(xs) == scaled


def check_product(rows, height, columns, n):
    coefficients, given = (
        [rows.random(x) for _ in range(y)] for x, y in ((columns, height), (n, columns))
    )
    found = rows.matmul(coefficients, given, n)
    for j in {0, n // 2, n - 1, *(rows.draw.randrange(n) for _ in range(4))} if n else ():
        column = [row[j] for row in given]
        assert [row[j] for row in found] == [
            linear.dot(rows.field, x, column) for x in coefficients
        ]


def test_matrices_of_any_shape(each):
    """Every height of a band, an odd and an even width, and more than one tile each way."""
    for rows in each:
        lanes = rows.context.lanes
        shapes = [(0, 2, 3), (2, 0, 3), (2, 3, 0), (1, 1, 2 * lanes), (2, 2, 4 * lanes + 1)]
        shapes += [(7, 3, 2 * lanes + 5), (9, 4, 2100 if lanes > 8 else 600)]
        for shape in [*shapes, (5, 131, min(2 * lanes + 1, 130))]:
            check_product(rows, *shape)


@pytest.mark.parametrize("recipe", [(1, 6, 256), (4, 3, 1024)])
def test_other_recipes_of_a_shuffle_kernel(recipe):
    target = load_target("0x187")
    name = next(k for k in kernels_for(target) if k.startswith("shuffle"))
    entry = KernelPlan(dict(zip(("unroll", "rows", "prefetch"), recipe, strict=True)))
    for context in build(target, [name], ["field_matmul"], {name: entry}).contexts():
        for height in 5, 6, 13:
            check_product(Rows(context, "big"), height, 3, 2500)


def test_systems(each):
    for rows in each:
        field = rows.field
        zero = field.modulus if field == field.base and field.degree < 8 * rows.width else 0
        for k, n in (0, 2), (1, 1), (3, 0), (5, rows.context.lanes + 1), (9, 2):
            dense = [rows.random(k) for _ in range(k)]
            # Each pivot lies in the last row that could hold it, and zeros come unreduced.
            flipped = [[zero] * (k - 1 - i) + [1, *rows.random(i)] for i in range(k)]
            dependent = [*dense[:-1], dense[0]] if k > 1 else [[zero]] * k
            for a in dense, flipped, dependent:
                b = [rows.random(n) for _ in range(k)]
                solved = linear.solve(field, a, b)
                assert rows.solve(a, b, n) == (
                    (0, [[0] * n] * k) if solved is None else (1, solved)
                )
            assert not k or linear.solve(field, dependent, b) is None


def test_a_system_that_is_wider_than_a_block():
    built, order = library("bytes")
    for rows in (Rows(context, order) for context in built.contexts()):
        k, n = 70, 3
        lower = [[*rows.random(i), 1, *[0] * (k - 1 - i)] for i in range(k)]
        a = rows.matmul(lower[::-1], [list(row) for row in zip(*lower, strict=True)], k)
        x = [rows.random(n) for _ in range(k)]
        assert rows.solve(a, rows.matmul(a, x, n), n) == (1, x)
