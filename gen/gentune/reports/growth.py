"""A sweep as a table, as sentences, and as the chart of cycles against the field's size."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import cycle, pairwise

from gentune.measure.results import SweptField
from gentune.measure.sweep import fit, leads
from gentune.reports.charts import COLOURS, GREY, MARKERS, WIDTH, Frame, Place, Style, log_ticks
from gentune.reports.latex import Table, for_paper
from gentune.reports.page import machine_lines, mark
from gentune.reports.sheets import NOISY_KEY, Sheet, marked, number, to_csv

_PLOT_HEIGHT, _AXIS = 440, 62
_LIMIT = (
    "A limit is the time that the fewest known gates or word products would take at the issue rate "
    "measured beside them."
)
KEY = (
    "Cycles are core cycles for each element of block_mul, in the best sample; the spread is how "
    f"far the median lies above that. {_LIMIT} {NOISY_KEY}"
)


@dataclass
class _Series:
    """One kernel on one machine, by size."""

    cycles: dict[int, float] = field(default_factory=dict)
    limits: dict[int, float] = field(default_factory=dict)
    limit: str = ""


def by_machine(fields: Sequence[SweptField]) -> dict[str, list[SweptField]]:
    machines: dict[str, list[SweptField]] = {each.origin.machine: [] for each in fields}
    for each in sorted(fields, key=lambda each: each.degree):
        machines[each.origin.machine].append(each)
    return machines


def _series(fields: Sequence[SweptField]) -> dict[str, _Series]:
    """By kernel. A size that was measured twice counts with its best."""
    found: dict[str, _Series] = {}
    for each in fields:
        for product in each.products:
            series = found.setdefault(product.kernel, _Series())
            if product.cycles < series.cycles.get(each.degree, float("inf")):
                series.cycles[each.degree] = product.cycles
                if product.limit and product.limit_cycles:
                    series.limits[each.degree], series.limit = product.limit_cycles, product.limit
    return found


def findings(fields: Sequence[SweptField]) -> Iterator[str]:
    """On one machine."""
    for kernel, series in _series(fields).items():
        if law := fit(series.cycles):
            formula = f"{law.factor:.3g} m^{law.exponent:.2f}"
            yield f"{kernel} takes about {formula} cycles, fitted on m = {law.first} to {law.last}."
    runs = leads(fields)
    if len(runs) == 1:
        yield f"There is no crossover: {runs[0].backend} is faster at every size measured."
    for before, after in pairwise(runs):
        yield (
            f"Crossover: {before.backend} is faster at m = {before.last}, "
            f"and {after.backend} at m = {after.first}."
        )


def growth_sheet(machine: str, fields: Sequence[SweptField], choices: bool) -> Sheet:
    rows = [
        {
            "m": str(each.degree),
            "kernel": product.kernel,
            "cycles": marked(product.timing),
            "spread": f"{product.timing.noise:.0%}",
            "limit": number(product.limit_cycles),
            "of limit": f"{product.limit_cycles / product.cycles:.0%}"
            if product.limit_cycles
            else "",
            "winner": (product.choices + ", not searched" * (not product.searched)) * choices,
        }
        for each in fields
        for product in each.products
    ]
    return Sheet(machine, rows, ("kernel", "winner"))


def paper_tables(machine: str, fields: Sequence[SweptField]) -> Iterator[Table]:
    sheet = growth_sheet(machine, fields, choices=False)
    rows = [{key: x for key, x in row.items() if key != "spread"} for row in sheet.rows]
    caption = f"Cycles for a product in a field of degree m, on {machine}."
    return for_paper(caption, replace(sheet, rows=rows), {"limit": _LIMIT})


def growth_csv(fields: Sequence[SweptField]) -> str:
    return to_csv(
        [
            {"m": each.degree, "modulus": each.modulus, **asdict(product), **asdict(each.origin)}
            for each in fields
            for product in each.products
        ]
    )


def growth_charts(fields: Sequence[SweptField]) -> dict[str, str]:
    """On the paper's linear axes, and on logarithmic ones, where small sizes can be read too."""
    machines = by_machine(fields)
    lines: list[tuple[Style, Sequence[tuple[float, float]]]] = []
    colours, markers = cycle(COLOURS), cycle(MARKERS)
    on = {x: f" on {mark(x, [*machines])}" * (len(machines) > 1) for x in machines}
    for machine, own in machines.items():
        for kernel, series in _series(own).items():
            style = Style(kernel + on[machine], colour := next(colours), next(markers))
            lines.append((style._replace(starts_line=True), [*series.cycles.items()]))
            if law := fit(series.cycles):
                sizes = (law.first + (law.last - law.first) * i / 40 for i in range(41))
                curve = [(m, law.factor * m**law.exponent) for m in sizes]
                lines.append((Style(f"fit, exponent {law.exponent:.2f}", colour, 0), curve))
            if len(series.limits) > 1:
                style = Style(f"{series.limit} limit", colour, 0, dashes="(4, 5)")
                lines.append((style, [*series.limits.items()]))
    footnotes = machine_lines((each.origin for each in fields), [*machines])
    products = ((each.degree, product) for each in fields for product in each.products)
    noisy = [(m, product.cycles) for m, product in products if product.timing.is_noisy]
    footnotes += [NOISY_KEY] * bool(noisy)
    crossovers = [
        (before.last, after.first, f"crossover{on[x]}: {after.backend} wins from m = {after.first}")
        for x, own in machines.items()
        for before, after in list(pairwise(leads(own)))[-1:]
    ]
    title = "Cycles for a product in GF(2^m), with its reduction"
    xs, ys = zip(*(point for _, points in lines for point in points), strict=True)
    charts: dict[str, str] = {}
    for name, is_log in (("sweep_linear", False), ("sweep_log", True)):
        frame = Frame(name, title, [style for style, _ in lines], footnotes, columns=3)
        height = frame.height(_PLOT_HEIGHT + _AXIS)
        top, bottom = frame.top / height, (frame.top + _PLOT_HEIGHT) / height
        spans = [(min(v) / 1.15, max(v) * 1.15) if is_log else (0, max(v) * 1.04) for v in (xs, ys)]
        charts |= frame.script(
            "growth",
            _PLOT_HEIGHT + _AXIS,
            place=Place(80 / WIDTH, 1 - 24 / WIDTH, 1 - top, 1 - bottom),
            lines=lines,
            noisy=noisy,
            crossovers=crossovers,
            spans=spans,
            ticks=[log_ticks(low, high, 15) for low, high in spans] if is_log else None,
            grey=GREY,
        )
    return charts
