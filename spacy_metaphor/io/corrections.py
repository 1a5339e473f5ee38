"""Reads a concordance back: what was predicted, what a person changed, and the result.

An edit is applied, or it is refused with its place, or a note says that it had no effect.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, say
from ..matching import overlap
from ..tables import read_answer
from ..text.cleaning import plain
from .checking import check_record
from .concordance import FORMAT_VERSION, MARKED, SAME, TITLES, context
from .concordance_rows import Layout, Row, read_rows
from .records import (
    EXPRESSIONS,
    NEAR_MISSES,
    WORDS,
    Mark,
    Record,
    as_text,
    check_version,
    fields,
    make_mark,
    make_metaphor,
)

#: Among a row's cells, as a column of the user's may be called "id" too.
_ID = "the id"
_start = itemgetter("start")
_COPY_BACK = "copy it back from the uncorrected concordance"


class Change(NamedTuple):
    """What a person did to one mark. If `before` is None they added it; if `after`, rejected it."""

    layer: str
    before: Mark | None
    after: Mark | None
    #: The row's cells in the columns that the person added. They alone may have changed.
    columns: dict[str, str]


class Corrected(NamedTuple):
    record: Record
    #: The record as it was written. Format 1 keeps no copy, so there it is what the rows that
    #: have a start say, rejected ones included.
    predicted: Record
    changes: list[Change]


def _occurrences(text: str, words: str, start: int | None) -> list[tuple[int, int]]:
    """Where the words are, nearest to `start` first: a spreadsheet can shift a text a little."""
    if start is not None and text.startswith(words, start):
        return [(start, start + len(words))]
    parts = (re.sub("['’]", "['’]", re.escape(word)) for word in words.split())
    pattern = r"(?<!\w){}(?!\w)".format(r"\s+".join(parts))
    matches = [*re.finditer(pattern, text)] or re.finditer(pattern, text, re.IGNORECASE)
    return sorted((match.span() for match in matches), key=lambda at: abs(at[0] - (start or 0)))


class _Document:
    """One document's own rows, to which its other rows are applied."""

    def __init__(self, parts: list[Row], notes: Counter[str]) -> None:
        self.first, self.notes = parts[0], notes
        self.text, self.lang = "".join(row.raw("text") for row in parts), self.first.get("lang")
        self.cells = {_ID: self.first.raw("id")} | self.first.theirs()
        saved = self._json("predicted", "".join(row.raw("predicted") for row in parts))
        #: Whether the predictions were kept, and the id and columns that they were written with.
        self.exact = bool(saved)
        meta = saved.get("meta") if isinstance(saved.get("meta"), dict) else {}
        self.original = {key: as_text(value) for key, value in meta.items()}
        self.original[_ID] = str(saved.get("id"))
        #: The predictions by the start in their rows, before any shift of the text.
        self.before: dict[str, dict[int, Mark]] = {WORDS: {}}
        for layer in {WORDS, EXPRESSIONS, NEAR_MISSES} & saved.keys():
            self.before[layer] = dict(self._shifted(saved[layer]))
        saved |= {layer: list(marks.values()) for layer, marks in self.before.items()}
        saved |= {"id": self.cells[_ID], "meta": self.first.theirs(), "lang": self.lang}
        saved |= {"text": self.text, "words": self.first.whole("words")}
        saved["near"] = self.first.get("near") or None
        saved["provenance"] = self._json("provenance", self.first.get("provenance")) or None
        self.predicted: Any = check_record(saved, "", self.first.error)

    def _damaged(self, column: str) -> InputError:
        return self.first.error(f"the cell under {column} is damaged; {_COPY_BACK}")

    def _json(self, column: str, cell: str) -> Any:
        try:
            return dict(json.loads(cell or "{}"))
        except (ValueError, TypeError, RecursionError) as error:
            raise self._damaged(column) from error

    def _shifted(self, marks: Any) -> Iterator[tuple[int, Mark]]:
        try:
            for mark in marks:
                for start, end in _occurrences(self.text, mark["text"], mark["start"])[:1]:
                    place = {"start": start, "end": end, "text": self.text[start:end]}
                    yield mark["start"], mark | place
        except (LookupError, TypeError, AttributeError) as error:
            raise self._damaged("predicted") from error

    def _added_columns(self, row: Row) -> dict[str, str]:
        """The row's cells that are its own. Those that repeat the document's must not be edited."""
        added, apart = {}, row.layout.table.sheet != self.first.layout.table.sheet
        for name, cell in ({_ID: row.raw("id")} | row.theirs()).items():
            known = self.cells.get(name, "")
            if not (known or name in self.original or apart and name in self.first.layout.theirs):
                added[name] = cell
            elif cell.strip() not in ("", known.strip(), self.original.get(name, "").strip()):
                if self.exact:
                    cause = f"{name} is {cell!r} here, but {known!r} in the document's own row"
                    raise row.error(f"{cause}, which is the one that counts; change it there")
                self.notes[f"Rows whose {name} differs from their document's, which counts"] += 1
        return added

    def _locate(self, row: Row, words: str, start: int | None, taken: set[int]) -> tuple[int, int]:
        places = _occurrences(self.text, words, start)
        if start is None and len(places) > 1:
            left = " ".join(row.get("left").split()).strip("… ")
            places = [at for at in places if context(self.text, *at)[0].endswith(left)] or places
            places = [at for at in places if at[0] not in taken] or places
            if len(places) > 1:
                cause = "the document has it several times; put the words before it under left"
                raise row.error(f"{words!r}: {cause}")
        if not places:
            raise row.error(f"{words!r}: the document has no such word or phrase")
        return places[0]

    def _mark(self, row: Row, layer: str, place: tuple[int, int], before: Mark | None) -> Mark:
        """The row's mark. What has no column stays as it was predicted."""
        types, own = fields(layer), row.layout.own
        values = {key: (before or {}).get(key) for key in types}
        values |= {key: row.value(key, types[key], self.lang) for key in types if key in own}
        start, text, score = place[0], self.text[slice(*place)], values.pop("score")
        if layer == WORDS:
            if row.get("basic_sense") == SAME:
                values["basic_sense"] = values["contextual_sense"]
            return make_metaphor(start, text, score, **values)
        # A row that was copied, or made shorter, can name a head that it no longer holds.
        moved = not before or before["text"] != text
        if moved and (values["head"] or "\0").lower() not in plain(text, self.lang).lower():
            values["head"] = text if len(text.split()) == 1 else None
        return make_mark(start, text, score, values)

    def _read(self, layer: str, rows: list[Row]) -> Iterator[tuple[Row, Change]]:
        """What each row says, changed or not. The rows that a person added come last."""
        predictions = self.before.setdefault(layer, {})
        taken: set[int] = set()
        for row in sorted(rows, key=lambda row: not row.get("start")):
            words, start = row.get(MARKED[layer]), row.whole("start") if row.get("start") else None
            before = predictions.get(start) if self.exact and start is not None else None
            if before and words == plain(before["text"], self.lang):
                place = before["start"], before["end"]
            else:
                place = self._locate(row, words, start, taken)
            if before and not overlap(before, {"start": place[0], "end": place[1]}):
                before = None  # A copy of another mark's row.
            mark = self._mark(row, layer, place, before)
            if not self.exact and start is not None:
                before = predictions.setdefault(place[0], mark)
            answer = read_answer(row.get("metaphor"), row.error)
            if answer is None and before and "metaphor" in row.layout.own:
                self.notes["Rows with nothing under metaphor, which count as yes"] += 1
            if answer is False and not before:
                before = next((m for m in predictions.values() if overlap(m, mark)), None)
            taken.add(place[0])
            columns = self._added_columns(row)
            for name, cell in columns.items():
                if answer is not False and cell.strip().lower() in ("no", "n", "false", "falso"):
                    self.notes[f"Rows that count, since only {name!r} says no, not metaphor"] += 1
            after = mark | {"columns": columns} if columns else mark
            yield row, Change(layer, before, None if answer is False else after, columns)

    def _decide(self, layer: str, rows: list[Row]) -> list[Change]:
        """One entry for each prediction, and for each mark that was added."""
        said: dict[tuple[bool, int], tuple[Row, Change]] = {}
        for row, change in self._read(layer, rows):
            if mark := change.before or change.after:
                other, earlier = said.setdefault((not change.before, mark["start"]), (row, change))
                if other.layout is not row.layout or earlier[:3] != change[:3]:
                    cause = f"{mark['text']!r} is also in {other.error('').place}"
                    raise row.error(f"{cause}; keep only the sheet or row that you corrected")
        kept = [(change.after, row) for row, change in said.values() if change.after]
        for (one, other), (two, row) in pairwise(sorted(kept, key=lambda pair: _start(pair[0]))):
            if overlap(one, two):
                cause = f"{two['text']!r} overlaps {one['text']!r} in {other.error('').place}"
                raise row.error(f"{cause}; reject or shorten one")
        deleted = [m for m in self.before[layer].values() if (False, m["start"]) not in said]
        self.notes["Rows that were deleted, and count as rejected"] += len(deleted)
        rejections = (Change(layer, mark, None, {}) for mark in deleted)
        return [*(change for _, change in said.values()), *rejections]

    def correct(self, rows: list[Row], layouts: list[Layout]) -> Corrected:
        record, changes = dict(self.predicted), []
        for row in rows:
            if all(map(row.get, MARKED.values())):
                raise row.error("a row is for a word or for an expression; empty one of the two")
        if self.first.get("metaphor"):
            self.notes["Documents' own rows, where metaphor has no effect"] += 1
        for layer, column in MARKED.items():
            if any(column in layout.own for layout in layouts):
                decided = self._decide(layer, [row for row in rows if row.get(column)])
                record[layer] = sorted((c.after for c in decided if c.after), key=_start)
                self.predicted[layer] = sorted(self.before[layer].values(), key=_start)
                changes += [change for change in decided if change.before != change.after]
            elif self.before.get(layer):
                cause = f"no table has the column {column}; {_COPY_BACK}"
                raise InputError(self.first.layout.table.path, None, cause)
        found, gone = record.get(EXPRESSIONS, []), (c for c in changes if not c.after)
        for word in (c.before for c in gone if c.layer == WORDS and c.before):
            if any(overlap(word, e) and e.get("head") == word["text"] for e in found):
                self.notes["Rejected words whose expression, in its own row, still counts"] += 1
        if NEAR_MISSES in record and (new := [c.after for c in changes if c.layer == EXPRESSIONS]):
            free = (m for m in record[NEAR_MISSES] if not any(e and overlap(m, e) for e in new))
            record[NEAR_MISSES] = list(free)
        return Corrected(record, self.predicted, changes)  # type: ignore[arg-type]


def _check_headings(layouts: list[Layout], described: Layout) -> None:
    """Beside a column of the user's own, a missing one of ours may have been renamed."""
    for layout in layouts:
        apart = layout.table.sheet != described.table.sheet
        others = [name for name in layout.theirs if not apart or name not in described.theirs]
        details = ["family", *(["topic", "kind"] if MARKED[EXPRESSIONS] in layout.own else [])]
        for name in ("metaphor", *details) if others else ():
            if name not in layout.own:
                listed = ", ".join(map(repr, others))
                cause = f"there is no column {name}. If it is one of {listed}, rename it"
                raise layout.table.error(None, f"{cause}; if you deleted it, {_COPY_BACK}")


def read_corrections(path: Path) -> Iterator[Corrected]:
    """Each document, after rows were sorted, deleted, added, changed or marked "no"."""
    with closing(read_rows(path, 1, True, [])) as rows:  # type: ignore[type-var]
        if not (first := next(rows, None)):
            cause = "the rows that hold the documents' texts are missing; is the file cut short?"
            raise InputError(path, None, cause)
    check_version(version := first.whole("format"), path, None, FORMAT_VERSION)
    lines: dict[int, list[Row]] = defaultdict(list)
    layouts: list[Layout] = []
    notes: Counter[str] = Counter()
    for row in read_rows(path, version, False, layouts):
        if any(map(row.get, MARKED.values())):
            lines[row.whole("document")].append(row)
            # Rows that were moved to a sheet such as "Rejected" are not rejected by that.
            if (sheet := row.layout.table.sheet) and not sheet.startswith(tuple(TITLES.values())):
                notes[f"Rows on the sheet {sheet!r}, which count unless they say no"] += 1
    pending: dict[int, dict[int, Row]] = defaultdict(dict)
    done: set[int] = set()
    total = 0
    for row in read_rows(path, version, True, []):
        if not done and not pending:
            _check_headings(layouts, row.layout)
        number = row.whole("document")
        if number in done:
            raise row.error(f"document {number} is there twice")
        total = max(total, int(row.numeric("documents") or 0))
        parts = pending[number]
        parts[row.whole("part")] = row
        if len(parts) == row.whole("parts"):
            done.add(number)
            document = _Document([parts[n] for n in sorted(pending.pop(number))], notes)
            yield document.correct(lines.pop(number, []), layouts)
    if missing := [*pending, *lines]:
        cause = f"document {missing[0]} has lost a row that holds its text and word count"
        raise InputError(path, None, f"{cause}; if the file is not cut short, {_COPY_BACK}")
    if len(done) < total:
        cause = f"it holds {len(done):,} of its {total:,} documents, so it may be cut short"
        raise InputError(path, None, f"{cause}. If you meant that, empty the column documents")
    for note, count in (+notes).items():
        say(f"Note: {path}: {note}: {count:,}.")
