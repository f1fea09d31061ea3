"""A plan may say in which formulas a kernel inlines its field's arithmetic."""

import json
import re

import pytest

from gentune.errors import InputError
from gentune.formats.plan import read_plan
from support.tools import need, run
from support.vendoring import CURVE, emit

KERNEL = "clmul-portable"


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return emit(
        CURVE, tmp_path_factory.mktemp("usual"), "--isa=sse2", "--backend=clmul", "--ops=all"
    )


def with_inline(usual, folder, names):
    plan = json.loads((usual / "plan.json").read_text())
    plan["kernels"][KERNEL]["inline"] = names
    (folder / "edited.json").write_text(json.dumps(plan))
    return folder / "edited.json"


def functions(bundle):
    """Those that are left out of line. At -O1, as that is soonest."""
    source = next(bundle.glob(f"*_{KERNEL.replace('-', '_')}.c"))
    assembly = run(need("clang"), "-O1", "-S", source, "-o", "-").stdout
    return set(re.findall(r"^_?k_(\w+):", assembly, re.MULTILINE))


def test_the_choice_shapes_the_code_and_stays_in_a_plan_of_version_2(usual, tmp_path):
    bundle = emit(with_inline(usual, tmp_path, ["sum_denominator"]), tmp_path / "out")
    assert {"sum_denominator", "nonzero"} <= functions(usual)
    assert {"sum_denominator", "nonzero"} & functions(bundle) == {"nonzero"}
    assert read_plan(bundle / "plan.json").kernels[KERNEL].inline == ("sum_denominator",)
    versions = [json.loads((each / "plan.json").read_text())["version"] for each in (usual, bundle)]
    assert versions == [1, 2]


@pytest.mark.parametrize(
    ("names", "cause"), [(["ladder"], "ladder_step"), ("ladder_step", "array"), ([1], "str")]
)
def test_a_wrong_choice_is_refused_with_its_place(usual, tmp_path, names, cause):
    with pytest.raises(InputError) as error:
        read_plan(with_inline(usual, tmp_path, names))
    assert f"{KERNEL}.inline" in str(error.value)
    assert cause in str(error.value)
