"""Compiled carry-less kernels, with choices that the cost model would not make."""

import random

import pytest

from gentune.backends.clmul.recipe import Recipe, options
from gentune.backends.kernels import KERNELS, select_kernels
from gentune.formats.curves.target import load_target
from gentune.plan import KernelPlan
from gentune.toolchain.machine import support_headers
from support.library import Context, build, native_kernels
from support.tools import need, run

FIELD_OPS = ("field_mul", "field_sqr", "field_sqrt", "field_inv")


def carry_less():
    return [name for name in native_kernels() if name.startswith("clmul")]


def plans(field, turn):
    """Each kernel takes each decision's values in turn."""
    entries = {}
    for name in carry_less():
        allowed = options(field, KERNELS[name].isa)
        recipe = Recipe(**{key: values[-turn % len(values)] for key, values in allowed.items()})
        entries[name] = KernelPlan(recipe.to_choices())
    return entries


@pytest.mark.parametrize(
    ("modulus", "turn"), [("163,7,6,3,0", 1), ("127,63,0", 2), ("0x10000000000391fa3ccb598b69", 3)]
)
def test_other_recipes_and_redundant_zeros(modulus, turn):
    field = load_target(modulus).field
    draw, bits = random.Random(turn), 8 * field.byte_length
    a, b = ([draw.getrandbits(bits) for _ in range(21)] for _ in "ab")
    # The modulus is a zero that no word shows. It must spoil no inverse in its batch.
    a[:3] = 2**bits - 1, 0, field.modulus % 2**bits
    built = build(modulus, carry_less(), FIELD_OPS, plans(field, turn))
    for kernel in built.kernels:
        context = Context(built, kernel)
        assert context.field("mul", a, b) == list(map(field.mul, a, b)), kernel
        for op, function in (("sqr", field.square), ("sqrt", field.sqrt), ("inv", field.inv)):
            assert context.field(op, a) == list(map(function, a)), (kernel, op)


def names(*isas):
    return {kernel.isa.name for kernel in select_kernels(isas, ["clmul"])}


def test_an_instruction_set_brings_its_one_element_kernel_and_both_fallbacks():
    fallbacks = {"portable", "portable32"}
    assert names("portable") == {"words32"} | fallbacks
    assert names("sse2") == {"pclmul", "pclmul-one"} | fallbacks
    assert names("avx2") == {"avx2", "vpclmul-one", "avx2-one", "pclmul"} | fallbacks
    assert names("neon") == {"pmull", "pmull-one", "neon-one"} | fallbacks


@pytest.mark.parametrize(
    ("cpu", "chosen"),
    [*((cpu, "portable32") for cpu in ("aarch64", "wasm32", "thumbv7em")), ("riscv64", "portable")],
)
def test_64_bit_multiplication_is_a_default_only_where_it_is_trusted(cpu, chosen):
    tests = "".join(
        f"#if {KERNELS[f'clmul-{name}'].isa.suits.test}\nchosen_{name}\n#endif\n"
        for name in ("portable", "portable32")
    )
    command = [need("clang"), f"--target={cpu}", "-ffreestanding", "-E", "-P", "-"]
    words = run(*command, input=support_headers()["NAME_platform.h"] + tests).stdout.split()
    assert [word for word in words if word.startswith("chosen_")] == [f"chosen_{chosen}"]
