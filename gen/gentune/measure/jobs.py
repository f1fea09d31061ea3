"""Jobs, each of which measures one thing on one machine, and running them on this one."""

import multiprocessing
import re
import signal
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeVar

from gentune import __version__
from gentune.backends.kernels import Kernel
from gentune.errors import ToolError
from gentune.families.registry import family_of
from gentune.measure.results import Origin, printable
from gentune.messages import Notify
from gentune.reference.target import Target
from gentune.search.cache import Measurements
from gentune.search.tuner import leading_kernels
from gentune.toolchain.machine import Machine, Model, find_machine
from gentune.toolchain.process import usable_cores
from gentune.toolchain.race import digest
from gentune.toolchain.temporary import temporary_directory

R = TypeVar("R")
_HEARTBEAT = 15  # seconds between signs of life


class Selection(NamedTuple):
    """`--isa` and `--backend`, which mean other kernels on other machines."""

    isas: tuple[str, ...]
    backends: tuple[str, ...]

    def runnable(self, target: Target, machine: Machine) -> list[Kernel]:
        chosen = family_of(target).select_kernels(self.isas, self.backends)
        return list(filter(machine.runs, chosen))

    def kernels(self, target: Target, machine: Machine) -> list[Kernel]:
        """Without `--isa`, only those that a default context would use."""
        kernels = self.runnable(target, machine)
        return kernels if self.isas else leading_kernels(kernels)


@dataclass(frozen=True)
class Site:
    """Where a job runs. It has the machine to itself."""

    machine: Machine
    folder: Path  # for scratch
    cache: Measurements
    notify: Notify
    progress: Notify

    def origin(self, command: str) -> Origin:
        cpu, compiler = self.machine.model
        return Origin(printable(cpu), printable(compiler), printable(command), __version__)


class Job(ABC, Generic[R]):
    """It may be sent to another process, so it names its kernels instead of holding them."""

    label: str
    key: str  # equal for jobs whose results can stand in for each other
    effort = 0  # of `prepare`, in any unit; 0 if that has nothing to do

    def prepare(self, machine: Machine, folder: Path) -> None:
        """Does, before `run`, all the work that may go on beside other work."""

    @abstractmethod
    def run(self, site: Site) -> R: ...


class Lab(Protocol):
    """The machines that run jobs."""

    @property
    def models(self) -> Sequence[Model]: ...

    def run(
        self, tasks: Sequence[tuple[Model, Job[R]]], finished: Callable[[Model, Job[R], R], None]
    ) -> None:
        """Calls `finished` for each task as soon as it ends."""


@cache
def machine_for(cc: str | None, runner: str | None) -> Machine:
    return find_machine(cc, runner)


@dataclass(frozen=True)
class Local:
    """Builds a few jobs side by side, and then times those one by one with nothing beside them."""

    cc: str | None
    runner: str | None
    notify: Notify
    progress: Notify
    jobs: int | None = None  # that are built at a time, if not one for each core

    @property
    def models(self) -> Sequence[Model]:
        return [machine_for(self.cc, self.runner).model]

    def run(
        self, tasks: Sequence[tuple[Model, Job[R]]], finished: Callable[[Model, Job[R], R], None]
    ) -> None:
        machine, step = machine_for(self.cc, self.runner), self.jobs or usable_cores()
        measurements = Measurements(machine, self.notify)
        for start in range(0, len(tasks), step):
            with temporary_directory({}) as root:
                wave = {root / str(i): job for i, (_, job) in enumerate(tasks[start:][:step])}
                for folder, job in self._prepared(wave).items():
                    self.progress(f"timing {job.label}")
                    site = Site(machine, folder, measurements, self.notify, self.progress)
                    finished(machine.model, wave[folder], job.run(site))

    def _prepared(self, jobs: dict[Path, Job[R]]) -> dict[Path, Job[R]]:
        heavy = sorted((path for path in jobs if jobs[path].effort), key=lambda p: -jobs[p].effort)
        if not heavy:
            return jobs
        # Writing C takes about as long as compiling it, so threads would not do.
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(len(heavy), context, _die_on_interrupt) as pool:
            try:
                futures = {
                    path: pool.submit(_prepare, jobs[path], self.cc, self.runner, path)
                    for path in heavy
                }
                while waiting := {path: x for path, x in futures.items() if not x.done()}:
                    self.progress(f"building {', '.join(jobs[path].label for path in waiting)}")
                    wait(waiting.values(), _HEARTBEAT, FIRST_COMPLETED)
                return jobs | {path: future.result() for path, future in futures.items()}
            except BrokenProcessPool:
                raise ToolError("a building process was killed.", "Check free memory.") from None
            finally:
                pool.shutdown(cancel_futures=True)


def _prepare(job: Job[R], cc: str | None, runner: str | None, folder: Path) -> Job[R]:
    """Returns the job, since this is another process."""
    job.prepare(machine_for(cc, runner), folder)
    return job


def _die_on_interrupt() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def folder_names(models: Iterable[Model]) -> dict[Model, str]:
    """A short name for each, or an empty one where there is only one model."""
    distinct = sorted(set(models))
    words = [re.sub(r"\W+", "_", model.cpu.split()[0]) for model in distinct]
    return {
        model: (word + f"-{digest(*model)[:6]}" * (words.count(word) > 1)) * (len(distinct) > 1)
        for model, word in zip(distinct, words, strict=True)
    }
