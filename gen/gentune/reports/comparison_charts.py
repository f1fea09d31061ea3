"""Comparisons as charts: an overview, and one for each operation."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, product

from gentune.measure.results import DEFAULT, Comparison, Figure
from gentune.reports.charts import COLOURS, GREY, MARKERS, Dot, Frame, Style, dot_chart
from gentune.reports.comparison import machines, operations
from gentune.reports.page import machine_lines, mark
from gentune.reports.sheets import ratio

_PEER_MARKERS = (13, 9, 11)
_METHOD_MARKERS = (6, 4, 8, 12, 10, 2, 1, 7, 5, 3)
_SHOWCASE = ("public_key", "ecdh")  # the overview prefers these, where they are as common as any
_SPEEDUPS = "A ratio is the speed against the fastest peer on the same target, in the same run."


def comparison_charts(comparisons: Sequence[Comparison]) -> dict[str, str]:
    several = len(machines(comparisons)) > 1
    charts = (_across_machines if several else _overview)(comparisons)
    for op in operations(comparisons):
        charts |= _by_kernel_and_method(comparisons, op)
    return charts


class _View:
    """The figures of some operations, and the rows of the targets that have them."""

    def __init__(self, comparisons: Sequence[Comparison], ops: Sequence[str]) -> None:
        self.figures = [(c, f) for c in comparisons for f in c.figures if f.operation in ops]
        self._labels = {c.target: _label(c) for c, _ in self.figures}
        self.rows = list(self._labels.values())
        self.footnotes = machine_lines((c.origin for c, _ in self.figures), machines(comparisons))
        self.heading = "curve: bits of security" * any(c.security_bits for c, _ in self.figures)
        peers = dict.fromkeys(f.implementation for _, f in self.figures if f.is_peer)
        self.peers = {n: Style(n, GREY, m) for n, m in zip(peers, cycle(_PEER_MARKERS))}

    def row(self, comparison: Comparison) -> int:
        return list(self._labels).index(comparison.target)


def _label(comparison: Comparison) -> str:
    alias = f" ({comparison.alias})" if 0 < len(comparison.alias) <= 8 else ""
    bits = f": {comparison.security_bits}" if comparison.security_bits else ""
    return comparison.target + alias + bits


def _commonest(comparisons: Sequence[Comparison]) -> list[str]:
    """Two operations; on curves, if any target is one."""
    ours = [c for c in comparisons if any(not f.is_peer for f in c.figures)] or comparisons
    curves = [c for c in ours if c.security_bits]
    ops = operations(curves or ours)
    ops = [op for op in ops if not (curves and op.startswith("block_"))] or ops
    targets = Counter(op for c in ours for op in operations([c]))
    return sorted(ops, key=lambda op: (-targets[op], op not in _SHOWCASE))[:2]


def _overview(comparisons: Sequence[Comparison]) -> dict[str, str]:
    ops = _commonest(comparisons)
    view = _View(comparisons, ops)
    counts = {f.n for _, f in view.figures if f.implementation == DEFAULT}
    batch = f"{max(counts)} at a time" if len(counts - {1}) == 1 else "in batches"
    many = Style(f"gen-tune, {batch}", COLOURS[0], MARKERS[0])
    one = Style("gen-tune, one at a time", COLOURS[1], MARKERS[1])

    def dots(op: str) -> Iterator[Dot]:
        for each, figure in view.figures:
            if figure.operation == op and figure.is_peer:
                yield Dot(view.peers[figure.implementation], view.row(each), figure.timing)
            elif figure.operation == op and figure.implementation == DEFAULT:
                style, note = one if figure.n == 1 else many, _speedup(each, figure)
                yield Dot(style, view.row(each), figure.timing, note)

    panels = {op: list(dots(op)) for op in ops}
    styles = _used([many, one, *view.peers.values()], panels.values())
    footnotes = [_SPEEDUPS] * bool(view.peers) + view.footnotes
    title = "Cycles for each operation, as a default context runs it; further left is faster"
    frame = Frame("compare_overview", title, styles, footnotes)
    return dot_chart(frame, view.heading, view.rows, panels, 24) if styles else {}


def _across_machines(comparisons: Sequence[Comparison]) -> dict[str, str]:
    ops, names = _commonest(comparisons), machines(comparisons)
    view = _View(comparisons, ops)
    styles = {n: Style(n, c, m) for n, c, m in zip(names, cycle(COLOURS), cycle(MARKERS))}
    panels: dict[str, list[Dot]] = {}
    for is_single, op in product((False, True), ops):
        own = [(each, figure) for each, figure in view.figures if figure.operation == op]
        shown = [x for x in own if x[1].implementation == DEFAULT and (x[1].n == 1) == is_single]
        if shown:
            shown += [x for x in own if all(other.is_peer for other in x[0].figures)]
            panels[f"{op}, {'one at a time' if is_single else 'in batches'}"] = [
                Dot(
                    styles[each.origin.machine],
                    view.row(each) + _offset(names.index(each.origin.machine), len(names)),
                    figure.timing,
                )
                for each, figure in shown
            ]
    has_prime_curves = any(all(f.is_peer for f in each.figures) for each, _ in view.figures)
    title = "Cycles on each machine, as a default context runs; further left is faster"
    footnotes = [
        "P-256 and X25519 are OpenSSL's, one at a time."
    ] * has_prime_curves + view.footnotes
    frame = Frame("compare_overview", title, _used(styles.values(), panels.values()), footnotes)
    return dot_chart(frame, view.heading, view.rows, panels, 14 + 7 * len(names)) if panels else {}


def _by_kernel_and_method(comparisons: Sequence[Comparison], op: str) -> dict[str, str]:
    """A colour for each kernel, and a marker for each family of methods."""
    view = _View(comparisons, [op])
    ours = [figure for _, figure in view.figures if figure.is_kernel]
    kernels = dict(zip(sorted({_kernel(figure) for figure in ours}), cycle(COLOURS)))
    # Hollow markers stay legible where they overlap.
    markers = dict(zip(sorted({_family(figure) for figure in ours}), cycle(_METHOD_MARKERS)))
    names = machines(comparisons)
    own = {
        name: sorted(
            {_kernel(f) for c, f in view.figures if f.is_kernel and c.origin.machine == name}
        )
        for name in names
    }
    panels: dict[str, list[Dot]] = {}
    for each, figure in view.figures:
        row: float = view.row(each)
        machine = each.origin.machine
        if figure.is_kernel:
            style = Style("", kernels[_kernel(figure)], markers[_family(figure)])
            row += _offset(own[machine].index(_kernel(figure)), len(own[machine]))
        elif figure.is_peer:
            style = view.peers[figure.implementation]
        else:
            continue
        title = f"{mark(machine, names)} {each.origin.cpu}" * (len(names) > 1)
        panels.setdefault(title, []).append(Dot(style, row, figure.timing))
    has_methods = any(markers)
    legend = [
        Style(name, colour, 0 if has_methods else _METHOD_MARKERS[0], weight=7)
        for name, colour in kernels.items()
    ]
    legend += view.peers.values()
    legend += [
        Style(name, "#000000", marker, starts_line=i == 0)
        for i, (name, marker) in enumerate(markers.items())
        if name
    ]
    by = "kernel (colour) and method (shape)" if has_methods else "kernel"
    frame = Frame(f"compare_{op}", f"{op} by {by}; further left is faster", legend, view.footnotes)
    height = max(24, 12 * max(map(len, own.values())))
    return dot_chart(frame, view.heading, view.rows, panels, height) if panels else {}


def _kernel(figure: Figure) -> str:
    return figure.implementation + (", one at a time" if figure.n == 1 else "")


def _family(figure: Figure) -> str:
    """The methods without their widths."""
    return "+".join(name.rstrip("0123456789") for name in figure.method.split("+"))


def _speedup(comparison: Comparison, figure: Figure) -> str:
    peers = [f.cycles for f in comparison.figures if f.is_peer and f.operation == figure.operation]
    return ratio(min(peers) / figure.cycles) if peers else ""


def _offset(index: int, count: int) -> float:
    """Series lie one above the other within their row, so that none hides another."""
    return 0.8 * ((index + 0.5) / count - 0.5)


def _used(styles: Iterable[Style], panels: Iterable[Sequence[Dot]]) -> list[Style]:
    drawn = {dot.style for dots in panels for dot in dots}
    return [style for style in styles if style in drawn]
