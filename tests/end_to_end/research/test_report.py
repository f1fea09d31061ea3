"""`gen-tune report` and the formats, on the first version's samples."""

import base64
import csv
import json
import re
import shutil
import xml.etree.ElementTree as ET
from contextlib import chdir
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gentune.errors import InputError
from gentune.measure.results import COMPARISONS, SWEEPS
from gentune.reports.charts import log_ticks
from gentune.reports.gnuplot import literal
from gentune.reports.sheets import latex
from support.paths import FORMATS, ROOT
from support.tools import contents, gen_tune, need, run

OTHER = "`touch pwned` <script>&% 'x' $_"
pytestmark = pytest.mark.xdist_group("report")


def folder_of(path, change=lambda result: None):
    path.mkdir()
    for kind in ("compare", "sweep"):
        document = json.loads((FORMATS / f"{kind}-v1.json").read_text())
        for result in document["results"]:
            change(result)
        (path / f"{kind}.json").write_text(json.dumps(document))
    return path


def elsewhere(result):
    result["origin"]["cpu"] = OTHER
    for figure in result.get("figures") or result["products"]:
        figure["cycles"] *= 2
        figure["median"] *= 2


@pytest.fixture(scope="module")
def joined(tmp_path_factory):
    need("gnuplot")
    home = tmp_path_factory.mktemp("report")
    here, there = folder_of(home / "here"), folder_of(home / "there", elsewhere)
    with chdir(home):
        return home / "out", gen_tune("report", here, there, here, "-o", home / "out")


@pytest.fixture
def no_gnuplot(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.mark.parametrize("kind", [COMPARISONS, SWEEPS])
def test_the_first_version_opens_and_is_written_again_as_it_was(kind):
    sample = FORMATS / f"{kind.command}-v1.json"
    assert kind.to_json(kind.read(sample)) == sample.read_text()


@pytest.mark.parametrize("kind", ["compare", "sweep"])
def test_each_machines_results_are_there_once(joined, kind):
    with (joined[0] / f"{kind}.csv").open() as file:
        rows = list(csv.DictReader(file))
    here, there = ([float(r["cycles"]) for r in rows if (r["cpu"] == OTHER) == x] for x in (0, 1))
    assert here and there == [2 * cycles for cycles in here]
    assert OTHER in joined[1].stdout


def test_the_page_holds_its_charts_and_loads_nothing(joined):
    out = joined[0]
    for kind in ("compare", "sweep"):
        page = (out / f"{kind}.html").read_text()
        assert "&lt;script&gt;&amp;" in page and "<script" not in page
        assert all(re.match("data:|#", x) for x in re.findall(r'(?:src|href)="(.*?)"', page))
        held = {base64.b64decode(x) for x in re.findall(r'base64,(.*?)"', page)}
        assert held == {path.read_bytes() for path in out.glob(f"{kind}_*.svg")} != set()


def test_a_script_draws_its_chart_again_with_both_machines(joined, tmp_path):
    shutil.copy(joined[0] / "compare_overview.gp", tmp_path)
    assert not run("gnuplot", "compare_overview.gp", cwd=tmp_path).stderr
    drawn = contents(tmp_path)
    assert drawn["compare_overview.svg"] == (joined[0] / "compare_overview.svg").read_bytes()
    assert drawn["compare_overview.png"].startswith(b"\x89PNG")
    text = "".join(ET.fromstring(drawn["compare_overview.svg"]).itertext())
    assert all(word in text for word in ("touch pwned", "zen3", "sect113r1", "X25519"))
    assert len(drawn) == 4


def test_the_latex_table_has_the_winners(joined):
    text = (joined[0] / "compare.tex").read_text()
    assert r"\textless{}script\textgreater{}\&\% 'x' \$\_" in text
    figures = COMPARISONS.read(FORMATS / "compare-v1.json")[0].figures
    best = min(f.cycles for f in figures if f.operation == "ecdh" and f.is_kernel)
    assert f"& {best:,.0f} &" in text
    assert latex("[a]--b^") == r"{[}a]-{}-b\textasciicircum{}"


@pytest.mark.full
def test_latex_takes_the_tables(joined, tmp_path):
    gen_tune("report", ROOT / "results/nist", ROOT / "results/sweep", "-o", tmp_path / "shipped")
    files = product((joined[0], tmp_path / "shipped"), ("compare.tex", "sweep.tex"))
    inputs = "".join(rf"\input{{{folder / name}}}" for folder, name in files)
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(start + inputs + r"\end{document}")
    command = need("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"
    log = run(*command, cwd=tmp_path).stdout
    assert "Overfull" not in log and "too large" not in log


def test_a_table_has_only_the_notes_that_apply_and_no_figure_has_the_command(joined):
    tables = (joined[0] / "compare.tex").read_text().split(r"\begin{table}")[1:]
    assert all(("I counts" in table) == ("& I &" in table) for table in tables)
    assert any("I counts" in table for table in tables)
    assert not any("genus 2" in table for table in tables)
    assert "I counts" not in (joined[0] / "sweep.tex").read_text()
    for path in *joined[0].glob("*.gp"), *joined[0].glob("*.tex"):
        assert not re.search("gen-tune (compare|sweep)", path.read_text())
    for path in joined[0].glob("*.gp"):
        assert path.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


def test_targets_that_only_share_a_name_stay_apart(tmp_path, no_gnuplot):
    folders = [folder_of(tmp_path / x, lambda r, x=x: r.update(fingerprint=x)) for x in "ab"]
    done = gen_tune("report", *folders, "-o", tmp_path / "out")
    assert "sect113r1 a" in done.stdout and "sect113r1 b" in done.stdout


def test_without_gnuplot_the_scripts_stay_and_old_charts_go(joined, tmp_path, no_gnuplot):
    out = shutil.copytree(joined[0], tmp_path / "out")
    (out / "compare_mine.gp").write_text("plot x")
    done = gen_tune("report", folder_of(tmp_path / "one"), "-o", out)
    assert "gnuplot is not installed" in done.stderr
    assert not list(out.glob("*.svg")) and "<img" not in (out / "compare.html").read_text()
    assert (out / "compare_overview.gp").exists() and (out / "compare_mine.gp").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "version 2 is newer"),
        ('"version": 1', '"version": "1"', "no valid version"),
        ("gen-tune compare", "gen-tune plan", "no result file"),
        ('"results": [', '"results": ', "not JSON"),
        ('"cycles": ', '"cycles": -', r"result 1 is damaged.*figures\[0\].cycles"),
        ('"cycles": ', '"cycles": NaN, "was": ', "result 1 is damaged"),
        ('"operation": "', '"operation": "../', r"figures\[0\].operation"),
        ('"cpu": "', '"cpu": "\\u001b', "origin.cpu"),
        ('"cpu": "', '"cpu": "\\ud800', "result 1 is damaged"),
    ],
)
def test_damage_is_named(tmp_path, old, new, message):
    path = tmp_path / "compare.json"
    path.write_text((FORMATS / "compare-v1.json").read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        COMPARISONS.read(path)


def test_a_folder_without_results(tmp_path):
    assert "holds neither" in gen_tune("report", tmp_path, "-o", tmp_path / "o", status=2).stderr
    assert not list(tmp_path.iterdir())


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(), st.floats(1e-3, 1e9), st.floats(1.6, 1e5))
def test_any_text_is_inert_and_any_axis_has_no_crowded_labels(text, low, factor):
    assert not set(literal(text)[1:-1]) & set("'\"`@\\\n")
    labelled = [value for label, value in log_ticks(low, low * factor, 10) if label]
    assert all(b / a >= factor**0.1 * 0.99 for a, b in pairwise(labelled))
