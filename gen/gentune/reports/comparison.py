"""Comparisons as tables: every figure, or only the winners."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields, replace

from gentune.formats.curves.genus2 import instances
from gentune.measure.results import Comparison, Counts, Figure, speedups
from gentune.reports.latex import Table, for_paper
from gentune.reports.sheets import NOISY_KEY, Sheet, marked, ratio, to_csv

_WORDS = ("target", "on", "method")
_COUNT_HEADINGS = ("M", "S", "C", "I", "b")
KEY = (
    "Cycles are core cycles for each item of a call with n items, in the best sample; the spread "
    "is how far the median lies above that. M, S, C and I count each item's field products, "
    "squares, linear maps and inversions, and b its operations in a tower's base field. Code, "
    "table and context are bytes. Security is half the bits of the order; in genus 2, the bits "
    f"of Pollard's rho. {NOISY_KEY}"
)
_ONLY_IN_DATA = ("spread", "code", "table", "context", "C", "b")
_HEADINGS = {"on": "kernel"}
_IN_GENUS_2 = "In genus 2 it is the bits of Pollard's rho."
_NOTES = {
    "security": "Security is half the bits of the order.",
    "n": "A call takes n items.",
    "M": "M counts field products.",
    "S": "S counts squares.",
    "I": "I counts inversions, which a batch shares.",
    "vs": "A ratio is the speed against that library, in the same run.",
}


def in_order(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Curves by security, then fields. Targets that share a name get their fingerprints."""
    names = Counter(name for name, _ in {(c.target, c.fingerprint) for c in comparisons})
    named = [
        replace(c, target=f"{c.target} {c.fingerprint}") if names[c.target] > 1 else c
        for c in comparisons
    ]
    return sorted(named, key=lambda c: (c.security_bits is None, c.security_bits or 0))


def operations(comparisons: Sequence[Comparison]) -> list[str]:
    """Those on curves first."""
    names = dict.fromkeys(figure.operation for each in comparisons for figure in each.figures)
    return sorted(names, key=lambda name: name.startswith(("block_", "field_")))


def machines(comparisons: Sequence[Comparison]) -> list[str]:
    return list(dict.fromkeys(each.origin.machine for each in comparisons))


def sheets(comparisons: Sequence[Comparison], machine: str, whole: bool) -> dict[str, Sheet]:
    """By operation."""
    own = [each for each in comparisons if each.origin.machine == machine]
    return {
        op: Sheet(op, [row for each in own for row in _rows(each, op, whole)], _WORDS)
        for op in operations(own)
    }


def paper_tables(comparisons: Sequence[Comparison], machine: str) -> Iterator[Table]:
    """The winners, with the columns that a paper has room for."""
    is_genus2 = any(each.target in {x.name for x in instances()} for each in comparisons)
    notes = _NOTES | ({"security": f"{_NOTES['security']} {_IN_GENUS_2}"} if is_genus2 else {})
    for op, sheet in sheets(comparisons, machine, False).items():
        rows = [
            {_HEADINGS.get(k, k): x for k, x in row.items() if k not in _ONLY_IN_DATA}
            for row in sheet.rows
        ]
        caption = f"Cycles for each item of {op}, on {machine}."
        yield from for_paper(caption, Sheet(op, rows, (*_WORDS, "kernel")), notes)


def winners(figures: Sequence[Figure]) -> list[Figure]:
    """The fastest kernel and method for a batch, and for one item."""
    ours = sorted((each for each in figures if each.is_kernel), key=lambda each: each.cycles)
    best = {each.n == 1: each for each in reversed(ours)}
    return [best[is_single] for is_single in sorted(best)]


def _rows(comparison: Comparison, op: str, whole: bool) -> Iterator[dict[str, str]]:
    figures = [each for each in comparison.figures if each.operation == op]
    peers = [each for each in figures if each.is_peer]
    ranked = sorted(figures, key=lambda each: (each.is_peer, each.n == 1, each.cycles))
    for figure in ranked if whole else winners(figures) or peers:
        counts = asdict(figure.counts).values() if figure.counts else [0] * len(_COUNT_HEADINGS)
        sizes = {"code": figure.code_bytes, "table": figure.table_bytes}
        sizes["context"] = figure.context_bytes
        yield {
            "target": comparison.target,
            "security": str(comparison.security_bits or ""),
            "on": figure.implementation,
            "method": figure.method,
            "n": str(figure.n),
            "cycles": marked(figure.timing),
            "spread": f"{figure.spread:.0%}",
            **dict(zip(_COUNT_HEADINGS, map(_count, counts), strict=True)),
            **{key: "" if size is None else f"{size:,}" for key, size in sizes.items()},
            **{f"vs {peer}": ratio(x) for peer, x in speedups(figure, peers).items()},
        }


def _count(value: float) -> str:
    """A shared inversion leaves fractions."""
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}" if value else ""


def comparison_csv(comparisons: Sequence[Comparison]) -> str:
    no_counts = dict.fromkeys(field.name for field in fields(Counts))
    return to_csv(
        [
            {
                **{"target": each.target, "security_bits": each.security_bits},
                **{"operation": figure.operation, "implementation": figure.implementation},
                **{"method": figure.method, "n": figure.n, "cycles": figure.cycles},
                **{"median": figure.median, "spread_percent": round(100 * figure.spread, 1)},
                **(asdict(figure.counts) if figure.counts else no_counts),
                **{"code_bytes": figure.code_bytes, "table_bytes": figure.table_bytes},
                **{"context_bytes": figure.context_bytes, **asdict(each.origin)},
            }
            for each in comparisons
            for figure in each.figures
        ]
    )
