"""No call leaves anything that depends on its inputs in the context or on the stack."""

import re
import shutil

import pytest

from gentune.families.registry import select_operations
from gentune.formats.curves.target import load_target
from support.constant_time import EVEN, RESIDUE, bundle_of
from support.library import main_kernels, native_kernels
from support.vendoring import compile_library, output_of


def residues(bundle, compiler):
    """For each kernel, operation and count: the context's bytes, and the depth in the stack."""
    shutil.copy(RESIDUE, bundle / "selftest")
    objects = compile_library(bundle, compiler, "-O2")
    printed = output_of(bundle / "selftest" / "residue.c", compiler, "-O2", *objects)
    return {
        tuple(row[:3]): tuple(map(int, row[3:])) for row in map(str.split, printed.splitlines())
    }


def assert_none_left(folder, compiler, target, kernels, method=None):
    found = residues(bundle_of(folder, target, kernels, method), compiler)
    ops = [op.name for op in select_operations(load_target(str(target))) if not op.on_blocks]
    assert {case[:2] for case in found} == {(kernel, op) for kernel in kernels for op in ops}
    secret = {case: left for case, left in found.items() if "verify_vartime" not in case[1]}
    assert {case: left for case, left in secret.items() if any(left)} == {}


@pytest.mark.parametrize("compiler", [pytest.param("gcc", marks=pytest.mark.full), "clang"])
def test_nothing_is_left_on_any_kernel(tmp_path, compiler):
    assert_none_left(tmp_path, compiler, EVEN, native_kernels())


@pytest.mark.full
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("target", "method"),
    [
        *[("0x11b", None), ("gf2_64", None), ("gf2_1024", None)],
        *[("K-163", "affine"), ("B-233", "ladder"), ("K-283", "window"), ("B-571", None)],
    ],
)
def test_nothing_is_left_at_any_size(tmp_path, compiler, target, method):
    assert_none_left(tmp_path, compiler, target, native_kernels(), method)


@pytest.mark.parametrize(
    ("compiler", "target", "method"),
    [
        ("clang", "K-163", "tau-rtl6"),
        pytest.param("gcc", "K-163", "tau-rtl6", marks=pytest.mark.full),
        pytest.param("gcc", "koblitz4_149", "tau-rtl4", marks=pytest.mark.full),
        pytest.param("clang", "koblitz4_149", "tau-rtl4", marks=pytest.mark.full),
    ],
)
def test_the_largest_tau_adic_tables_leave_no_masks(tmp_path, compiler, target, method):
    kernels = [name for name in main_kernels() if name.startswith("clmul")]
    ops = ["point_mul", "point_mul_unchecked"]
    found = residues(bundle_of(tmp_path, target, kernels, method, ops), compiler)
    assert found and not any(map(any, found.values())), found


def test_a_missing_wipe_is_seen(tmp_path):
    bundle = bundle_of(tmp_path, EVEN, main_kernels()[:1], "ladder", ["ecdsa_sign"])
    header = bundle / "t_internal.h"
    header.write_text(re.sub(r"T_MEMSET\(.*memory.*;", "", header.read_text()))
    found = residues(bundle, "gcc")
    assert found and all(context and stack for context, stack in found.values())
