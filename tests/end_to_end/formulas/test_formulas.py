"""Users' formulas: as C on every kernel, as methods, in plans, and when they are wrong."""

import json
import random
import re
import runpy
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import gentune
from gentune.api.plans import with_formulas
from gentune.backends.kernels import KERNELS
from gentune.errors import InputError
from gentune.families.registry import family_of
from gentune.families.weierstrass.staging import staged
from gentune.formats.curves.target import load_target
from gentune.formats.plan import plan_text, read_plan
from gentune.operations.answers import known_answers
from gentune.plan import Plan
from gentune.reports.summary import summary_json
from gentune.search.cache import Measurements
from gentune.search.session import Session
from gentune.search.trials import Trial, Trials
from gentune.search.tuner import Outcome
from gentune.toolchain.race import Harness
from gentune.toolchain.temporary import temporary_directory
from support.calls import assert_answers, each
from support.constant_time import RESIDUE
from support.library import build, host, kernels_for
from support.paths import CURVE_FILES, DATA, FORMATS
from support.tools import gen_tune
from support.vendoring import LEAN, STRICT, compile_library, emit

pytestmark = pytest.mark.xdist_group("formulas")
FILE = DATA / "formulas.py"
NAMES = ("butterfly", "chord", "lengthy", "oddMents")
CURVE = str(CURVE_FILES / "curve67.toml")


def by_hand(f, name, *x):
    """The file's formulas again, on the reference field and with no tracing."""
    mul, inv, x = f.mul, f.inv, [*map(f.reduce, x)]
    if name == "butterfly":
        return [t := x[0] ^ mul(x[2], x[1]), t ^ x[1]]
    if name == "chord":
        slope = mul(x[1] ^ x[3], inv(x[0] ^ x[2]))
        x3 = mul(slope, slope) ^ slope ^ x[0] ^ x[2] ^ x[4]
        return [x3, mul(slope, x[0] ^ x3) ^ x3 ^ x[1], inv(slope ^ 3) ^ inv(x[4])]
    if name == "oddMents":
        a, _, c = x
        root = f.sqrt(mul(5, a)) ^ a ^ mul(6, c) ^ c
        first = inv(mul(c, mul(c, c))) if a and c else 7
        return [first, root, a, 1, root, mul(c, inv(3)), inv(f.square(f.square(f.square(c))))]
    a, b = x
    for i in range(40):
        a, b = mul(a, b) ^ i % 4, mul(b, b) ^ x[0] if x[0] else a
        b = mul(b, inv(a)) if i in (10, 30) else b
    return [mul(a, b) ^ mul(x[0], a)]


@cache
def library(name):
    target = with_formulas(Plan(load_target(name), {}), [FILE]).target
    wanted = {"0x201b": "", "gf2_31x2": ("bitsliced-portable32", "clmul-vp", "clmul-portable32")}
    kernels = [k for k in kernels_for(target) if k.startswith(wanted.get(name, ("clmul-p",)))]
    return build(target, kernels, [*NAMES, *["ecdh"] * bool(target.curve)])


@pytest.mark.parametrize("target", ["0x201b", "gf2_31x2", CURVE], ids=["field", "tower", "curve"])
@pytest.mark.parametrize("name", NAMES)
def test_every_kernel_gives_what_the_formula_says(target, name):
    built, draw = library(target), random.Random(name)
    field, (program,) = built.target.field, (x for x in built.target.formulas if x.name == name)
    width = field.byte_length
    rows = [
        [draw.getrandbits(8 * width) * (draw.random() > 0.2) for _ in program.inputs]
        for _ in range(29)
    ]
    expected = [b"".join(x.to_bytes(width) for x in by_hand(field, name, *row)) for row in rows]
    for context in built.contexts():
        for n in 1, min(70 * context.lanes, 2500) + 3:  # beyond a group that shares an inversion
            columns = zip(*(rows[i % 29] for i in range(n)), strict=True)
            assert each(context, name, *columns) == [expected[i % 29] for i in range(n)]
            assert not context.scratch()


def test_an_output_may_be_an_input_and_no_trace_is_left():
    built = library("0x201b")
    op = next(x for x in family_of(built.target).operations if x.name == "lengthy")
    for context in built.contexts():
        assert_answers(context, op.name, known_answers(built.target, op) * 80, over="b")
    rows = [line.split() for line in built.output_of(RESIDUE).splitlines()]
    assert {row[1] for row in rows} == set(NAMES)
    assert [row for row in rows if row[3:] != ["0", "0"]] == []


def test_half_traces_parities_and_long_chains_of_masks():
    def masks(self, b):
        is_odd = self.parity(0x1234)
        for _ in range(30):
            self = self * b + 1
            is_odd ^= self.parity(3)
            b = gentune.select(is_odd, b, self.half_trace())
        return b

    def expected(f, a, b):
        is_odd = (a & 0x1234).bit_count()
        for _ in range(30):
            a = f.mul(a, b) ^ 1
            is_odd += (a & 3).bit_count()
            b = b if is_odd % 2 else f.half_trace(a)
        return b.to_bytes(2)

    target = with_formulas(Plan(load_target("0x201b"), {}), [masks]).target
    (stage,) = staged(target.formulas[0], target.field).stages
    assert max(len(part.slots) for part in stage.parts) < 24
    shuffle = [k for k in kernels_for(target) if k.startswith("shuffle")][-1:]
    a, b = range(5, 8000, 91), range(8000, 5, -91)
    for context in build(
        target, ["bitsliced-portable", "clmul-portable", *shuffle], ["masks"]
    ).contexts():
        assert each(context, "masks", a, b) == [
            expected(target.field, *x) for x in zip(a, b, strict=True)
        ]


def test_ops_keeps_all_formulas_unless_it_names_some():
    def kept(*ops):
        return with_formulas(Plan(load_target("0x11b"), {}, ops=ops), [FILE]).ops

    assert kept("chord") == ("chord",) and len(kept("field_mul")) == 1 + len(NAMES)


def test_a_variant_that_is_wrong_only_on_the_curve_is_refused():
    def is_on_curve(x, y, curve):
        return (y * (y + x) + curve.b).is_zero()

    with pytest.raises(InputError, match="results differ"):
        with_formulas(Plan(load_target(CURVE), {}), [is_on_curve])


def test_inversions_that_wait_for_no_other_share_a_stage():
    target = library("0x201b").target
    stages = {x.name: staged(x, target.field).stages for x in target.formulas}
    assert [len(stage.denominators) for stage in stages["chord"]] == [2, 1, 0]
    assert len(stages["butterfly"]) == 1 and sum(len(x.parts) for x in stages["lengthy"]) > 4


def test_a_plan_holds_them_as_data_and_its_bundle_passes_its_checks(tmp_path):
    (source := tmp_path / "mine.py").write_text(FILE.read_text() + "print('ran')")
    options = "--formulas", source, "--ops=field_mul", "--prefix=t", *LEAN
    done = gen_tune("emit", "gf2_67", *options, "-o", tmp_path / "a")
    assert "ran" in done.stderr and "ran" not in done.stdout
    source.unlink()
    again = emit(tmp_path / "a" / "plan.json", tmp_path / "b", "--prefix=t")
    for path in (tmp_path / "a").glob("t*"):
        assert path.read_text() == (again / path.name).read_text()
    assert json.loads((again / "plan.json").read_text())["version"] == 2
    header = " ".join((again / "t.h").read_text().split())
    assert "t_butterfly(t_context *ctx, uint8_t *r0, uint8_t *r1, const uint8_t *a," in header
    compile_library(again, "gcc", *STRICT, "-O1")
    gen_tune("check", again, "--skip=msan")
    assert re.search(r"chord +2M \+ 1S \+ 3I", gen_tune("explain", again).stdout)


def test_a_stored_plan_opens():
    plan = read_plan(FORMATS / "plan-v2-formulas.json")
    assert plan.target.formulas == with_formulas(replace(plan, kernels={}), [FILE]).target.formulas


@pytest.mark.parametrize(
    "edit",
    [
        {"steps": ["mul 0 9"]},
        {"steps": ["exec 0", "add 0 1", "add 0 1"]},
        {"steps": ["is_zero 0", "add 3 1", "add 0 1"]},
        {"steps": ["scale 0", "add 3 1", "add 0 1"]},
        {"steps": ["square 0 0xffffffffff", "add 3 1", "add 0 1"]},
        {"results": [-1]},
        {"results": [0]},
        {"inputs": ["a", "class", "w"]},
        {"inputs": ["a", "a", "w"]},
        {"inputs": ["a", "b); abort(", "w"]},
    ],
    ids=str,
)
def test_a_damaged_formula_is_refused(tmp_path, edit):
    document = json.loads((FORMATS / "plan-v2-formulas.json").read_text())
    document["formulas"]["butterfly"] |= edit
    (path := tmp_path / "plan.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=r"\$\.formulas: in 'butterfly'"):
        read_plan(path)


def test_each_is_a_method(quick_loads):
    own = runpy.run_path(str(FILE))
    field = gentune.load("0x1100b", ops=["field_mul"], formulas=[own["butterfly"], own["oddMents"]])
    low, high = field.butterfly(np.arange(6).reshape(2, 3), 9, w=[1, 2, 300])
    assert (low == np.arange(6).reshape(2, 3) ^ field.mul([1, 2, 300], 9)).all()
    assert (high == low ^ 9).all()
    found = field.oddMents(int=4, unused=0, out=77)
    assert [*map(int, found)] == by_hand(field.target.field, "oddMents", 4, 0, 77)

    @gentune.formula
    def add(a, b):
        return a + b

    with pytest.raises(InputError, match="has its own 'add'"):
        gentune.load("0x1100b", formulas=[add])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("f(a):\n  if a:\n    return a", 4, "must not branch"),
        ("f(a, b):\n  c = a * b\n  return a if c == b else b", 5, "must not compare"),
        ("f(a):\n  return [1, 2][a]", 4, "must not index"),
        ("f(a):\n  return gentune.select(a, a, 1)", 4, "needs a mask"),
        ("f(a):\n  while True:\n    a = a + 1", 5, "at most 10,000 operations"),
        ("f(a):\n  return a^2 + 1", 4, "write **"),
        ("f(a):\n  return a.half_trace()", 4, "odd degree"),
        ("f(a):\n  return a / 256", 2, "0x100 is no element"),
        ("f(a):\n  return a ** a", 4, "exponent must be an integer"),
        ("f(a):\n  return a * 1.5", 4, "not float"),
        ("f(a):\n  return b", 4, "NameError"),
        ("f(a):\n  return a +", 4, "invalid syntax"),
        ("f(a):\n  return a * 256", 2, "0x100 is no element"),
        ("f(a):\n  return a.is_zero()", 2, "returns a mask"),
        ("f(a):\n  pass", 2, "not NoneType"),
        ("f():\n  return 1", 2, "must take an element"),
        ("f(*a):\n  return a", 2, "name of its own"),
        ("f(a):\n  return [a] * 64", 2, "at most 64"),
        ("f(a, curve):\n  return a", 2, "only a field"),
        ("double(a):\n  return a", 2, "a word of C"),
        *((f"{x}(a):\n  return a", 2, "has that name") for x in ("field_mul", "wipe", "kernel_x")),
        *((f"{x}(a):\n  return a", 2, "small letter") for x in ("Mul", "τ", "_f")),
        ("invert(x):\n  return x", 2, "take (a, field)"),
        ("invert(a):\n  return a", 2, "results differ"),
    ],
)
def test_a_wrong_formula_is_refused_at_its_line(tmp_path, text, line, cause):
    (path := tmp_path / "mine.py").write_text(
        f"import gentune\n@gentune.formula\ndef {text}\n", "utf-8"
    )
    with pytest.raises(InputError) as error:
        with_formulas(Plan(load_target("0x11b"), {}), [path])
    assert f"{path}:{line}: " in error.value.cause and cause in error.value.cause


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_as_any_other(tmp_path, encoding):
    (path := tmp_path / "my formulas.py").write_text(FILE.read_text(), encoding, newline="\r\n")
    plan = Plan(load_target("0x11b"), {})
    assert with_formulas(plan, [path]) == with_formulas(plan, [FILE])


STEP = """
import gentune

@gentune.formula
def ladder_step(x, x0, z0, x1, z1, second, curve):
    left, right = x0 * z1, x1 * z0
    xx, zz = (gentune.select(second, *pair) ** 2 for pair in ((x1, x0), (z1, z0)))
    z = (left + right) ** 2
    return 3 * (xx**2 + curve.b * zz**2), SCALE * xx * zz, x * z + left * right, z
"""


def test_a_variant_is_checked_against_the_affine_law_and_then_raced(tmp_path):
    (path := tmp_path / "step.py").write_text(STEP.replace("SCALE", "2"))
    options = (
        "--formulas",
        path,
        "--kernels=clmul-portable",
        "--ops=point_mul",
        "-o",
        tmp_path / "out",
    )
    assert (
        f"{path}:4: in the formula ladder_step: its double is not"
        in gen_tune("tune", CURVE, *options, status=2).stderr
    )
    path.write_text(STEP.replace("SCALE", "3"))
    gen_tune("emit", CURVE, *options)
    plan = read_plan(tmp_path / "out" / "plan.json")
    assert "ladder_step" not in (tmp_path / "out" / "curve67.h").read_text()

    with temporary_directory({}) as folder:
        session = Session(Harness(host(), folder), Measurements(host(), print), print, None, {})
        trials = Trials(session, plan, KERNELS["clmul-portable"])
        (trial,) = (x for x in trials.of_other_decisions() if x.variant == ("ladder_step", "user"))
        trials.rank([Trial(), trial], 0.01)  # which checks each bundle's known answers
    tuned = replace(plan, kernels={"clmul-portable": trials.entry_of(trial)})
    outcome = Outcome(plan, tuned, list(session.rows.values()))
    places = json.loads(summary_json(outcome, ""))["variants"]["ladder_step"]["clmul-portable"]
    assert len(places) == 2 and "user" in places
    (stored := tmp_path / "plan.json").write_text(plan_text(tuned))
    assert read_plan(stored).kernels["clmul-portable"].variants == {"ladder_step": "user"}
    assert not with_formulas(read_plan(stored), [FILE]).kernels["clmul-portable"].variants
