"""Normalises a Doc's text and cuts it into the windows that an encoder reads.

Training and inference both come through here, so a model is served what it was trained on. Cuts
depend on the text alone, never on a parser, so every pipeline gives the same windows.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import add
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from .errors import MetaphorError

#: Windows are measured in UTF-8 bytes, which bound the number of word pieces whatever the script.
DEFAULT_SIZE = 320
MIN_SIZE, MAX_SIZE = 32, 500
#: The encoder sees this many characters of a token.
MAX_TOKEN_CHARS = 64

_PLAIN = str.maketrans(
    {**dict.fromkeys("‘’‚‛ʼ`´", "'"), **dict.fromkeys("“”„‟«»", '"'), "…": "..."}
    | dict.fromkeys("\u00ad\u200b\ufeff")
)
_CLOSERS = frozenset("\"')]")
_PAUSES = frozenset([",", ";", ":", "—", "–", "-", "--"])
_GLUED, _SPACE, _PAUSE, _SENTENCE = range(4)


@dataclass(frozen=True, slots=True)
class Window:
    """A run of a Doc's visible tokens: their indices, normalised forms and following spaces."""

    indices: list[int]
    words: list[str]
    spaces: list[bool]

    @property
    def text(self) -> str:
        pairs = zip(self.words, self.spaces, strict=True)
        return "".join([word + " " if space else word for word, space in pairs]).rstrip()

    def offsets(self) -> tuple[list[int], list[int]]:
        """Where each word starts and ends in `text`."""
        lengths = list(map(len, self.words))
        starts = list(accumulate(map(add, lengths, self.spaces), initial=0))[:-1]
        return starts, list(map(add, starts, lengths))

    def halves(self) -> tuple["Window", "Window"]:
        """Two shorter windows. Of a single word, only the first half is kept."""
        if len(self.words) == 1:
            start = self.words[0][: len(self.words[0]) // 2]
            return Window(self.indices, [start], self.spaces), Window([], [], [])
        middle = len(self.words) // 2
        return self[:middle], self[middle:]

    def __getitem__(self, part: slice) -> "Window":
        return Window(self.indices[part], self.words[part], self.spaces[part])


@lru_cache(maxsize=1 << 15)
def _normalise_head(head: str) -> str:
    words = unicodedata.normalize("NFC", head).translate(_PLAIN).split()
    return " ".join(w.lower() if len(w) > 1 and w.isupper() else w for w in words)


def normalise(word: str) -> str:
    """A token as the encoder sees it: straight quotes, no shouting, and "" if it is invisible."""
    if word.isascii() and word.isalpha() and not word.isupper() and len(word) <= MAX_TOKEN_CHARS:
        return word  # Most words, and quicker than the cache.
    return _normalise_head(word.lstrip()[:MAX_TOKEN_CHARS])


def is_word(text: str) -> bool:
    """Whether a token can be a metaphor: it holds a letter or digit."""
    return text.isalnum() or any(map(str.isalnum, text))


def token_texts(doc: Doc) -> Iterator[str]:
    """Each token's text, without the cost of making Token objects."""
    strings: Any = doc.vocab.strings
    return map(strings.__getitem__, doc.to_array(ORTH).tolist())


def word_mask(doc: Doc) -> np.ndarray:
    return np.fromiter(map(is_word, token_texts(doc)), bool, len(doc))


def _visible_tokens(doc: Doc) -> tuple[Window, set[int]]:
    """The whole Doc as one window, and the positions in it that a blank line follows."""
    indices: list[int] = []
    words: list[str] = []
    spaces: list[bool] = []
    paragraph_ends = set()
    for i, (text, space) in enumerate(
        zip(token_texts(doc), doc.to_array(SPACY).tolist(), strict=True)
    ):
        if word := normalise(text):
            indices.append(i)
            words.append(word)
            spaces.append(bool(space))
        elif words and (space or text.isspace()):
            spaces[-1] = True
            if text.count("\n") > 1:
                paragraph_ends.add(len(words) - 1)
    return Window(indices, words, spaces), paragraph_ends


def _cut_quality(whole: Window, paragraph_ends: set[int], i: int) -> int:
    """How good it is to end a window with word `i`."""
    if not whole.spaces[i]:
        return _GLUED
    last = i - 1 if i and whole.words[i] in _CLOSERS else i
    if i in paragraph_ends or not whole.words[last].strip(".!?"):
        return _SENTENCE
    return _PAUSE if whole.words[i] in _PAUSES else _SPACE


def split_windows(doc: Doc, size: int = DEFAULT_SIZE) -> Iterator[Window]:
    """Windows of at most `size` bytes (or one token) that hold each visible token once.

    Each takes as many whole sentences as fit. A longer sentence is cut at a comma or a space.
    """
    whole, paragraph_ends = _visible_tokens(doc)
    sizes = (len(w.encode()) + s for w, s in zip(whole.words, whole.spaces, strict=True))
    edges = list(accumulate(sizes, initial=0))
    start, count = 0, len(whole.words)
    while start < count:
        end = max(start + 1, bisect_right(edges, edges[start] + size) - 1)
        if end < count:
            best = -1
            for cut in range(end, start, -1):
                quality = _cut_quality(whole, paragraph_ends, cut - 1)
                if quality == _SENTENCE:
                    end = cut
                    break
                # A cut inside a sentence leaves some context on both sides.
                room = min(edges[cut] - edges[start], edges[-1] - edges[cut])
                if quality > best and room >= size // 4:
                    best, end = quality, cut
        yield whole[start:end]
        start = end


def split_sentences(doc: Doc) -> Iterator[Window]:
    """One window for each sentence, which ends at closing punctuation or a blank line."""
    whole, paragraph_ends = _visible_tokens(doc)
    count = len(whole.words)
    cuts = [i for i in range(1, count) if _cut_quality(whole, paragraph_ends, i - 1) == _SENTENCE]
    for start, end in pairwise([0, *cuts, count] if count else []):
        yield whole[start:end]


@dataclass(frozen=True)
class WindowSpans:
    """A span getter for spacy-transformers that serves the same windows as `split_windows`."""

    size: int

    def __call__(self, docs: Iterable[Doc]) -> list[list[Span]]:
        vocab = Vocab()
        return [self._spans(doc, vocab) for doc in docs]

    def _spans(self, doc: Doc, vocab: Vocab) -> list[Span]:
        # spacy-transformers reads only the spans' text and token positions, so the spans can
        # belong to a normalised twin of the Doc. They must cover every token, visible or not.
        words, spaces = [" "] * len(doc), [False] * len(doc)
        cuts = {0, len(doc)}
        for window in split_windows(doc, self.size):
            for i, word, space in zip(window.indices, window.words, window.spaces, strict=True):
                words[i], spaces[i] = word, space
            cuts |= {window.indices[0], window.indices[-1] + 1}
        for i in range(1, len(doc)):
            spaces[i - 1] &= words[i] != " "
        twin = Doc(vocab, words=words, spaces=spaces)
        return [twin[start:end] for start, end in pairwise(sorted(cuts))]


def configure_window_spans(size: int = DEFAULT_SIZE) -> WindowSpans:
    """`@misc = "spacy_metaphor.windows.v1"`: the span getter that `export` expects."""
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise MetaphorError(f"The window size must be {MIN_SIZE} to {MAX_SIZE} bytes, not {size}.")
    return WindowSpans(size)
