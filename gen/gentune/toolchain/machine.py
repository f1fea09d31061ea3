"""The machine that compiled programs run on: this one, or one behind `--runner`."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import archspec.cpu

from gentune.backends.kernels import ALL_KERNELS, KERNELS, Kernel
from gentune.codegen.platform import default_test, platform_headers
from gentune.codegen.render import render, runtime
from gentune.errors import ToolError
from gentune.isa.table import ISAS
from gentune.toolchain.compiler import Compiler, find_compiler
from gentune.toolchain.process import Timeout
from gentune.toolchain.runner import Runner, possible_runners
from gentune.toolchain.temporary import temporary_directory

Facts = Mapping[str, Sequence[str]]


class Model(NamedTuple):
    """A kind of machine. Timings on two machines of one model are taken to be comparable."""

    cpu: str
    compiler: str

    def __str__(self) -> str:
        return f"{self.cpu}, {self.compiler}"


@dataclass(frozen=True)
class Machine:
    compiler: Compiler
    runner: Runner = field(default_factory=Runner)

    @property
    def identification(self) -> str:
        """The C that says what machine it is."""
        return runtime("harness/identify.h")

    @cached_property
    def facts(self) -> Facts:
        """What a small program finds out where it runs; see templates/harness/probe.c.j2."""
        files = support_headers() | {"identify.h": self.identification}
        kernels = {k: default_test(k, ALL_KERNELS.values()) for k in ALL_KERNELS.values()}
        files["probe.c"] = render("harness/probe.c.j2", kernels=kernels)
        with temporary_directory(files) as home:
            objects = self.compiler.compile([home / "probe.c"])
            lines = self.output(self.compiler.link(objects, home / "probe")).splitlines()
        facts: dict[str, list[str]] = {}
        for key, _, value in (line.partition(":") for line in lines):
            printable = "".join(filter(str.isprintable, value))
            facts.setdefault(key.strip(), []).append(" ".join(printable.split()))
        if "architecture" not in facts:
            raise ToolError("the compiled program `probe` gave no answer.", self.runner.hint)
        return facts

    @property
    def architecture(self) -> str:
        return self.facts["architecture"][0]

    @property
    def emulator(self) -> str | None:
        """What stands in for the CPU, if anything is seen to. Timings mean nothing under one."""
        return self.runner.emulator or next(iter(self.facts.get("emulator", ())), None)

    @cached_property
    def cpu(self) -> str:
        """The name under which measurements are cached, and which a plan records."""
        if self.runner.command or self.emulator:
            family, brand = self.architecture, ", ".join(dict.fromkeys(self.facts.get("cpu", ())))
        else:
            family, brand = str(archspec.cpu.host()), (archspec.cpu.brand_string() or "").strip()
        return f"{family} ({brand})" if brand else family

    @property
    def model(self) -> Model:
        return Model(self.cpu, self.compiler.identity)

    @cached_property
    def kernels(self) -> Sequence[Kernel]:
        """The binary kernels that it runs."""
        return list(filter(self.runs, KERNELS.values()))

    def runs(self, kernel: Kernel) -> bool:
        """Whether the compiler builds it and the CPU runs it, found as a bundle finds it."""
        return kernel.name in self.facts.get("kernel", ())

    def prefers(self, kernel: Kernel) -> bool:
        """Whether a default context may choose it."""
        return kernel.name in self.facts.get("default", ())

    def run(self, program: Path, seconds: float = 0) -> "subprocess.CompletedProcess[str]":
        return self.runner.run(program, seconds)

    def output(self, program: Path, seconds: float = 0) -> str:
        done = self.run(program, seconds)
        if done.returncode:
            raise ToolError(
                f"the compiled program `{program.name}` failed (status {done.returncode}).",
                f"{done.stderr.strip()}\n{self.runner.hint}".strip(),
            )
        return done.stdout


def find_machine(cc: str | None = None, runner: str | None = None) -> Machine:
    """The machine that `--cc` and `--runner` describe, once a program has run on it.

    Programs are linked statically if they run no other way, as where the C library differs.
    """
    runners, compiler = possible_runners(runner), find_compiler(cc)
    failures = []
    for linker in (compiler, replace(compiler, link_flags=("-static",))):
        for machine in (Machine(linker, each) for each in runners):
            try:
                if machine.facts:
                    return machine
            except Timeout:
                raise
            except ToolError as failure:
                failures.append(failure)
    raise failures[0]


def support_headers() -> dict[str, str]:
    """What a program needs to use instruction sets and detect them, outside any bundle."""
    return {"NAME_compiler.h": runtime("core/compiler.h"), **platform_headers(ISAS)}
