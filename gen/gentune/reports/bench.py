"""Prints benchmarks as tables or as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from gentune import __version__
from gentune.measure.bench import Benchmark
from gentune.measure.candidates import BATCH
from gentune.measure.papers import PaperRow
from gentune.measure.results import Figure, printable, speedups
from gentune.measure.routing import Route
from gentune.measure.rows import PRODUCTS
from gentune.reports.sheets import NOISY_KEY, Sheet, marked, print_sheet, print_table, speedup

VERSION = 1


def print_json(benchmarks: Sequence[Benchmark], command: str) -> None:
    header = {"format": "gen-tune bench", "version": VERSION, "generator": __version__}
    records = [asdict(b) | {"figures": [_record(b, f) for f in b.figures]} for b in benchmarks]
    print(json.dumps(header | {"command": command, "benchmarks": records}, indent=1))


def _record(benchmark: Benchmark, figure: Figure) -> dict[str, object]:
    return {
        **{"operation": figure.operation, "implementation": figure.implementation},
        **{"n": figure.n, "cycles": figure.cycles, "noise": figure.spread},
        "speedups": speedups(figure, benchmark.figures),
        "share_of_limit": _share_of_limit(benchmark, figure),
        "method": figure.method,
    }


def _share_of_limit(benchmark: Benchmark, figure: Figure) -> float | None:
    """A default context is held to the best of its kernels' limits."""
    limits = {note.kernel: note.limit_cycles for note in benchmark.kernels if note.limit_cycles}
    if figure.operation == "block_mul" and figure.implementation in limits:
        return limits[figure.implementation] / figure.cycles
    if figure.operation in PRODUCTS and limits and not figure.is_peer:
        return PRODUCTS[figure.operation] * min(limits.values()) / figure.cycles
    return None


def print_benchmarks(race: Sequence[Benchmark]) -> None:
    """Each plan's figures and then, if there are several, the plans side by side."""
    for benchmark in race:
        _print_benchmark(benchmark)
    if len(race) > 1:
        unit = f"Simulated {race[0].simulated}" if race[0].simulated else "Cycles"
        title = f"{unit} an item, and the speed against {printable(race[0].plan or '')}"
        print_sheet(Sheet(title, list(_side_by_side(race)), ("operation", "on")))
    if any(figure.timing.is_noisy for benchmark in race for figure in benchmark.figures):
        print(NOISY_KEY, end="\n\n")


def _side_by_side(race: Sequence[Benchmark]) -> Iterator[dict[str, str]]:
    own = ([f for f in each.figures if not f.method.startswith("order")] for each in race)
    tables = [{(f.operation, f.implementation, f.n): f for f in figures} for figures in own]
    for (operation, on, n), first in ((k, f) for k, f in tables[0].items() if not f.is_peer):
        row = {"operation": operation, "on": on, "n": str(n)}
        for benchmark, table in zip(race, tables, strict=True):
            figure = table[operation, on, n]
            gain = "" if figure is first else f" {first.cycles / figure.cycles:5.2f}×"
            row[f" {printable(benchmark.plan or '')}"] = marked(figure.timing) + gain
        yield row


def _print_benchmark(benchmark: Benchmark) -> None:
    name = f"{printable(benchmark.plan)}: " if benchmark.plan else ""
    print(f"{name}{benchmark.target} on {benchmark.cpu}, {benchmark.compiler}")
    for note in benchmark.kernels:
        print(f"  {note.kernel} {note.plan}")
        if note.limit:
            print(
                f"    {note.limit} limit {note.limit_cycles:.2f} cycles"
                f" at {note.issue_rate:.2f} instructions a cycle"
            )
    print_sheet(Sheet("", [_row(benchmark, f) for f in benchmark.figures], ("operation", "on")))
    if benchmark.routes:
        rows = list(map(_route_row, benchmark.routes))
        print_sheet(Sheet("", rows, ("operation", "best forced kernel")))
    for title, members in groupby(benchmark.papers, lambda row: row.table):
        print_sheet(Sheet(title, list(map(_paper_row, members)), ("in the paper", "ours")))


def print_overview(benchmarks: Sequence[Benchmark]) -> None:
    rows = [
        {"": each.target}
        | {k: f"{x:,.1f}" if isinstance(x, float) else str(x or "") for k, x in row.items()}
        for each in benchmarks
        if (row := each.overview)
    ]
    if rows:
        title = "Sizes and security in bits, and times in thousands of cycles"
        print_table(Sheet(title, rows, [""]), wrap=False)


def _row(benchmark: Benchmark, figure: Figure) -> dict[str, str]:
    share = _share_of_limit(benchmark, figure)
    if benchmark.simulated:
        counted = {f"simulated {benchmark.simulated}": f"{figure.cycles:,.0f}"}
        return {"operation": figure.operation, "on": figure.implementation, **counted}
    return {
        "operation": f"{figure.operation} ({figure.method})" if figure.method else figure.operation,
        "on": figure.implementation,
        "n": str(figure.n),
        "cycles an item": f"{figure.cycles:,.{_decimals(figure.cycles)}f}",
        "noise": f"{figure.spread:.0%}" + "*" * figure.timing.is_noisy,
        "of limit": f"{share:.1%}" if share else "",
        **{f"vs {peer}": speedup(x) for peer, x in speedups(figure, benchmark.figures).items()},
    }


def _decimals(cycles: float) -> int:
    return 3 if cycles < 0.2 else 2 if cycles < 1000 else 0


def _route_row(route: Route) -> dict[str, str]:
    return {
        "operation": route.operation,
        "best forced kernel": route.best_kernel,
        "n": str(route.n),
        "its cycles an item": f"{route.best_cycles:,.1f}",
        "a default context's": f"{route.default_cycles:,.1f}",
        "difference": f"{route.default_cycles / route.best_cycles - 1:+.1%}",
    }


def _paper_row(row: PaperRow) -> dict[str, str]:
    cycles = {"printed cycles": row.printed, "crrl here": row.crrl, "ours, n = 1": row.single}
    cycles[f"ours, n = {BATCH}"] = row.batch
    named = {"in the paper": row.name, "ours": row.ours}
    return named | {heading: f"{x:,.0f}" if x else "" for heading, x in cycles.items()}
