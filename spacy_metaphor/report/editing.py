"""Turns what a coder does on the page into entries in the record of decisions."""

from typing import Any

import numpy as np

from ..decisions.judging import JUDGED, is_checkable
from ..decisions.log import ACCEPTED, CHECKED, OPEN, REJECTED, Decision, ink_of, undoing
from ..errors import MetaphorError
from ..io.records import EXPRESSIONS, WORDS, Mark
from ..lang import is_function_word
from ..matching import overlap
from .corpus import Corpus
from .lines import WORD, Part
from .search import Query

_MAX_VALUE_CHARS = 10_000


class Conflict(MetaphorError):
    """Someone else changed these words after the page had fetched them."""

    def __init__(self, other: Decision, part: int) -> None:
        super().__init__(
            f"Not saved: {other.coder} has just changed “{other.quote[:60]}” in another tab or "
            "sheet. This is how it stands now; decide again if you disagree."
        )
        self.part = part


def _head(text: str, head: str | None, lang: str) -> str:
    """The head stays if the expression still holds it. Otherwise it is the longest content word."""
    words = WORD.findall(text) or [text]
    if head and head in text:
        return head
    return max(words, key=lambda word: (not is_function_word(word, lang), len(word)))


class Editor:
    """Each method that writes returns the number of its action, once that is on the disk.

    `seen` is the last entry of the record that the page knew of when it showed the words. A
    `blind` coder is checking the sample, and sees no other coder's decisions.
    """

    def __init__(self, corpus: Corpus, coder: str) -> None:
        self.corpus, self.log, self.coder = corpus, corpus.log, coder

    def _entry(self, part: Part, layer: str, mark: Mark, verdict: str, values: Any) -> Decision:
        key, document, _ = self.corpus.index.document(int(self.corpus.part_documents[part.number]))
        if verdict == ACCEPTED:
            values = {name: mark.get(name) for name in JUDGED[layer]} | values
            if layer == EXPRESSIONS:
                values["head"] = _head(mark["text"], values["head"], part.lang)
        model = str(self.corpus.facts.provenances[0].get("checksum", ""))
        place = mark["start"], mark["end"]
        decision = Decision(key, layer, *place, verdict, values, mark["text"], document.id)
        ink = int(self.corpus.part_ink[part.number]) + ink_of(part.cut(0, mark["start"]))
        return decision._replace(ink=ink, coder=self.coder, model=model)

    def _marks(self, part: Part, layer: str, blind: bool) -> list[Mark]:
        self.corpus.refresh()
        decisions = self.corpus.decisions_on(part.number, self.coder if blind else None)
        return part.judged(decisions)[layer]

    def _refuse_clash(self, ours: Decision, others: list[Decision], part: int, blind: bool) -> None:
        for other in others:
            is_seen = other.coder == self.coder or not blind
            same_layer = (other.key, other.layer) == (ours.key, ours.layer)
            if is_seen and same_layer and other.overlaps(ours.start, ours.end):
                raise Conflict(other, part)

    def _checked_values(self, values: dict[str, Any]) -> dict[str, Any]:
        kinds = {key: annotation.type for key, annotation in self.corpus.codes.annotations.items()}
        kinds |= {"note": str, "codes": str}
        for key, value in values.items():
            if kinds.get(key) is not (float if type(value) is int else type(value)):
                raise MetaphorError(f"{key} cannot be set to {value!r:.60}.")
            if len(str(value)) > _MAX_VALUE_CHARS:
                raise MetaphorError(f"The {key} is longer than {_MAX_VALUE_CHARS:,} characters.")
        return values

    def decide(
        self,
        number: int,
        layer: str,
        span: tuple[int, int],
        verdict: str,
        values: dict[str, Any],
        seen: int,
        blind: bool,
    ) -> int:
        """Decide on the mark at `span`. Accepting other words adds them, or moves a mark's ends."""
        part, (start, end) = self.corpus.index.part(number), span
        if verdict not in (ACCEPTED, REJECTED, OPEN) or layer not in (self.corpus.layer, WORDS):
            raise MetaphorError("That is no decision.")
        with self.log.writing() as new:
            marks = self._marks(part, layer, blind)
            shared = [overlap(mark, {"start": start, "end": end}) for mark in marks]
            mark = marks[np.argmax(shared)] if any(shared) else {}
            if (mark.get("start"), mark.get("end")) != span:
                mark = mark | {"start": start, "end": end, "text": part.cut(start, end)}
                if not part.offset <= start < end <= part.offset + len(part.text):
                    raise MetaphorError("Those words are not in this text.")
                if not mark["text"].strip():
                    raise MetaphorError("Select some words.")
                if layer == WORDS and len(mark["text"].split()) > 1:
                    raise MetaphorError("Single words are marked one at a time.")
            if values.get("head") and values["head"] not in mark["text"]:
                raise MetaphorError(f"The head must be a word of “{mark['text']}”.")
            new.append(self._entry(part, layer, mark, verdict, self._checked_values(values)))
            self._refuse_clash(new[0], self.log.since(seen), number, blind)
        return self.log.wrote

    def check(self, passage: int, seen: int) -> int:
        """Say that the passage holds the marks that this coder sees, and no others."""
        corpus, layer = self.corpus, self.corpus.layer
        if corpus.facts.filters:
            raise MetaphorError("These texts were filtered, so their passages cannot be checked.")
        part = corpus.index.part(int(corpus.passage_parts[passage]))
        start, end = corpus.passage_spans[passage].tolist()
        with self.log.writing() as new:
            whole = {"start": start, "end": end, "text": part.cut(start, end)}
            new.append(self._entry(part, layer, whole, CHECKED, {}))
            for mark in self._marks(part, layer, blind=True):
                counts = mark["status"] in (OPEN, ACCEPTED) and is_checkable(mark, layer, part.lang)
                if counts and start <= mark["start"] < end:
                    new.append(self._entry(part, layer, mark, ACCEPTED, {}))
            self._refuse_clash(new[0], self.log.since(seen), part.number, blind=True)
        return self.log.wrote

    def undo(self, action: int, number: int, blind: bool) -> None:
        """Withdraw an action on a part, unless a later decision rests on it."""
        with self.log.writing() as new:
            self.corpus.refresh()
            decisions = self.corpus.decisions_on(number)
            ours = [each for each in decisions if (each.action, each.coder) == (action, self.coder)]
            if not ours:
                raise MetaphorError("That decision has been undone already.")
            later = [each for each in decisions if each.number > ours[-1].number]
            self._refuse_clash(ours[0], later, number, blind)
            new += undoing(ours, self.coder)

    def next_passage(self, query: Query) -> dict[str, Any]:
        """The next passage of the draw for this coder, in the whole corpus or in one group.

        With "share" in the query, the passages that others have checked are passed over.
        """
        corpus, draw = self.corpus, self.corpus.draw
        for number, split in enumerate(corpus.splits, 1):
            if (wanted := query.get(f"g{number}")) in split.names:
                draw = draw[split.of[corpus.passage_documents[draw]] == split.names.index(wanted)]
        checkers = corpus.checkers.items()
        done = [
            at for at, coders in checkers if self.coder in coders or coders and query.get("share")
        ]
        left = draw[~np.isin(draw, done)]
        found: dict[str, Any] = {"done": len(draw) - len(left), "total": len(draw)}
        for passage in left[:1].tolist():
            found |= {"passage": passage, "span": corpus.passage_spans[passage].tolist()}
            found["page"] = corpus.page(int(corpus.passage_parts[passage]), self.coder)
        return found
