"""Tables as Markdown."""

from collections.abc import Sequence
from typing import Any

#: A header and rows. A cell is text, a number, None, or a score and the ends of its interval.
Table = Sequence[Sequence[Any]]


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "{} ({} to {})".format(*map(_cell, value))
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def format_table(table: Table) -> str:
    header, *rows = table
    if uneven := [row for row in rows if len(row) != len(header)]:
        raise ValueError(f"The row {uneven[0]} does not fit the header {header}.")
    lines = [f"| {' | '.join(map(_cell, row))} |\n" for row in table]
    return "".join([lines[0], "|---" * len(header) + "|\n", *lines[1:]])
