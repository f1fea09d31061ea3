"""The instruction sets of the carry-less kernels.

The product of two words comes in parts, `product0` and up, which add like the product itself.
`low` and `high` turn the parts into its two words. On vectors, the parts are the products of the
even lanes and of the odd ones. A set with `straddle` keeps one element, two words to a vector.
"""

from dataclasses import replace

from gentune import isa
from gentune.isa import Isa


def _x86(base: Isa, prefix: str, multiply: str) -> dict[str, str]:
    return {
        **base.ops,
        "subtract": f"{prefix}_sub_epi64({{0}}, {{1}})",
        "product0": f"{multiply}({{0}}, {{1}}, 0x00)",
        "product1": f"{multiply}({{0}}, {{1}}, 0x11)",
        "low": f"{prefix}_unpacklo_epi64({{0}}, {{1}})",
        "high": f"{prefix}_unpackhi_epi64({{0}}, {{1}})",
    }


def _byte_shuffles(prefix: str) -> dict[str, str]:
    squares = ["0x5554515045444140", "0x1514111005040100"] * (1 if prefix == "_mm" else 2)
    table = f"{prefix}_set_epi64x({', '.join(squares)})"
    two_words = "_mm_loadu_si128((const __m128i *){0})"
    return {
        "pick_bytes": f"{prefix}_shuffle_epi8({{0}}, {{1}})",
        "two_words": two_words if prefix == "_mm" else f"_mm256_broadcastsi128_si256({two_words})",
        "square_nibbles": f"{prefix}_shuffle_epi8({table}, {{0}})",
        "zip0": f"{prefix}_unpacklo_epi8({{0}}, {{1}})",
        "zip1": f"{prefix}_unpackhi_epi8({{0}}, {{1}})",
        "sort_halves": f"{prefix}_shuffle_epi32({{0}}, 0xd8)",  # the words' low halves first
    }


PCLMUL = replace(
    isa.SSE2,
    name="pclmul",
    families=("sse2", "avx2", "avx512"),  # many CPUs with wide vectors multiply only narrow ones
    ops=_x86(isa.SSE2, "_mm", "_mm_clmulepi64_si128") | _byte_shuffles("_mm"),
    header="immintrin.h",
    condition="NAME_BUILDS_PCLMUL",
    target="pclmul,sse4.1",
    features=("pclmul",),
)

PCLMUL_ONE = replace(
    PCLMUL,
    name="pclmul-one",
    families=("sse2", "pclmul"),
    ops={
        **PCLMUL.ops,
        "product_across": "_mm_clmulepi64_si128({0}, {1}, 0x10)",  # x's low word, y's high one
        "straddle": "_mm_alignr_epi8({1}, {0}, 8)",  # x's high word, then y's low one
        "swap_words": "_mm_shuffle_epi32({0}, 0x4e)",
    },
)

# The same in AVX's encoding, whose third operand saves the copies.
AVX2_ONE = replace(
    PCLMUL_ONE,
    name="avx2-one",
    families=("avx2", "avx512"),
    registers=16,
    condition="NAME_BUILDS_PCLMUL && NAME_BUILDS_AVX2",
    target="pclmul,avx2",
    features=("pclmul", "avx2"),
)

AVX2 = replace(
    isa.AVX2,
    ops=_x86(isa.AVX2, "_mm256", "_mm256_clmulepi64_epi128") | _byte_shuffles("_mm256"),
    condition="NAME_BUILDS_VPCLMUL && NAME_BUILDS_AVX2",
    target="avx2,pclmul,vpclmulqdq",
    features=("avx2", "pclmul", "vpclmul"),
)


def _permutation(control: int) -> str:
    return f"K_PERMUTE_HALVES({{0}}, {control:#04x})"


# One element too, but a formula's independent products go two at a time, in double vectors.
_TWIN_OPS = {
    **AVX2.ops,
    "product_across": "_mm256_clmulepi64_epi128({0}, {1}, 0x10)",
    "straddle": "_mm256_alignr_epi8({1}, {0}, 8)",
    "swap_words": "_mm256_shuffle_epi32({0}, 0x4e)",
    "of": "_mm256_inserti128_si256(_mm256_castsi128_si256({0}), {1}, 1)",
    "first": "_mm256_castsi256_si128({0})",
    "second": "_mm256_extracti128_si256({0}, 1)",
    "exchange": _permutation(0x01),
    "second_twice": _permutation(0x11),
    "raise": _permutation(0x08),  # zero, then the first
    "lower": _permutation(0x81),  # the second, then zero
}
TWIN_VECTOR = AVX2.vector

VPCLMUL_ONE = replace(
    AVX2_ONE,
    name="vpclmul-one",
    ops={**AVX2_ONE.ops, **{f"twin_{op}": spelling for op, spelling in _TWIN_OPS.items()}},
    condition=AVX2.condition,
    target=AVX2.target,
    features=AVX2.features,
)

AVX512 = replace(
    isa.AVX512,
    ops=_x86(isa.AVX512, "_mm512", "_mm512_clmulepi64_epi128"),
    condition="NAME_BUILDS_VPCLMUL && NAME_BUILDS_AVX512",
    target="avx512f,pclmul,vpclmulqdq",
    features=("avx2", "avx512", "pclmul", "vpclmul"),
)

PMULL = replace(
    isa.NEON,
    name="pmull",
    families=("neon",),
    ops={
        **isa.NEON.ops,
        "subtract": "vsubq_u64({0}, {1})",
        "product0": isa.assembly('NAME_ARM_CRYPTO "pmull %0.1q, %1.1d, %2.1d"', "w"),
        "product1": isa.assembly('NAME_ARM_CRYPTO "pmull2 %0.1q, %1.2d, %2.2d"', "w"),
        "low": "vzip1q_u64({0}, {1})",
        "high": "vzip2q_u64({0}, {1})",
    },
    condition="NAME_BUILDS_PMULL",
    features=("pmull",),
)

PMULL_ONE = replace(
    PMULL,
    name="pmull-one",
    families=("neon", "pmull"),
    ops={
        **PMULL.ops,
        "straddle": "vextq_u64({0}, {1}, 1)",
        "swap_words": "vextq_u64({0}, {0}, 1)",
    },
)

_WORD_OPS = {**isa.PORTABLE.ops, "subtract": "({0} - {1})"}

ZBC = replace(
    isa.PORTABLE,
    name="zbc",
    ops=_WORD_OPS
    | {
        "product0": isa.assembly('"clmul %0, %1, %2"', "r"),
        "product1": isa.assembly('"clmulh %0, %1, %2"', "r"),
        "low": "((void){1}, {0})",
        "high": "((void){0}, {1})",
    },
    condition="NAME_BUILDS_ZBC",
    by_default="1",
    architecture="RISC-V",
)

# These two call runtime/clmul_holes.h. The operands of `product1` are mirrored where that exists.
PORTABLE = replace(
    isa.PORTABLE,
    ops=_WORD_OPS
    | {
        "mirror": "k_reverse_bits({0})",
        "product0": "k_holes64({0}, {1})",
        "product1": "k_holes64({0}, {1})",
        "low": "((void){1}, {0})",
        "high": "((void){0}, k_reverse_bits({1}) >> 1)",
    },
    by_default="NAME_TRUSTS_MUL64",
)

# Karatsuba on the halves of a word, with its last step put off until the parts have been added.
PORTABLE32 = replace(
    isa.PORTABLE,
    name="portable32",
    families=("portable",),
    pin="",
    ops=_WORD_OPS
    | {
        "product0": "k_holes32((uint32_t){0}, (uint32_t){1})",
        "product1": "k_holes32((uint32_t)({0} >> 32), (uint32_t)({1} >> 32))",
        "product2": "k_holes32((uint32_t)({0} ^ {0} >> 32), (uint32_t)({1} ^ {1} >> 32))",
        "low": "({0} ^ ({0} ^ {1} ^ {2}) << 32)",
        "high": "({1} ^ ({0} ^ {1} ^ {2}) >> 32)",
    },
    by_default="!NAME_TRUSTS_MUL64",
)

ISAS = (
    *(AVX512, AVX2, VPCLMUL_ONE, AVX2_ONE, PCLMUL, PCLMUL_ONE),
    *(PMULL, PMULL_ONE, ZBC, PORTABLE, PORTABLE32),
)


def product_parts(isa: Isa) -> list[str]:
    return [op for op in ("product0", "product1", "product2") if op in isa.ops]


def holds_pairs(isa: Isa) -> bool:
    return "straddle" in isa.ops


def has_twins(isa: Isa) -> bool:
    return "twin_of" in isa.ops


def uses_holes(isa: Isa) -> bool:
    return "k_holes" in isa.ops["product0"]


def span(isa: Isa) -> int:
    """The words of one element in a vector."""
    return 2 if holds_pairs(isa) else 1


def lanes(isa: Isa) -> int:
    return isa.bits // 64 // span(isa)
