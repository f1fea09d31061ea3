"""What a product costs within a user's formula, and how the time to build one grows."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gentune.api.plans import with_formulas
from gentune.codegen.bundle import Options, make_bundle
from gentune.families.registry import family_of
from gentune.formats.curves.target import load_target
from gentune.formats.shipped import complete_plan
from gentune.measure.candidates import Setup, race
from gentune.plan import Plan
from gentune.reports.sheets import Sheet, print_sheet
from gentune.toolchain.machine import Machine, find_machine
from gentune.toolchain.race import Harness
from gentune.toolchain.temporary import temporary_directory
from gentune.toolchain.workloads import Workload

FIELD = Plan(load_target("0x201b"), {})
ITEMS, SECONDS = 4096, 4


def twelve(a: Any, b: Any, c: Any, d: Any) -> tuple[Any, Any]:
    for _ in range(3):
        a, b, c, d = a * b + c, b * c + d, c * d, d * a
    return a + c, b + d


def of_length(operations: int) -> Callable[..., Any]:
    def chain(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
        for _ in range(operations // 4):
            a, b, c = b * c + a, a.square() + c, b
        return a, b

    return chain


def product_cycles(machine: Machine) -> tuple[float, float]:
    """In `field_mul`, and in the formula."""
    plan = with_formulas(FIELD, [twelve])
    kernels = list(filter(machine.runs, family_of(plan.target).kernels.values()))
    with temporary_directory({}) as folder:
        setup = Setup(Harness(machine, folder), complete_plan(plan, kernels), kernels, print)
        workloads = [Workload(name, None, ITEMS) for name in ("field_mul", "twelve")]
        alone, within = race(setup.harness, setup.candidates("t", workloads), SECONDS)
    return alone.cycles, within.cycles / 12


def build_seconds(machine: Machine, operations: int) -> float:
    """Of the processor, with no object cache."""
    started = sum(os.times()[:4])
    plan = with_formulas(FIELD, [of_length(operations)])
    kernels = list(family_of(plan.target).kernels.values())
    files = make_bundle(complete_plan(plan, kernels), Options("t", kernels, ["chain"])).files
    with temporary_directory(files) as folder:
        replace(machine.compiler, uses_cache=False).compile(sorted(folder.glob("*.c")))
    return sum(os.times()[:4]) - started


def main() -> None:
    machine = find_machine()
    build_seconds(machine, 4)  # so that neither length pays for what both share
    pairs = {
        "cycles for a product: in field_mul, and in the formula": product_cycles(machine),
        "seconds to emit and compile: 100 operations, and 1,000": (
            build_seconds(machine, 100),
            build_seconds(machine, 1000),
        ),
    }
    rows = [
        {"measure": name, "first": f"{x:.2f}", "second": f"{y:.2f}", "ratio": f"{y / x:.2f}x"}
        for name, (x, y) in pairs.items()
    ]
    print_sheet(Sheet(f"GF(2^13) on {machine.model}", rows, ("measure",)))


if __name__ == "__main__":
    main()
