"""The curves of genus 2 in each command, and from Python."""

import csv
import json

import numpy as np
import pytest

import gentune
from gentune.backends.prime.recipe import Recipe, recipes
from support.genus2 import TARGETS, prime_kernels, vectors
from support.paths import FORMATS
from support.tools import contents, gen_tune, need, run
from support.vendoring import STRICT


def test_show_warns_of_the_security_level():
    shown = gen_tune("show", "kummer_p61")
    assert "2^61 - 1" in shown.stdout and "103 bits of security" in shown.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bk_p61", "--backend", "clmul"], "Add prime to --backend"),
        (["B-163", "--backend", "prime"], "Add bitsliced or clmul to --backend"),
        (["bk_p61", "--method", "ladder"], "multiplied by glv8, not by ladder"),
        (["bk_p61", "--ops", "ecdh"], "needs a binary field"),
        (["kummer_p61", "--ops", "point_mul_vartime"], "needs a Buhler-Koblitz curve"),
        (["B-163", "--ops", "point_mul_vartime"], "needs a Buhler-Koblitz curve"),
        (["bk_p61", "--order", "little"], "--order is for fields"),
    ],
)
def test_options_of_another_family_are_refused(tmp_path, arguments, cause):
    assert cause in gen_tune("emit", *arguments, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"prime-portable"', '"clmul-portable"', "unknown kernel"),
        ('"reduction": "', '"reduction": "pseudo-', "`reduction` must be one of"),
        ('"lazy"', '"eager"', "must be exactly"),
    ],
)
def test_a_damaged_plan_is_refused(tmp_path, old, new, cause):
    plan = gentune.emit("kummer_p61", tmp_path)
    plan.write_text(plan.read_text().replace(old, new))
    assert cause in gen_tune("emit", plan, "-o", tmp_path, status=2).stderr


def test_the_first_format_of_plan_opens(tmp_path):
    sample = FORMATS / "plan-v1-genus2.json"
    lines = gentune.emit(sample, tmp_path).read_text().splitlines()
    assert [line for line in lines if '"checksum"' not in line] == sample.read_text().splitlines()
    assert "window4" in (tmp_path / "generic_p61_prime_portable.c").read_text()


@pytest.mark.parametrize("name", ["generic_p61", "kummer_p61", "bk_p61"])
def test_each_model_compiles_without_a_warning(tmp_path, name):
    gentune.emit(name, tmp_path)
    run(need("clang"), *STRICT, "-fsyntax-only", *tmp_path.glob("*.c"))


def test_a_single_header_serves_its_example_in_cpp(tmp_path):
    curve = TARGETS["kummer_mont"].curve
    gentune.emit("kummer_mont", tmp_path, single_header=True, ops=["point_mul"])
    flags = ["-x", "c++", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    run(need("g++"), *flags, tmp_path / "example" / "example.c", "-o", tmp_path / "demo")
    assert curve.encode(dict(vectors("kummer_mont"))[2]).hex() in run(tmp_path / "demo").stdout


def test_tune_times_every_recipe_and_its_plan_remakes_the_bundle(tmp_path):
    kernel = "prime-portable"
    tuned = gen_tune("tune", "kummer_mont", "--exhaustive", "--kernels", kernel, "-o", tmp_path)
    assert f"the self-test passed on {kernel}" in tuned.stdout
    with (tmp_path / "ranking.csv").open() as table:
        timed = [row["strategy"] for row in csv.DictReader(table) if row["stage"] == "point_mul"]
    entry = json.loads((tmp_path / "plan.json").read_text())["kernels"][kernel]
    assert entry["origin"] == "measured" and f"({Recipe(**entry['choices'])})" in timed
    assert len(timed) == len(recipes(TARGETS["kummer_mont"].field))
    before = contents(tmp_path)
    gen_tune("emit", tmp_path / "plan.json", "-o", tmp_path)
    assert contents(tmp_path) == before


def test_compare_counts_the_operations_that_run(tmp_path):
    options = "--ops", "point_mul_unchecked", "--cc", "clang -O0", "--seconds", 0.01
    gen_tune("compare", "kummer_p61", *options, "-o", tmp_path)
    [result] = json.loads((tmp_path / "compare.json").read_text())["results"]
    [figure] = [each for each in result["figures"] if each["implementation"] == "prime-portable"]
    assert (result["security_bits"], figure["method"]) == (103, "ladder")
    counts = figure["counts"]
    assert (counts["squares"], counts["inversions"]) == (9 * 207 + 4, 2)


def test_python_multiplies_arrays():
    curve = TARGETS["kummer_p61"].curve
    library = gentune.load("kummer_p61", kernel=prime_kernels()[0])
    known = vectors("kummer_p61")
    scalars = [k.to_bytes(curve.scalar_bytes) for k, _ in known]
    products, ok = library.point_mul(scalars, curve.encode(curve.generator))
    assert ok.tolist() == [0 < k < curve.order for k, _ in known]
    assert list(map(bytes, products[ok])) == [curve.encode(known[i][1]) for i in np.flatnonzero(ok)]
    with pytest.raises(TypeError, match="no functions on field elements"):
        library.add(bytes(16), bytes(16))


def test_every_models_method_can_be_named(tmp_path):
    options = "--ops=point_mul_unchecked", "--isa=portable32", "-o", tmp_path
    gen_tune("emit", "bk_p61", "--method=glv8", *options)
    gen_tune("emit", tmp_path / "plan.json", "--check", "-o", tmp_path)
    for target in ("kummer_p61", "K-163"):
        assert "glv8" in gen_tune("emit", target, "--method=glv8", *options, status=2).stderr


def test_a_comparison_forces_a_method_only_where_it_applies(tmp_path):
    options = "--isa=portable", "--ops=point_mul", "--seconds=0.1", "--cc=clang -O0", "-o", tmp_path
    done = gen_tune("compare", "bk_p61", "K-163", "--method=tau", "--backend=clmul,prime", *options)
    assert "tau does not apply to 'bk_p61'" in done.stderr
    assert "glv8" in done.stdout and "tau" in done.stdout
