"""Splits a CSV or TSV file into rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

from ..errors import InputError
from .text import MAX_WHOLE, check_decoded, read_lines, take_sample

#: A row's first line or its number in a sheet, and its cells; or why it could not be read.
Row = tuple[int, list[str]] | InputError

_DELIMITERS = "\t;,|"
_ONE_COLUMN = "\uffff"
_SAMPLE_ROWS = 50
_EXCEL_HINT = re.compile(r"sep=([^\w\r\n\"])\s*")
#: A table that was copied from a chat or a README comes between two of these.
_CODE_FENCE = re.compile(r"```([ct]sv)?[\r\n]*")


def column_key(cell: str) -> str:
    """A column's name however it is typed: "Txt ID" gives "txt_id"."""
    return "_".join(cell.lower().split())


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quoted: bool
    #: Whether a space follows every delimiter.
    padded: bool = False


def _split(file: TextIO, path: Path, dialect: _Dialect) -> Iterator[Row]:
    file.seek(0)
    source = enumerate(read_lines(file, path), 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else next(source, None):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        try:
            row = next(
                csv.reader(
                    lines(),
                    delimiter=dialect.delimiter,
                    quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
                    skipinitialspace=dialect.padded,
                    strict=True,
                ),
                None,
            )
        except csv.Error:
            # A stray quote must not swallow the rows below it, so those lines are read again.
            again.extendleft(reversed(taken[1:]))
            if dialect.delimiter not in ("\t", _ONE_COLUMN):
                cause = "a cell's quotes do not pair up; a quote inside a cell is written twice"
                yield InputError(path, f"line {taken[0][0]}", cause)
                continue
            row = taken[0][1].rstrip("\r\n").split(dialect.delimiter)
        if row is None:
            return
        number, line = taken[0]
        content = "".join(row)
        if not content.strip() or (number == 1 and _EXCEL_HINT.fullmatch(line)):
            continue
        if _CODE_FENCE.fullmatch(line):
            continue
        try:
            check_decoded(content, path, f"line {number}")
        except InputError as error:
            yield error
        else:
            yield number, row


def _find_dialect(file: TextIO, path: Path, quoted: bool, names: Collection[str]) -> _Dialect:
    """The delimiter that gives a header with one of `names`, or else the most even rows."""
    # CleverCSV misread 15 of 15 files that had a single column of prose.
    hint = _EXCEL_HINT.fullmatch(next(read_lines(file, path), ""))
    best, best_fit = _Dialect(_ONE_COLUMN, quoted), (False, 0.0, 0)
    for delimiter in [hint[1]] if hint else _DELIMITERS:
        dialect = _Dialect(delimiter, quoted)
        sample = take_sample(_split(file, path, dialect), _SAMPLE_ROWS)
        rows = [row[1] for row in sample if isinstance(row, tuple)]
        header = next((r for r in rows if any(column_key(c) in names for c in r)), None)
        wide = [row for row in rows if len(row) > 1]
        if not wide or (header and len(header) == 1):
            continue
        width, count = Counter(map(len, wide)).most_common(1)[0]
        fit = (header is not None, count / len(sample), width)
        header = header or next(row for row in wide if len(row) == width)
        padded = delimiter != "\t" and all(cell[:1] in " " for cell in header[1:])
        # Below a lone column name, commas that a space follows are the prose's own.
        lone = len(rows[0]) == 1 and (fit[1] < 0.5 or (padded and len(rows[0][0].split()) == 1))
        if fit > best_fit and (fit[0] or not lone):
            best, best_fit = replace(dialect, padded=padded and any(header[1:])), fit
    return best


def read_delimited(file: TextIO, path: Path, quoted: bool, names: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_WHOLE))
    return _split(file, path, _find_dialect(file, path, quoted, names))
