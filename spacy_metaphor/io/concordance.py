"""The concordance: a row for each metaphor, which people correct and `report` reads back.

Each document has a row of its own too, with its word count and text, so rates stay right whatever
happens to the metaphors' rows. A workbook has those rows on a second sheet, and a CSV file at its
end. A long text takes several of them.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..tables import (
    MAX_CELL_CHARS,
    Sheet,
    Table,
    is_workbook,
    open_tables,
    read_answer,
    unguard,
    write_table,
)
from .records import FORMAT_VERSION, Metaphor, Record, check_version, make_metaphor, make_record

CONTEXT_CHARS = 60

_DETAILS = ["lemma", "pos", "score", "basic_sense", "contextual_sense", "family"]
_METAPHOR = ["left", "word", "right", "metaphor", *_DETAILS]
_PLACE = ["document", "start"]
_DOCUMENT = ["words", "lang", "near", "format", "part", "parts", "text"]
_OWN = {*_METAPHOR, "id", *_PLACE, *_DOCUMENT}
#: Goes before the name of a user's column that one of ours has too.
_PREFIX = "meta."
_SAME = "(the same as in context)"
_SENSE = re.compile(r"(.*) \[(\S+) (\w+)\]", re.DOTALL)


def context(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands left and right of a word, on one line and in whole words."""
    left = text[max(0, start - CONTEXT_CHARS) : start].split()
    right = text[end : end + CONTEXT_CHARS].split()
    if start > CONTEXT_CHARS and len(left) > 1:
        left[0] = "…"
    if end + CONTEXT_CHARS < len(text) and len(right) > 1:
        right[-1] = "…"
    return " ".join(left), " ".join(right)


def _sense_cell(sense: dict[str, str] | None) -> str | None:
    return f"{sense['definition']} [{sense['id']} {sense['lang']}]" if sense else None


def _meta_cell(value: Any) -> str | None:
    return value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)


def _column_name(key: str) -> str:
    return _PREFIX + key if key.lower() in _OWN or key.startswith(_PREFIX) else key


def write_concordance(read: Callable[[], Iterable[Record]], path: Path) -> None:
    """Write CSV or a workbook. `read` gives the records, and is called three times."""
    # A user's id column is our "id" already.
    keys = {
        key: None
        for record in read()
        for key, value in record["meta"].items()
        if key.lower() != "id" or str(value).strip() != record["id"]
    }
    shared = ["id", *map(_column_name, keys), "document"]

    def described() -> Iterator[tuple[Record, list[Any]]]:
        for number, record in enumerate(read(), 1):
            yield record, [record["id"], *(_meta_cell(record["meta"].get(k)) for k in keys), number]

    def metaphors() -> Iterator[list[Any]]:
        for record, cells in described():
            for m in record["metaphors"]:
                left, right = context(record["text"], m["start"], m["end"])
                basic = _sense_cell(m.get("basic_sense")) if m.get("contrast", True) else _SAME
                senses = [basic, _sense_cell(m.get("contextual_sense"))]
                details = [m.get("lemma"), m.get("pos"), m["score"], *senses, m.get("family")]
                yield [left, m["text"], right, "yes", *details, *cells, m["start"]]

    def documents() -> Iterator[tuple[list[Any], list[Any]]]:
        for record, cells in described():
            starts = range(0, len(record["text"]) or 1, MAX_CELL_CHARS)
            for part, start in enumerate(starts, 1):
                words = record["words"] if part == 1 else None
                text = record["text"][start : start + MAX_CELL_CHARS]
                run = [record["lang"], record.get("near"), FORMAT_VERSION]
                yield cells, [words, *run, part, len(starts), text]

    columns = [*_METAPHOR, *shared, "start"]
    if is_workbook(path):
        widths = {"left": 55, "right": 55, "word": 16, "basic_sense": 30, "contextual_sense": 30}
        styles: dict[str, Any] = {"left": {"align": "right"}, "word": {"bold": True}}
        write_table(
            path,
            Sheet("Concordance", columns, metaphors(), widths, styles, {"metaphor": ["yes", "no"]}),
            Sheet("Documents", shared + _DOCUMENT, (a + b for a, b in documents()), {"text": 100}),
        )
    else:
        rows = chain(
            (row + [None] * len(_DOCUMENT) for row in metaphors()),
            ([None] * len(_METAPHOR) + a + [None] + b for a, b in documents()),
        )
        write_table(path, Sheet("Concordance", columns + _DOCUMENT, rows))


class _Row(NamedTuple):
    table: Table
    number: int
    own: dict[str, str]
    meta: dict[str, str]

    def numeric(self, column: str) -> float | None:
        cell = self.own.get(column, "").strip()
        if cell and not re.fullmatch(r"\d+([.,]\d+)?([eE][-+]?\d\d?)?", cell):
            raise self.table.error(self.number, f"{column} is {cell!r}, which is not a number")
        return float(cell.replace(",", ".")) if cell else None

    def whole(self, column: str) -> int:
        value = self.numeric(column)
        if value is None or value % 1:
            raise self.table.error(self.number, f"the column {column} needs a whole number")
        return int(value)


def _read_table(table: Table, header: list[str]) -> Iterator[_Row]:
    own = {name: name.lower() for name in header if name.lower() in _OWN}
    meta = {name: name.removeprefix(_PREFIX) for name in header if name and name not in own}
    for number, row in table.records(header):
        if table.sheet is None:
            row = {name: unguard(cell) for name, cell in row.items()}
        columns = {key: row[name] for name, key in meta.items() if row[name]}
        yield _Row(table, number, {key: row[name] for name, key in own.items()}, columns)


def _read_rows(path: Path, needed: str) -> Iterator[_Row]:
    """The rows of every sheet that has the column `needed`."""
    with open_tables(path, names=["document"]) as tables:
        headers = [(table, table.find_header(["document"])) for table in tables]
        found = [(t, names) for t, names in headers if names and needed in map(str.lower, names)]
        if not found:
            cause = "this is not a whole concordance from `spacy-metaphor tag`: no table has"
            raise InputError(path, None, f"{cause} the columns document and {needed}")
        for table, header in found:
            yield from _read_table(table, header)


class _Mark(NamedTuple):
    """A metaphor's row, kept small because a corpus has hundreds of thousands."""

    table: Table
    number: int
    word: str
    start: float | None
    score: float | None
    #: Only for a row that a person added, to tell which occurrence is meant.
    left: str
    details: tuple[str, ...]

    def locate(self, text: str, taken: set[int]) -> int:
        """Where the word is. A spreadsheet that saves the text again can shift it a little."""
        if self.start is not None and text.startswith(self.word, int(self.start)):
            return int(self.start)
        pattern = rf"(?<!\w){re.escape(self.word)}(?!\w)"
        starts = [match.start() for match in re.finditer(pattern, text)]
        if self.start is not None:
            starts = sorted(starts, key=lambda start: abs(start - (self.start or 0)))[:1]
        else:
            left = self.left.strip("… ")
            starts = [s for s in starts if s not in taken and context(text, s, s)[0].endswith(left)]
        if len(starts) == 1:
            return starts[0]
        cause = "it several times; put the words before it under left" if starts else "no such word"
        raise self.table.error(self.number, f"{self.word!r}: the document has {cause}")

    def metaphor(self, start: int, lang: str) -> Metaphor:
        lemma, pos, basic, contextual, family = self.details
        return make_metaphor(
            start,
            self.word,
            self.score,
            lemma=lemma,
            pos=pos,
            basic_sense=_read_sense(contextual if basic == _SAME else basic, lang),
            contextual_sense=_read_sense(contextual, lang),
            family=family,
        )


def _read_sense(cell: str, lang: str) -> dict[str, str] | None:
    if match := _SENSE.fullmatch(cell):
        return {"id": match[2], "definition": match[1], "lang": match[3]}
    return {"id": cell, "definition": cell, "lang": lang} if cell else None


def _read_marks(path: Path) -> dict[int, list[_Mark]]:
    marks = defaultdict(list)
    shared: dict[Any, Any] = {}
    for row in _read_rows(path, "word"):
        answer = read_answer(row.own.get("metaphor", ""), partial(row.table.error, row.number))
        if (word := row.own.get("word", "").strip()) and answer is not False:
            start = row.numeric("start")
            left = " ".join(row.own.get("left", "").split()) if start is None else ""
            details = tuple(row.own.get(key, "").strip() for key in _DETAILS if key != "score")
            word, details = shared.setdefault(word, word), shared.setdefault(details, details)
            mark = _Mark(row.table, row.number, word, start, row.numeric("score"), left, details)
            marks[row.whole("document")].append(mark)
    return marks


def _read_record(parts: list[_Row], marks: list[_Mark]) -> Record:
    first = parts[0]
    check_version(first.whole("format"), first.table.path, None)
    text, lang = (
        "".join(row.own.get("text", "") for row in parts),
        first.own.get("lang", "").strip(),
    )
    found: dict[int, Metaphor] = {}
    taken: set[int] = set()
    for mark in sorted(marks, key=lambda mark: mark.start is None):
        taken.add(start := mark.locate(text, taken))
        found[start] = mark.metaphor(start, lang)
    metaphors = [found[start] for start in sorted(found)]
    return make_record(
        first.own.get("id", ""),
        text,
        first.meta,
        lang,
        first.whole("words"),
        metaphors,
        first.own.get("near"),
    )


def read_concordance(path: Path) -> Iterator[Record]:
    """The records, after rows were sorted, deleted, added or marked "no"."""
    marks = _read_marks(path)
    pending: dict[int, dict[int, _Row]] = defaultdict(dict)
    done: set[int] = set()
    for row in _read_rows(path, "parts"):
        if not row.own.get("parts", "").strip():
            continue
        number, count = row.whole("document"), row.whole("parts")
        if number in done:
            raise row.table.error(row.number, f"document {number} is there twice")
        parts = pending[number]
        parts[row.whole("part")] = row
        if len(parts) == count:
            done.add(number)
            yield _read_record([parts[n] for n in sorted(parts)], marks.pop(number, []))
            del pending[number]
    if missing := [*pending, *marks]:
        cause = f"document {missing[0]} has lost a row that holds its text and word count"
        raise InputError(path, None, f"{cause}; copy it back from the uncorrected concordance")
