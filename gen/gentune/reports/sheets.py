"""A table of text, and its forms: for a terminal, for LaTeX and as CSV."""

import csv
import io
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.console import Console, JustifyMethod
from rich.table import Table

from gentune.toolchain.race import NOISY, Timing

NOISY_KEY = f"* is noisy: the median lay over {NOISY:.0%} above the best sample."
_NEVER_WRAP = 10_000_000
_LATEX = {
    **{each: f"\\{each}" for each in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "×": r"$\times$"},
    **{"[": "{[}", "*": "{*}"},  # which would otherwise be arguments of the line break before them
}


@dataclass(frozen=True)
class Sheet:
    title: str
    rows: Sequence[Mapping[str, str]]  # each by heading
    words: Sequence[str]  # the headings of columns that are not numbers

    @property
    def headings(self) -> list[str]:
        """Of the columns that hold anything."""
        every = dict.fromkeys(heading for row in self.rows for heading in row)
        return [heading for heading in every if any(row.get(heading) for row in self.rows)]

    @property
    def cells(self) -> list[list[str]]:
        headings = self.headings
        return [[row.get(heading, "") for heading in headings] for row in self.rows]


def print_table(sheet: Sheet, header: bool = True, wrap: bool = True) -> None:
    """Cells are plain text, and a pipe gets each row whole on one line, without padding."""
    table = Table(box=None, pad_edge=False, show_header=header)
    for heading in (headings := sheet.headings):
        justify: JustifyMethod = "left" if heading in sheet.words else "right"
        table.add_column(heading, justify=justify, overflow="fold")
    for row in sheet.cells:
        cells = zip(headings, row, strict=True)
        table.add_row(*(x if key in sheet.words else x.replace("×", "x") for key, x in cells))
    width = None if wrap and sys.stdout.isatty() else _NEVER_WRAP
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as captured:
        console.print(table)
    for line in [sheet.title] * bool(sheet.title) + captured.get().splitlines():
        print(line.rstrip())


def print_sheet(sheet: Sheet) -> None:
    """One of several tables of figures, whose numbers must not fold."""
    print_table(sheet, wrap=False)
    print()


def latex(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", "".join(_LATEX.get(each, each) for each in text))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 15]}...{text[-12:]}"


def to_csv(rows: Sequence[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _inert(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts as a formula does."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def number(value: float | None) -> str:
    """With about three digits, or more."""
    if value is None:
        return ""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3}f}"


def marked(timing: Timing, is_noisy: bool = False) -> str:
    return number(timing.cycles) + "*" * (is_noisy or timing.is_noisy)


def ratio(value: float) -> str:
    return f"{value:,.{0 if value >= 10 else 1 if value >= 1 else 2}f}×"


def speedup(value: float | None) -> str:
    """A ratio with a digit more, for the records that others are derived from."""
    return f"{value:.{2 if value < 10 else 1}f}×" if value else ""
