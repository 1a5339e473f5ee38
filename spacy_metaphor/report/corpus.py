"""An indexed corpus with the record of decisions laid over it, kept up to date in memory."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from ..decisions.log import CHECKED, LEARNT, Decision, Log
from ..io.records import EXPRESSIONS, WORDS, Mark
from ..jobs.selection import Selection
from .groupings import By, Split, make_splits
from .index import Index
from .lines import CONTENT, EXPRESSION, Codes, Judged, Line, Part, in_order
from .notes import Facts

Rows = dict[str, np.ndarray]


class Corpus:
    """`predicted` has a row for each of the tagger's marks; `rows` has the decisions applied."""

    def __init__(
        self, index: Index, log: Log, by: By, heed: Callable[[Decision], bool] = lambda _: True
    ) -> None:
        self.index, self.log, self._heed = index, log, heed
        self.codes = Codes(index.kept("vocabularies"), index.kept("lemmas"))
        self.facts = Facts(**index.kept("facts"))
        self.predicted: Rows = {name: index.kept(f"column {name}") for name in self.codes.columns}
        self.words, self.document_words = index.kept("words"), index.kept("document words")
        self.part_documents, self.part_words, self.part_ink = (
            index.kept(f"part {name}") for name in ("documents", "words", "ink")
        )
        self.passage_parts, self.passage_spans, self.passage_words, lots = (
            index.kept(f"passage {name}") for name in ("parts", "spans", "words", "lots")
        )
        self.passage_documents = self.part_documents[self.passage_parts]
        drawn = np.argsort(lots, kind="stable")
        # Marks that people have already corrected would pass for the tagger's in any sample.
        self._drawn = drawn[(self.passage_words[drawn] > 0) & (not self.facts.decided)]
        #: Checked passages that this model was then adapted to. They would flatter it.
        self.learnt = np.zeros(len(lots), bool)
        models = [made.get("checksum") for made in self.facts.provenances]
        lessons = (d.number for d in log.about("") if d.verdict == LEARNT and d.model in models)
        self._lesson = max(lessons, default=0)
        self.splits = self._splits(by)
        #: What the report leads with, and what a check of a passage is about.
        self.layer, self.unit = (
            (EXPRESSIONS, EXPRESSION) if self.facts.has_expressions else (WORDS, CONTENT)
        )
        #: The decisions on each part that has any, and the coders who checked each passage.
        self.decisions: dict[int, list[Decision]] = {}
        self.checkers: dict[int, set[str]] = {}
        self.added_columns = dict.fromkeys(self.facts.columns)
        self._changed: dict[int, np.ndarray] = {}
        self._rows: Rows | None = self.predicted
        self.seen = log.last
        self._redo(log.live.values())

    def _splits(self, by: By) -> list[Split]:
        name = f"splits {by!r}"
        if (saved := self.index.kept(name)) is None:
            splits = make_splits(self.index, self.document_words.tolist(), by)
            saved = [vars(split) | {"of": split.of.tolist()} for split in splits]
            with suppress(sqlite3.OperationalError):  # On a full disk they are made next time too.
                self.index.keep(name, saved)
        return [Split(**split) for split in saved]

    @property
    def draw(self) -> np.ndarray:
        """The passages that can be sampled, in the random order in which they are to be checked."""
        return self._drawn[~self.learnt[self._drawn]]

    def passages_of(self, part: int) -> range:
        return range(*np.searchsorted(self.passage_parts, [part, part + 1]))

    def parts_of(self, document: int) -> range:
        return range(*np.searchsorted(self.part_documents, [document, document + 1]))

    def parts_under(self, decision: Decision) -> Iterable[int]:
        """The parts that a decision can bear on."""
        id = decision.document if decision.sentence else None
        for parts in map(self.parts_of, self.index.find(decision.key, id)):
            at = np.searchsorted(self.part_ink[parts.start : parts.stop], decision.ink, "right")
            yield from parts if decision.sentence else [parts[at - 1]]

    def refresh(self) -> None:
        """Apply what has been decided since the last time, here or in another process."""
        self.log.refresh()
        if self.log.last > self.seen:
            entries, self.seen = self.log.since(self.seen, self.log.last), self.log.last
            self._redo(entries)

    def _redo(self, entries: Iterable[Decision]) -> None:
        for number in {part for entry in entries for part in self.parts_under(entry)}:
            part, passages = self.index.part(number), self.passages_of(number)
            key, document, _ = self.index.document(int(self.part_documents[number]))
            found = self.log.on_text(
                key, document.id, part.text, part.offset, self.part_ink[number]
            )
            self.decisions[number] = decisions = list(filter(self._heed, found))
            checks = [d for d in decisions if d.verdict == CHECKED and d.layer == self.layer]
            spans = self.passage_spans[passages.start : passages.stop].tolist()
            for passage, span in zip(passages, spans, strict=True):
                own = [each for each in checks if [each.start, each.end] == span]
                self.learnt[passage] = any(each.number < self._lesson for each in own)
                self.checkers[passage] = {each.coder for each in own if not self.learnt[passage]}
            for decision in decisions:
                self.added_columns |= dict.fromkeys(decision.values.get("columns", ()))
            place = self.part_words[number], passages.start, [start for start, _ in spans]
            rows = self.codes.rows(part, self.lines(part), *place)
            self._changed[number], self._rows = np.array(rows, np.int32), None

    @property
    def rows(self) -> Rows:
        if self._rows is None:
            same = np.ones(len(self.part_documents), bool)
            same[list(self._changed)] = False
            kept = np.flatnonzero(same[self.predicted["part"]])
            changed = self.codes.table(np.concatenate(list(self._changed.values())))
            self._rows = {key: np.append(self.predicted[key][kept], new) for key, new in changed}
        return self._rows

    def decisions_on(self, part: int, coder: str | None = None) -> list[Decision]:
        return [each for each in self.decisions.get(part, ()) if coder in (None, each.coder)]

    def marks(self, part: Part, coder: str | None = None) -> list[tuple[Mark, str]]:
        """The part's marks with their layers, under everyone's decisions or one coder's."""
        judged = part.judged(decisions := self.decisions_on(part.number, coder))
        if decisions and self.facts.filters:
            filters = self.index.document(int(self.part_documents[part.number]))[2]
            if self.layer == WORDS:
                del judged[EXPRESSIONS]
            judged = _refiltered(part, judged, filters)
        return in_order(judged)

    def lines(self, part: Part, coder: str | None = None) -> list[Line]:
        return [self.codes.line(*each, part.lang) for each in self.marks(part, coder)]

    def described(self, part: int) -> dict[str, Any]:
        """What all the lines of a part have in common."""
        number = int(self.part_documents[part])
        document = self.index.document(number)[1]
        groups = {f"g{n}": split.names[split.of[number]] for n, split in enumerate(self.splits, 1)}
        cells = {f"cell:{name}": cell for name, cell in document.meta.items() if cell}
        return {"part": part, "id": document.id, **groups, **cells}

    def page(self, number: int, coder: str | None = None) -> dict[str, Any]:
        """A part as the page gets it."""
        part, parts = self.index.part(number), self.parts_of(int(self.part_documents[number]))
        return {
            "about": self.described(number),
            "piece": [number - parts.start + 1, len(parts)],
            "offset": part.offset,
            "text": part.text,
            "lines": [line | part.context(line) for line in self.lines(part, coder)],
            "seen": self.seen,
            "previous": number - 1 if number else None,
            "next": number + 1 if number + 1 < len(self.part_documents) else None,
        }


_selection = lru_cache(maxsize=16)(Selection)


def _refiltered(part: Part, judged: Judged, filters: dict[str, str]) -> Judged:
    """What people added or changed must pass the filters that the predictions passed."""
    record: Any = {"id": "", "text": part.text, "lang": part.lang}
    for layer, marks in judged.items():
        moved = ({key: mark[key] - part.offset for key in ("start", "end")} for mark in marks)
        record[layer] = [mark | at | {"whole": mark} for mark, at in zip(marks, moved, strict=True)]
    for key, steps in filters.items():
        for step in steps.split("; and "):
            (record,) = _selection(**{key: step}).apply([record], look_up=False)
    return {layer: [mark["whole"] for mark in record[layer]] for layer in judged}
