"""A plan holds every option that shapes a bundle, and says truly where it comes from."""

import json
import re

import pytest

import gentune
from gentune.cli.parser import parse
from gentune.formats.plan import plan_text, read_plan
from support.paths import FORMATS
from support.tools import contents, gen_tune
from support.vendoring import LEAN, emit, public_functions

VERSION_2 = FORMATS / "plan-v2.json"
GCM = "x^128+x^7+x^2+x+1"
# McGrew and Viega, "The Galois/Counter Mode of Operation", test case 2: X1 = C1 H.
GHASH = (
    "0388dace60b6a392f328c2b971b2fe78",
    "66e94bd4ef8a2c3b884cfa59ca342b2e",
    "5e2ec746917062882c85b0685353deb7",
)


def test_a_version_2_plan_opens_whole():
    plan = read_plan(VERSION_2)
    assert (plan.order, plan.ops, plan.single_header) == ("ghash", ("field_inv", "field_mul"), True)
    assert plan_text(plan) == VERSION_2.read_text()


def test_only_a_plan_that_version_1_would_misread_has_version_2(tmp_path):
    def version(*options):
        folder = emit(
            "0x11b", tmp_path / str(len(options)), "--isa=sse2", "--backend=clmul", *options
        )
        return json.loads((folder / "plan.json").read_text())["version"]

    assert (version(), version("--order=little")) == (1, 2)


def test_the_order_outlasts_tune_emit_merge_and_load(tmp_path, quick_loads):
    tuned, merged = tmp_path / "a" / "plan.json", tmp_path / "merged.json"
    options = "--order=ghash", "--ops=field_mul", "--estimate"
    gen_tune("tune", GCM, *LEAN, *options, "-o", tuned.parent)
    gen_tune("merge", tuned, tuned, "-o", merged)
    for i, source in enumerate([[tuned], [merged], [GCM, "--plan", merged]]):
        gen_tune("emit", *source, "-o", tmp_path / str(i))
        assert contents(tmp_path / str(i)).items() < contents(tuned.parent).items()
    x, y, product = map(bytes.fromhex, GHASH)
    assert gentune.load(merged, ops=["field_mul"]).mul(x, y).tobytes() == product


def test_a_narrower_bundle_keeps_its_plans_other_kernels_but_emits_only_its_own(tmp_path):
    whole = emit("0x11b", tmp_path / "whole", "--isa=avx2,neon") / "plan.json"
    narrow = emit(whole, tmp_path / "narrow", "--isa=neon")
    assert read_plan(narrow / "plan.json").kernels == read_plan(whole).kernels
    assert not list(narrow.glob("*avx2*"))
    assert contents(emit(narrow / "plan.json", tmp_path / "again")) == contents(narrow)


def test_a_flag_overrides_the_plan(tmp_path):
    undone = emit(VERSION_2, tmp_path / "a", "--order=big", "--ops=all", "--no-single-header")
    plain = {key: x for key, x in json.loads(VERSION_2.read_text()).items() if key != "options"}
    (tmp_path / "plan.json").write_text(json.dumps(plain))
    assert contents(undone) == contents(emit(tmp_path / "plan.json", tmp_path / "b"))


@pytest.mark.parametrize(
    "flag",
    ["--order=little", "--ops=field_mul", "--single-header", "--method=ladder", "--table-bytes=1K"],
)
def test_merge_refuses_plans_that_disagree(tmp_path, flag):
    plans = [
        emit("0x11b", tmp_path / x, *LEAN, *y) / "plan.json" for x, y in [("a", []), ("b", [flag])]
    ]
    said = gen_tune("merge", *plans, "-o", tmp_path / "merged.json", status=2).stderr
    assert flag.partition("=")[0] in said and all(str(plan) in said for plan in plans)
    assert not (tmp_path / "merged.json").exists()


def test_a_list_flag_may_be_repeated(tmp_path):
    flags = "--ops", "field_mul", "--ops", "field_inv", "--isa", "neon", "--isa", "wasm"
    bundle = emit("0x11b", tmp_path, *flags, "--backend=bitsliced", "--backend=clmul")
    assert {"field_mul", "field_inv"} <= set(public_functions(bundle / "gf2_8.h"))
    assert {"bitsliced-neon", "bitsliced-wasm", "clmul-pmull"} <= set(
        read_plan(bundle / "plan.json").kernels
    )


def test_every_list_flag_of_every_command_adds_up():
    assert parse(["check", "x", "--skip", "msan", "--skip", "valgrind"]).skip == (
        "msan",
        "valgrind",
    )
    assert parse(["compare", "x", "-o", "y", "--ops", "a,b", "--ops", "c"]).ops == ("a", "b", "c")


@pytest.mark.parametrize(
    ("old", "new", "keeps_cycles"),
    [
        (r'"seed": \d+', '"seed": 77', False),
        (r'"version": 1,', '"version": 1, "method": "ladder",', False),
        (r'"block": \d+', '"block": 5', True),
    ],
)
def test_an_edited_entry_no_longer_says_measured(tmp_path, old, new, keeps_cycles):
    path = emit("0x201b", tmp_path, "--isa=portable", "--backend=bitsliced") / "plan.json"
    assert read_plan(path).kernels["bitsliced-portable"].measured_on
    path.write_text(re.sub(old, new, path.read_text()))
    assert "bitsliced-portable was edited" in gen_tune("emit", path, "-o", tmp_path).stderr
    entry = json.loads(path.read_text())["kernels"]["bitsliced-portable"]
    assert (entry["origin"], "cpu" in entry, bool(entry["cycles"])) == (
        "estimated",
        False,
        keeps_cycles,
    )


def test_a_plan_that_is_only_reformatted_or_renamed_stays_measured(tmp_path):
    path = emit("0x201b", tmp_path, "--isa=portable") / "plan.json"
    before, document = read_plan(path), json.loads(path.read_text())
    document["target"]["name"] = "mine"
    path.write_text(json.dumps(document, sort_keys=True, indent=8), "utf-16")
    assert read_plan(path).kernels == before.kernels


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"measured"', '"MEASURED"', r"\$\.kernels\.clmul-portable\.origin: .*'MEASURED'"),
        ('"call": ', '"call": -1', r"\$\.kernels\.clmul-portable\.cycles\['\w+'\]\.call"),
        ('"order": "ghash"', '"oder": "ghash"', r"\$\.options: .*oder"),
        ('"ghash"', '"middle"', r"\$\.options: 'middle' is no order"),
    ],
)
def test_a_fault_is_named_with_its_path(tmp_path, old, new, said):
    (tmp_path / "plan.json").write_text(VERSION_2.read_text().replace(old, new))
    with pytest.raises(gentune.InputError, match=said):
        read_plan(tmp_path / "plan.json")
