"""Prints tables and saves JSON for the subcommands."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import srsly
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..errors import InputError, printable
from ..tables import replacing


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD)
    for i, name in enumerate(header):
        table.add_column(name, justify="right" if i else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    Console().print(table)


def with_interval(summary: dict[str, Any], key: str = "f") -> str:
    low, high = summary[f"{key}_interval"]
    return f"{100 * summary[key]:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def check_output(output: Path | None, *inputs: Path | None) -> None:
    if output and output.exists() and any(p and p.exists() and p.samefile(output) for p in inputs):
        raise InputError(output, None, "it is also an input; choose another output")


def save_json(path: Path | None, content: Any) -> None:
    if path is not None:
        with replacing(path) as draft:
            srsly.write_json(draft, content)
