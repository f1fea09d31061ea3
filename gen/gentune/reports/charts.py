"""Charts as gnuplot scripts that hold their own data, and draw SVG, PNG and PDF."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gentune.codegen.render import render
from gentune.messages import Notify
from gentune.reports.gnuplot import draw, literal
from gentune.reports.sheets import NOISY_KEY, shortened
from gentune.toolchain.race import Timing

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
GREY = "#666666"
MARKERS = (7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2, 1)  # the same in the SVG and the PNG
WIDTH, LETTER, LINE = 980, 7.2, 19  # pixels
_PANEL_GAP, _AXIS, _PANEL_TITLE = 24, 54, 26
_NOTE_WIDTH = 56


class Style(NamedTuple):
    title: str
    colour: str
    marker: int  # 0 for a line
    dashes: str = "solid"
    weight: float = 1.5  # of a line
    starts_line: bool = False  # in the legend


class Dot(NamedTuple):
    style: Style
    row: float
    timing: Timing
    note: str = ""


class Note(NamedTuple):
    dot: Dot
    cycles: float  # at which it starts, or ends if it is to the left
    is_left: bool


class Place(NamedTuple):
    """As fractions of the picture."""

    left: float
    right: float
    top: float
    bottom: float


@dataclass(frozen=True)
class Frame:
    """What every chart has around its plots."""

    name: str
    title: str
    styles: Sequence[Style]
    footnotes: Sequence[str]
    columns: int = 0  # of the legend; 0 lets its entries flow

    @property
    def legend(self) -> list[tuple[Style, float, float]]:
        """Each entry, with its pixels from the left and from the top."""
        entries, x, y = [], 24.0, 52.0
        for style in self.styles:
            width = 900 / self.columns if self.columns else LETTER * len(style.title) + 42
            if x > 24 and (style.starts_line or x + width > WIDTH):
                x, y = 24, y + LINE
            entries.append((style, x, y))
            x += width
        return entries

    @property
    def top(self) -> float:
        return max((y for _, _, y in self.legend), default=30) + 20

    def script(self, template: str, body_height: float, **values: object) -> dict[str, str]:
        """`body_height` is what the plots take, from `top` down."""
        height = self.height(body_height)
        lines = list(enumerate(reversed(self._lines)))
        text = render(
            f"reports/{template}.gp.j2",
            frame=self,
            width=WIDTH,
            height=height,
            legend=[(style, x / WIDTH, 1 - y / height) for style, x, y in self.legend],
            title_y=1 - 22 / height,
            footnotes=[(line, (14 + 15 * i) / height) for i, line in lines],
            literal=literal,
            **values,
        )
        return {f"{self.name}.gp": text}

    def height(self, body_height: float) -> int:
        return round(self.top + body_height + 12 + 15 * len(self._lines))

    @property
    def _lines(self) -> list[str]:
        return [line for note in self.footnotes for line in textwrap.wrap(note, 155)[:3]]


def dot_chart(
    frame: Frame,
    heading: str,
    rows: Sequence[str],
    panels: Mapping[str, Sequence[Dot]],
    row_height: int,
) -> dict[str, str]:
    """A row for each target, and cycles on one logarithmic scale for all panels."""
    dots = [dot for each in panels.values() for dot in each]
    if any(dot.timing.is_noisy for dot in dots):
        frame = replace(frame, footnotes=[NOISY_KEY, *frame.footnotes])
    labels = [shortened(label, 44) for label in rows]
    left = 22 + LETTER * max(map(len, [heading, *labels]))
    columns = min(2, len(panels))
    width = (WIDTH - left) / columns
    stride = _PANEL_TITLE + row_height * len(rows) + _AXIS
    body = stride * -(-len(panels) // columns)
    height = frame.height(body)
    low, high = min(x.timing.cycles for x in dots), max(x.timing.cycles for x in dots)
    margin = max(1.3, (high / low) ** ((60 if any(dot.note for dot in dots) else 16) / width))
    low, high = low / margin, high * margin
    laid_out = []
    for i, (title, own) in enumerate(panels.items()):
        x, y = left + width * (i % columns), frame.top + stride * (i // columns) + _PANEL_TITLE
        bottom = y + row_height * len(rows)
        place = Place(
            x / WIDTH, (x + width - _PANEL_GAP) / WIDTH, 1 - y / height, 1 - bottom / height
        )
        series = {dot.style: [each for each in own if each.style == dot.style] for dot in own}
        notes = list(_notes(own, (high / low) ** (_NOTE_WIDTH / width)))
        laid_out.append(
            (shortened(title, int(width / LETTER) - 4), place, i % columns == 0, series, notes)
        )
    ticks = log_ticks(low, high, width / 46)
    return frame.script(
        "dots", body, heading=heading, rows=labels, panels=laid_out, span=(low, high), ticks=ticks
    )


def _notes(dots: Sequence[Dot], reach: float) -> Iterator[Note]:
    """A row's first goes to the left and any other to the right, past the dots in its way.
    `reach` is a note's length, as a ratio of cycles."""
    for dot in (each for each in dots if each.note):
        row = [each for each in dots if each.row == dot.row]
        is_left = dot is min((each for each in row if each.note), key=lambda each: each.timing)
        at = dot.timing.cycles
        for other in sorted((each.timing.cycles for each in row), reverse=is_left):
            if 1 < (at / other if is_left else other / at) < reach:
                at = other
        yield Note(dot, at, is_left)


def log_ticks(low: float, high: float, room: float) -> list[tuple[str, float]]:
    """Round values, on an axis as long as `room` labels. Those without a label are minor."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)

    def values(digits: Iterable[int]) -> Iterator[float]:
        return (x for power in powers for d in digits if low <= (x := d * 10.0**power) <= high)

    closest = (high / low) ** (1 / room)  # as a ratio
    steps = ((10 / 9, range(1, 10)), (4 / 3, (1, 2, 3, 5, 7)), (2, (1, 2, 5)), (3, (1, 3)))
    major = list(values(next((digits for gap, digits in steps if gap >= closest), [1])))
    return [(_short(x) if x in major else "", x) for x in values(range(1, 10))]


def _short(value: float) -> str:
    scale, unit = next(
        each for each in ((1e9, "G"), (1e6, "M"), (1e3, "k"), (0, "")) if value >= each[0]
    )
    return f"{value / (scale or 1):g}{unit}"


def with_pictures(scripts: Mapping[str, str], notify: Notify) -> dict[str, str | bytes]:
    """The scripts and what they draw. A missing gnuplot is noted once."""
    files: dict[str, str | bytes] = dict(scripts)
    for name, script in scripts.items():
        if not (pictures := draw(name, {name: script}, notify)):
            break
        files |= pictures
    return files
