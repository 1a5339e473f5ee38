"""A Doc's words as the lexicon matches them, and the phrases that they make."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, compress, count, repeat
from operator import itemgetter
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..lang import is_function_word
from ..text.reading import read
from ..text.wordforms import fold
from .grammar import TAGS, guess_tags, inflect
from .lexicon import PARTS_OF_SPEECH, Entry, Lexicon, words_of
from .uses import Uses

#: How many other words may stand between two words of a phrase.
_GAP = 3
#: No phrase reaches further than this from the word that it is sought for.
_REACH = 8


@lru_cache(maxsize=1 << 16)
def _parts(word: str, lexicon: Lexicon) -> list[tuple[str, bool, tuple[str, ...]]]:
    """The word, or its parts if it has hyphens, each with what `Passage` lists of it."""
    parts = words_of(word.replace("/", " ")) if "-" in word or "/" in word else [word]
    return [
        (p.lower(), p[0].isalnum() and not is_function_word(p, lexicon.lang), lexicon.headwords(p))
        for p in parts
    ]


class Passage:
    def __init__(self, doc: Doc, lexicon: Lexicon, uses: Uses | None = None) -> None:
        self.doc, self.lexicon, self.lang, self.uses = doc, lexicon, lexicon.lang, uses
        #: The projected vector of each word of the reading view, once it is known.
        self._rows: Any
        whole, self._rows = (uses and uses.take(doc)) or (read(doc).whole, None)
        parts = list(map(_parts, whole.words, repeat(lexicon)))
        #: For each position: its place in the reading view and its token; its word in lower case,
        #: whether that is a content word, and its folded form followed by its possible headwords.
        self.places = list(chain.from_iterable(map(repeat, count(), map(len, parts))))
        self.tokens = list(map(whole.indices.__getitem__, self.places))
        columns: list[Any] = list(zip(*chain.from_iterable(parts), strict=True)) or [()] * 3
        self.words, self.content, self.readings = columns
        self._tags: dict[int, dict[str, float]] = {}

    def vector(self, at: int) -> np.ndarray:
        """The direction of the word's use. The language must have `uses`."""
        assert self.uses
        if self._rows is None:
            self._rows = self.uses.encode(self.doc)
        return self.uses.direction(self._rows[self.places[at]])

    def positions(self, start: int, end: int) -> range:
        """Where the words of these tokens are."""
        return range(bisect_left(self.tokens, start), bisect_left(self.tokens, end))

    @cached_property
    def _stops(self) -> list[int]:
        """The positions of the marks that end sentences, between two beyond the ends."""
        stops = compress(count(), map(".!?".__contains__, map(itemgetter(0), self.words)))
        return [-1, *stops, len(self.words)]

    def around(self, first: int, last: int, reach: int) -> range:
        """The positions up to `reach` on either side, in the same sentence."""
        stops = self._stops
        start, end = stops[bisect_left(stops, first) - 1] + 1, stops[bisect_left(stops, last + 1)]
        return range(max(start, first - reach), min(end, last + 1 + reach))

    def tags(self, at: int) -> dict[str, float]:
        """How likely each part of speech is, by a tagger's word or else by the neighbours."""
        if at not in self._tags:
            if tag := PARTS_OF_SPEECH.get(self.doc[self.tokens[at]].pos_.lower()):
                self._tags[at] = {pos: 0.91 if pos == tag else 0.03 for pos in TAGS}
            else:
                before = self.readings[at - 1][0] if at else "."
                after = self.readings[at + 1][0] if at + 1 < len(self.words) else "."
                self._tags[at] = guess_tags(self.lang, before, self.readings[at][0], after)
        return self._tags[at]

    def inflect(self, plain: str, pos: str, at: int, headwords: list[str]) -> str:
        """`plain` in the form that one of `headwords` has at `at`."""
        if fold(self.words[at]) in map(fold, headwords):
            return plain
        return inflect(self.lang, plain, pos, " ".join(self.words[max(0, at - 2) : at + 1]))

    @cached_property
    def _possible_phrases(self) -> list[tuple[int, Entry]]:
        """Each position with the phrases that it anchors, if their partner word is near too."""
        found, phrases, readings = [], self.lexicon.phrases, self.readings
        for anchor, keys in enumerate(readings):
            for key in keys:
                if entries := phrases.get(key):
                    near = set().union(*readings[max(anchor - _REACH, 0) : anchor + _REACH + 1])
                    found += [(anchor, e) for e in entries if not near.isdisjoint(e.partner)]
        return found

    def phrases(self, at: int, span: range) -> Iterator[tuple[Entry, list[int]]]:
        """The phrases near `at`, with their positions. Within `span` the word order is free."""
        near = self.around(at, at, _REACH if len(span) > 1 else _GAP + 1)
        marked = {key for i in (at, *span) for key in self.readings[i]}
        possible = self._possible_phrases
        start, end = (bisect_left(possible, i, key=itemgetter(0)) for i in (near.start, near.stop))
        for anchor, entry in possible[start:end]:
            wanted = not marked.isdisjoint(entry.headwords)
            if wanted and (
                found := self._in_order(entry, anchor, near) or self._within(entry, span)
            ):
                yield entry, found

    def _fills(self, at: int, slot: list[str]) -> bool:
        return any(key in slot for key in self.readings[at])

    def _in_order(self, entry: Entry, anchor: int, near: range) -> list[int]:
        found = [anchor]
        for step, slots in (
            (-1, entry.slots[: entry.anchor][::-1]),
            (1, entry.slots[entry.anchor + 1 :]),
        ):
            at = anchor
            for slot in slots:
                for at in range(at + step, at + step * (_GAP + 2), step):  # noqa: B020
                    if at not in near or self.words[at] in ",;:":
                        return []
                    if self._fills(at, slot):
                        found.append(at)
                        break
                else:
                    return []
        return sorted(found)

    def _within(self, entry: Entry, span: range) -> list[int]:
        """Passives and the like move a phrase's content words, and change its small ones."""
        if len(span) < 2 or entry.rows[0].pos not in "vi":
            return []
        slots = [slot for slot in entry.slots if not is_function_word(slot[0], self.lang)]
        found = {next((at for at in span if self._fills(at, slot)), -1) for slot in slots}
        return sorted(found) if len(found) == len(slots) > 1 and -1 not in found else []
