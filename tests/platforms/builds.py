"""Bundles under the prefix `t`, and their objects. Each is made once for all the tests."""

import shlex
import tempfile
from functools import cache
from pathlib import Path

from gentune.backends.kernels import SMALL_FIELD_KERNELS as KERNELS
from gentune.toolchain.compiler import find_compiler
from support.paths import CURVE_FILES, ROOT
from support.tools import gen_tune, need, run

HERE = Path(__file__).parent
LIBC = ROOT / "runtime" / "harness" / "libc"
SMALL_CURVE = str(CURVE_FILES / "curve67.toml")
TINY_CURVE = str(CURVE_FILES / "curve13.toml")
TINY_FIELD = "0x11b"
FEW_OPS = "--ops=field_mul,field_inv,field_axpy"  # where it is the kernels that are tested
_WORKSPACE = tempfile.TemporaryDirectory(prefix="gen-tune-platforms-")


def new_folder():
    return Path(tempfile.mkdtemp(dir=_WORKSPACE.name))


def command(text):
    program, *arguments = shlex.split(text)
    return [need(program), *arguments]


@cache
def bundle(target, *options):
    folder = new_folder()
    gen_tune("emit", target, "--prefix", "t", *options, "-o", folder)
    return folder


@cache
def objects(cc, folder):
    """The bundle, built as its users are told to."""
    into = new_folder()
    run(*command(cc), "-c", *sorted(folder.glob("*.c")), cwd=into)
    return sorted(into.iterdir())


@cache
def selftest(cc, folder, *link_flags):
    program = new_folder() / "selftest"
    main = folder / "selftest" / "selftest.c"
    compiler = find_compiler(shlex.join(command(cc)))  # for its cache
    built = compiler.compile(sorted(folder.glob("*.c")), program.parent)
    run(*command(cc), main, *built, *link_flags, "-o", program)
    return program


def bare_selftest(cc, folder, *link_flags):
    """The same over a tiny C library, with `selftest` for its entry."""
    library = ["-ffreestanding", "-nostdlib", "-isystem", LIBC, LIBC / "libc.c"]
    return selftest(cc, folder, "-Dmain=selftest", *library, *link_flags)


def built_kernels(cc, folder):
    """Those that are in the bundle, and that the preprocessor keeps."""
    source = '#include "t_platform.h"\n' + "".join(
        f'#if {kernel.isa.condition.replace("NAME_", "T_")}\n"{name}"\n#endif\n'
        for name, kernel in KERNELS.items()
        if (folder / f"t_{kernel.identifier}.c").exists()
    )
    text = run(*command(cc), "-E", "-I", folder, "-xc", "-", input=source).stdout
    return {name for name in KERNELS if f'"{name}"' in text}


def runnable_kernels(cc, folder, features):
    """What must run on a CPU that has these features."""
    return {n for n in built_kernels(cc, folder) if set(KERNELS[n].isa.features) <= set(features)}


def passed_kernels(output):
    """The kernels that a self-test reports as right. The default context must be right too."""
    passed = {line.removesuffix(": ok") for line in output.splitlines() if line.endswith(": ok")}
    assert "default" in passed and "WRONG" not in output, output
    return passed - {"default"}
