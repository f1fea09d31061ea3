"""Prints results to standard output."""

import sys

from rich.console import Console
from rich.table import Table

_NEVER_WRAP = 10_000_000


def print_table(table: Table, wrap: bool = True) -> None:
    """Cells are plain text, and a pipe gets each row whole on one line, without padding."""
    on_screen = wrap and sys.stdout.isatty()
    console = Console(
        markup=False, emoji=False, highlight=False, width=None if on_screen else _NEVER_WRAP
    )
    with console.capture() as captured:
        console.print(table)
    for line in captured.get().splitlines():
        print(line.rstrip())
