"""Finds a C compiler and drives it."""

import importlib.util
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import archspec.cpu

from gentune.errors import ToolError
from gentune.toolchain.objects import cached_compile
from gentune.toolchain.process import run, split_command, usable_cores

_INSTALL = "Install clang or gcc, or gen-tune's `zig` extra; or name a compiler with --cc."
_ENVIRONMENT = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT", "CCC_OVERRIDE_OPTIONS")


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    version: str
    link_flags: tuple[str, ...] = ()
    uses_cache: bool = True
    support_flags: tuple[str, ...] = ()  # that find a C library, and are no part of its identity

    @property
    def level(self) -> tuple[str, ...]:
        """The usual optimisation, unless the command names its own."""
        return () if any(word.startswith("-O") for word in self.command) else ("-O2",)

    @property
    def identity(self) -> str:
        """All that decides what code comes out."""
        return " ".join([self.version, *self.command[1:], *self.level])

    def compile(
        self, sources: Sequence[Path], into: Path | None = None, flags: Sequence[str] = ()
    ) -> list[Path]:
        """The sources' objects, which lie beside them unless a folder is given."""
        return self._translate(sources, into, [*flags, "-c"], ".o")

    def assembly(self, sources: Sequence[Path], flags: Sequence[str] = ()) -> list[str]:
        """The sources' listings. Some compilers write an object instead if `-c` joins `-S`."""
        with tempfile.TemporaryDirectory(prefix="gen-tune-") as folder:
            listings = self._translate(sources, Path(folder), [*flags, "-S"], ".s")
            return [path.read_text("utf-8", errors="replace") for path in listings]

    def link(self, inputs: Sequence[Path], program: Path, flags: Sequence[str] = ()) -> Path:
        self._run([*self.level, *map(str, inputs), "-o", str(program), *self.link_flags, *flags])
        return program

    def _translate(
        self, sources: Sequence[Path], into: Path | None, flags: Sequence[str], suffix: str
    ) -> list[Path]:
        """Side by side, the largest first."""
        outputs = {x.absolute(): (into or x.parent) / f"{x.stem}{suffix}" for x in sources}

        def one(source: Path) -> None:
            def build(more: Sequence[str]) -> None:
                self._run([*self.level, *flags, *more, str(source), "-o", str(outputs[source])])

            # An assembler does not report what it includes.
            if self.uses_cache and source.suffix in (".c", ".cpp"):
                cached_compile(source, outputs[source], [*self.setting, *flags], build)
            else:
                build([])

        with ThreadPoolExecutor(usable_cores()) as pool:
            try:
                list(pool.map(one, sorted(outputs, key=lambda path: -path.stat().st_size)))
            finally:
                pool.shutdown(cancel_futures=True)
        return list(outputs.values())

    @cached_property
    def setting(self) -> list[str]:
        """More than the identity: a compiler or a wrapper can change under one version line."""
        names = (shutil.which(word) or word.removeprefix("@") for word in self.command)
        files = [path.stat() for path in map(Path, names) if os.path.isfile(path)]  # noqa: PTH113
        setting = [self.identity, *self.support_flags]
        setting += (f"{file.st_size} {file.st_mtime_ns}" for file in files)
        if "native" in self.identity:
            setting.append(f"{archspec.cpu.host()} {archspec.cpu.brand_string()}")
        return setting + [os.environ.get(name, "") for name in _ENVIRONMENT]

    def _run(self, arguments: Sequence[str]) -> None:
        done = run([*self.command, *self.support_flags, *arguments])
        if done.returncode:
            messages = "\n".join(done.stderr.strip().splitlines()[:12])
            raise ToolError(
                f"the compiler `{shlex.join(self.command)}` failed (status {done.returncode}).",
                f"{messages}\nCheck its flags, or name another with --cc.".strip(),
            )


def find_compiler(requested: str | None = None) -> Compiler:
    """`--cc`, else CC, else clang, else gcc, else the ziglang package."""
    if chosen := requested or os.environ.get("CC", "").strip():
        command = split_command(chosen, "--cc" if requested else "CC", _INSTALL)
    elif name := next(filter(shutil.which, ("clang", "gcc")), None):
        command = (name,)
    elif importlib.util.find_spec("ziglang"):
        command = (sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline")  # as others build
    else:
        raise ToolError("no C compiler was found.", _INSTALL)
    done = run([*command, "--version"])
    if done.returncode or not done.stdout.strip():
        raise ToolError(f"`{shlex.join(command)}` does not answer as a C compiler.", _INSTALL)
    return Compiler(command, done.stdout.strip().splitlines()[0])


def find_clang(compiler: Compiler) -> Compiler | None:
    """The compiler if it is clang, else a clang at the same level of optimisation."""
    if "clang" in compiler.version:
        return compiler
    levels = [word for word in compiler.command if word.startswith("-O")]
    return find_compiler(shlex.join(["clang", *levels])) if shutil.which("clang") else None
