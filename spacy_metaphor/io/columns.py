"""Finds the header and the text column of a table or JSON Lines, and makes each row a document."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path
from statistics import fmean
from typing import Any

from ..errors import InputError
from ..tables import Row, Table, open_tables
from .document import Document, Entry, Note
from .json_lines import read_objects
from .records import Record

_TEXT_NAMES = ("text", "texto")
_EMPTY = "it is empty"
_SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 20
#: Mean words a cell: names and labels stay under the first, and prose is usually over the second.
_PHRASE, _PROSE = 2.5, 4.0
_LETTER = re.compile(r"[^\W\d_]")
#: Keys of our own output, which tagging it again replaces.
_RESULT_KEYS = set(Record.__annotations__)


class _NoTextError(Exception):
    """No column is plainly the text. `prose` is whether some column could be."""

    def __init__(self, cause: str, prose: bool) -> None:
        super().__init__(cause)
        self.prose = prose


def _wordiness(cells: Iterable[Any]) -> float:
    texts = [cell[:400].split() for cell in cells if isinstance(cell, str) and cell.strip()]
    return fmean([sum(bool(_LETTER.search(word)) for word in text) for text in texts] or [0])


def _wanted(text_column: str | None) -> Sequence[str]:
    return [text_column.strip().lower()] if text_column else _TEXT_NAMES


def _choose(columns: Mapping[str, list[Any]], text_column: str | None) -> str:
    """The name of the text column, given a sample of each column's cells."""
    if text_column in columns:
        return str(text_column)
    listed = f"the columns are {', '.join(map(repr, columns))}; name one with --text-column"
    named = [name for name in columns if name.lower().removesuffix(" (2)") in _wanted(text_column)]
    if len(named) == 1:
        return named[0]
    means = {name: _wordiness(cells) for name, cells in columns.items()}
    best, second, *_ = sorted([*means.values(), 0, 0], reverse=True)
    if text_column and not named:
        raise _NoTextError(f"there is no column {text_column!r}; {listed}", prose=False)
    if best < _PHRASE and len(columns) > 1 and not named:
        raise _NoTextError(f"no column is plainly the text; {listed}", prose=False)
    if named or second >= min(_PROSE, max(_PHRASE, best / 2)):
        raise _NoTextError(f"more than one column could be the text; {listed}", prose=True)
    return max(means, key=means.__getitem__)


def _document(text: str, meta: dict[str, Any], number: int, where: InputError) -> Document:
    ids = (value for key, value in meta.items() if key.lower() == "id" and value is not None)
    id = str(next(ids, "")).strip() or f"{Path(where.path).name}:{number}"
    return Document(id, text, meta, where.path, where.place)


def _column(rows: Iterable[list[str]], i: int) -> list[str]:
    return [row[i] for row in rows if i < len(row)]


def _find_header(rows: list[tuple[int, list[str]]], text_column: str | None) -> int:
    """Which of a table's first rows is its header. Those above it are titles and comments."""
    cells = [row for _, row in rows]
    filled = [{i for i, cell in enumerate(row) if cell.strip()} for row in cells]
    counts = Counter(chain(*filled))
    body = filled[len(filled) // 2 :]
    usual = {i for i, n in Counter(chain(*body)).items() if 2 * n > len(body)}
    top = range(min(len(rows), _MAX_TITLE_ROWS))
    if len(counts) > 1:
        # A header fills the usual columns, except that an index column may have no name.
        full = (n for n in top if usual - {min(counts)} <= filled[n] and len(filled[n]) > 1)
        header = next(full, 0)
    else:
        # In one column, only a # or a gap above a short name tells a title from the header.
        header = next((n for n in top if not "".join(cells[n]).startswith("#")), 0)
        (above, _), (below, name) = rows[header], rows[min(header + 1, len(rows) - 1)]
        if len(rows) > 2 and below > above + 1 and rows[-1][0] - below < 2 * (len(rows) - 2):
            header += bool(re.fullmatch(r"\w+( \w+)?", "".join(name).strip()))
    for n in top:
        for i, cell in enumerate(cells[n]):
            # Further down, "text" may be a value, as in a column of post types.
            if cell.strip().lower() in _wanted(text_column) and (
                text_column
                or n == header
                or (len(filled[n]) == len(counts) == 1 and n < 4)
                or _wordiness(_column(cells[n + 1 :], i)) >= _PHRASE
            ):
                return n
    return header


def _name_columns(header: list[str], width: int) -> list[str]:
    names: dict[str, None] = {}
    for i, cell in enumerate(header + [""] * (width - len(header)), 1):
        name = cell.strip() or f"column {i}"
        tries = chain([name], (f"{name} ({n})" for n in count(2)))
        names[next(name for name in tries if name not in names)] = None
    return list(names)


def _is_data(header: list[str], text: int) -> bool:
    """Whether a would-be header is the first row of a table that has none."""
    name = header[text].strip() if text < len(header) else ""
    if name.endswith(("?", ":")):  # A survey's question.
        return False
    numbers = any(re.fullmatch(r"\d[\d\s/.:T-]*", cell.strip()) for cell in header)
    return not name or _wordiness([name]) >= (2 if numbers or name[-1] in ".!" else _PROSE)


@dataclass
class _Layout:
    """A table whose header has been read."""

    table: Table
    header: list[str]
    text: str
    #: Whether the text column was found by its name, and whether it holds prose.
    named: bool
    prose: bool
    rest: Iterator[Row]
    notes: list[str]

    def documents(self, numbers: Iterator[int], sheet: dict[str, Any]) -> Iterator[Entry]:
        yield from (Note(self.table.error(None, note)) for note in self.notes)
        names = _name_columns(self.header, 0)
        width = max(i for i, name in enumerate(self.header, 1) if name.strip())
        for row in self.rest:
            number = next(numbers)
            if isinstance(row, InputError):
                yield row
                continue
            line, cells = row
            if len(cells) > len(names):
                names = _name_columns(self.header, len(cells))
            given = dict(zip(names, cells, strict=False))
            text = given.pop(self.text, "")
            # In CSV, a cell too many or too few puts the others under the wrong names.
            extra = "".join(cells[width:]).strip() and not self._has_room(cells, text)
            short = len(cells) < width and len(text) < max(map(len, cells))
            where = self.table.error(line, f"{len(cells)} cells under {width} columns")
            if self.table.sheet is None and (extra or short):
                yield where
                continue
            labels = (name for name, cell in zip(names, self.header, strict=False) if cell.strip())
            meta = {name: "" for name in labels if name != self.text}
            meta |= {name: cell for name, cell in given.items() if cell or name in meta}
            yield _document(text, sheet | meta, number, where)

    def _has_room(self, cells: list[str], text: str) -> bool:
        """Whether the last cells stand under unnamed columns that the header does have."""
        return len(cells) == len(self.header) and len(text) == max(map(len, cells))


def _lay_out(table: Table, text_column: str | None) -> _Layout:
    head = list(islice(table.rows, _SAMPLE_ROWS))
    rows = [row for row in head if isinstance(row, tuple)]
    if not rows:
        raise _NoTextError(f"no row can be read ({head[0]})" if head else _EMPTY, prose=False)
    if rows[0][1][0].startswith("#FORMAT=WebAnno"):
        raise _NoTextError("this is WebAnno TSV, not a table of texts", prose=False)
    at = _find_header(rows, text_column)
    (line, header), body = rows[at], [row for _, row in rows[at + 1 :]]
    names = _name_columns(header, 0)
    columns = {name: _column(body, i) for i, name in enumerate(names)}
    columns = {n: c for (n, c), h in zip(columns.items(), header, strict=True) if h or any(c)}
    text = _choose(columns, text_column)
    named = text.lower() in _wanted(text_column)
    prose = _wordiness(columns[text]) >= _PHRASE
    if not named and _is_data(header, names.index(text)):
        cause = f"the first row, with {text[:60]!r}, looks like data and not a header"
        raise _NoTextError(f"{cause}; add a header row, or pass that name to --text-column", prose)
    notes = [] if named else [f"the text is taken from the column {text!r}"]
    if at:
        notes.append(f"the header is in row {line}; the rows above it are not read")
    rest = (row for row in head if isinstance(row, InputError) or row[0] > line)
    return _Layout(table, header, text, named, prose, chain(rest, table.rows), notes)


def _choose_sheets(tables: list[Table], text_column: str | None) -> Iterator[_Layout | Entry]:
    """Every sheet with a named text column, or else with the same column of prose."""
    layouts, failures = [], []
    for table in tables:
        try:
            layouts.append(_lay_out(table, text_column))
        except _NoTextError as error:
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


def read_table(path: Path, text_column: str | None, sheet: str | None) -> Iterator[Entry]:
    with open_tables(path, names=_wanted(text_column)) as tables:
        if sheet and tables[0].sheet is not None:
            listed = ", ".join(repr(table.sheet) for table in tables)
            tables = [table for table in tables if str(table.sheet).lower() == sheet.lower()]
            if not tables:
                raise InputError(path, None, f"it has no sheet {sheet!r}, only {listed}")
        else:
            yield from (Note(t.error(None, "not read: it is hidden")) for t in tables if t.hidden)
            tables = [table for table in tables if not table.hidden]
        found = list(_choose_sheets(tables, text_column))
        several, numbers = sum(isinstance(item, _Layout) for item in found) > 1, count(1)
        for item in found:
            if isinstance(item, _Layout):
                yield from item.documents(numbers, {"sheet": item.table.sheet} if several else {})
            else:
                yield item


def _from_object(values: dict[str, Any], name: str, number: int, where: InputError) -> Entry:
    key = name if name in values else next((k for k in values if k.lower() == name.lower()), None)
    if key is None:
        return InputError(where.path, where.place, f"it has no {name!r}")
    text = values.pop(key)
    if isinstance(text, dict | list):
        return InputError(where.path, where.place, f"its {name!r} is not a string")
    text = "" if text is None else text if isinstance(text, str) else json.dumps(text)
    nested = values.pop("meta") if isinstance(values.get("meta"), dict) else {}
    document = _document(text, values | nested, number, where)
    if isinstance(values.get("metaphors"), list):
        meta = {key: value for key, value in values.items() if key not in _RESULT_KEYS}
        return document._replace(id=str(values.get("id", document.id)), meta=meta | nested)
    clashes = {f"meta.{key}": nested.pop(key) for key in list(nested) if key in values}
    return _document(text, values | nested | clashes, number, where)


def read_json(path: Path, text_column: str | None) -> Iterator[Entry]:
    items = read_objects(path)
    head = list(islice(items, _SAMPLE_ROWS))
    objects = [item[1] for item in head if isinstance(item, tuple)]
    if head and not objects:
        raise InputError(path, None, f"this is not JSON Lines, one object a line ({head[0]})")
    columns: dict[str, list[Any]] = {}
    spelling: dict[str, str] = {}
    for key, value in chain(*(values.items() for values in objects)):
        columns.setdefault(spelling.setdefault(key.lower(), key), []).append(value)
    try:
        name = _choose(columns, text_column) if columns else "text"
    except _NoTextError as error:
        raise InputError(path, None, str(error)) from None
    if name.lower() not in _wanted(text_column):
        yield Note(InputError(path, None, f"the text is taken from the key {name!r}"))
    for number, item in enumerate(chain(head, items), 1):
        if isinstance(item, InputError):
            yield item
        else:
            yield _from_object(item[1], name, number, InputError(path, item[0], ""))
