"""The promises that a bundle's C makes to the project that builds it."""

import json
import re

import pytest

from gentune.data import data_folder
from support.paths import ROOT
from support.tools import contents, need, run
from support.vendoring import (
    CURVE,
    HERE,
    LEAN,
    STRICT,
    WARNINGS,
    assert_self_tests,
    compile_library,
    emit,
    generator,
    output_of,
    public_functions,
    symbols,
)

MAY_CALL = {"memcpy", "memset", "getauxval"}
# A distribution's compiler may add these calls by default; they are not the code's own.
UNHARDENED = ("-fno-stack-protector", "-U_FORTIFY_SOURCE")
SANITIZERS = ("-Og", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


@pytest.mark.parametrize(
    ("compiler", "target"),
    [("gcc", CURVE), ("clang", CURVE)],
)
def test_a_whole_bundle_builds_cleanly_and_keeps_to_itself(tmp_path, compiler, target):
    """With no -m flag, and as on a compiler without __int128."""
    bundle = emit(target, tmp_path, "--prefix", "acme")
    no_int128 = tmp_path / "no_int128.txt"
    no_int128.write_text("#undef __SIZEOF_INT128__\n")
    flags = (*STRICT, "-O2", *UNHARDENED, "-include", no_int128)
    objects = compile_library(bundle, compiler, *flags)
    assert_self_tests(bundle, compiler, *STRICT, *objects)

    found = symbols(*objects)
    exported = {name for kind, name in found if kind.isupper() and kind != "U"}
    assert {f"acme_{name}" for name in public_functions(bundle / "acme.h")} <= exported
    assert [name for name in exported if not name.startswith("acme_")] == []
    needed = {name for kind, name in found if kind == "U"} - exported - {"_GLOBAL_OFFSET_TABLE_"}
    assert needed <= MAY_CALL
    assert writable_sections(*objects) == []


def writable_sections(*objects):
    """Constant tables of pointers, in .data.rel.ro, are written only by the loader."""
    listing = run(need("size"), "-A", *objects).stdout
    sections = re.findall(r"^(\.[st]?(?:data|bss)\S*) +[1-9]", listing, re.MULTILINE)
    return [name for name in sections if not name.startswith(".data.rel.ro")]


def test_writable_data_would_be_noticed(tmp_path):
    (tmp_path / "count.c").write_text("int count(void) { static int n; return ++n; }\n")
    assert writable_sections(*compile_library(tmp_path, "gcc")) == [".bss"]


@pytest.mark.parametrize(
    ("compiler", "target", "isas"),
    [
        ("clang", CURVE, "lean"),
        ("gcc", "0x11b", "few ops"),
        ("gcc", "gf2_13", "few kernels"),
        ("clang", "gf2_13", "other kernels"),
        pytest.param("gcc", "0x11b", "all", marks=pytest.mark.full),
        pytest.param("gcc", CURVE, "all", marks=pytest.mark.full),
        pytest.param("clang", "B-233", "all", marks=pytest.mark.full),
    ],
)
def test_the_sanitizers_find_nothing(tmp_path, compiler, target, isas):
    """The self-test puts its arrays at odd addresses."""
    options = {
        "lean": LEAN,
        "few ops": ["--ops=field_mul,field_inv,block_mul"],
        "few kernels": ["--kernels=clmul-portable,shuffle-ssse3,shuffle-neon"],
        "other kernels": ["--kernels=bitsliced-portable,clmul-pclmul"],
    }
    bundle = emit(target, tmp_path, *options.get(isas, ()))
    objects = compile_library(bundle, compiler, *STRICT, *SANITIZERS)
    assert_self_tests(bundle, compiler, *STRICT, *SANITIZERS, *objects)


def test_bundles_share_a_cpp_program(tmp_path):
    """Two curves, and one of them under two prefixes."""
    targets = {"one": CURVE, "two": CURVE, "other": "sect113r2"}
    objects, lines = [], []
    for prefix, target in targets.items():
        bundle = emit(target, tmp_path / prefix, "--prefix", prefix, "--ops=public_key", *LEAN)
        objects += compile_library(bundle, "gcc")
        lines.append(f'#include "{prefix}/{prefix}.h"')
    lines += ['#include "generator.h"', "int main() {"]
    lines += [f"PRINT_GENERATOR({prefix}, {prefix.upper()});" for prefix in targets]
    (tmp_path / "main.cpp").write_text("\n".join([*lines, "}\n"]))
    printed = output_of(
        tmp_path / "main.cpp", "g++", "-std=c++11", *WARNINGS, f"-I{HERE}", *objects
    )
    assert printed.split() == [generator(target) for target in targets.values()]


def test_the_header_documents_every_function(tmp_path):
    header = emit(CURVE, tmp_path, "--prefix", "t", "--isa=portable") / "t.h"
    functions = public_functions(header)
    assert {"context_init", "field_mul", "keygen"} <= set(functions)
    documented = re.findall(r"\*/\n\w[\w *]*\bt_([a-z]\w*)\(", header.read_text())
    assert set(functions) - set(documented) == set()


def test_the_licence_is_the_projects_and_travels_in_the_header(tmp_path):
    bundle = emit("0x11b", tmp_path, "--isa=portable")
    licence = (ROOT / "LICENSE").read_text()
    assert (bundle / "LICENSE.txt").read_text().endswith(licence)
    header = (bundle / "gf2_8.h").read_text()
    assert all(line in header for line in licence.splitlines())


@pytest.mark.parametrize(
    "name", ["*/ #error escaped /*", 'a"); message(FATAL_ERROR "', "{{ 1/0 }} ??/", "9 é $(id) \\"]
)
def test_a_hostile_name_stays_text(tmp_path, name):
    lines = (data_folder("curves") / f"{CURVE}.toml").read_text().splitlines()
    numbers = [line for line in lines if not line.startswith(("name", "aliases"))]
    (tmp_path / "named.toml").write_text("\n".join([f"name = '{name}'", *numbers]), "utf-8")
    bundle = emit(tmp_path / "named.toml", tmp_path / "out", "--isa=portable", "--ops=field_sqr")
    assert json.loads((bundle / "plan.json").read_text())["target"]["name"] == name
    for path, text in contents(bundle).items():
        assert re.fullmatch(r"[\w/.]+", path, re.ASCII)
        assert path == "plan.json" or name.encode() not in text
    assert_self_tests(bundle, "gcc", *STRICT, *bundle.glob("*.c"))
