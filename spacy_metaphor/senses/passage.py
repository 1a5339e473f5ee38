"""A Doc's words as the lexicon matches them, and the phrases that they make."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from spacy.tokens import Doc

from ..lang import is_function_word
from ..text.reading import read
from ..text.wordforms import fold
from .grammar import TAGS, guess_tags, inflect
from .lexicon import PARTS_OF_SPEECH, Entry, Lexicon, words_of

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
    def __init__(self, doc: Doc, lexicon: Lexicon) -> None:
        self.doc, self.lexicon, self.lang = doc, lexicon, lexicon.lang
        whole = read(doc).whole
        parts = [
            (i, *part)
            for i, word in zip(whole.indices, whole.words, strict=True)
            for part in _parts(word, lexicon)
        ]
        #: For each position: the token, its word in lower case, whether that is a content word,
        #: and its folded form followed by the headwords that it may stand for.
        columns: list[Any] = list(zip(*parts, strict=True)) or [()] * 4
        self.tokens, self.words, self.content, self.readings = columns

    def positions(self, start: int, end: int) -> range:
        """Where the words of these tokens are."""
        return range(bisect_left(self.tokens, start), bisect_left(self.tokens, end))

    def around(self, first: int, last: int, reach: int) -> range:
        """The positions up to `reach` on either side, in the same sentence."""
        start, end = first, last + 1
        while start > max(0, first - reach) and self.words[start - 1][0] not in ".!?":
            start -= 1
        while end < min(len(self.words), last + 1 + reach) and self.words[end][0] not in ".!?":
            end += 1
        return range(start, end)

    def tags(self, at: int) -> dict[str, float]:
        """How likely each part of speech is, by a tagger's word or else by the neighbours."""
        if tag := PARTS_OF_SPEECH.get(self.doc[self.tokens[at]].pos_.lower()):
            return {pos: 0.91 if pos == tag else 0.03 for pos in TAGS}
        near = (
            self.readings[i][0] if 0 <= i < len(self.words) else "." for i in range(at - 1, at + 2)
        )
        return guess_tags(self.lang, *near)

    def inflect(self, plain: str, pos: str, at: int, headwords: list[str]) -> str:
        """`plain` in the form that one of `headwords` has at `at`."""
        if fold(self.words[at]) in map(fold, headwords):
            return plain
        return inflect(self.lang, plain, pos, " ".join(self.words[max(0, at - 2) : at + 1]))

    def phrases(self, at: int, span: range) -> Iterator[tuple[Entry, list[int]]]:
        """The phrases near `at`, with their positions. Within `span` the word order is free."""
        near = self.around(at, at, _REACH if len(span) > 1 else _GAP + 1)
        marked = {key for i in (at, *span) for key in self.readings[i]}
        for anchor in near:
            for key in self.readings[anchor]:
                for entry in self.lexicon.phrases.get(key, ()):
                    if marked.isdisjoint(entry.headwords):
                        continue
                    if found := self._in_order(entry, anchor, near) or self._within(entry, span):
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
