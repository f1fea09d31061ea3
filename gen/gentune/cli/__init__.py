"""The `gen-tune` command."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from gentune.cli.parser import make_parser
from gentune.errors import Failure


def run_command(arguments: Namespace) -> None:
    # Each command loads only what it needs, so that `list` and `emit` start quickly.
    module, function = arguments.handler.split(":")
    getattr(import_module(f"gentune.cli.{module}"), function)(arguments)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    arguments.words = sys.argv[1:] if argv is None else argv
    try:
        run_command(arguments)
        sys.stdout.flush()
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return failure.status
    except KeyboardInterrupt:
        print("interrupted; finished measurements are kept for the next run", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        print(f"error: {error}\n  Check free space and permissions.", file=sys.stderr)
        return 1
    return 0
