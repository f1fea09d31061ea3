"""Keeps each result as soon as its job ends, so that an interrupted command can go on."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from gentune import __version__
from gentune.measure.jobs import Job, Lab
from gentune.messages import Notify
from gentune.toolchain.machine import Model
from gentune.toolchain.race import digest

R = TypeVar("R")
VERSION = 1


class Journal(Generic[R]):
    """A log with one result a line, each appended by a single write. A damaged line is redone."""

    def __init__(self, path: Path, record: type[R]) -> None:
        self.path, self._record = path, record
        self.known = dict(self._entries()) if path.exists() else {}

    def complete(self, lab: Lab, jobs: Sequence[Job[R]], notify: Notify) -> list[R]:
        """Each job's result on each model of machine. Only the missing ones are measured."""
        tasks = {_key(model, job): (model, job) for model in lab.models for job in jobs}
        missing = [task for key, task in tasks.items() if key not in self.known]
        if kept := len(tasks) - len(missing):
            notify(f"{kept} of {len(tasks)} results are already in {self.path}")

        def finished(model: Model, job: Job[R], result: R) -> None:
            self._add(model, job, result)
            done = sum(key in self.known for key in tasks)
            notify(f"{done} of {len(tasks)}: {job.label} is saved in {self.path}")

        lab.run(missing, finished)
        return [self.known[key] for key in tasks]

    def _add(self, model: Model, job: Job[R], result: R) -> None:
        self.known[key := _key(model, job)] = result
        line = json.dumps({"version": VERSION, "job": key, "result": msgspec.to_builtins(result)})
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab", buffering=0) as log:
            log.write(f"\n{line}\n".encode())

    def _entries(self) -> Iterator[tuple[str, R]]:
        for line in self.path.read_bytes().splitlines():
            try:
                row = json.loads(line)
                if row["version"] == VERSION:
                    yield str(row["job"]), msgspec.convert(row["result"], self._record)
            except (ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError):
                continue


def _key(model: Model, job: Job[R]) -> str:
    return digest(*model, __version__, job.key)
