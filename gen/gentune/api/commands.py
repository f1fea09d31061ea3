"""The commands as functions. They go through the command line's grammar, so the two agree."""

import os
from argparse import ArgumentParser
from pathlib import Path
from typing import NoReturn

from gentune.cli import run_command
from gentune.cli.parser import make_parser
from gentune.errors import InputError

Location = str | os.PathLike[str]


def tune(target: Location, output: Location, **options: object) -> Path:
    """As `gen-tune tune TARGET -o OUTPUT`. Returns the path of the plan, which `load` takes.

    Each flag is a keyword: `budget=30`, `isa=["avx2", "neon"]`, `single_header=True`.
    """
    return _run("tune", target, output, options)


def emit(target: Location, output: Location, **options: object) -> Path:
    """As `gen-tune emit TARGET -o OUTPUT`. Returns the path of the plan, which `load` takes.

    Each flag is a keyword: `prefix="acme"`, `ops=["keygen", "ecdh"]`, `check=True`.
    """
    return _run("emit", target, output, options)


class _RaisingParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}.", "The keywords are the command's flags, with _ for -.")


def _run(command: str, target: Location, output: Location, options: dict[str, object]) -> Path:
    words = [command, f"--output={os.fspath(output)}"]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, list | tuple | set):
            value = ",".join(map(str, value)) or None
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    run_command(make_parser(_RaisingParser).parse_args([*words, "--", os.fspath(target)]))
    return Path(output) / "plan.json"
