"""Runs outside programs, and leaves none of them behind."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from gentune.errors import InputError, ToolError

_USUAL_PATIENCE = 900  # seconds
_LONGEST_WAIT = 2_000_000  # poll() counts milliseconds in 31 bits


class Timeout(ToolError):
    """A program hung, so there is no use in trying it another way."""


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
    command: Sequence[str],
    stdin: bytes = b"",
    seconds: float = 0,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> "subprocess.CompletedProcess[str]":
    """`seconds` is how long the program is meant to take, if that is long."""
    limit, name = min(patience() + 2 * seconds, _LONGEST_WAIT), Path(command[0]).name
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, env=env)
    except OSError as error:
        raise ToolError(
            f"{name} cannot be run here: {error.strerror}.",
            "Check that it is built for this machine, or say how to run it with --runner.",
        ) from None
    with process:
        try:
            streams = process.communicate(stdin, limit)
        except subprocess.TimeoutExpired:
            raise Timeout(
                f"{name} did not end within {limit:.0f} s, and was stopped.",
                "Check that it is not waiting for input. Set GENTUNE_TIMEOUT for more seconds.",
            ) from None
        finally:
            if process.poll() is None:
                _kill_tree(process.pid)
    output, errors = (stream.decode(errors="replace") for stream in streams)
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def _kill_tree(pid: int) -> None:
    """A process group would be simpler, but would cut ssh's prompts off from the terminal."""
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        parent.suspend()  # so that it starts no more
        for child in parent.children():
            _kill_tree(child.pid)
        parent.kill()


def patience() -> float:
    text = os.environ.get("GENTUNE_TIMEOUT") or _USUAL_PATIENCE
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise InputError(f"GENTUNE_TIMEOUT is {text!r}.", "Give a positive number of seconds.")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
