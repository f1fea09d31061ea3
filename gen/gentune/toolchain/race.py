"""Compiles timing cases side by side, then times them alone and interleaved."""

import hashlib
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gentune.codegen.render import render
from gentune.data import data_folder
from gentune.errors import ToolError
from gentune.toolchain.machine import Machine, support_headers
from gentune.toolchain.temporary import put_files

_USUAL_TIMER_SECONDS = 0.2  # to compile timing.c, on a desktop that is a little busy
NOISY = 0.15  # the noise beyond which a figure is marked


class Case(NamedTuple):
    """Variant `which` of the C functions UNIT_open and UNIT_run, as timing.h has them."""

    unit: str
    which: int
    label: str


class Timing(NamedTuple):
    cycles: float  # core cycles, the best of all samples
    median: float

    @property
    def noise(self) -> float:
        return self.median / self.cycles - 1

    @property
    def is_noisy(self) -> bool:
        return self.noise > NOISY

    def per(self, count: float) -> "Timing":
        return Timing(self.cycles / count, self.median / count)


class Harness:
    """A folder in which to build and run races. It compiles each distinct source once."""

    def __init__(self, machine: Machine, folder: Path) -> None:
        self.machine, self.folder = machine, folder
        sources = (data_folder("runtime") / "harness/timing").glob("*.[ch]")
        timing = {path.name: path.read_text("utf-8") for path in sources}
        put_files(folder, support_headers() | timing)
        self._timer = self._build_timer()

    def _build_timer(self) -> list[Path]:
        uncached, start = replace(self.machine.compiler, uses_cache=False), time.monotonic()
        # Its chain of additions takes one cycle each only when optimised, whatever --cc asks for.
        timer = uncached.compile([self.folder / "timing.c"], self.folder, ["-O2"])
        # A first run also loads the compiler, so the estimate is capped.
        self.slowness = min(6, max(0.4, (time.monotonic() - start) / _USUAL_TIMER_SECONDS))
        return timer

    def compile(self, sources: Sequence[str]) -> list[Path]:
        """Objects for C texts. What those include must never change."""
        paths = {self.folder / f"u{digest(text)}.c": text for text in sources}
        fresh = {path.name: text for path, text in paths.items() if not path.exists()}
        put_files(self.folder, fresh)
        self.machine.compiler.compile([self.folder / name for name in fresh], self.folder)
        return [path.with_suffix(".o") for path in paths]

    def race(
        self,
        objects: Sequence[Path],
        cases: Sequence[Case],
        seconds: float,
        libraries: Sequence[str] = (),
        extra_source: str = "",
        keep: int = 0,
    ) -> list[Timing]:
        """With `keep`, the slower half drops out again and again, until so many are left."""
        return next(self.races(objects, cases, seconds, libraries, extra_source, keep))

    def races(
        self,
        objects: Sequence[Path],
        cases: Sequence[Case],
        seconds: float,
        libraries: Sequence[str] = (),
        extra_source: str = "",
        keep: int = 0,
    ) -> Iterator[list[Timing]]:
        """The same race again and again, each time in a fresh process."""
        main, values = self.folder / "race.c", {"seconds": seconds, "keep": keep or len(cases)}
        main.write_text(extra_source + render("harness/timing/race.c.j2", cases=cases, **values))
        inputs = [main, *self._timer, *dict.fromkeys(objects)]
        program = self.machine.compiler.link(inputs, self.folder / "race", libraries)
        return self._runs(program, cases, seconds)

    def _runs(self, program: Path, cases: Sequence[Case], seconds: float) -> Iterator[list[Timing]]:
        while True:
            yield self._run(program, cases, seconds)

    def _run(self, program: Path, cases: Sequence[Case], seconds: float) -> list[Timing]:
        timings = []
        # A runner may print lines of its own.
        output = self.machine.output(program, seconds)
        lines = re.findall(r"^timing: (.*?)\r?$", output, re.MULTILINE)
        if len(lines) != len(cases):
            raise ToolError("a timing program's output was cut short.", "Check the runner.")
        for case, line in zip(cases, lines, strict=True):
            if line == "wrong":
                raise self._wrong(case)
            timings.append(Timing(*map(float, line.split())))
        return timings

    def _wrong(self, case: Case) -> ToolError:
        return ToolError(
            f"{case.label} gave a wrong result, so nothing was timed or written.",
            f"Try another compiler than {self.machine.compiler.version}, and report this.",
        )


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:20]
