"""The forms that comparisons and sweeps share: one HTML page, and LaTeX tables."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from gentune.emit.render import render
from gentune.reports.sheets import Sheet, latex
from gentune.research.results import Origin


@dataclass(frozen=True)
class Section:
    title: str
    charts: Sequence[str] = ()  # their files' stems
    paragraphs: Sequence[str] = ()
    sheets: Sequence[Sheet] = ()
    folded: Sequence[Sheet] = ()


def origin_lines(origins: Iterable[Origin]) -> list[str]:
    return list(dict.fromkeys(f"{origin.machine}: {origin.command}" for origin in origins))


def html_page(
    title: str,
    origins: Iterable[Origin],
    sections: Sequence[Section],
    files: Mapping[str, str | bytes],
) -> str:
    """It holds its charts, which are among the files, and loads nothing."""
    pictures = {
        name.removesuffix(".svg"): b64encode(data).decode()
        for name, data in files.items()
        if name.endswith(".svg") and isinstance(data, bytes)
    }
    values = {"origins": list(dict.fromkeys(origins)), "sections": sections, "pictures": pictures}
    return render("reports/page.html.j2", title=title, **values)


def latex_tables(captioned: Iterable[tuple[str, Sheet]]) -> str:
    return render("reports/tables.tex.j2", tables=list(captioned), latex=latex)
