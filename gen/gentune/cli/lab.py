"""Chooses where jobs run: on this machine, or on the cluster that `--scheduler` names."""

import importlib.util
import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from gentune.cli.console import notify, progress
from gentune.errors import InputError, ToolError
from gentune.research.jobs import Lab, Local, Selection


@contextmanager
def open_lab(arguments: Namespace) -> Iterator[Lab]:
    noted: set[str] = set()

    def once(note: str) -> None:
        if note not in noted:
            noted.add(note)
            notify(note)

    with progress() as report:
        if arguments.scheduler is None:
            yield Local(arguments.cc, arguments.runner, once, report)
            return
        if arguments.runner:
            raise InputError(
                "--scheduler times on its workers, and --runner elsewhere.", "Drop one."
            )
        if not importlib.util.find_spec("distributed"):
            raise ToolError(
                "--scheduler needs Dask, which is not installed.",
                "Install gen-tune's `cluster` extra, here and on the workers.",
            )
        from gentune.research.cluster import connect

        with connect(arguments.scheduler, arguments.cc, once, report) as cluster:
            yield cluster


def selection(arguments: Namespace) -> Selection:
    return Selection(tuple(arguments.isa), tuple(arguments.backend))


def command_line(arguments: Namespace) -> str:
    return shlex.join(["gen-tune", *arguments.words])
