"""Makes a document of each row of a CSV file or workbook."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..tables import Row, Table, open_tables
from ..tables.text import repair, take_sample
from ..tables.workbooks import Merged, Spread
from .columns import (
    CUT_SHORT,
    PHRASE,
    SAMPLE_ROWS,
    NoTextError,
    choose_text,
    make_document,
    wanted,
    whole_text,
    wordiness,
)
from .document import Document, Entry, Note
from .headers import column, find_header, is_data, is_subheader, name_columns

_EMPTY = "it is empty"
#: What an English or Spanish spreadsheet shows, and saves in CSV, for a formula that failed.
_ERROR = re.compile(
    r"#(?:N/[AD]|¿?(?:NAME|NOMBRE)\?|GETTING_DATA|¡?(?:DIV/0|REF|NUM|NULL|NULO|VALUE|VALOR|SPILL"
    r"|DESBORDAMIENTO|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR)!)"
)
#: A row's filled cells, with tabs between them.
_SUMMARY = re.compile(r"(?i:(?:grand )?total(?:e?s)?:?)(?:\t.*)?|(?:[-–%€$\t]|\(\w+\)|\[\w+\])+")


@dataclass
class _Layout:
    """A table whose header has been read."""

    table: Table
    header: list[str]
    text: str
    #: Whether the text column was found by its name, and whether it holds prose.
    named: bool
    prose: bool
    #: Whether a longer copy of a text may take its place.
    prefers_whole: bool
    #: The positions of the columns that are left out.
    hidden: set[int]
    rest: Iterator[Row]
    notes: list[str]

    def __post_init__(self) -> None:
        self._names = name_columns(self.header, 0)
        labelled = [i for i, cell in enumerate(self.header) if cell.strip()]
        self._width = labelled[-1] + 1
        self._blank = {self._names[i]: "" for i in labelled if i not in self.hidden}
        #: How often each thing that the user should know of has happened.
        self._counts: Counter[str] = Counter()

    def documents(self, numbers: Iterator[int], sheet: dict[str, Any]) -> Iterator[Entry]:
        yield from (Note(self.table.error(None, note)) for note in self.notes)
        for row in self.rest:
            number = next(numbers)
            if isinstance(row, InputError):
                yield row
            elif row[0] in self.table.unseen.rows:
                self._counts["hidden or filtered rows are not read"] += 1
            elif row[1] == self.header and len(self._blank) > 1:
                self._counts["rows that repeat the header are not read"] += 1
            elif entry := self._document(*row, number, sheet):
                yield entry
        yield from (Note(self.table.error(None, f"{k}: {n:,}")) for k, n in self._counts.items())

    def _document(
        self, line: int, cells: list[str], number: int, sheet: dict[str, Any]
    ) -> Document | InputError | None:
        if len(cells) > len(self._names):
            self._names = name_columns(self.header, len(cells))
        given = {
            name: cell
            for i, (name, cell) in enumerate(zip(self._names, cells, strict=False))
            if cell and i not in self.hidden and (name in self._blank or type(cell) is not Spread)
        }
        text, width = given.get(self.text, ""), self._width
        where = self.table.error(line, f"{len(cells)} cells under {width} columns")
        # In CSV, a cell too many or too few puts the others under the wrong names.
        extra = "".join(cells[width:]).strip() and not self._has_room(cells, text)
        short = len(cells) < width and len(text) < max(map(len, cells))
        if self.table.sheet is None and (extra or short):
            return where
        if not text and _SUMMARY.fullmatch("\t".join(cell.strip() for cell in given.values())):
            self._counts["rows of totals or units are not read"] += 1
            return None
        if isinstance(text, Merged):
            self._counts["rows that share a merged text with another are not read"] += 1
            return None
        if _ERROR.fullmatch(text):
            cause = f"the text is the error {text}: a spreadsheet took it for a formula"
            return self.table.error(line, f"{cause}; type it again after an apostrophe")
        meta = self._blank.copy()
        for name, cell in given.items():
            if cell[0] == "#" and _ERROR.fullmatch(cell):
                self._counts[f"errors such as #N/A in the column {name!r} are read as empty"] += 1
            else:
                meta[name] = str(cell)
        meta.pop(self.text, None)
        if self.prefers_whole:
            text, source = whole_text(text, meta)
            if source:
                self._counts[f"{CUT_SHORT} {source!r}"] += 1
        return make_document(text, sheet | meta, number, where)

    def _has_room(self, cells: list[str], text: str) -> bool:
        """Whether the last cells stand under unnamed columns that the header does have."""
        return len(cells) == len(self.header) and len(text) == max(map(len, cells))


def _lay_out(table: Table, text_column: str | None, asked: Collection[str]) -> _Layout:
    head = take_sample(table.rows, SAMPLE_ROWS)
    # A title or a group's name that is merged across columns is not the name of each.
    rows = [
        (row[0], ["" if isinstance(cell, Spread) else repair(cell) for cell in row[1]])
        for row in head
        if isinstance(row, tuple)
    ]
    if not rows:
        raise NoTextError(f"no row can be read ({head[0]})" if head else _EMPTY, prose=False)
    if rows[0][1][0].startswith("#FORMAT=WebAnno"):
        raise NoTextError("this is WebAnno TSV, not a table of texts", prose=False)
    at = find_header(rows, text_column)
    line, header = rows[at]
    notes = [f"the header is in row {line}; the rows above it are not read"] if at else []
    last = max((n for n, row in rows[at + 1 : at + 3] if is_subheader(header, row)), default=line)
    if last > line:
        notes.append(f"the header goes on to row {last}, as in a survey's export")
    names, body = name_columns(header, 0), [row for n, row in rows if n > last]
    shown = {i for i, name in enumerate(names) if name.lower() in asked}
    hidden = table.unseen.columns - shown
    columns = {name: column(body, i) for i, name in enumerate(names)}
    columns = {n: c for (n, c), h in zip(columns.items(), header, strict=True) if h or any(c)}
    width = max(len(row) for _, row in rows)
    unread = [name for i, name in enumerate(name_columns(header, width)) if i in hidden]
    unread = [name for name in unread if name in columns or name not in names]
    if unread:
        listed = ", ".join(map(repr, unread))
        notes.append(f"hidden columns are not read unless an option names them: {listed}")
    visible = {name: cells for name, cells in columns.items() if name not in unread}
    if not visible or any(name.lower() in wanted(text_column) for name in unread):
        raise NoTextError(f"the text is in a hidden column; {notes[-1]}", prose=bool(visible))
    text = choose_text(visible, text_column)
    named = text.lower() in wanted(text_column)
    prose = wordiness(columns[text]) >= PHRASE
    if not named and last == line and is_data(header, names.index(text)):
        cause = f"the first row, with {text[:60]!r}, looks like data and not a header"
        raise NoTextError(f"{cause}; add a header row, or pass that name to --text-column", prose)
    if not named:
        notes.append(f"the text is taken from the column {text!r}")
    rest = chain((row for row in head if isinstance(row, InputError) or row[0] > last), table.rows)
    return _Layout(table, header, text, named, prose, not text_column, hidden, rest, notes)


def _choose_sheets(
    tables: list[Table], text_column: str | None, asked: Collection[str]
) -> Iterator[_Layout | Entry]:
    """Every sheet with a named text column, or else with the same column of prose."""
    layouts, failures = [], []
    for table in tables:
        try:
            layouts.append(_lay_out(table, text_column, asked))
        except NoTextError as error:
            failures.append((table.error(None, str(error)), error.prose))
    chosen = [layout for layout in layouts if layout.named]
    if not chosen:
        chosen = [layout for layout in layouts if layout.prose or len(tables) == 1]
        if len({layout.text.lower() for layout in chosen}) > 1:
            sheets = ", ".join(repr(layout.table.sheet) for layout in chosen)
            cause = f"the sheets {sheets} have different columns of prose"
            raise InputError(tables[0].path, None, f"{cause}; choose with --sheet or --text-column")
    for layout in layouts:
        if not any(layout is other for other in chosen):
            cause = "it is not read, as it lacks the text column; --sheet reads it"
            failures.append((layout.table.error(None, cause), False))
    for failure, prose in failures:
        if prose or not chosen:
            yield failure
        elif failure.cause != _EMPTY:
            yield Note(InputError(failure.path, failure.place, "not read: it has no text column"))
    yield from chosen


def read_table(
    path: Path, text_column: str | None, sheet: str | None, columns: Collection[str] = ()
) -> Iterator[Entry]:
    """`columns` are read even if they are hidden, as is `text_column`."""
    asked = {name.strip().lower() for name in [*columns, text_column] if name}
    with open_tables(path, names=wanted(text_column)) as tables:
        if sheet and tables[0].sheet is not None:
            listed = ", ".join(repr(table.sheet) for table in tables)
            tables = [table for table in tables if str(table.sheet).lower() == sheet.lower()]
            if not tables:
                raise InputError(path, None, f"it has no sheet {sheet!r}, only {listed}")
        else:
            yield from (Note(t.error(None, "not read: it is hidden")) for t in tables if t.hidden)
            tables = [table for table in tables if not table.hidden]
        found = list(_choose_sheets(tables, text_column, asked))
        several, numbers = sum(isinstance(item, _Layout) for item in found) > 1, count(1)
        for item in found:
            if isinstance(item, _Layout):
                yield from item.documents(numbers, {"sheet": item.table.sheet} if several else {})
            else:
                yield item
