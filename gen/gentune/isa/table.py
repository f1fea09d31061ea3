"""The instruction sets, each with its spellings, its compiler test and its CPU test.

On vectors, `product0` and `product1` are the carry-less products of the even lanes and of the odd
ones, and `low` and `high` gather their words. In general registers, `product_low` and
`product_high` are the two words of one product; or `pair_product` makes both, in memory.
`pick_bytes` looks up each byte of its second operand among 16 of its first. `load_strided` and
`store_strided` keep each 128 bits of a vector a stride after the last.
"""

from collections.abc import Collection
from dataclasses import replace

from gentune.isa.records import EVERYWHERE, Assembly, Expansion, Extension, Feature, Isa, Platforms


def assembly(code: str, kind: str, operands: int = 2) -> Assembly:
    """For instructions whose intrinsics older compilers offer under a flag, or not at all."""
    inputs = ", ".join(f'"{kind}"({{{i}}})' for i in range(operands))
    statement = f'__asm__({code} : "={kind}"(k_out) : {inputs})'
    return Assembly(f"__extension__({{{{ k_vector k_out; {statement}; k_out; }}}})")


# x86-64

_HAS_AVX2 = Feature(
    "avx2", 0x01, cpuid="NAME_all(leaf1[2], 1U << 28) && NAME_all(leaf7[1], 1U << 5)", xcr0=0x06
)
_HAS_AVX512 = Feature(
    "avx512", 0x02, "the foundation, AVX-512F", cpuid="NAME_all(leaf7[1], 1U << 16)", xcr0=0xE6
)
_HAS_PCLMUL = Feature(
    "pclmul",
    0x04,
    "with SSSE3 and SSE4.1",
    cpuid="NAME_all(leaf1[2], 1U << 1 | 1U << 9 | 1U << 19)",
)
# No CPU has it and AVX-512F without AVX-512BW, so the widest kernel may use that too.
_HAS_VPCLMUL = Feature(
    "vpclmul",
    0x08,
    cpuid="NAME_all(leaf7[2], 1U << 10) && (leaf7[1] & (1U << 16 | 1U << 30)) != 1U << 16",
    xcr0=0x06,
)
_HAS_SSSE3 = Feature("ssse3", 0x40, cpuid="NAME_all(leaf1[2], 1U << 9)")
_HAS_AVX512BW = Feature("avx512bw", 0x80, cpuid="NAME_all(leaf7[1], 1U << 30)", xcr0=0xE6)
_HAS_GFNI = Feature("gfni", 0x100, cpuid="NAME_all(leaf7[2], 1U << 8)")

_SSE2 = Extension("sse2", "NAME_ARCH_X86 && (defined(__SSE2__) || defined(_MSC_VER))")
_AVX2 = Extension(
    "avx2",
    "NAME_WIDE_STACK && (NAME_TARGETS_X86 || (NAME_ARCH_X86 && defined(__AVX2__)))",
    (_HAS_AVX2,),
)
_AVX512 = Extension(
    "avx512",
    "NAME_WIDE_STACK && (NAME_TARGETS_X86 || (NAME_ARCH_X86 && defined(__AVX512F__)))",
    (_HAS_AVX2, _HAS_AVX512),
)
_PCLMUL = Extension(
    "pclmul",
    "NAME_TARGETS_X86 || NAME_MSVC_X86 ||"
    " (NAME_ARCH_X86 && defined(__PCLMUL__) && defined(__SSE4_1__))",
    (_HAS_PCLMUL,),
)
_VPCLMUL = Extension(
    "vpclmul",
    "(NAME_TARGETS_X86 && (defined(__clang__) || __GNUC__ >= 8)) || NAME_MSVC_X86 >= 1930 ||"
    " (NAME_ARCH_X86 && defined(__VPCLMULQDQ__))",
    (_HAS_AVX2, _HAS_PCLMUL, _HAS_VPCLMUL),
)

_SSSE3 = Extension(
    "ssse3",
    "NAME_TARGETS_X86 || NAME_MSVC_X86 || (NAME_ARCH_X86 && defined(__SSSE3__))",
    (_HAS_SSSE3,),
)
_BYTES512 = "NAME_TARGETS_X86 || defined(__AVX512BW__)"
_AVX512BW = Extension("avx512bw", _BYTES512, (_HAS_AVX512BW,))
_GFNI = Extension("gfni", "NAME_TARGETS_X86 && (defined(__clang__) || __GNUC__ >= 8)", (_HAS_GFNI,))

_AVX2_PARTS = ("smmintrin.h", "wmmintrin.h", "avxintrin.h", "avx2intrin.h")
# Without AVX-512 before it, the last would lose its widest product for all later users.
_AVX512BW_PARTS = (*_AVX2_PARTS, "avx512fintrin.h", "avx512vlintrin.h", "avx512bwintrin.h")
_VPCLMUL_PARTS = (*_AVX2_PARTS, "avx512fintrin.h", "vpclmulqdqintrin.h")


def _x86_logic(prefix: str, bits: int) -> dict[str, str]:
    splat = "set1_epi64" if bits == 512 else "set1_epi64x"
    return {
        "xor": f"{prefix}_xor_si{bits}({{0}}, {{1}})",
        "and": f"{prefix}_and_si{bits}({{0}}, {{1}})",
        "or": f"{prefix}_or_si{bits}({{0}}, {{1}})",
        "zero": f"{prefix}_setzero_si{bits}()",
        "splat": f"{prefix}_{splat}((long long){{0}})",
        "shift_left": f"{prefix}_slli_epi64({{0}}, {{1}})",
        "shift_right": f"{prefix}_srli_epi64({{0}}, {{1}})",
    }


def _x86_moves(prefix: str) -> dict[str, str]:
    two_words = "_mm_loadu_si128((const __m128i *)(const void *){0})"
    spread = {
        "_mm": "",
        "_mm256": "_mm256_broadcastsi128_si256",
        "_mm512": "_mm512_broadcast_i32x4",
    }
    return {
        "low": f"{prefix}_unpacklo_epi64({{0}}, {{1}})",
        "high": f"{prefix}_unpackhi_epi64({{0}}, {{1}})",
        "pick_bytes": f"{prefix}_shuffle_epi8({{0}}, {{1}})",
        "two_words": f"{spread[prefix]}({two_words})",  # in every 128 bits
    }


def _x86_strided(prefix: str) -> dict[str, str]:
    count, insert, extract = {
        "_mm": (1, "", ""),
        "_mm256": (2, "_mm256_inserti128_si256", "_mm256_extracti128_si256"),
        "_mm512": (4, "_mm512_inserti32x4", "_mm512_extracti32x4_epi32"),
    }[prefix]
    wide = f"si{128 * count}"
    places = [f"__m128i *)(const void *)({{0}} + {i} * {{1}})" for i in range(count)]
    load, *others = (f"_mm_loadu_si128((const {place})" for place in places)
    parts = ["{2}"]
    if others:
        load, parts = f"{prefix}_castsi128_{wide}({load})", [f"{prefix}_cast{wide}_si128({{2}})"]
    for i, other in enumerate(others, 1):
        load = f"{insert}({load}, {other}, {i})"
        parts.append(f"{extract}({{2}}, {i})")
    stores = (
        f"_mm_storeu_si128(({place.replace('const ', '')}, {part})"
        for place, part in zip(places, parts, strict=True)
    )
    return {"load_strided": load, "store_strided": f"({', '.join(stores)})"}


def _x86_products(prefix: str, multiply: str) -> dict[str, str]:
    return {
        **_x86_strided(prefix),
        "subtract": f"{prefix}_sub_epi64({{0}}, {{1}})",
        "product0": f"{multiply}({{0}}, {{1}}, 0x00)",
        "product1": f"{multiply}({{0}}, {{1}}, 0x11)",
        **_x86_moves(prefix),
    }


def _x86_zips(prefix: str) -> dict[str, str]:
    return {
        "zip0": f"{prefix}_unpacklo_epi8({{0}}, {{1}})",
        "zip1": f"{prefix}_unpackhi_epi8({{0}}, {{1}})",
    }


def _x86_byte_shuffles(prefix: str) -> dict[str, str]:
    squares = ["0x5554515045444140", "0x1514111005040100"] * (1 if prefix == "_mm" else 2)
    table = f"{prefix}_set_epi64x({', '.join(squares)})"
    return {
        "square_nibbles": f"{prefix}_shuffle_epi8({table}, {{0}})",
        **_x86_zips(prefix),
        "sort_halves": f"{prefix}_shuffle_epi32({{0}}, 0xd8)",  # the words' low halves first
    }


def _x86_bytes(prefix: str) -> dict[str, str]:
    return {
        **_x86_moves(prefix),
        **_x86_zips(prefix),
        "splat_byte": f"{prefix}_set1_epi8((char){{0}})",
        "add_bytes": f"{prefix}_add_epi8({{0}}, {{1}})",
        "top_mask": f"{prefix}_cmpgt_epi8(k_zero(), {{0}})",  # each byte's top bit, in all its bits
    }


def _x86_pairs(prefix: str, multiply: str) -> dict[str, str]:
    return {
        "product_across": f"{multiply}({{0}}, {{1}}, 0x10)",  # x's low word, y's high one
        "straddle": f"{prefix}_alignr_epi8({{1}}, {{0}}, 8)",  # x's high word, then y's low one
        "swap_words": f"{prefix}_shuffle_epi32({{0}}, 0x4e)",
    }


SSE2 = Isa(
    name="sse2",
    vector="__m128i",
    bits=128,
    registers=15,  # its instructions overwrite an operand, so the compiler needs one for copies
    pin="x",
    ops=_x86_logic("_mm", 128),
    memory_operands=True,
    headers=("emmintrin.h",),
    extensions=(_SSE2,),
    architecture="x86-64",
)

AVX2 = Isa(
    name="avx2",
    vector="__m256i",
    bits=256,
    registers=16,
    pin="x",
    ops=_x86_logic("_mm256", 256),
    memory_operands=True,
    headers=("immintrin.h",),
    header_parts=_AVX2_PARTS,
    target="avx2",
    extensions=(_AVX2,),
    architecture="x86-64",
)

AVX512 = Isa(
    name="avx512",
    vector="__m512i",
    bits=512,
    registers=31,  # of 32: with none to spare, compilers add spills of their own
    pin="v",
    ops=_x86_logic("_mm512", 512)
    | {
        "xor3": "_mm512_ternarylogic_epi64({0}, {1}, {2}, 0x96)",
        "xor_and": "_mm512_ternarylogic_epi64({0}, {1}, {2}, 0x78)",  # x ^ (y & z)
    },
    memory_operands=True,
    headers=("immintrin.h",),
    header_parts=(*_AVX2_PARTS, "avx512fintrin.h"),
    target="avx512f",
    extensions=(_AVX512,),
    architecture="x86-64",
)

PCLMUL = SSE2.extended(
    "pclmul",
    _x86_products("_mm", "_mm_clmulepi64_si128") | _x86_byte_shuffles("_mm"),
    headers=("tmmintrin.h", "wmmintrin.h"),
    target="pclmul,sse4.1",
    extensions=(_PCLMUL,),
    families=("sse2", "avx2", "avx512"),  # many CPUs with wide vectors multiply only narrow ones
)

PCLMUL_ONE = replace(
    PCLMUL,
    name="pclmul-one",
    ops={**PCLMUL.ops, **_x86_pairs("_mm", "_mm_clmulepi64_si128")},
    span=2,
    families=("sse2", "pclmul"),
)

# The same in AVX's encoding, whose third operand saves the copies.
AVX2_ONE = replace(
    PCLMUL_ONE,
    name="avx2-one",
    registers=16,
    target="pclmul,avx2",
    extensions=(_PCLMUL, _AVX2),
    families=("avx2", "avx512"),
)

VPCLMUL = AVX2.extended(
    "avx2",
    _x86_products("_mm256", "_mm256_clmulepi64_epi128") | _x86_byte_shuffles("_mm256"),
    header_parts=_VPCLMUL_PARTS,
    target="avx2,pclmul,vpclmulqdq",
    extensions=(_VPCLMUL, _AVX2),
)

_TWO_WAY_OPS = {
    **VPCLMUL.ops,
    **_x86_pairs("_mm256", "_mm256_clmulepi64_epi128"),
    "of": "_mm256_inserti128_si256(_mm256_castsi128_si256({0}), {1}, 1)",
    "first": "_mm256_castsi256_si128({0})",
    "second": "_mm256_extracti128_si256({0}, 1)",
    "exchange": "K_PERMUTE_HALVES({0}, 0x01)",
    "second_twice": "K_PERMUTE_HALVES({0}, 0x11)",
    "raise": "K_PERMUTE_HALVES({0}, 0x08)",  # zero, then the first
    "lower": "K_PERMUTE_HALVES({0}, 0x81)",  # the second, then zero
}

# One element too, but a formula's independent products go two at a time, in double vectors.
VPCLMUL_ONE = replace(
    AVX2_ONE,
    name="vpclmul-one",
    ops={**AVX2_ONE.ops, **{f"two_way_{op}": spelling for op, spelling in _TWO_WAY_OPS.items()}},
    two_way_vector=VPCLMUL.vector,
    headers=VPCLMUL.headers,
    header_parts=VPCLMUL.header_parts,
    target=VPCLMUL.target,
    extensions=VPCLMUL.extensions,
)

VPCLMUL512 = AVX512.extended(
    "avx512",
    _x86_products("_mm512", "_mm512_clmulepi64_epi128"),
    header_parts=(*_AVX512BW_PARTS, _VPCLMUL_PARTS[-1]),
    target="avx512f,avx512bw,pclmul,vpclmulqdq",
    extensions=(_VPCLMUL, _AVX512, Extension("vpclmul512", _BYTES512)),
)

SSSE3 = SSE2.extended(
    "ssse3",
    _x86_bytes("_mm"),
    headers=("tmmintrin.h",),
    target="ssse3",
    extensions=(_SSSE3,),
    families=("sse2",),
)

AVX2_BYTES = AVX2.extended("avx2", _x86_bytes("_mm256"))

_FIRST_BYTES = "(((uint64_t)1 << {1}) - 1)"
AVX512_BYTES = AVX512.extended(
    "avx512",
    _x86_bytes("_mm512")
    | {
        # A comparison would give a mask register, by which a compiler could mask a load.
        "top_mask": "k_xor(k_pick_bytes(k_splat_byte(-1), {0}), k_splat_byte(-1))",
        "load_part": f"_mm512_maskz_loadu_epi8({_FIRST_BYTES}, {{0}})",
        "store_part": f"_mm512_mask_storeu_epi8({{0}}, {_FIRST_BYTES}, {{2}})",
    },
    header_parts=_AVX512BW_PARTS,
    target="avx512f,avx512bw",
    extensions=(_AVX512, _AVX512BW),
)

# As assembly, since some releases of clang misplace a matrix that they broadcast from memory.
_GFNI_OPS = {
    "affine": assembly('"vgf2p8affineqb {{$0, %2, %1, %0|%0, %1, %2, 0}}"', "v"),
    "aes_product": assembly('"vgf2p8mulb {{%2, %1, %0|%0, %1, %2}}"', "v"),
}
GFNI512, GFNI256 = (
    isa.extended(
        f"{isa.name}-gfni",
        _GFNI_OPS,
        target=f"{isa.target},gfni",
        extensions=(*isa.extensions, _GFNI),
        families=("gfni", isa.name, "avx512"),
    )
    for isa in (AVX512_BYTES, AVX2_BYTES)
)

# Arm. A Windows that is too old to know a feature's number answers 0.

_HAS_SHA3 = Feature(
    "sha3",
    0x10,
    "Arm's EOR3 and BCAX",
    hwcap="hwcap >> 17 & 1",
    # macOS 11 knows it only by the second name.
    sysctl='NAME_darwin_has("hw.optional.arm.FEAT_SHA3") ||'
    ' NAME_darwin_has("hw.optional.armv8_2_sha3")',
    windows="IsProcessorFeaturePresent(64)",  # PF_ARM_SHA3_INSTRUCTIONS_AVAILABLE
    flags="defined(__ARM_FEATURE_SHA3)",
)
_HAS_PMULL = Feature(
    "pmull",
    0x20,
    hwcap="hwcap >> 4 & 1",
    sysctl="1",  # every 64-bit Apple CPU has it
    windows="IsProcessorFeaturePresent(30)",  # PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE
    flags="defined(__ARM_FEATURE_AES) || defined(__ARM_FEATURE_CRYPTO)",
)

NEON = Isa(
    name="neon",
    vector="uint64x2_t",
    bits=128,
    registers=31,  # of 32, as for AVX-512
    pin="w",
    ops={
        "xor": "veorq_u64({0}, {1})",
        "and": "vandq_u64({0}, {1})",
        "or": "vorrq_u64({0}, {1})",
        "zero": "vdupq_n_u64(0)",
        "splat": "vdupq_n_u64({0})",
        "shift_left": "vshlq_n_u64({0}, {1})",
        "shift_right": "vshrq_n_u64({0}, {1})",
    },
    headers=("arm_neon.h",),
    extensions=(Extension("neon", "defined(__ARM_NEON)"),),
    architecture="Arm",
)

NEON_SHA3 = NEON.extended(
    "neon-sha3",
    {
        "not": "vreinterpretq_u64_u8(vmvnq_u8(vreinterpretq_u8_u64({0})))",
        "andnot": "vbicq_u64({0}, {1})",  # x & ~y
        "xor3": assembly('NAME_ARM_CRYPTO "eor3 %0.16b, %1.16b, %2.16b, %3.16b"', "w", 3),
        # x ^ (y & ~z)
        "xor_andnot": assembly('NAME_ARM_CRYPTO "bcax %0.16b, %1.16b, %2.16b, %3.16b"', "w", 3),
    },
    extensions=(Extension("neon_sha3", "NAME_ARCH_ARM64", (_HAS_SHA3,)),),
    families=("neon",),
)


def _on_bytes(function: str, operands: int = 2) -> str:
    listed = ", ".join(f"vreinterpretq_u8_u64({{{i}}})" for i in range(operands))
    return f"vreinterpretq_u64_u8({function}({listed}))"


_ARM64_MOVES = {"low": "vzip1q_u64({0}, {1})", "high": "vzip2q_u64({0}, {1})"}
_LITTLE_ARM64 = "NAME_ARCH_ARM64 && !defined(__AARCH64EB__)"

NEON_BYTES = NEON.extended(
    "neon",
    {
        **_ARM64_MOVES,
        "pick_bytes": _on_bytes("vqtbl1q_u8"),
        "two_words": "vld1q_u64({0})",
        "zip0": _on_bytes("vzip1q_u8"),
        "zip1": _on_bytes("vzip2q_u8"),
        "splat_byte": "vreinterpretq_u64_u8(vdupq_n_u8((uint8_t){0}))",
        "add_bytes": _on_bytes("vaddq_u8"),
        "top_mask": "vreinterpretq_u64_s8(vshrq_n_s8(vreinterpretq_s8_u64({0}), 7))",
    },
    extensions=(Extension("neon_tables", _LITTLE_ARM64),),
)


def _in_order(code: str, *kinds: str) -> str:
    """A compiler keeps these in the order that they are written."""
    inputs = ", ".join(f'"{kind}"({{{i}}})' for i, kind in enumerate(kinds))
    statement = f'__asm__ __volatile__({code} : "=w"(k_out) : {inputs})'
    return f"__extension__({{{{ k_vector k_out; {statement}; k_out; }}}})"


_PRODUCTS = [f'NAME_ARM_CRYPTO "pmull{x} %0.1q, %1.{n}d, %2.{n}d"' for x, n in (("", 1), ("2", 2))]
_IN_ORDER = {
    "load": _in_order('"ldr %q0, %1"', "m"),
    "xor": _in_order('"eor %0.16b, %1.16b, %2.16b"', "w", "w"),
    "shift_left": _in_order('"shl %0.2d, %1.2d, %2"', "w", "i"),
    "shift_right": _in_order('"ushr %0.2d, %1.2d, %2"', "w", "i"),
    "product0": _in_order(_PRODUCTS[0], "w", "w"),
    "product1": _in_order(_PRODUCTS[1], "w", "w"),
    "low": _in_order('"zip1 %0.2d, %1.2d, %2.2d"', "w", "w"),
    "high": _in_order('"zip2 %0.2d, %1.2d, %2.2d"', "w", "w"),
    "straddle": _in_order('"ext %0.16b, %1.16b, %2.16b, #8"', "w", "w"),
    "swap_words": _in_order('"ext %0.16b, %1.16b, %1.16b, #8"', "w"),
}

PMULL = NEON.extended(
    "pmull",
    {
        "subtract": "vsubq_u64({0}, {1})",
        "product0": assembly(_PRODUCTS[0], "w"),
        "product1": assembly(_PRODUCTS[1], "w"),
        **_ARM64_MOVES,
        "swap_bytes": _on_bytes("vrev64q_u8", 1),  # within each word
        "mirror_bytes": _on_bytes("vrbitq_u8", 1),
    },
    extensions=(Extension("pmull", _LITTLE_ARM64, (_HAS_PMULL,)),),
    families=("neon",),
    in_order=_IN_ORDER,
)

PMULL_ONE = replace(
    PMULL,
    name="pmull-one",
    ops={**PMULL.ops, "straddle": "vextq_u64({0}, {1}, 1)", "swap_words": "vextq_u64({0}, {0}, 1)"},
    span=2,
    families=("neon", "pmull"),
)

_HALVES = "vget_low_u64", "vget_high_u64"


def _on_halves(function: str, x: int, y: int) -> str:
    return f"{function}({_HALVES[x]}({{0}}), {_HALVES[y]}({{1}}))"


# Without PMULL, and on 32-bit Arm, `vmull_p8` multiplies bytes.
NEON_ONE = NEON.extended(
    "neon-one",
    {
        **{op: PMULL_ONE.ops[op] for op in ("subtract", "straddle", "swap_words")},
        "product0": Expansion(_on_halves("k_bytewise", 0, 0)),
        "product1": Expansion(_on_halves("k_bytewise", 1, 1)),
        "product_across": Expansion(_on_halves("k_bytewise", 0, 1)),
        **{f"square{i}": f"k_square_bytewise({half}({{0}}))" for i, half in enumerate(_HALVES)},
        "low": _on_halves("vcombine_u64", 0, 0),
        "high": _on_halves("vcombine_u64", 1, 1),
    },
    span=2,
    helpers=("field/clmul/bytewise.h",),
    extensions=(Extension("neon_one", "NAME_BUILDS_NEON && !defined(__ARM_BIG_ENDIAN)"),),
    families=("neon",),
)

# WebAssembly

WASM = Isa(
    name="wasm",
    vector="v128_t",
    bits=128,
    registers=14,  # what an engine on x86-64 has left
    pin="",
    ops={
        "xor": "wasm_v128_xor({0}, {1})",
        "and": "wasm_v128_and({0}, {1})",
        "or": "wasm_v128_or({0}, {1})",
        "zero": "wasm_i64x2_splat(0)",
        "splat": "wasm_i64x2_splat((int64_t){0})",
        "shift_left": "wasm_i64x2_shl({0}, {1})",
        "shift_right": "wasm_u64x2_shr({0}, {1})",
    },
    headers=("wasm_simd128.h",),
    extensions=(Extension("wasm", "defined(__wasm_simd128__)"),),
    architecture="WebAssembly",
)


def _wasm_zip(first: int) -> str:
    lanes = ", ".join(f"{i}, {i + 16}" for i in range(first, first + 8))
    return f"wasm_i8x16_shuffle({{0}}, {{1}}, {lanes})"


WASM_BYTES = WASM.extended(
    "wasm",
    {
        "low": "wasm_i64x2_shuffle({0}, {1}, 0, 2)",
        "high": "wasm_i64x2_shuffle({0}, {1}, 1, 3)",
        "pick_bytes": "wasm_i8x16_swizzle({0}, {1})",
        "two_words": "wasm_v128_load({0})",
        "zip0": _wasm_zip(0),
        "zip1": _wasm_zip(8),
        "splat_byte": "wasm_i8x16_splat((int8_t){0})",
        "add_bytes": "wasm_i8x16_add({0}, {1})",
        "top_mask": "wasm_i8x16_shr({0}, 7)",
    },
)

# General registers

_TRUSTED = Platforms("NAME_TRUSTS_MUL64", lambda cpu: cpu.trusts_mul64)
_UNTRUSTED = Platforms("!NAME_TRUSTS_MUL64", lambda cpu: not cpu.trusts_mul64)

PORTABLE = Isa(
    name="portable",
    vector="uint64_t",
    bits=64,
    registers=22,  # it runs where there are no vectors, and such CPUs mostly have 32
    pin="r",
    ops={
        "xor": "({0} ^ {1})",
        "and": "({0} & {1})",
        "or": "({0} | {1})",
        "zero": "((k_vector)0)",
        "splat": "((k_vector){0})",
        "shift_left": "({0} << {1})",
        "shift_right": "({0} >> {1})",
    },
    suits=Platforms("NAME_WORD_BITS == 64", lambda cpu: cpu.word_bits == 64),
    is_fallback=True,
)

PORTABLE32 = replace(
    PORTABLE,
    name="portable32",
    vector="uint32_t",
    bits=32,
    word_bits=32,
    registers=10,
    suits=Platforms("NAME_WORD_BITS == 32", lambda cpu: cpu.word_bits == 32),
    families=("portable",),
    is_fallback=False,
)

ZBC = PORTABLE.extended(
    "zbc",
    {
        "subtract": "({0} - {1})",
        "product_low": assembly('"clmul %0, %1, %2"', "r"),
        "product_high": assembly('"clmulh %0, %1, %2"', "r"),
    },
    extensions=(
        Extension("zbc", "(defined(__riscv_zbc) || defined(__riscv_zbkc)) && __riscv_xlen == 64"),
    ),
    suits=EVERYWHERE,
    architecture="RISC-V",
    is_fallback=False,
)


def _holes(function: str) -> dict[str, str]:
    """Carry-less products from integer ones."""
    return {"subtract": "({0} - {1})", "pair_product": Expansion(f"{function}({{0}})")}


HOLES = PORTABLE.extended(
    "portable", _holes("k_holes64"), helpers=("field/clmul/holes.h",), suits=_TRUSTED
)

# A fallback too: it stands in where 64-bit multiplication may leak.
HOLES32 = PORTABLE.extended(
    "portable32",
    _holes("k_holes_by_halves"),
    pin="",
    helpers=HOLES.helpers,
    suits=_UNTRUSTED,
    families=("portable",),
)

WORDS32 = PORTABLE32.extended(
    "words32",
    _holes("k_holes32"),
    helpers=HOLES.helpers,
    extensions=(Extension("words32", "NAME_WORD_BITS == 32"),),
    suits=EVERYWHERE,
    architecture="32-bit",
    families=("portable", "arm", "risc-v"),
    replaces=(HOLES32,),
)

THUMB2 = replace(
    WORDS32,
    name="thumb2",
    assembler="thumb",
    extensions=(
        Extension("thumb2", "defined(__thumb2__) && (defined(__GNUC__) || defined(__clang__))"),
    ),
    architecture="Thumb",
    families=("arm",),
    replaces=(HOLES32, WORDS32),
)

_MUL128 = Extension(
    "mul128",
    "defined(__SIZEOF_INT128__) && NAME_WORD_BITS == 64 && !defined(__wasm__)",
    note="WebAssembly has the type, but multiplies it in a library.",
)

# `multiply` is the whole integer product of two words.
MUL64 = PORTABLE.extended(
    "portable",
    {"multiply": "(__extension__(unsigned __int128){0} * {1})"},
    extensions=(_MUL128,),
    suits=_TRUSTED,
)

MUL32 = PORTABLE32.extended(
    "portable32", {"multiply": "((uint64_t){0} * {1})"}, suits=_UNTRUSTED, is_fallback=True
)

# Within an architecture, the best come first.
ISAS: tuple[Isa, ...] = (
    *(AVX512, AVX2, SSE2, VPCLMUL512, VPCLMUL, VPCLMUL_ONE, AVX2_ONE, PCLMUL, PCLMUL_ONE),
    *(GFNI512, AVX512_BYTES, GFNI256, AVX2_BYTES, SSSE3),
    *(NEON_SHA3, NEON, PMULL, PMULL_ONE, NEON_ONE, NEON_BYTES, WASM, WASM_BYTES, ZBC, THUMB2),
    *(PORTABLE, PORTABLE32, WORDS32, HOLES, HOLES32, MUL64, MUL32),
)


def sets_with(needed: Collection[str], useful: Collection[str] = ()) -> list[Isa]:
    """Those that have the needed operations, less those that add to their base none of either."""

    def offer(isa: Isa) -> dict[str, str | None]:
        return {op: isa.ops.get(op) for op in (*needed, *useful)}

    able = [isa for isa in ISAS if all(op in isa.ops for op in needed)]
    return [isa for isa in able if not isa.base or offer(isa) != offer(isa.base)]
