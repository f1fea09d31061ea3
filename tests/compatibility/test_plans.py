"""Plans that earlier releases wrote."""

import json
from dataclasses import replace

import pytest

from gentune.formats.plan import plan_text, read_plan
from support.calls import each
from support.library import Context, build
from support.paths import FORMATS, ROOT

SAMPLE = FORMATS / "plan-v1.json"


def test_a_version_1_plan_opens_whole_and_builds():
    plan = read_plan(SAMPLE)
    written = json.loads(plan_text(plan))
    assert all(entry.pop("checksum") for entry in written["kernels"].values())
    assert written == json.loads(SAMPLE.read_text())
    built = build(plan.target, ["bitsliced-portable"], ["public_key"], plan.kernels)
    curve = plan.target.curve
    assert each(Context(built), "public_key", [1]) == [curve.encode(curve.generator)]


@pytest.mark.parametrize(("lazy", "version"), [("sums", 1), ("results", 2)])
def test_a_choice_that_the_first_release_lacks_raises_the_version(lazy, version):
    plan = read_plan(ROOT / "strategies" / "zen3" / "kummer_p61.json")
    entry = plan.kernels["prime-portable"]
    kernels = {"prime-portable": replace(entry, choices={**entry.choices, "lazy": lazy})}
    assert json.loads(plan_text(replace(plan, kernels=kernels)))["version"] == version
