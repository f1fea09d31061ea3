"""Finds a C compiler and drives it."""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gentune.errors import InputError, ToolError

_INSTALL = "Install clang or gcc, or gen-tune's `zig` extra; or name a compiler with --cc."
_USUAL_PATIENCE = 900  # seconds
_LONGEST_WAIT = 2_000_000  # poll() counts milliseconds in 31 bits


class Timeout(ToolError):
    """A program hung, so there is no use in trying it another way."""


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    version: str
    link_flags: tuple[str, ...] = ()

    @property
    def level(self) -> tuple[str, ...]:
        """The usual optimisation, unless the command names its own."""
        return () if any(word.startswith("-O") for word in self.command) else ("-O2",)

    @property
    def identity(self) -> str:
        """All that decides what code comes out."""
        return " ".join([self.version, *self.command[1:], *self.level])

    def compile(self, sources: Sequence[Path], into: Path, flags: Sequence[str] = ()) -> list[Path]:
        """Compile the sources side by side, the largest first. Returns their objects."""
        objects = {source: into / f"{source.stem}.o" for source in sources}

        def one(source: Path) -> None:
            self._run(
                [*self.level, *flags, "-c", str(source.absolute()), "-o", str(objects[source])]
            )

        with ThreadPoolExecutor(usable_cores()) as pool:
            try:
                list(pool.map(one, sorted(sources, key=lambda path: -path.stat().st_size)))
            finally:
                pool.shutdown(cancel_futures=True)
        return list(objects.values())

    def link(self, inputs: Sequence[Path], program: Path, flags: Sequence[str] = ()) -> Path:
        self._run([*self.level, *map(str, inputs), "-o", str(program), *self.link_flags, *flags])
        return program

    def _run(self, arguments: Sequence[str]) -> None:
        done = run([*self.command, *arguments])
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


def split_command(text: str, origin: str, hint: str) -> tuple[str, ...]:
    """A user's command as words. No shell ever sees it."""
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"{origin} cannot be read: {error}.", "Check its quotes.") from None
    if not words or not shutil.which(words[0]):
        raise InputError(f"{origin} names {text!r}, but no such program was found.", hint)
    return tuple(words)


def run(
    command: Sequence[str], stdin: bytes = b"", seconds: float = 0
) -> "subprocess.CompletedProcess[str]":
    """`seconds` is how long the program is meant to take, if that is long."""
    limit = min(_patience() + 2 * seconds, _LONGEST_WAIT)
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, check=False, timeout=limit)
    except subprocess.TimeoutExpired:
        raise Timeout(
            f"{Path(command[0]).name} did not end within {limit:.0f} s, and was stopped.",
            "Check that it is not waiting for input. Set GENTUNE_TIMEOUT to allow more seconds.",
        ) from None
    except OSError as error:
        raise ToolError(
            f"{Path(command[0]).name} cannot be run here: {error.strerror}.",
            "Check that it is built for this machine, or say how to run it with --runner.",
        ) from None
    output, errors = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    return subprocess.CompletedProcess(command, done.returncode, output, errors)


def _patience() -> float:
    text = os.environ.get("GENTUNE_TIMEOUT") or _USUAL_PATIENCE
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise InputError(f"GENTUNE_TIMEOUT is {text!r}.", "Give a positive number of seconds.")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
