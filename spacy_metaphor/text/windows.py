"""Cuts the reading view into the windows that an encoder reads. None crosses a blank line."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import add

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..errors import MetaphorError
from .reading import Reading, Window, read
from .sentences import ends_sentence

#: Windows are measured in UTF-8 bytes, which bound the number of word pieces whatever the script.
DEFAULT_SIZE = 320
MIN_SIZE, MAX_SIZE = 32, 500

_PAUSES = frozenset([",", ";", ":", "—", "–", "-", "--"])
#: Title Case gives a capital to every word of this length, and prose hardly to three in a row.
_TITLE_LETTERS, _TITLE_WORDS = 4, 3


def _lower_titles(window: Window) -> Window:
    """Lower-case each sentence in Title Case, which a cased encoder would take for a name."""
    if sum(map(str.istitle, window.words)) < _TITLE_WORDS:
        return window
    words = list(window.words)
    cuts = (i + 1 for i, w in enumerate(words[:-1]) if not w.isalnum() and ends_sentence(window, i))
    for start, end in pairwise([0, *cuts, len(words)]):
        sentence = words[start:end]
        plain = any(len(word) >= _TITLE_LETTERS and word[0].islower() for word in sentence)
        if not plain and sum(map(str.istitle, sentence)) >= _TITLE_WORDS:
            words[start:end] = map(str.lower, sentence)
    return Window(window.indices, words, window.spaces)


def _cut(paragraph: Window, size: int) -> Iterator[Window]:
    if len("".join(paragraph.words).encode()) + sum(paragraph.spaces) <= size and paragraph.words:
        yield _lower_titles(paragraph)
        return
    sizes = map(add, map(len, map(str.encode, paragraph.words)), paragraph.spaces)
    edges = list(accumulate(sizes, initial=0))
    start, count = 0, len(paragraph.words)
    while start < count:
        end = max(start + 1, bisect_right(edges, edges[start] + size) - 1)
        if end < count:
            best = -1
            for cut in range(end, start, -1):
                if ends_sentence(paragraph, cut - 1):
                    end = cut
                    break
                quality = paragraph.spaces[cut - 1] * (1 + (paragraph.words[cut - 1] in _PAUSES))
                # A cut inside a sentence leaves some context on both sides.
                room = min(edges[cut] - edges[start], edges[-1] - edges[cut])
                if quality > best and room >= size // 4:
                    best, end = quality, cut
        yield _lower_titles(paragraph[start:end])
        start = end


def cut_windows(reading: Reading, size: int = DEFAULT_SIZE) -> Iterator[Window]:
    """Windows of at most `size` bytes (or one word) that hold each word once, in order.

    Each takes as many whole sentences as fit. A longer sentence is cut at a comma or a space.
    """
    return (window for paragraph in reading.paragraphs() for window in _cut(paragraph, size))


def split_windows(doc: Doc, size: int = DEFAULT_SIZE) -> Iterator[Window]:
    """`cut_windows` for models that give a row to each token: each visible token is one word."""
    return cut_windows(read(doc).by_token(), size)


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
