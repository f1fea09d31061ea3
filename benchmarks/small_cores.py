"""Simulated cycles on small cores, and what flash and RAM buy on a Cortex-M4.

    python benchmarks/small_cores.py

It runs `emit`, `size` and `bench --simulate`. No figure is from a board.
"""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gentune.isa.cpus import CORES
from gentune.toolchain.compiler import find_compiler
from gentune.toolchain.process import usable_cores

GROUP = ("group_mul", "group_mulgen", "group_sign", "group_verify")
CURVE = ("ecdh", "ecdsa_sign", "ecdsa_verify")
CORES_AND_COMPILERS = {
    "cortex-m4": ("cortex-m4", "clang"),
    "rv64": ("rv64", "clang"),
    "cortex-a55": ("cortex-a55", "clang"),
    "cortex-a55 without PMULL": ("cortex-a55", "clang -march=armv8-a"),
}
SMALL, FAST = "--profile small", "--kernels clmul-thumb2"
CURVE_BUNDLES = [
    *(f"{curve} {SMALL}" for curve in ("K-163", "B-163", "K-233", "B-233")),
    f"B-233 {SMALL} --table-bytes 1K",
    f"B-233 {SMALL} --table-bytes 8K",
    f"B-233 {FAST}",
    f"K-233 {SMALL} --method tau",
    f"K-233 {FAST}",
]
GROUP_BUNDLES = [f"gls254 {x}" for x in (SMALL, f"{SMALL} --table-bytes 4K", FAST)]


def gen_tune(*words: object) -> str:
    command = [sys.executable, "-m", "gentune", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def counts(folder: Path, core: str, cc: str) -> dict[str, float]:
    printed = gen_tune("bench", folder / "plan.json", "--simulate", core, "--cc", cc, "--json")
    figures = json.loads(printed)["benchmarks"][0]["figures"]
    return {figure["operation"]: figure["cycles"] for figure in figures}


def on_core(label: str) -> list[Any]:
    with TemporaryDirectory() as home:
        gen_tune("emit", "gls254", "--ops", ",".join(GROUP), "-o", home)
        found = counts(Path(home), *CORES_AND_COMPILERS[label])
    return [label, CORES[CORES_AND_COMPILERS[label][0]].unit, *map(found.get, GROUP)]


def on_m4(options: str) -> list[Any]:
    shown = GROUP[:2] if options in GROUP_BUNDLES else CURVE
    ops = shown if options in GROUP_BUNDLES else ("keygen", *shown)
    with TemporaryDirectory() as home:
        gen_tune("emit", *options.split(), "--ops", ",".join(ops), "-o", home)
        cc = f"clang -Os {CORES['cortex-m4'].flags}"
        sizes = json.loads(gen_tune("size", home, "--cc", cc, "--json"))
        found = counts(Path(home), "cortex-m4", "clang -Os")
    memory = (sizes[key] for key in ("flash", "context", "stack"))
    return [options, *memory, *(found[op] for op in shown)]


def lines(headings: Iterable[str], rows: Iterable[list[Any]]) -> Iterator[str]:
    yield ""
    for first, *others in (list(headings), *rows):
        cells = (x if isinstance(x, str) else f"{x:,.0f}" for x in others)
        yield f"{first:42}" + "".join(f"{cell:>14}" for cell in cells)


def main() -> None:
    print(f"All simulated, with {find_compiler('clang').version}: cores at -O2, and bundles at -Os")
    memory = ("flash", "context", "stack")
    with ThreadPoolExecutor(usable_cores()) as pool:
        for headings, rows in (
            (("core", "unit", *GROUP), pool.map(on_core, CORES_AND_COMPILERS)),
            (("bundle", *memory, *CURVE), pool.map(on_m4, CURVE_BUNDLES)),
            (("bundle", *memory, *GROUP[:2]), pool.map(on_m4, GROUP_BUNDLES)),
        ):
            print(*lines(headings, rows), sep="\n")


if __name__ == "__main__":
    main()
