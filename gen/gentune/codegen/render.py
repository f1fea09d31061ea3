"""Fills templates, loads the hand-written C, and gives both the bundle's prefix."""

import re
import textwrap
from collections.abc import Callable, Iterable
from functools import cache

import jinja2

from gentune.data import data_folder
from gentune.literals import words
from gentune.symbols import Symbol, choice, from_source

GATES = ("zero", "not", "and", "andnot", "xor", "xor3", "xor_and", "xor_andnot")


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(**values)


def symbols_of(template: str, **values: object) -> list[Symbol]:
    """Those that a template declares by {% call symbol(NAME) %} or {{ choice(NAME, NEED) }}."""
    found = []

    def symbol(name: str, caller: Callable[[], str]) -> str:
        found.append(from_source(name, caller()))
        return ""

    def choose(name: str, *needs: str) -> str:
        found.append(choice(name, *needs))
        return ""

    render(template, symbol=symbol, choice=choose, **values)
    return found


def runtime(name: str) -> str:
    return (data_folder("runtime") / name).read_text("utf-8")


def with_prefix(text: str, prefix: str) -> str:
    """Replace the placeholder NAME, in upper case where it starts a macro."""
    pattern = r"\bNAME(?=(_[A-Z*])|_|\.[ch]\b)"
    return re.sub(pattern, lambda match: prefix.upper() if match[1] else prefix, text)


def in_namespace(kernel: str, number: int) -> str:
    """Give a kernel's own names a prefix, for a file that holds several kernels."""
    return re.sub(r"\b([kK])_", rf"NAME_\g<1>{number}_", kernel)


def without_tower(text: str) -> str:
    """The base field's names are then the field's own."""
    return text.replace("k_base_", "k_")


def _numbers(values: Iterable[int]) -> str:
    items = [f"{value:#x}U" if value >> 31 else str(value) for value in values]
    step = max(1, 116 // (1 + max(map(len, items), default=0)))
    rows = (",".join(items[i : i + step]) for i in range(0, len(items), step))
    return textwrap.indent(",\n".join(rows), "    ")


def _comment(text: str) -> str:
    """Users' text, made unable to end a C comment or to form a trigraph."""
    return re.sub(r"[^A-Za-z0-9 .,:;()+=^_-]", "_", text)


def _operands(spelling: str) -> list[str]:
    return [name for i, name in enumerate("xyz") if f"{{{i}}}" in spelling]


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(data_folder("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"GATES": GATES, "render": render}
    environment.filters |= {
        "comment": _comment,
        "hex": lambda number: f"{number:#x}U",
        "numbers": _numbers,
        "operands": _operands,
        "words": words,
    }
    return environment
