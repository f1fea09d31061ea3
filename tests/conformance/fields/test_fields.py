"""The compiled field and block functions, against the reference and published values."""

import ctypes
import random
from functools import cache, partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gentune.backends.bitsliced.leaf import Leaf
from gentune.backends.bitsliced.recursive import RecursiveSplit
from gentune.backends.bitsliced.splits import SPLITS
from gentune.backends.bitsliced.strategy import Strategy
from gentune.operations.field import FIELD_OPERATIONS
from gentune.plan import KernelPlan
from support import library as libraries
from support.library import Context, junk, main_kernels, native_kernels, pack, split

DENSE = "0x10000000000391fa3ccb598b69"
ON_EVERY_KERNEL = ["2,1,0", "0x11b", "0x201b", "gf2_31", "64,4,3,1,0", DENSE, "gf2_127x2"]
ON_MAIN_KERNELS = [
    *("gf2_3", "gf2_9", "gf2_16", "gf2_33", "gf2_65", "10,9,8,7,6,5,4,3,2,1,0"),
    *("128,127,126,121,0", "192,7,2,1,0", "239,158,0", "256,10,5,2,0", "60,59,0"),
    *("gf2_3x2", "gf2_65x2", "gf2_131x2"),
]
UNARY = {"sqr": "square", "sqrt": "sqrt", "inv": "inv"}
OPS = [op.name for op in FIELD_OPERATIONS]  # those on long rows have their own tests
build = partial(libraries.build, ops=OPS)
library = cache(build)
pytestmark = pytest.mark.xdist_group("fields")  # so that each library is built once


def samples(field, count, seed):
    """Edge cases, then random items whose bits above the degree are set too."""
    draw, bits = random.Random(seed), 8 * field.byte_length
    edges = [(1 << field.degree) - 1, (1 << bits) - 1, 0, 1, 1 << field.degree - 1]
    return (edges + [draw.getrandbits(bits) for _ in range(count)])[:count]


def check_field(built, count=70):
    field = built.target.field
    a, b = samples(field, count, 1), samples(field, count, 2)
    b[1:] = b[:0:-1]
    expected = {op: [getattr(field, name)(x) for x in a] for op, name in UNARY.items()}
    products = list(map(field.mul, a, b))
    for context in built.contexts():
        assert context.field("mul", a, b) == products, context.kernel
        for op, values in expected.items():
            assert context.field(op, a) == values, (context.kernel, op)


@pytest.mark.parametrize("modulus", ON_EVERY_KERNEL)
def test_every_kernel_matches_the_reference(modulus):
    check_field(library(modulus), 600)


@pytest.mark.parametrize("modulus", ON_MAIN_KERNELS)
def test_awkward_moduli(modulus):
    check_field(build(modulus, main_kernels()))


@pytest.mark.parametrize("modulus", ["gf2_131", "gf2_233"])
def test_little_endian_items_whose_top_words_are_short(modulus):
    kernels = [name for name in native_kernels() if name.startswith("clmul")][:3]
    built = build(modulus, kernels, ops=["field_sqr"], order="little")
    field, width = built.target.field, built.target.field.byte_length
    values = samples(field, 19, 8)
    items, squares = (
        [x.to_bytes(width, "little") for x in each] for each in (values, map(field.square, values))
    )
    for context in built.contexts():
        out = junk(20 * width)
        context.call("field_sqr", out, pack(items, width), 19)
        assert split(out, width) == [*squares, bytes(junk(width))], context.kernel


@pytest.mark.full
def test_the_largest_degree():
    check_field(build("1024,19,6,1,0", main_kernels()), 7)


@pytest.mark.full
@pytest.mark.parametrize("degree", [*range(2, 131), 163, 255, 257, 409, 511, 571, 768, 1023])
def test_degrees_in_turn(degree):
    check_field(build(f"gf2_{degree}"), 20)


@pytest.mark.full
def test_a_dense_modulus_of_large_degree():
    check_field(build(hex((1 << 1019) - 1)), 7)  # 1 + z + ... + z^1018


@pytest.mark.parametrize("ways", SPLITS)
def test_each_split_compiles_to_the_right_product(ways):
    steps = {
        n: RecursiveSplit(ways) if n > (34 if ways == 1 else 9) else Leaf(4, 2, n)
        for n in range(1, 38)
    }
    kernel = next(name for name in main_kernels() if name.startswith("bitsliced"))
    entries = {kernel: KernelPlan(Strategy.of(37, steps).to_choices())}
    check_field(build("gf2_37", [kernel], entries=entries))


def test_published_aes_values():
    for context in library("0x11b").contexts():
        assert context.field("mul", [0x57, 0x57], [0x83, 0x13]) == [0xC1, 0xFE]  # FIPS 197
        assert context.field("inv", [0x53]) == [0xCA]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 1100), st.integers(0, 1000))
def test_any_count_writes_exactly_its_items_even_in_place(n, seed):
    built = library("0x201b")
    field = built.target.field
    a, b = samples(field, n, seed), samples(field, n, seed + 1)[::-1]
    expected = bytes(pack([*map(field.mul, a, b), 0xA5A5], 2))
    for context in built.contexts():
        left, right = pack([*a, 0xA5A5], 2), pack(b, 2)
        context.call("field_mul", left, left, right, n)
        assert bytes(left) == expected


class Blocks:
    def __init__(self, context, values):
        self.context, self.n = context, len(values)
        self.width = context.target.field.byte_length
        assert context.call("block_lanes") == context.lanes
        self.count = -(-self.n // context.lanes)
        self.memory = junk(self.count * context.call("block_bytes") + 64)
        self.start = ctypes.c_void_p(-(-ctypes.addressof(self.memory) // 64) * 64)
        context.call("block_pack", self.start, pack(values, self.width), self.n)

    def values(self, n=None):
        out = junk((n or self.n) * self.width)
        self.context.call("block_unpack", out, self.start, n or self.n)
        return [int.from_bytes(item) for item in split(out, self.width)]


@pytest.mark.parametrize("modulus", ON_EVERY_KERNEL)
def test_blocks_chain_operations_in_place_and_pad_with_zeros(modulus):
    built = library(modulus)
    field = built.target.field
    a, b = samples(field, 301, 3), samples(field, 301, 4)[::-1]
    expected = [
        field.inv(field.mul(y, field.square(field.square(field.mul(x, y) ^ x))))
        for x, y in zip(a, b, strict=True)
    ]
    for context in built.contexts():
        x, y, r = Blocks(context, a), Blocks(context, b), Blocks(context, a)
        padded = x.count * context.lanes
        assert x.values(padded) == [*map(field.reduce, a), *[0] * (padded - 301)]
        context.call("block_mul", r.start, r.start, y.start, r.count)
        context.call("block_add", r.start, r.start, x.start, r.count)
        context.call("block_sqr", r.start, r.start, r.count)
        context.call("block_mul", r.start, r.start, r.start, r.count)
        context.call("block_mul", r.start, y.start, r.start, r.count)
        context.call("block_inv", r.start, r.start, r.count)
        assert r.values() == expected, context.kernel


@pytest.mark.parametrize("modulus", ["0x201b", DENSE, "gf2_127x2"])
def test_packing_works_in_place(modulus):
    built = library(modulus)
    field = built.target.field
    values = samples(field, 700, 7)
    items = bytes(pack(values, field.byte_length))
    for context in built.contexts():
        space = Blocks(context, values * 2)
        ctypes.memmove(space.start, items, len(items))
        context.call("block_pack", space.start, space.start, 700)
        assert space.values(700) == [*map(field.reduce, values)]
        context.call("block_unpack", space.start, space.start, 700)
        unpacked = ctypes.string_at(space.start, len(items))
        assert unpacked == bytes(pack(map(field.reduce, values), field.byte_length))


def test_contexts_refuse_small_memory_and_unknown_kernels():
    code = library("0x11b").code
    size = code.t_context_bytes()
    memory = junk(size)
    assert code.t_context_init(memory, ctypes.c_size_t(size), None)
    assert not code.t_context_init(memory, ctypes.c_size_t(size - 1), None)
    assert not code.t_context_init(None, ctypes.c_size_t(size), None)
    for name in (b"", b"bitsliced", b"bitsliced-portable3", b"bitsliced-wasm"):
        assert not code.t_context_init(memory, ctypes.c_size_t(size), name)
    names = [code.t_kernel_name(ctypes.c_size_t(i)) for i in range(len(native_kernels()) + 1)]
    assert names[-1] is None
    assert sorted(name.decode() for name in names[:-1]) == sorted(native_kernels())


def test_field_functions_leave_nothing_of_their_inputs_behind():
    built = library(DENSE)
    for kernel in built.kernels:
        for op, arity in (("mul", 2), ("sqr", 1), ("sqrt", 1), ("inv", 1)):
            one, two = Context(built, kernel), Context(built, kernel)
            one.field(op, *[samples(built.target.field, 300, 5)] * arity)
            two.field(op, *[samples(built.target.field, 300, 6)] * arity)
            assert one.scratch() == two.scratch(), (kernel, op)
