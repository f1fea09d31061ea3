"""Runs the examples of every page, each page in a folder of its own and from top to bottom.

pycon, python  run; a pycon block must print what it shows
sh             every `gen-tune` command must parse and name real targets, and every `make` goal must
               exist. Quick commands run, and so does a compiler on the files that they wrote
console        the same, but nothing runs: its output comes from a state that the page only tells of
c              must compile, if it includes the header of a target
toml           must load, if it is a curve file

By default, bundles have few kernels, `emit` stands in for `tune`, and C is only parsed. The full
sweep runs `tune`, `bench` and `check` too, on short budgets. No command that names another
machine ever runs.
"""

import ctypes.util
import doctest
import glob
import re
from dataclasses import replace
from pathlib import Path

import pytest

from gentune.api.plans import load_target_or_plan
from gentune.api.requests import Emit
from gentune.backends.kernels import check_selection
from gentune.cli.parser import parse
from gentune.formats.curves.target import load_target
from gentune.formats.plan import is_plan
from support.examples import PAGES, blocks, commands, is_placeholder, script
from support.paths import ROOT
from support.tools import missing, need, run
from support.vendoring import CURVE, LEAN, WARNINGS, emit

QUICK = {"emit", "list", "merge", "show"}
TIMED = {"bench", "check", "tune"}
REMOTE = ("runner", "scheduler")
ONLY_SHOWN = {"", "text", "cmake", "json", "ini", "yaml", "nginx", "csv", "latex"}


class Reader:
    def __init__(self, full=False):
        self.full, self.names = full, {}

    def read(self, page):
        for block in blocks(page):
            if block.language not in ONLY_SHOWN:
                try:
                    getattr(self, block.language)(block)
                except (Exception, SystemExit) as failure:
                    raise AssertionError(f"the example at line {block.line} failed") from failure

    def python(self, block):
        exec(block.text, self.names)

    def pycon(self, block):
        test = doctest.DocTestParser().get_doctest(block.text, {}, "example", None, block.line)
        test.globs = self.names
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
        assert not runner.run(test, clear_globs=False).failed

    def toml(self, block):
        if re.search(r"^modulus\b", block.text, re.M):
            Path("example.toml").write_text(block.text)
            load_target("example.toml")

    def c(self, block):
        for name in re.findall(r'^#include "(\w+)\.h"', block.text, re.M)[:1]:
            bundle = next(Path().rglob(f"{name}.h"), None)
            bundle = bundle.parent if bundle else emit(name, Path(name), *LEAN)
            Path("example.c").write_text(block.text)
            run(need("cc"), *WARNINGS, "-fsyntax-only", "-I", bundle, "example.c")

    def sh(self, block):
        run(need("bash"), "-n", input=script(block))
        for program, *words in commands(script(block)):
            runs = block.language == "sh" and not any(map(is_placeholder, words))
            if program == "gen-tune":
                self._gen_tune(words, runs)
            elif program == "make":
                run(need("make"), "--dry-run", "-C", ROOT, *words)
            elif program in ("cc", "gcc", "clang") and runs:
                self._compile(program, words)

    console = sh

    def _gen_tune(self, words, runs):
        given = parse(words)
        targets = [*getattr(given, "targets", []), *filter(None, [getattr(given, "target", "")])]
        for target in targets:
            if not (is_placeholder(target) or is_plan(target) or _is_users(target)):
                load_target_or_plan(target)
        if not runs or any(getattr(given, name, None) for name in REMOTE):
            return
        if any(map(_is_users, targets)):
            return
        if self.full and words[0] in QUICK | TIMED:
            if words[0] == "check" and not given.folder.exists():  # another page made it
                emit(CURVE, given.folder, *LEAN)
            short = {"budget": 10.0, "seconds": 0.5}
            given = replace(given, **{key: short[key] for key in short if hasattr(given, key)})
        elif words[0] in QUICK | {"tune"}:
            if words[0] == "tune":
                given = Emit(**{k: x for k, x in vars(given).items() if k in Emit.options()})
            if hasattr(given, "isa"):
                given = replace(given, **_lean(given))
        else:
            return
        given.run()

    def _compile(self, program, words):
        """Unless it needs a source of the reader's own."""
        if not any(re.fullmatch(r"[^/*]+\.[ch]", word) for word in words):
            words = [path for word in words for path in glob.glob(word) or [word]]  # noqa: PTH207
            run(need(program), *words, *[] if self.full else ["-fsyntax-only"])


def _lean(given):
    """The options for a few small kernels, once the given ones are seen to be valid."""
    check_selection(given.isa, given.backend)
    isa, backend = (option.partition("=")[2] for option in LEAN)
    backend = "bitsliced" if getattr(given, "strategy", None) else backend
    return {"isa": [isa], "backend": given.backend or [backend, "prime"]}


def _is_users(target):
    """A curve file that the reader is to bring, or a word for many targets."""
    return bool(re.search(r"\.(pem|der|toml|json)(#.*)?$", target) and not is_plan(target)) or (
        target in ("nist", "genus2", "all")
    )


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch, quick_loads):
    monkeypatch.chdir(tmp_path)


@pytest.mark.xdist_group("api")
@pytest.mark.parametrize("full", [False, pytest.param(True, marks=pytest.mark.full)])
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_work(page, full):
    Reader(full).read(page.read_text())


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sh", "gen-tune tune B-233 -o out --hurry"),
        ("sh", "X=1 gen-tune bench B-234 | less"),
        ("sh", "gen-tune tune B-233 -o out --isa mmx"),
        ("sh", "gen-tune emit nowhere/plan.json -o out"),
        ("sh", "cc -O2 -c nowhere/*.c"),
        ("sh", "make nothing"),
        ("console", "$ cd out && gen-tune emit"),
        ("pycon", ">>> 1 + 1\n3"),
        ("python", "import gentune; gentune.unload"),
        ("toml", "modulus = [4, 0]"),
        ("c", '#include "gf2_8.h"\nint f(void) { return gf2_8_nothing(); }'),
        ("shel", "true"),
    ],
)
def test_a_wrong_example_fails(language, text):
    with pytest.raises(AssertionError, match="line 1 failed"):
        Reader().read(f"```{language}\n{text}\n```\n")


@pytest.mark.xdist_group("api")
def test_the_erasure_codes_parity_is_that_of_isa_l():
    reader = Reader()
    reader.pycon(next(x for x in blocks((ROOT / "docs/rows.md").read_text()) if "cauchy" in x.text))
    data, parity = reader.names["data"], reader.names["parity"]
    isal = ctypes.CDLL(ctypes.util.find_library("isal") or missing("ISA-L"))
    matrix, tables = ctypes.create_string_buffer(14 * 10), ctypes.create_string_buffer(32 * 40)
    theirs = [ctypes.create_string_buffer(len(data[0])) for _ in range(4)]
    isal.gf_gen_cauchy1_matrix(matrix, 14, 10)
    isal.ec_init_tables(10, 4, ctypes.byref(matrix, 100), tables)
    into = (ctypes.c_void_p * 4)(*map(ctypes.addressof, theirs))
    isal.ec_encode_data(len(data[0]), 10, 4, tables, (ctypes.c_char_p * 10)(*data), into)
    assert [row.raw for row in theirs] == [row.tobytes() for row in parity]
