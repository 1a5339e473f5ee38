"""Reads and writes tables, and turns a file's bytes into text."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from .errors import InputError


def read_text(path: Path) -> str:
    """A text file in UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    match = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    best = match.best()
    if best is None:
        raise InputError(path, None, "this is not text in UTF-8, UTF-16 or Windows-1252")
    return str(best)


def read_rows(path: Path, *, quoted: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each non-empty row with its line number. With `quoted` false, quotes are ordinary text."""
    text = read_text(path)
    head = [line for line in text[:20000].splitlines() if line.strip()][:20]
    delimiter = max("\t,;", key=lambda mark: sum(mark in line for line in head))
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, quoting=quoting)
    for row in reader:
        if any(cell.strip() for cell in row):
            yield reader.line_num, row


def read_records(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the header that holds `columns`, keyed by lower-case column name."""
    rows = read_rows(path)
    for _, row in rows:
        header = [cell.strip().lower() for cell in row]
        if set(columns) <= set(header):
            break
    else:
        raise InputError(path, None, f"found no header with the columns {', '.join(columns)}")
    for line, row in rows:
        if len(row) != len(header):
            raise InputError(path, f"line {line}", f"{len(row)} cells under {len(header)} columns")
        yield line, dict(zip(header, row, strict=True))
