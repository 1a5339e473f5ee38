"""Reads the sheets of an .xlsx workbook as rows of text.

python-calamine shows neither what is hidden nor number formats, and it allocates the whole grid, so
one cell at CV1048576 makes it refuse the file. openpyxl refuses Strict files and odd styles.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from ..errors import InputError
from .archives import END, START, Archive, attribute, damage_reported
from .cells import Cells
from .delimited import Row
from .text import check_length

#: The most that one sheet may unpack to.
MAX_SHEET_BYTES = 1_000_000_000
MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 1_048_576, 16_384

_MERGE = re.compile(rb"mergeCell\s[^<>]*?ref=[\"']([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)[\"']")


class Merged(str):
    """A merged range's value, in a row below its first."""


class Spread(Merged):
    """A merged range's value, in a column right of its first."""


@dataclass(frozen=True)
class Hidden:
    """What a person does not see of a sheet. It is known for the rows that have been read."""

    rows: set[int] = field(default_factory=set)
    #: From 0, as in a row's list of cells.
    columns: set[int] = field(default_factory=set)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


@lru_cache(maxsize=MAX_SHEET_COLUMNS)
def _column(letters: str) -> int:
    return sum((ord(c) - 64) * 26**i for i, c in enumerate(reversed(letters.upper()))) - 1


def _is_hidden(values: Mapping[str, str], size: str) -> bool:
    return values.get("hidden") in ("1", "true") or values.get(size) in ("0", "0.0")


class _Merges:
    """A sheet lists its merged ranges after its rows, so they are searched for beforehand."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._starting: dict[int, set[tuple[int, int, int]]] = defaultdict(set)
        self._open: list[tuple[int, int, int, str]] = []
        self._width, tail = 0, b""
        for block in blocks:
            for left, top, right, bottom in _MERGE.findall(tail + block):
                edges = _column(left.decode()), _column(right.decode()), int(bottom)
                self._starting[int(top)].add(edges)
            tail = block[-200:]

    def fill(self, number: int, row: list[str]) -> None:
        self._width = max(self._width, len(row))
        self._open = [merge for merge in self._open if merge[2] >= number]
        above = len(self._open)
        for left, right, bottom in self._starting.pop(number, ()):
            if left < len(row) and row[left]:
                self._open.append((left, right, bottom, row[left]))
        for n, (left, right, _, value) in enumerate(self._open):
            stop = min(right + 1, self._width)
            row += [""] * (stop - len(row))
            row[left + 1 : stop] = [Spread(value)] * (stop - left - 1)
            row[left] = Merged(value) if n < above else value


def _rows(archive: Archive, part: str, cells: Cells, hidden: Hidden) -> Iterator[Row]:
    merges = _Merges(archive.blocks(part, MAX_SHEET_BYTES))
    events = archive.events(part, MAX_SHEET_BYTES)
    number, column, size = 0, -1, 0
    row: list[str] = []
    with damage_reported(archive.path):
        for kind, name, values in events:
            if kind is START and name == "c":
                letters = values.get("r", "").rstrip("0123456789")
                if (column := _column(letters) if letters else column + 1) >= MAX_SHEET_COLUMNS:
                    raise ValueError(f"row {number} has too many columns")
                if text := cells.read(events, values.get("t", "n"), values.get("s", "0")):
                    check_length(size := size + len(text), archive.path, f"row {number}")
                    row += [""] * (column + 1 - len(row))
                    row[column] = text
            elif kind is START and name == "row":
                number, column, size, row = int(float(values.get("r", number + 1))), -1, 0, []
                if number > MAX_SHEET_ROWS:
                    raise ValueError("it has too many rows")
                if _is_hidden(values, "ht"):
                    hidden.rows.add(number)
            elif kind is END and name == "row" and any(map(str.strip, row)):
                merges.fill(number, row)
                yield number, row
            elif kind is START and name == "col" and _is_hidden(values, "width"):
                last = min(int(values["max"]), MAX_SHEET_COLUMNS)
                hidden.columns.update(range(max(int(values["min"]) - 1, 0), last))


@contextmanager
def open_sheets(path: Path) -> Iterator[list[tuple[Iterator[Row], str, bool, Hidden]]]:
    """Each sheet's rows, its name, whether it is hidden, and what is hidden in it."""
    with Archive(path) as archive:
        book = archive.linked("", "officeDocument", "xl/workbook.xml")
        links, elements = archive.links(book), list(archive.starts(book))
        from_1904 = any(values.get("date1904") in ("1", "true") for _, values in elements)
        cells, sheets = Cells(archive, book, from_1904), []
        for element, values in elements:
            kind, part = links.get(attribute(values, "id"), ("", ""))
            if element == "sheet" and kind == "worksheet":
                rows = _rows(archive, part, cells, hidden := Hidden())
                visible = values.get("state", "visible") == "visible"
                sheets.append((rows, values.get("name", part), not visible, hidden))
        if not sheets:
            raise InputError(path, None, "it is damaged or is not a workbook; save it again")
        yield sheets
