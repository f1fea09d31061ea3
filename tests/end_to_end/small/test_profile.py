"""The small profile on this machine."""

import json

import pytest

from platforms.builds import bundle, objects, passed_kernels, selftest
from platforms.machines import X86, native
from support.paths import CURVE_FILES
from support.tools import contents, gen_tune, need, run
from support.vendoring import STRICT

pytestmark = pytest.mark.xdist_group("small")


@pytest.mark.parametrize(
    ("target", "options", "cc"),
    [
        ("gls53.toml", (), "gcc -O1"),
        ("koblitz17.toml", ("--method=tau", "--single-header"), "clang -O1"),
        ("dense37.toml", ("--backend=bitsliced", "--ops=ecdh,field_inv"), "clang -O1"),
    ],
)
def test_every_function_is_right_for_any_count(target, options, cc):
    folder = bundle(str(CURVE_FILES / target), "--profile=small", *options)
    passed = passed_kernels(run(selftest(" ".join([cc, *STRICT]), folder)).stdout)
    assert passed and (
        native().cc != X86
        or passed <= {"clmul-pclmul-one", "clmul-portable", "bitsliced-portable32"}
    )
    assert not (folder / "t_tables.c").exists() or target != "koblitz17.toml"


def test_a_plan_keeps_its_profile_and_a_flag_changes_it(tmp_path):
    small = bundle("K-163", "--profile=small", "--ops=keygen")
    plan = json.loads((small / "plan.json").read_text())
    assert (plan["version"], plan["options"]["profile"], plan["table_bytes"]) == (2, "small", 0)
    gen_tune("emit", small / "plan.json", "--prefix=t", "-o", tmp_path / "same")
    assert contents(tmp_path / "same") == contents(small)

    fast = tmp_path / "fast"
    gen_tune("emit", small / "plan.json", "--profile=speed", "--prefix=t", "-o", fast)
    assert (fast / "t_tables.c").exists() and not (small / "t_tables.c").exists()
    plans = small / "plan.json", fast / "plan.json"
    assert "--profile" in gen_tune("merge", *plans, "-o", tmp_path / "x", status=2).stderr


def test_clang_14_survives_the_masks_of_armv7_at_o1():
    need("clang")
    folder = bundle("gls254", "--kernels=clmul-portable32", "--ops=group_mul")
    assert len(objects("clang -O1 --target=armv7a-none-eabi", folder)) > 1
