"""The branches that only Microsoft's compiler takes, under a clang that poses as it."""

import pytest

from platforms.builds import HERE, TINY_FIELD, built_kernels, bundle, objects, passed_kernels
from platforms.machines import native
from support.tools import need, run

# It may use the instructions, but as in MSVC no macro says so.
MSVC = (
    "clang --target=x86_64-linux-gnu -O2 -Werror -ffreestanding -fdeclspec"
    " -mpclmul -msse4.1 -U__PCLMUL__ -U__SSE4_1__ -U__SSE2__ -U__SIZEOF_INT128__"
    f" -U__GNUC__ -U__clang__ -D_M_X64=100 -isystem '{HERE / 'msvc'}'"
)
NARROW = {"bitsliced-sse2", "clmul-pclmul", "clmul-pclmul-one", "shuffle-ssse3"}
AVX2 = {"shuffle-avx2", "bitsliced-avx2", "clmul-avx2-one"}


@pytest.mark.parametrize(
    ("flags", "kernels"),
    [
        ("-D_MSC_VER=1930", NARROW),
        ("-D_MSC_VER=1929 -D__AVX2__", NARROW | AVX2),
        ("-D_MSC_VER=1930 -D__AVX2__", NARROW | AVX2 | {"clmul-avx2", "clmul-vpclmul-one"}),
    ],
)
def test_which_kernels_are_built(flags, kernels):
    built = built_kernels(f"{MSVC} {flags}", bundle(TINY_FIELD))
    assert {name for name in built if "portable" not in name} == kernels


@pytest.mark.skipif("pclmul" not in native().features, reason="needs PCLMULQDQ")
def test_the_carry_less_kernels_run_and_the_wipe_keeps_its_frame(tmp_path):
    folder = bundle(TINY_FIELD, "--isa=pclmul", "--backend=clmul", "--ops=field_inv")
    paths = objects(f"{MSVC} -D_MSC_VER=1930", folder)
    run(need("clang"), folder / "selftest" / "selftest.c", *paths, "-o", tmp_path / "selftest")
    assert {"clmul-pclmul", "clmul-pclmul-one"} <= passed_kernels(run(tmp_path / "selftest").stdout)
    # Inlined, it would clear its caller's frame and not the stack below.
    assert "t_wipe_stack_top" in run(need("nm"), *paths).stdout
