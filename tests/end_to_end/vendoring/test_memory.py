import re
import shutil

import pytest

from gentune.toolchain.temporary import put_files
from support import matrix
from support.library import native_kernels
from support.vendoring import (
    HERE,
    STRICT,
    compile_library,
    emit,
    output_of,
    public_functions,
)

STACK_BYTES = 32 * 1024
BOUND_AT_ONCE = "-Wl,-z,now"  # or the first call of memset would run the dynamic linker
LARGE = [
    pytest.param("B-571", compiler, level, marks=pytest.mark.full)
    for compiler in ("gcc", "clang")
    for level in ("-O1", "-O2", "-O3", "-Os")
]


def assert_within_bounds(printed, kernels):
    used = {(row[0], row[1]): int(row[2]) for row in map(str.split, printed.splitlines())}
    assert 40_000 <= used.pop(("control", "-")) < 45_000
    assert used.pop(("context", "needs")) <= used.pop(("context", "bound"))
    bound = used.pop(("stack", "bound"))
    assert {kernel for kernel, _ in used} == set(kernels)
    assert {case: depth for case, depth in used.items() if depth > bound} == {}
    assert 0.75 * bound < max(used.values()) and bound <= STACK_BYTES


@pytest.mark.xdist_group("matrix")
@pytest.mark.parametrize("family", matrix.TARGETS)
def test_every_function_keeps_to_its_stack_and_context(tmp_path, family):
    built = matrix.library(family)
    assert_within_bounds(
        built.output_of(HERE / "stack.c", *STRICT, "-O0", "-pthread", BOUND_AT_ONCE), built.kernels
    )

    measured = [built.files[f"selftest/{name}"] for name in ("workload.h", "answers.h")]
    called = re.findall(r"\bt_(\w+)\(", "".join([*measured, (HERE / "stack.c").read_text()]))
    assert set(public_functions(put_files(tmp_path, built.files) / "t.h")) <= set(called)


@pytest.mark.parametrize(("target", "compiler", "level"), LARGE)
def test_so_does_the_largest_curve(tmp_path, target, compiler, level):
    bundle = emit(target, tmp_path, "--prefix", "t")
    shutil.copy(HERE / "stack.c", bundle / "selftest")
    objects = compile_library(bundle, compiler, *STRICT, level)
    flags = (*STRICT, "-pthread", BOUND_AT_ONCE, f"-I{bundle}")
    printed = output_of(bundle / "selftest" / "stack.c", compiler, *flags, *objects)
    assert_within_bounds(printed, native_kernels())
