"""Looks for divisions in a compiled bundle. Their time depends on their operands on many CPUs, and
memory checkers let them pass, so a bundle has none at all."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gentune.backends.kernels import ALL_KERNELS
from gentune.errors import ToolError
from gentune.toolchain.compiler import Compiler
from gentune.toolchain.constant_time import bundle_prefix, needed_clang
from gentune.toolchain.temporary import temporary_directory
from gentune.toolchain.verdicts import Unavailable

# With flags that bring in every kernel. Those with no divider show calls to a library's.
ARCHITECTURES = {
    "x86-64": "x86_64-linux-gnu",
    "x86": "i686-linux-gnu",
    "AArch64": "aarch64-linux-gnu",
    "Armv7": "armv7a-linux-gnueabihf -mfpu=neon",
    "Cortex-M4": "thumbv7em-none-eabi",
    "Cortex-M0": "thumbv6m-none-eabi",
    "RISC-V 64": "riscv64-linux-gnu -march=rv64gc_zbc",
    "RISC-V 32": "riscv32-unknown-elf -march=rv32imc",
    "POWER": "powerpc64le-linux-gnu",
    "s390x": "s390x-linux-gnu",
    "MIPS": "mipsel-linux-gnu",
    "SPARC": "sparcv9-linux-gnu",
    "WebAssembly": "wasm32 -msimd128",
}

_LABEL = re.compile(r"(?!L)([A-Za-z_][\w.$]*):")
_INSTRUCTION = re.compile(r"\s+([a-z][\w.]*)(.*)")
_DIVIDES = re.compile(
    r".*div.*"
    r"|(i\d+\.|d)?(rem|mod).*"
    r"|d(l|lg|sg|sgf|[dex]b)?r?"  # s390x
)
_LIBRARY_DIVISION = re.compile(
    r"\b(_+(aeabi_\w*div\w*|u?(div|mod|divmod)[a-z]{2}\d|au?ll(div|rem|dvrm))"
    r"|_?(l{0,2}div|imaxdiv|fmod[fl]?))\b"
)
_SHOWN = 10
_LISTING = ("-g0", "-fno-lto")
_CONTROL = """
unsigned control(unsigned x, unsigned y);
unsigned control(unsigned x, unsigned y) { return x / y; }
"""


class Division(ToolError):
    """The scan found one."""


def cross_compiler(compiler: Compiler, architecture: str) -> Compiler:
    """The user's other flags are left behind, since they are for the user's CPU."""
    clang = needed_clang(compiler)
    program = [word for word in clang.command if word == "-m" or not word.startswith("-")]
    target, *flags = ARCHITECTURES[architecture].split()
    flags += [f"--target={target}", "-ffreestanding", "-nostdlibinc"]
    cross = replace(clang, command=(*(program if "ziglang" in program else program[:1]), *flags))
    try:
        _require_control(cross)
    except ToolError:
        raise Unavailable("this clang does not compile for it") from None
    return cross


def scan(bundle: Path, compiler: Compiler, architecture: str) -> list[str]:
    """The kernels that the compiler built. Raises if they or the public functions divide.

    It reads the compiler's listing of the machine code, so no disassembler need know the CPU.
    """
    _require_control(compiler)
    with temporary_directory({}) as folder:
        sources, flags = library_sources(bundle, folder), [*_LISTING, f"-I{bundle.absolute()}"]
        listings = compiler.assembly(sources, flags)
    found = [
        f"{source.stem}: {place}"
        for source, listing in zip(sources, listings, strict=True)
        for place in divisions_in(listing)
    ]
    if found:
        advice = "If the bundle is unedited, try another compiler or optimisation level."
        raise Division(
            f"the code for {architecture} holds a division, whose time may depend on a secret.",
            "\n".join([*found[:_SHOWN], advice]),
        )
    strings = set(re.findall(r'\.(?:asci[iz]|string)\s+"([\w-]+)', "".join(listings)))
    return [name for name in ALL_KERNELS if name in strings]


def divisions_in(listing: str) -> Iterator[str]:
    function = ""
    for line in listing.splitlines():
        if label := _LABEL.match(line):
            function = label[1]
        elif (parts := _INSTRUCTION.match(line)) and (
            _DIVIDES.fullmatch(parts[1]) or _LIBRARY_DIVISION.search(parts[2])
        ):
            yield f"{function}: {' '.join(line.split())}"


def _require_control(compiler: Compiler) -> None:
    with temporary_directory({"control.c": _CONTROL}) as folder:
        if not any(divisions_in(*compiler.assembly([folder / "control.c"], _LISTING))):
            raise Unavailable("a division that was planted as a control is not seen in its listing")


def library_sources(bundle: Path, folder: Path) -> list[Path]:
    """For a single header, one that is written to the folder."""
    sources = sorted(bundle.glob("*.c"))
    is_whole = bundle / f"{bundle_prefix(bundle)}.c" in sources
    return sources if is_whole else [*sources, _instantiated(bundle, folder)]


def _instantiated(bundle: Path, folder: Path) -> Path:
    """A single header yields code only for the functions that are used, so this uses them all."""
    prefix = bundle_prefix(bundle)
    header = (bundle / f"{prefix}.h").read_text("utf-8", errors="replace")
    prototype = rf"^(?:static|\w+_LINKAGE) [\w *]*\b({prefix}_\w+)\([^;{{]*\);"
    declared = re.findall(prototype, header, re.MULTILINE)
    pointers = "".join(f"    (void (*)(void)){name},\n" for name in declared)
    source = folder / f"{prefix}.c"
    source.write_text(f'#include "{prefix}.h"\nvoid (*const used[])(void) = {{\n{pointers}}};\n')
    return source
