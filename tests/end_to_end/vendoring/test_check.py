"""gen-tune check"""

import os

import pytest

from gentune.backends.kernels import KERNELS
from support.constant_time import bundle_of
from support.library import native_kernels
from support.tools import contents, gen_tune, need
from support.vendoring import emit


def test_every_kernel_is_passed_or_said_not_to_have_run(tmp_path):
    bundle = emit("gf2_17", tmp_path, "--ops=field_mul", "--prefix=selftest")
    before = contents(bundle)
    lines = gen_tune("check", bundle, "--skip=valgrind,msan,divisions").stdout.splitlines()
    assert {line.split(":")[0] for line in lines if ": passed" in line} == set(native_kernels())
    unrun = {line.split(":")[0] for line in lines if ": not run" in line}
    assert unrun == set(KERNELS) - set(native_kernels())
    assert contents(bundle) == before


def test_a_wrong_gate_fails_naming_the_kernel(tmp_path):
    bundle = emit("0x11b", tmp_path, "--ops=field_mul", "--isa=portable")
    kernel = bundle / "gf2_8_bitsliced_portable32.c"
    kernel.write_text(kernel.read_text().replace("((x) & (y))", "((x) | (y))"))
    assert "bitsliced-portable32: field_mul is WRONG" in gen_tune("check", bundle, status=1).stderr


@pytest.mark.parametrize(("cc", "skip"), [("gcc", "msan"), ("clang", "valgrind")])
def test_any_path_serves_for_the_bundle_and_for_temporary_files(tmp_path, cc, skip):
    need("valgrind")
    name = os.fsdecode(b"-a\"b 'c' \\d $e %p =f, #g; *?[h] \xc3\xa9\xff")
    bundle_of(tmp_path / name, "0x11b", ["clmul-portable"], None, ["field_mul"], cc == "gcc")
    (scratch := tmp_path / name.replace("%", "").replace("\\", "")).mkdir()  # clang's own limits
    options = ("--strict", f"--cc={need(cc)}", f"--skip={skip}", "--", name)
    done = gen_tune("check", *options, cwd=tmp_path, env=os.environ | {"TMPDIR": str(scratch)})
    assert "clmul-portable: no secret" in done.stdout and "clmul-portable: no div" in done.stdout


def test_a_folder_without_a_bundle_is_bad_input(tmp_path):
    assert "holds no bundle" in gen_tune("check", tmp_path, status=2).stderr
