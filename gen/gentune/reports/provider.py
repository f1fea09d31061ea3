"""Prints the provider's timings."""

from collections.abc import Sequence

from rich.table import Table

from gentune.provider.timing import Row
from gentune.reports.console import print_table


def print_timings(rows: Sequence[Row], heading: str) -> None:
    print(f"\n{heading}\nCycles a call through EVP. The worst call is the one that fills a pool.")
    for operation in dict.fromkeys(row.operation for row in rows):
        table = Table(operation, box=None, pad_edge=False)
        for title in ("plain OpenSSL", "provider, mean", "speed-up", "worst call"):
            table.add_column(title, justify="right")
        for row in (row for row in rows if row.operation == operation):
            ratio = row.plain / row.mean
            table.add_row(
                row.curve,
                f"{row.plain:,.0f}",
                f"{row.mean:,.0f}",
                f"{ratio:.{2 if ratio < 10 else 1}f}x",
                f"{row.worst:,.0f}" if row.worst else "",
            )
        print()
        print_table(table)
