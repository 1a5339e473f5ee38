"""A tagged corpus in an SQLite file, so that it opens at once. It holds predictions only."""

import io
import json
import sqlite3
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ..decisions.log import TextKeys, ink_of
from ..decisions.passages import lot, passage_edges
from ..errors import InputError, MetaphorError
from ..io.records import EXPRESSIONS, FILTERS, NEAR_MISSES, WORDS, Record
from .groupings import Document, cells_of
from .lines import Codes, Part, in_order
from .notes import Facts

#: A part ends at the first passage's end after about this many characters.
PART_CHARS = 5000
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE documents (number INTEGER PRIMARY KEY, key TEXT, id TEXT, cells TEXT, filters TEXT);
CREATE INDEX keys ON documents (key);
CREATE INDEX ids ON documents (id);
CREATE TABLE parts (number INTEGER PRIMARY KEY, offset INTEGER, stored TEXT);
CREATE TABLE kept (name TEXT PRIMARY KEY, value BLOB);
"""


class Index:
    """Documents and their parts, and named values: JSON, or arrays by document, part or passage."""

    def __init__(self, path: Path) -> None:
        self.path, self._db = path, sqlite3.connect(path, check_same_thread=False)

    def close(self) -> None:
        self._db.close()

    def keep(self, name: str, value: Any) -> None:
        if isinstance(value, np.ndarray):
            np.save(buffer := io.BytesIO(), value)
        data = buffer.getbuffer() if isinstance(value, np.ndarray) else json.dumps(value)
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO kept VALUES (?, ?)", [name, data])

    def kept(self, name: str) -> Any:
        """None if there is no such value, or if the file is no index."""
        try:
            rows = self._db.execute("SELECT value FROM kept WHERE name = ?", [name]).fetchall()
        except sqlite3.DatabaseError:
            return None
        for (data,) in rows:
            return np.load(io.BytesIO(data)) if isinstance(data, bytes) else json.loads(data)
        return None

    def __iter__(self) -> Iterator[Document]:
        for id, cells in self._db.execute("SELECT id, cells FROM documents ORDER BY number"):
            yield Document(id, json.loads(cells))

    def document(self, number: int) -> tuple[str, Document, dict[str, str]]:
        """The document's key in the record of decisions, its columns, and its filters."""
        query = "SELECT key, id, cells, filters FROM documents WHERE number = ?"
        key, id, cells, filters = self._db.execute(query, [number]).fetchone()
        return key, Document(id, json.loads(cells)), json.loads(filters)

    def find(self, key: str, id: str | None = None) -> list[int]:
        rows = self._db.execute("SELECT number FROM documents WHERE key = ? OR id = ?", [key, id])
        return [number for (number,) in rows]

    def part(self, number: int) -> Part:
        query = "SELECT offset, stored FROM parts WHERE number = ?"
        offset, stored = self._db.execute(query, [number]).fetchone()
        return Part(number, offset, json.loads(stored))

    def fill(self, records: Iterable[Record]) -> None:
        try:
            self._db.executescript(_SCHEMA)
            self._fill(records)
        except sqlite3.OperationalError as error:
            raise InputError(self.path, None, f"the index cannot be written: {error}") from error

    def _fill(self, records: Iterable[Record]) -> None:
        codes, facts, keys = Codes(), Facts(), TextKeys()
        rows, words = array("i"), array("i")
        lists: dict[str, list[Any]] = defaultdict(list)
        for number, record in enumerate(records):
            key = keys.next(record["text"])
            filters = {name: value for name in FILTERS if (value := record.get(name))}
            described = [
                key,
                str(record["id"]),
                json.dumps(cells_of(record["meta"])),
                json.dumps(filters),
            ]
            self._db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", [number, *described])
            facts.add(record)
            lists["document words"].append(record["words"])
            sizes, ink = [], 0
            for part, edges in _parts(record, len(lists["part documents"])):
                stored = [part.number, part.offset, json.dumps(part.stored)]
                self._db.execute("INSERT INTO parts VALUES (?, ?, ?)", stored)
                lines = (codes.line(*each, part.lang) for each in in_order(part.judged()))
                first = len(lists["passage parts"])
                rows.fromlist(codes.rows(part, lines, len(words), first, edges))
                lists["part documents"].append(number)
                lists["part words"].append(len(words))
                lists["part ink"].append(ink)
                ink += ink_of(part.text)
                words.extend(codes.words(part))
                for start, end in pairwise(edges):
                    lists["passage parts"].append(part.number)
                    lists["passage spans"].append((start, end))
                    lists["passage lots"].append(lot(key, start))
                    sizes.append(
                        bisect_left(part.words[0], end) - bisect_left(part.words[0], start)
                    )
            # A rate's words are the tagger's, so they are shared out among the passages.
            scale = record["words"] / max(sum(sizes), 1)
            lists["passage words"] += [size * scale for size in sizes]
        if not lists:
            raise MetaphorError("There are no texts to report on.")
        lists["part words"].append(len(words))
        for name in list(lists):
            self.keep(name, np.array(lists.pop(name)))
        for name, column in codes.table(rows):
            self.keep(f"column {name}", column)
        self.keep("words", np.asarray(words))
        self.keep("vocabularies", {key: codes.values(key) for key in codes.vocabularies})
        self.keep("lemmas", codes.lemmas)
        self.keep("facts", vars(facts))


def _parts(record: Any, number: int) -> Iterator[tuple[Part, list[int]]]:
    """The record's parts, each with the edges of its passages."""
    text, layers = record["text"], (WORDS, EXPRESSIONS, NEAR_MISSES)
    marks = {key: sorted(record.get(key, ()), key=lambda mark: mark["start"]) for key in layers}
    starts = {key: [mark["start"] for mark in marks[key]] for key in layers}
    runs = groupby(pairwise(passage_edges(text)), lambda span: span[0] // PART_CHARS)
    for count, (_, run) in enumerate(runs):
        spans = list(run)
        start, end = spans[0][0], spans[-1][1]
        stored = {"text": text[start:end], "lang": record["lang"]}
        for key in layers:
            stored[key] = marks[key][
                bisect_left(starts[key], start) : bisect_left(starts[key], end)
            ]
        yield Part(number + count, start, stored), [first for first, _ in spans] + [end]
