"""Runs a bundle's self-test on each kind of CPU, and checks exactly which kernels ran."""

from dataclasses import replace

import pytest

from gentune.backends.kernels import SMALL_FIELD_KERNELS as KERNELS
from platforms.builds import (
    FEW_OPS,
    SMALL_CURVE,
    TINY_FIELD,
    bundle,
    passed_kernels,
    runnable_kernels,
)
from platforms.machines import ARM64, AVX512_OFF, MACHINES, WESTMERE, X86, Process, native
from support.library import native_kernels
from support.paths import ROOT
from support.tools import in_full


def check(machine, target, *options):
    folder = bundle(target, *machine.options, *options)
    passed = passed_kernels(machine.selftest(folder))
    assert passed == runnable_kernels(machine.cc, folder, machine.features)
    assert {f"bitsliced-{machine.best}", "bitsliced-portable"} <= passed
    return passed


# By default a curve runs these machines' kernels elsewhere, and a field checks their dispatch.
SLOW = ("avx512-code", "haswell", "nehalem", "cortex-a53")
if "bitsliced-avx512" in native_kernels():
    SLOW += ("avx512-source",)
WITH_OWN_SHUFFLES = ("wasm-simd",)


@pytest.mark.parametrize("name", in_full(MACHINES, lambda name: name not in SLOW))
def test_a_small_curve(name):
    check(MACHINES[name], SMALL_CURVE)


@pytest.mark.parametrize("name", [*SLOW, *WITH_OWN_SHUFFLES])
def test_a_tiny_field(name):
    """Functions that this CPU runs on the same kernels are left to it."""
    is_x86 = MACHINES[name].cc == X86 or name == "avx512-source"
    is_native = is_x86 and {*MACHINES[name].features} <= {*native().features}
    check(MACHINES[name], TINY_FIELD, *[FEW_OPS] * is_native)


@pytest.mark.parametrize(
    ("name", "target", "options"),
    [
        ("cortex-a53", "gf2_13", ("--kernels=shuffle-neon",)),
        ("wasm-simd", "gf2_13", ("--kernels=shuffle-wasm",)),
        ("cortex-a53", "gf2_127", ("--kernels=clmul-pmull,clmul-pmull-one",)),
        ("cortex-a53", "gf2_128", ("--kernels=clmul-pmull,clmul-neon-one", "--order=ghash")),
        ("arm32-neon", "gf2_67", ("--kernels=clmul-thumb2,clmul-words32,bitsliced-neon",)),
        ("s390x", "gf2_13", ("--kernels=clmul-portable,bitsliced-portable",)),
    ],
)
def test_rows_where_their_code_differs(name, target, options):
    passed = passed_kernels(MACHINES[name].selftest(bundle(target, *options)))
    assert passed == set(options[0].partition("=")[2].split(","))


def test_this_cpu():
    check(native(), SMALL_CURVE)


@pytest.mark.full
@pytest.mark.parametrize("name", MACHINES)
@pytest.mark.parametrize("target", ["B-233", "0x11b"])
def test_other_sizes(name, target):
    check(MACHINES[name], target)


def test_every_kernel_runs_on_some_machine():
    runs = [(m, SMALL_CURVE) for m in (*MACHINES.values(), AVX512_OFF)]
    runs += [(MACHINES[name], TINY_FIELD) for name in (*SLOW, *WITH_OWN_SHUFFLES)]
    covered = [runnable_kernels(m.cc, bundle(x, *m.options), m.features) for m, x in runs]
    assert set().union(*covered) == set(KERNELS)


@pytest.mark.parametrize("name", ["cortex-a53", "arm-sha3"])
def test_arm_under_gcc(name):
    check(replace(MACHINES[name], cc="aarch64-linux-gnu-gcc -O2"), TINY_FIELD, FEW_OPS)


@pytest.mark.full
def test_avx512_under_gcc():
    check(replace(MACHINES["avx512-code"], cc="gcc -O2"), SMALL_CURVE)


def test_avx512_is_not_chosen_unless_the_system_saves_its_registers():
    passed = check(AVX512_OFF, TINY_FIELD, FEW_OPS)
    assert "bitsliced-avx512" not in passed


def test_avx2_is_not_chosen_without_xsave():
    check(Process(X86, WESTMERE, "sse2", "qemu-x86_64 -cpu Haswell,-xsave"), SMALL_CURVE)


def test_neon_without_pmull():
    """Every CPU that qemu models has PMULL, so the override hook says that this one lacks it."""
    cc = f"{ARM64} '-DT_CPU_FEATURES()=0U'"
    check(Process(cc, (), "neon", "qemu-aarch64 -cpu max"), TINY_FIELD, FEW_OPS)


def test_the_docs_table_has_every_kernel():
    page = (ROOT / "docs" / "platforms.md").read_text()
    first_cells = " ".join(line.split("|")[1] for line in page.splitlines() if line[:3] == "| `")
    assert [name for name in KERNELS if f"`{name}`" not in first_cells] == []
