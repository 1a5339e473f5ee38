"""Reads saved output, and moves what people decided in spreadsheets into the record."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.vocab import Vocab

from .. import schema
from ..corpora.review import is_review_sheet, read_review
from ..errors import InputError
from ..io.corrections import Change, read_corrections
from ..io.records import WORDS, Record
from ..io.saved import distinct, is_concordance, read_output
from ..tables import is_untouched
from .judging import JUDGED
from .log import (
    ACCEPTED,
    LEARNT,
    OPEN,
    PAGE,
    REJECTED,
    SUFFIX,
    Decision,
    Log,
    TextKeys,
    digest,
    excerpt_key,
    ink_of,
    undoing,
)

_PLACE = ("start", "end", "text", "columns")


def _decision(change: Change, key: str, document: str) -> Decision:
    before, after = change.before or {}, change.after or {}
    mark = after or before
    values: dict[str, Any] = {"columns": change.columns} if change.columns else {}
    edited = [name for name in before | after if before.get(name) != after.get(name)]
    verdict = REJECTED if not after else OPEN if edited == ["columns"] else ACCEPTED
    if verdict == ACCEPTED:
        settled = (*JUDGED[change.layer], *edited)
        values |= {name: after.get(name) for name in settled if name not in _PLACE}
    place = mark["start"], mark["end"]
    return Decision(key, change.layer, *place, verdict, values, mark["text"], document)


def _decisions(changes: list[Change], key: str, record: Record) -> list[Decision]:
    """Rejections come first, so that they do not undo a mark that was put in their place."""
    found, ink, done = [], 0, 0
    for each in sorted((_decision(c, key, record["id"]) for c in changes), key=lambda d: d.start):
        ink, done = ink + ink_of(record["text"][done : each.start]), each.start
        found.append(each._replace(ink=ink))
    return sorted(found, key=lambda each: each.verdict != REJECTED)


def _labels(path: Path) -> Iterator[Decision]:
    for doc in read_review(path, Vocab()):
        document, text = schema.get_meta(doc)["fragment"], doc.text
        for token, label in zip(doc, schema.get_column(doc, schema.IS_METAPHOR), strict=True):
            if label is not None:
                place = excerpt_key(document), WORDS, token.idx, token.idx + len(token)
                about = token.text, document, text, ink_of(text[: token.idx])
                yield Decision(*place, ACCEPTED if label else REJECTED, {}, *about)


def _content(decision: Decision) -> str:
    """What was decided, without by whom and when."""
    return json.dumps(decision[: Decision._fields.index("coder")], sort_keys=True)


class Intake:
    """`files` are those among `paths` that hold texts, to be given to `read` in that order.

    The others are taken in at once: sheets from `tag --review`, and other coders' records.
    """

    def __init__(self, paths: Iterable[Path], log: Log, coder: str) -> None:
        self.log, self.coder, self.files = log, coder, list[Path]()
        self._keys, self._known = TextKeys(), dict[tuple[str, str], list[str]]()
        self.paths = distinct(paths)
        self._has_sheets = any(map(is_concordance, self.paths))
        for path in sorted(self.paths, key=is_concordance):
            if path.suffix.lower() == SUFFIX:
                self._merge(path)
            elif is_concordance(path) and is_review_sheet(path):
                self._restate(path, "", list(_labels(path)))
            else:
                self.files.append(path)

    def need_texts(self) -> None:
        if not self.files:
            cause = "it holds decisions, but not whole texts; name the tagged file as well"
            raise InputError(self.paths[0], None, cause)

    def note_learnt(self, model: str) -> None:
        """Record that a model has been adapted to the decisions so far."""
        with self.log.writing() as new:
            new.append(Decision("", "", 0, 0, LEARNT, coder=self.coder, model=model))

    def heeds(self, decision: Decision) -> bool:
        """A report on concordances alone shows those sheets, and not other copies of them."""
        if decision.source == PAGE or not all(map(is_concordance, self.files)):
            return True
        return any(decision.source == path.name for path in self.paths)

    def read(self, path: Path) -> Iterator[Record]:
        """The predictions. A concordance of texts that were read before only adds decisions."""
        if not is_concordance(path):
            for record in read_output(path):
                self._key(record)
                yield record
            return
        earlier = {name: keys.copy() for name, keys in self._known.items()}
        decisions, model = list[Decision](), ""
        for _, record, changes in read_corrections(path):
            model = record.get("provenance", {}).get("checksum", "")
            again = earlier.get((record["id"], digest(record["text"])))
            is_new, key = not again, again.pop(0) if again else self._key(record)
            decisions += _decisions(changes, key, record)
            if is_new:
                yield record
        self._restate(path, model, decisions)

    def _key(self, record: Record) -> str:
        key = self._keys.next(record["text"])
        if self._has_sheets:
            self._known.setdefault((record["id"], digest(record["text"])), []).append(key)
        return key

    def _restate(self, path: Path, model: str, decisions: list[Decision]) -> None:
        """Record what is new in the sheet, and withdraw what its coder has taken back.

        Reading it twice changes nothing, so it never overrules a later decision on the page. A
        sheet that `tag` has written anew under the same name takes nothing back.
        """
        # A concordance speaks for its whole texts; a review sheet only for the words it labels.
        places = {(each.key, each.sentence, each.start) for each in decisions}
        said = {_content(decision): decision for decision in decisions}

        def entries() -> list[Decision]:
            ours = (d for d in self.log.live.values() if (d.source, d.model) == (path.name, model))
            old = {
                _content(each): each
                for each in ours
                if each.key in self._keys.given or (each.key, each.sentence, each.start) in places
            }
            gone = [each for content, each in old.items() if content not in said]
            new = (each for content, each in said.items() if content not in old)
            origin = {"coder": self.coder, "source": path.name, "model": model}
            return undoing(gone, self.coder) + [
                each._replace(**origin, action=number)  # type: ignore[arg-type]
                for number, each in enumerate(new, len(gone))
            ]

        if not is_untouched(path) and entries():
            with self.log.writing() as new:
                new += entries()

    def _merge(self, path: Path) -> None:
        """Copy another record's decisions, with their coders and times."""
        if self.log.path and self.log.path.resolve() == path.resolve():
            return
        with closing(Log(path)) as other, self.log.writing() as new:
            known = {(_content(d), d.coder, d.time) for d in self.log.since(0)}
            for _, action in groupby(other.live.values(), lambda each: each.action):
                fresh = [d for d in action if (_content(d), d.coder, d.time) not in known]
                new += [each._replace(action=len(new)) for each in fresh]
