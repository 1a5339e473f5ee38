"""A Doc's words as the lexicon matches them, and the phrases that they make."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from spacy.tokens import Doc

from ..lang import is_function_word
from ..text.reading import read
from ..text.wordforms import fold
from .grammar import load_grammar
from .lexicon import PARTS_OF_SPEECH, Entry, Lexicon, words_of

#: How many other words may stand between two words of a phrase.
_GAP = 3
#: No phrase reaches further than this from the word that it is sought for.
_REACH = 8


@lru_cache(maxsize=1 << 16)
def _parts(word: str, lang: str) -> list[tuple[str, bool]]:
    """The word, or its parts if it has hyphens, and whether each is a content word."""
    parts = words_of(word.replace("/", " ")) if "-" in word or "/" in word else [word]
    return [(p.lower(), p[0].isalnum() and not is_function_word(p, lang)) for p in parts]


class Passage:
    def __init__(self, doc: Doc, lang: str) -> None:
        self.doc, self.lang, self.grammar = doc, lang, load_grammar(lang)
        whole = read(doc).whole
        parts = [
            (i, *part)
            for i, word in zip(whole.indices, whole.words, strict=True)
            for part in _parts(word, lang)
        ]
        #: For each position: the token, its word in lower case, and whether it is a content word.
        self.tokens, self.words, self.content = ([part[n] for part in parts] for n in range(3))
        self.readings = list(map(self.grammar.readings, self.words))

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

    def pos_evidence(self, at: int, pos: str) -> float:
        """How much speaks for this part of speech: a tagger's word, or else the neighbours'."""
        if tag := self.doc[self.tokens[at]].pos_:
            return 3.0 * (PARTS_OF_SPEECH.get(tag.lower()) == pos)
        before = self.grammar.before.get(fold(self.words[at - 1]), ()) if at else ()
        after = self.grammar.after.get(fold("".join(self.words[at + 1 : at + 2])), ())
        return 2.0 * (pos in before) + 1.5 * (pos in after)

    def phrases(self, lexicon: Lexicon, at: int, span: range) -> Iterator[tuple[Entry, list[int]]]:
        """The phrases near `at`, with their positions. Within `span` the word order is free."""
        near = self.around(at, at, _REACH if len(span) > 1 else _GAP + 1)
        for anchor in near:
            for key in self.readings[anchor]:
                for entry in lexicon.phrases.get(key, ()):
                    if found := self._in_order(entry, anchor, near) or self._within(entry, span):
                        yield entry, found

    def _fills(self, at: int, slot: list[str]) -> bool:
        return not self.readings[at].keys().isdisjoint(slot)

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
        if len(span) < 2:
            return []
        slots = [slot for slot in entry.slots if not is_function_word(slot[0], self.lang)]
        found = {next((at for at in span if self._fills(at, slot)), -1) for slot in slots}
        return sorted(found) if len(found) == len(slots) > 1 and -1 not in found else []
