"""Tables for a paper: booktabs floats that fit a page, each with only the notes that it needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gentune.codegen.render import render
from gentune.reports.sheets import NOISY_KEY, Sheet, latex, shortened

_MOST_ROWS = 36
_LONGEST_CELL = 26


class Table(NamedTuple):
    caption: str
    sheet: Sheet
    notes: Sequence[str] = ()


def for_paper(caption: str, sheet: Sheet, notes: Mapping[str, str]) -> Iterator[Table]:
    """A note goes by the heading, or the start of one, that calls for it."""
    rows = [{k: shortened(x, _LONGEST_CELL) for k, x in row.items()} for row in sheet.rows]
    for start in range(0, len(rows), _MOST_ROWS):
        part = replace(sheet, rows=rows[start : start + _MOST_ROWS])
        needed = [x for key, x in notes.items() if any(h.split()[0] == key for h in part.headings)]
        is_noisy = any(row["cycles"].endswith("*") for row in part.rows)
        title = caption + " (continued)" * bool(start)
        yield Table(title, part, [*dict.fromkeys(needed), *[NOISY_KEY] * is_noisy])


def latex_tables(tables: Iterable[Table]) -> str:
    return render("reports/tables.tex.j2", tables=tables, latex=latex)
