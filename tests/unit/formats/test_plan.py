import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gentune.backends.kernels import KERNELS
from gentune.data import data_folder
from gentune.errors import InputError
from gentune.families.registry import family_of
from gentune.formats.curves.target import load_target
from gentune.formats.plan import plan_text, read_plan
from gentune.formats.shipped import borrowed, complete_plan
from gentune.plan import Plan
from support.paths import FORMATS

SAMPLE = FORMATS / "plan-v1.json"
SHIPPED = sorted(data_folder("strategies").glob("*/*.json"))


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_shipped_plans_open_and_say_how_they_were_made(path):
    plan = read_plan(path)
    assert plan.target.name == path.stem.split("-")[0]  # a field's exponents may follow
    for entry in plan.kernels.values():
        assert (entry.measured_on or "estimated").startswith(path.parent.name)


def sources(name, given=None):
    notes = []
    complete_plan(
        Plan(load_target(name), given or {}), [KERNELS["bitsliced-avx2"]], None, notes.append
    )
    return notes[0]


def test_a_plan_comes_from_the_user_else_the_package_else_the_model():
    assert "given plan" in sources("sect113r1", read_plan(SAMPLE).kernels)
    assert "shipped plan zen3/sect233r1.json, measured" in sources("B-233")
    assert "shipped plan zen3/" in sources("233,74,0")
    assert "cost model, estimated" in sources("gf2_45")


def paths(value, path=()):
    yield path
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from paths(inner, (*path, key))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)
PATHS = list(paths(json.loads(SAMPLE.read_text())))[1:]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.sampled_from(PATHS), JSON)
def test_any_damage_is_refused_by_name_or_is_harmless(tmp_path_factory, path, value):
    document = holder = json.loads(SAMPLE.read_text())
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    file = tmp_path_factory.getbasetemp() / "damaged.json"
    file.write_text(json.dumps(document))
    try:
        plan = read_plan(file)
    except InputError as error:
        assert "damaged.json" in error.cause and error.hint
    else:
        file.write_text(plan_text(plan))
        assert read_plan(file) == plan


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 3', "newer"),
        ("bitsliced-avx2", "bitsliced-mmx", "unknown kernel"),
        ("K113", "K114", "114|113"),
        ('"schoolbook"', '"school"', "schoolbook"),
    ],
)
def test_faults_are_named(tmp_path, old, new, cause):
    (tmp_path / "plan.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_plan(tmp_path / "plan.json")


# Pairs that one CPU can run, the one that should serve batches first.
RIVALS = [
    ("clmul-avx512", "clmul-avx2"),
    ("clmul-avx2", "clmul-pclmul"),
    ("clmul-pmull", "clmul-portable32"),
    ("bitsliced-avx512", "bitsliced-avx2"),
    ("bitsliced-neon-sha3", "bitsliced-neon"),
    ("bitsliced-neon", "bitsliced-portable"),
    ("bitsliced-wasm", "bitsliced-portable"),
]


@pytest.mark.parametrize("name", ["B-163", "B-233", "K-283", "B-571"])
def test_estimated_kernels_are_not_passed_over_for_measured_narrower_ones(name):
    plan = complete_plan(Plan(load_target(name), {}), KERNELS.values())
    routines = "block_mul", "fixed_base", "variable_base"
    every = family_of(plan.target).costs(plan, list(KERNELS.values()), routines, "big")

    def per_item(name, routine):
        return every[KERNELS[name]][routines.index(routine)].block / KERNELS[name].lanes

    for routine in routines:
        costs = {pair: [per_item(each, routine) for each in pair] for pair in RIVALS}
        assert {pair: both for pair, both in costs.items() if both[0] >= both[1]} == {}, routine


@pytest.mark.parametrize(
    ("inline", "kept"), [(("invert", "tau_add"), ("invert",)), (("tau_add",), None), ((), ())]
)
def test_a_borrowed_entry_names_only_its_new_targets_formulas(inline, kept, tmp_path):
    target, name = load_target("B-163"), "clmul-portable"
    entry = complete_plan(Plan(load_target("K-163"), {}), [KERNELS[name]]).kernels[name]
    plan = Plan(target, {name: borrowed(replace(entry, inline=inline), target)})
    (path := tmp_path / "plan.json").write_text(plan_text(plan))
    assert read_plan(path).kernels[name].inline == kept
