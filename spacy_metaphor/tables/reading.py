"""Reads CSV, TSV and xlsx alike, as rows of text."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from .delimited import Row, column_key, read_delimited
from .text import open_text
from .workbooks import Hidden, is_workbook, open_sheets

_ANSWERS = {
    **dict.fromkeys(["yes", "y", "sí", "si", "s", "1", "1.0", "true", "verdadero"], True),
    **dict.fromkeys(["no", "n", "0", "0.0", "false", "falso"], False),
    "": None,
}


def read_answer(cell: str, error: Callable[[str], InputError]) -> bool | None:
    """A yes or no that a person typed, in English or Spanish. A blank is None."""
    if (answer := cell.strip().lower().rstrip(".")) not in _ANSWERS:
        raise error(f"metaphor is {cell!r}; write yes or no")
    return _ANSWERS[answer]


def place(path: Path, number: int) -> str:
    """How a message names a row."""
    return f"row {number}" if is_workbook(path) else f"line {number}"


@dataclass(frozen=True)
class Table:
    """A delimited file or one sheet. An unreadable row is an `InputError` among its `rows`."""

    path: Path
    rows: Iterator[Row]
    sheet: str | None = None
    hidden: bool = False
    #: These are among `rows` all the same, as a filter must not cost a person's corrections.
    unseen: Hidden = field(default_factory=Hidden)

    def error(self, number: int | None, cause: str) -> InputError:
        places = [self.sheet and f"sheet '{self.sheet}'", number and place(self.path, number)]
        return InputError(self.path, ", ".join(map(str, filter(None, places))) or None, cause)

    def good_rows(self) -> Iterator[tuple[int, list[str]]]:
        for row in self.rows:
            if isinstance(row, InputError):
                raise row
            yield row

    def records(self, header: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
        """The rows that are left, keyed by `header`."""
        named = max(i for i, name in enumerate(header, 1) if name)
        for number, row in self.good_rows():
            if self.sheet is None and (len(row) < named or "".join(row[len(header) :]).strip()):
                raise self.error(number, f"{len(row)} cells under {named} columns")
            yield number, dict(zip(header, row + [""] * len(header), strict=False))

    def find_header(self, columns: Collection[str]) -> list[str] | None:
        """Read on to the first row that holds `columns` in any case, and give its cells."""
        for _, row in self.good_rows():
            header = [cell.strip() for cell in row]
            if set(columns) <= set(map(column_key, header)):
                return header
        return None


@contextmanager
def open_tables(
    path: Path, *, quoted: bool = True, names: Collection[str] = ()
) -> Iterator[list[Table]]:
    """The file's tables, without empty rows. `names` are lower-case columns that it may have."""
    if is_workbook(path):
        with open_sheets(path) as sheets:
            yield [Table(path, *sheet) for sheet in sheets]
    else:
        with open_text(path, newline="") as file:
            yield [Table(path, read_delimited(file, path, quoted, names))]


def read_rows(path: Path, *, quoted: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each non-empty row with its number, from the first visible sheet that has any.

    With `quoted` false, quotes are ordinary text.
    """
    with open_tables(path, quoted=quoted) as tables:
        for rows in (table.good_rows() for table in tables if not table.hidden):
            if first := next(rows, None):
                yield first
                yield from rows
                return


def read_records(
    path: Path, columns: Sequence[str], *, quoted: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under a header that holds `columns`, keyed by `column_key`.

    Every visible sheet that has such a header is read.
    """
    found = False
    with open_tables(path, quoted=quoted, names=columns) as tables:
        for table in tables:
            if not table.hidden and (header := table.find_header(columns)):
                found = True
                yield from table.records(list(map(column_key, header)))
    if not found:
        raise InputError(path, None, f"found no header with the columns {', '.join(columns)}")
