"""The HTML page of a comparison or a sweep, and the lines that say where it was measured."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from gentune.codegen.render import render
from gentune.measure.results import Origin
from gentune.reports.sheets import Sheet


@dataclass(frozen=True)
class Section:
    title: str
    charts: Sequence[str] = ()  # their files' stems
    paragraphs: Sequence[str] = ()
    sheets: Sequence[Sheet] = ()
    folded: Sequence[Sheet] = ()


def origin_lines(origins: Iterable[Origin]) -> list[str]:
    return sorted({f"{x.machine}: {x.command}" for x in origins})


def machine_lines(origins: Iterable[Origin], numbered: Sequence[str]) -> list[str]:
    """With several machines to be `numbered`, each line starts with its machine's `mark`."""
    return sorted({f"{mark(x.machine, numbered)} {x.machine}".lstrip() for x in origins})


def mark(machine: str, machines: Sequence[str]) -> str:
    return f"({machines.index(machine) + 1})" if len(machines) > 1 else ""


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
