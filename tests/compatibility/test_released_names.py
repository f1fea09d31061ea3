"""What 0.1.0 offered is still there. names.json and headers/ were read from that release."""

import inspect
import json
import re
from pathlib import Path

import pytest

import gentune
from gentune.cli.parser import make_parser
from gentune.families.registry import parse_method
from gentune.formats.curves.target import load_target
from gentune.toolchain.temporary import put_files
from support.library import host
from support.tools import gen_tune, run

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "names.json").read_text())
# These depend on the machine, or on how a bundle lays out its memory.
VARIES = re.compile(r"PIN_(ARCH|BUILDS|TARGETS|TRUSTS|WIDE|WORD|MUST|BATCH|CONTEXT|STACK)_")


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_commands_and_flags(command):
    flags, switches = (RELEASED["commands"][command][key] for key in ("flags", "switches"))
    words = [command, *["x"] * (command != "list"), *switches]
    given = vars(make_parser().parse_args(words + [w for flag in flags for w in (flag, "value")]))
    for flag in {*flags, *switches} - {"-o"}:
        assert given[flag[2:].replace("-", "_")] in (True, "value", ["value"])


def test_methods_and_curves():
    assert [str(parse_method(name)) for name in RELEASED["methods"]] == RELEASED["methods"]
    for name, aliases in RELEASED["curves"].items():
        assert {load_target(each).name for each in (name, *aliases)} == {name}


def test_python_names():
    assert set(RELEASED["python"]["exports"]) <= set(gentune.__all__) <= set(dir(gentune))
    assert all(callable(getattr(gentune, name)) for name in gentune.__all__)
    assert set(RELEASED["python"]["load"]) <= set(inspect.signature(gentune.load).parameters)


@pytest.mark.xdist_group("api")
@pytest.mark.parametrize("target", ["0x11b", "B-163", "gls254", "bk_p61"])
def test_python_methods(target, quick_loads):
    kernel = "clmul-portable" if target == "gls254" else None  # other tests share the rest
    loaded = gentune.load(target, kernel=kernel)
    assert set(RELEASED["python"]["methods"][target]) <= set(dir(loaded))


@pytest.mark.parametrize("target", RELEASED["kernels"])
def test_a_default_bundle_has_every_kernel(target, tmp_path):
    gen_tune("emit", target, "-o", tmp_path)
    sources = "".join(path.read_text() for path in tmp_path.glob("*.[ch]"))
    for name in RELEASED["kernels"][target]:
        assert f'"{name}"' in sources
        assert f"_PLAN_{name.replace('-', '_').upper()} " in sources


@pytest.mark.parametrize("path", sorted(HERE.glob("headers/*.txt")), ids=lambda path: path.stem)
def test_prototypes_and_macros(path, tmp_path):
    """C refuses a second declaration that differs, and a use before the first."""
    options = "--prefix=pin", "--isa=portable", "--backend=clmul,prime"
    gen_tune("emit", path.stem, *options, "-o", tmp_path)
    lines, checks = ['#include "pin.h"', "#include <stdio.h>", "#include <string.h>"], []
    for line in path.read_text().splitlines():
        name, _, value = line.partition(" ")
        if not name.startswith("PIN_"):
            function = re.search(r"(pin_\w+)\(", line)[1]
            lines += [f"extern char has_{function}[sizeof &{function}];"] * (name != "typedef")
            lines.append(line)
            continue
        lines += [f"#ifndef {name}", f"#error {name} is gone", "#endif"]
        if not VARIES.match(name):
            kind = "(unsigned long long[]){%s}" if value[0] != "{" else "(unsigned long long[])%s"
            new, old = kind % name, kind % value
            differs = f"sizeof {new} != sizeof {old} || memcmp(({new}), ({old}), sizeof {old})"
            checks.append(f'if ({differs}) puts("{name}");')
    put_files(tmp_path, {"main/main.c": "\n".join([*lines, "int main(void) {", *checks, "}\n"])})
    main = tmp_path / "main" / "main.c"
    assert checks
    assert run(host().compiler.link([main], main.with_suffix(""), [f"-I{tmp_path}"])).stdout == ""
