"""Chooses where jobs run: on this machine, or on the cluster that `--scheduler` names."""

import importlib.util
from collections.abc import Iterator
from contextlib import contextmanager

from gentune.api.console import notify, progress
from gentune.api.requests import Compare, Selecting, Sweep, Tune
from gentune.errors import InputError, ToolError
from gentune.measure.jobs import Lab, Local, Selection


@contextmanager
def open_lab(request: Compare | Sweep | Tune) -> Iterator[Lab]:
    noted: set[str] = set()

    def once(note: str) -> None:
        if note not in noted:
            noted.add(note)
            notify(note)

    with progress() as report:
        if request.scheduler is None:
            jobs = request.jobs if isinstance(request, Compare) else None
            yield Local(request.cc, request.runner, once, report, jobs)
            return
        if request.runner:
            raise InputError(
                "--scheduler times on its workers, and --runner elsewhere.", "Drop one."
            )
        if not importlib.util.find_spec("distributed"):
            raise ToolError(
                "--scheduler needs Dask, which is not installed.",
                "Install gen-tune's `cluster` extra, here and on the workers.",
            )
        from gentune.measure.cluster import connect

        with connect(request.scheduler, request.cc, once, report) as cluster:
            yield cluster


def selection(request: Selecting) -> Selection:
    return Selection(tuple(request.isa), tuple(request.backend))
