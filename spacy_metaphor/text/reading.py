"""The reading view of a Doc: the words that a person sees, and the tokens that hold them.

Training and serving both come through here, so a model is served what it was trained on. The view
depends on the text alone, never on a parser.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import compress, count, pairwise
from operator import not_
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import spacy
from spacy.attrs import IDX, LANG, SPACY
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from .cleaning import Cleaned, clean
from .words import are_words, normalise, token_texts

#: No space is read before these, so stray spacing changes nothing.
_CLOSE_UP = frozenset([*".,;:!?)", "..."])
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n|\r[ \t]*+\r|\u2029")
#: A tokenizer remembers every word, so it is replaced once it knows this many.
_MAX_STRINGS = 200_000
#: With spaCy's own 10,000, tokenising a corpus takes 40% longer.
_CACHED_WORDS = 100_000
_GAP_PARTS = re.compile(r"(\S+)( )?|\s+")
#: What `make_doc` found in a text that needed cleaning, for the first `read` of its Doc.
_made: "WeakKeyDictionary[Doc, Reading]" = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Window:
    """A run of visible words: the tokens that hold them, their forms and following spaces."""

    indices: list[int]
    words: list[str]
    spaces: list[bool]

    @property
    def text(self) -> str:
        pairs = zip(self.words, self.spaces, strict=True)
        return "".join([word + " " if space else word for word, space in pairs]).rstrip()

    def halves(self) -> tuple["Window", "Window"]:
        """Two shorter windows. Of a single word, only the first half is kept."""
        if len(self.words) == 1:
            start = self.words[0][: len(self.words[0]) // 2]
            return Window(self.indices, [start], self.spaces), Window([], [], [])
        middle = len(self.words) // 2
        return self[:middle], self[middle:]

    def __getitem__(self, part: slice) -> "Window":
        return Window(self.indices[part], self.words[part], self.spaces[part])


@dataclass(frozen=True, slots=True)
class Reading:
    #: The Doc's text, untouched.
    text: str
    #: The whole Doc as one window.
    whole: Window
    #: The positions in it where each paragraph starts, and then its length.
    edges: list[int]
    #: Where the word at a position starts and ends in the Doc's text.
    locate: Callable[[int], tuple[int, int]]

    def paragraphs(self) -> list[Window]:
        if len(self.edges) == 2:
            return [self.whole]
        return [self.whole[start:end] for start, end in pairwise(self.edges)]

    def by_token(self) -> "Reading":
        """The same, with the words that share a token joined into one."""
        indices = self.whole.indices
        if len(set(indices)) == len(indices):
            return self
        cuts = [i for i, (a, b) in enumerate(pairwise([-1, *indices, -1])) if a != b]
        parts = [self.whole[start:end] for start, end in pairwise(cuts)]
        whole = Window(
            [part.indices[0] for part in parts],
            [normalise(part.text) for part in parts],
            [part.spaces[-1] for part in parts],
        )
        edges = sorted({bisect_left(cuts, edge) for edge in self.edges})
        return Reading(
            self.text,
            whole,
            edges,
            lambda i: (self.locate(cuts[i])[0], self.locate(cuts[i + 1] - 1)[1]),
        )

    def to_tokens(self, rows: np.ndarray, tokens: int) -> np.ndarray:
        """A row for each token from a row for each word: its first word's, or else zeros."""
        spread = np.zeros((tokens, *rows.shape[1:]), rows.dtype)
        spread[self.whole.indices[::-1]] = rows[::-1]
        return spread


def _read_tokens(texts: list[str], spaced: list[int]) -> tuple[Window, list[int]]:
    forms, edges = list(map(normalise, texts)), [0]
    words, spaces = list(filter(None, forms)), list(map(bool, compress(spaced, forms)))
    if len(words) < len(forms):
        for blanks, i in enumerate(compress(count(), map(not_, forms))):
            if (position := i - blanks) > edges[-1] and (spaced[i] or texts[i].isspace()):
                spaces[position - 1] = True
                if _BLANK_LINE.search(texts[i]):
                    edges.append(position)
    for position in set(compress(count(), map(_CLOSE_UP.__contains__, words))).difference(edges):
        spaces[position - 1] = False
    whole = Window(list(compress(count(), forms)), words, spaces)
    return whole, edges + [len(words)] if len(words) > edges[-1] else edges


@cache
def _blank(lang: str) -> Language:
    return streamline(spacy.blank(lang or "xx"), attributes=False)


def streamline(nlp: Language, *, attributes: bool) -> Language:
    """Make a pipeline of our own tokenise faster. Words' `attributes` take a third of the time."""
    if isinstance(nlp.tokenizer, Tokenizer):
        nlp.tokenizer.max_cache_size = _CACHED_WORDS  # type: ignore[attr-defined]
    if not attributes:
        vocab: Any = nlp.vocab
        vocab.lex_attr_getters = {LANG: vocab.lex_attr_getters[LANG]}
    return nlp


def _tokenise_cleaned(text: str, cleaned: Cleaned, tokenizer: Callable[[str], Doc]) -> Reading:
    """A reading whose indices are those of the cleaned text's own tokens."""
    doc = tokenizer(cleaned.text)
    texts, starts = list(token_texts(doc)), doc.to_array(IDX).tolist()
    whole, edges = _read_tokens(texts, doc.to_array(SPACY).tolist())
    spans = [
        (cleaned.starts[starts[i]], cleaned.ends[starts[i] + len(texts[i]) - 1])
        for i in whole.indices
    ]
    return Reading(text, whole, edges, spans.__getitem__)


def _on_tokens(reading: Reading, doc: Doc) -> Reading:
    """The same words, each with the token of `doc` in which it starts."""
    whole, starts = reading.whole, doc.to_array(IDX).tolist()
    places = map(reading.locate, range(len(whole.words)))
    indices = [bisect_right(starts, start) - 1 for start, _ in places]
    return Reading(
        reading.text, Window(indices, whole.words, whole.spaces), reading.edges, reading.locate
    )


def read(doc: Doc) -> Reading:
    """The Doc's own tokens where they are its words. Elsewhere the text is tokenised afresh."""
    if reading := _made.pop(doc, None):
        return _on_tokens(reading, doc)
    texts, spaced = list(token_texts(doc)), doc.to_array(SPACY).tolist()
    text = "".join([word + " " if space else word for word, space in zip(texts, spaced)])  # noqa: B905
    cleaned = clean(text, doc.lang_)
    # A token that was merged from several words has to be taken apart too.
    if not cleaned and " " in "".join(map(str.strip, texts)):
        cleaned = Cleaned(text, range(len(text)), range(1, len(text) + 1))
    if not cleaned:
        whole, edges = _read_tokens(texts, spaced)

        def locate(position: int) -> tuple[int, int]:
            start = doc[whole.indices[position]].idx
            return start, start + len(texts[whole.indices[position]])

        return Reading(text, whole, edges, locate)
    if len((nlp := _blank(doc.lang_)).vocab.strings) > _MAX_STRINGS:
        _blank.cache_clear()
    return _on_tokens(_tokenise_cleaned(text, cleaned, nlp.tokenizer), doc)


def word_mask(doc: Doc) -> np.ndarray:
    """Which tokens hold a word. Punctuation, markup and emoji hold none."""
    whole, mask = read(doc).whole, np.zeros(len(doc), bool)
    mask[list(compress(whole.indices, are_words(whole.words)))] = True
    return mask


def make_doc(nlp: Language, text: str) -> Doc:
    """`nlp.make_doc`, except that each word is a token of its own, whatever it is glued to.

    The text is untouched. What lies between the words makes tokens that hold no word.
    """
    if not (cleaned := clean(text, str(nlp.lang))):
        return nlp.make_doc(text)
    reading, done = _tokenise_cleaned(text, cleaned, nlp.make_doc), 0
    words: list[str] = []
    spaces: list[bool] = []

    def add_gap(gap: str) -> None:
        if gap[:1] == " " and words:
            spaces[-1], gap = True, gap[1:]
        for part in _GAP_PARTS.finditer(gap):
            words.append(part[1] or part[0])
            spaces.append(bool(part[2]))

    for start, end in map(reading.locate, range(len(reading.whole.words))):
        # Two words can come from one character, such as a ligature.
        if end > done:
            if (gap := text[done:start]) == " " and words:
                spaces[-1] = True
            elif gap:
                add_gap(gap)
            words.append(text[start if start > done else done : end])
            spaces.append(False)
            done = end
    add_gap(text[done:])
    _made[doc := Doc(nlp.vocab, words=words, spaces=spaces)] = reading
    return doc
