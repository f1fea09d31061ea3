"""Targets that are only compiled for, and what the object code may hold."""

import re

import pytest

from gentune.backends.kernels import ALL_KERNELS, KERNELS
from platforms.builds import (
    FEW_OPS,
    TINY_CURVE,
    TINY_FIELD,
    built_kernels,
    bundle,
    command,
    objects,
)
from platforms.machines import ARM64, X86
from support.tools import need, run

STRICT = "-std=c99 -Wall -Wextra -Wpedantic -Werror"
NO_SDK = "-nostdlibinc"  # or clang would take this Linux machine's headers for Apple's
WIDE = "sse2 avx2 avx512"

# A compiler, the vector kernels that it must build, and the system's CPU query.
TARGETS = {
    "mingw-clang": ("clang --target=x86_64-w64-mingw32", WIDE, None),
    "mingw-gcc": ("x86_64-w64-mingw32-gcc", "sse2", None),
    "windows-x86": ("clang --target=x86_64-pc-windows-msvc", "sse2", None),
    "windows-arm": (
        "clang --target=aarch64-pc-windows-msvc",
        "neon neon-sha3",
        "IsProcessorFeaturePresent",
    ),
    "macos-x86": (f"clang --target=x86_64-apple-macos11 {NO_SDK}", WIDE, "sysctlbyname"),
    "macos-arm": (f"clang --target=arm64-apple-macos11 {NO_SDK}", "neon neon-sha3", "sysctlbyname"),
    "cortex-m4": ("clang --target=thumbv7em-none-eabi -mcpu=cortex-m4", "", None),
    "bare-arm64": ("clang --target=aarch64-none-elf -ffreestanding", "neon neon-sha3", None),
}
# Calls that compilers make by themselves: to probe or guard the stack, and for memcpy and memset.
COMPILERS_OWN = re.compile(r"chkstk.*|stack_chk_.*|aeabi_mem(cpy|clr|set)\d?|bzero|fltused")


def symbols(paths, which):
    names = run(need("llvm-nm"), which, "--extern-only", "--format=just-symbols", *paths).stdout
    return {name.lstrip("_").removeprefix("imp_") for name in names.split() if name[-1] != ":"}


def bitsliced_vector_kernels(paths):
    defined = symbols(paths, "--defined-only")
    kernels = [k for k in KERNELS.values() if f"t_kernel_{k.identifier}" in defined]
    return {k.isa.name for k in kernels if k.backend.name == "bitsliced" and k.isa.headers}


def disassembly(paths, *flags):
    return run(need("llvm-objdump"), "-d", *flags, *paths).stdout


@pytest.mark.parametrize("name", TARGETS)
@pytest.mark.parametrize("level", ["", pytest.param("-O2", marks=pytest.mark.full)])
def test_it_compiles_and_needs_no_library(name, level):
    cc, vector_kernels, query = TARGETS[name]
    paths = objects(f"{cc} {level} {STRICT}", bundle(TINY_CURVE))
    assert bitsliced_vector_kernels(paths) == set(vector_kernels.split())
    needed = symbols(paths, "--undefined-only") - symbols(paths, "--defined-only")
    needed = {symbol for symbol in needed if not COMPILERS_OWN.fullmatch(symbol)}
    assert needed - {"memcpy", "memset"} == {query} - {None}


@pytest.mark.parametrize(
    ("flags", "vector_kernels"), [("", "sse2"), ("/arch:AVX512 -mvpclmulqdq", WIDE)]
)
def test_clang_cl(flags, vector_kernels):
    cc = f"clang --driver-mode=cl --target=x86_64-pc-windows-msvc /W4 /WX {flags}"
    paths = objects(cc, bundle(TINY_FIELD, FEW_OPS))
    assert bitsliced_vector_kernels(paths) == set(vector_kernels.split())


def test_mingw_gcc_builds_wide_kernels_on_request():
    cc, folder = "x86_64-w64-mingw32-gcc", bundle(TINY_FIELD)
    assert not any("avx2" in ALL_KERNELS[name].isa.features for name in built_kernels(cc, folder))
    assert built_kernels(f"{cc} -DT_WIDE_STACK=1", folder) == built_kernels(X86, folder)


@pytest.mark.parametrize("cc", [ARM64, "aarch64-linux-gnu-gcc -O2"])
@pytest.mark.parametrize(
    ("march", "later"),
    [
        ("armv8.1-a", "ldadd w0, w0, [x0]"),
        ("armv8.2-a+dotprod", "udot v0.4s, v0.16b, v0.16b"),
        ("armv8.2-a+sve", "ptrue p0.b"),
        ("armv8.4-a+sha3", "ldapur w0, [x0]"),
        ("armv8.5-a", "frint32x s0, s0"),
    ],
)
def test_sha3_assembly_keeps_what_march_enabled(cc, march, later, tmp_path):
    source = f"""#include "t_compiler.h"
        void f(void) {{
            __asm__ __volatile__(T_ARM_CRYPTO "eor3 v0.16b, v0.16b, v0.16b, v0.16b");
            __asm__ __volatile__(T_ARM_CRYPTO "pmull v0.1q, v0.1d, v0.1d");
            __asm__ __volatile__("{later}");
        }}"""
    arguments = f"-march={march}", "-I", bundle(TINY_FIELD), "-c", "-xc", "-"
    run(*command(cc), *arguments, "-o", tmp_path / "f.o", input=source)
    code = disassembly([tmp_path / "f.o"], "--mattr=+v8.5a,+sve,+sha3,+aes")
    assert "eor3" in code and later.split()[0] in code


def test_arm_extensions_stay_in_the_kernels_that_ask_for_them():
    needs = {f"t_{k.identifier}": k.isa.features for k in ALL_KERNELS.values()}
    for path in objects(ARM64, bundle(TINY_FIELD, FEW_OPS)):
        code, features = disassembly([path], "--mattr=+sha3,+aes"), needs.get(path.stem, ())
        assert bool(re.search(r"pmull2?\s+v\d+\.1q", code)) == ("pmull" in features), path.name
        assert ("eor3" in code) == ("sha3" in features), path.name


def test_an_avx2_bundle_holds_no_avx512():
    assert "%zmm" in disassembly(objects(X86, bundle(TINY_FIELD, FEW_OPS)))
    code = disassembly(objects(X86, bundle(TINY_FIELD, FEW_OPS, "--isa", "avx2")))
    assert "%ymm" in code
    assert not re.search(r"%zmm|vpternlog|%k[0-7]", code)


@pytest.mark.parametrize("target", [TINY_FIELD, "gf2_13"])
def test_no_secret_masks_a_load_where_avx512_is_enabled(target):
    """Only the kernels that are for AVX-512 have mask registers, and those hold counts."""
    folder = bundle(target, "--kernels=shuffle-avx2", "--ops=field_mul,field_scale,field_inv")
    code = disassembly(objects(f"{X86} -march=x86-64-v4", folder))
    assert "vpshufb" in code and not re.search(r"\(%\w+.*\{%k", code)
