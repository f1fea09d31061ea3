"""A simulated core as a machine, and its counts as one more way to time candidates."""

import importlib.util
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gentune.data import data_folder
from gentune.errors import InputError, ToolError
from gentune.isa.cpus import CORES, Core
from gentune.toolchain.compiler import Compiler, find_compiler
from gentune.toolchain.machine import Machine, find_machine
from gentune.toolchain.race import Case, Harness, Timing
from gentune.toolchain.temporary import temporary_directory

if TYPE_CHECKING:
    from gentune.toolchain.simulation.processor import Processor

HOME = data_folder("runtime") / "harness"
_SECTIONS = ("-ffunction-sections", "-fdata-sections", "-fno-stack-protector")


@dataclass(frozen=True)
class _BareCompiler(Compiler):
    """Its programs get a few functions of a C library, and no operating system."""

    def link(self, inputs: Sequence[Path], program: Path, flags: Sequence[str] = ()) -> Path:
        sources = [HOME / "libc" / "libc.c", HOME / "simulation" / "board.c"]
        with temporary_directory({}) as folder:
            library = self.compile(sources, folder, ["-O2", "-ffreestanding", "-w"])
            return super().link([*inputs, *library], program, flags)


@dataclass(frozen=True, kw_only=True)
class Simulator(Machine):
    core: Core

    @property
    def identification(self) -> str:
        line = f"architecture: {self.core.architecture}"
        return f'#include <stdio.h>\nstatic void identify(void) {{ puts("{line}"); }}\n'

    @cached_property
    def cpu(self) -> str:
        return f"a simulated {self.core.name}"

    def load(self, program: Path) -> "Processor":
        from gentune.toolchain.simulation.processor import Processor

        return Processor(program, self.core.elf_machine)

    def run(self, program: Path, seconds: float = 0) -> "subprocess.CompletedProcess[str]":
        processor = self.load(program)
        status = processor.call("main")
        printed = processor.text(processor.addresses["printed"], 1 << 16)
        return subprocess.CompletedProcess([str(program)], status, printed, "")


class Counter(Harness):
    """A race in which each case runs once, since its count never varies."""

    machine: Simulator

    def __init__(self, machine: Simulator, folder: Path) -> None:
        super().__init__(machine, folder)
        self._counts: dict[tuple[str, int], int] = {}

    def _build_timer(self) -> list[Path]:
        self.slowness = 1
        source = HOME / "simulation" / "cases.c"
        return self.machine.compiler.compile([source], self.folder, [f"-I{HOME / 'timing'}"])

    def _runs(self, program: Path, cases: Sequence[Case], seconds: float) -> Iterator[list[Timing]]:
        from gentune.toolchain.simulation.cycles import cost

        processor, core = self.machine.load(program), self.machine.core.name
        processor.call("main")
        for i, case in enumerate(cases):
            if case[:2] not in self._counts:
                if not processor.call("open_case", i):
                    raise self._wrong(case)
                self._counts[case[:2]] = cost(core, processor, processor.trace("run_case"))
        while True:
            yield [Timing(*2 * [self._counts[case[:2]]]) for case in cases]


def harness_for(machine: Machine, folder: Path) -> Harness:
    return Counter(machine, folder) if isinstance(machine, Simulator) else Harness(machine, folder)


def chosen_machine(cc: str | None, runner: str | None, core: str | None) -> Machine:
    """That which `--cc`, `--runner` and `--simulate` describe."""
    if core is None:
        return find_machine(cc, runner)
    if runner:
        raise InputError("--simulate runs programs here, and --runner elsewhere.", "Drop one.")
    if not all(map(importlib.util.find_spec, ("unicorn", "capstone"))):
        raise ToolError(
            "--simulate needs Unicorn and Capstone, which are not both installed.",
            "Install gen-tune's `simulate` extra.",
        )
    simulator = Simulator(_for_core(find_compiler(cc or "clang"), CORES[core]), core=CORES[core])
    assert simulator.facts  # so that a compiler that cannot serve is named at once
    return simulator


def _for_core(compiler: Compiler, core: Core) -> Compiler:
    """clang is given the core, before any flags of the user's. Any other must be made for it."""
    program, *flags = compiler.command
    link = ["-nostdlib", "-static", "-Wl,-e,main"]
    if "clang" in compiler.version:
        flags = [*core.flags.split(), "-nostdlibinc", *flags]
        link.append("-fuse-ld=lld")
    else:
        link.append("-lgcc")
    command = (program, *flags)
    library = ("-isystem", str(HOME / "libc"), *_SECTIONS)
    return _BareCompiler(command, compiler.version, tuple(link), support_flags=library)
