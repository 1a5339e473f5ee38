"""Where sentences end: at closing punctuation before a space, or at a blank line."""

from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Doc

from .reading import Reading, Window, read

_CLOSERS = frozenset("\"')]")


def ends_sentence(paragraph: Window, i: int) -> bool:
    """Whether the word at position `i` is the last of a sentence."""
    last = i - 1 if i and paragraph.words[i] in _CLOSERS else i
    return paragraph.spaces[i] and not paragraph.words[last].strip(".!?")


def _bounds(reading: Reading) -> Iterator[tuple[int, int]]:
    for start, end in pairwise(reading.edges):
        cuts = (i + 1 for i in range(start, end - 1) if ends_sentence(reading.whole, i))
        yield from pairwise([start, *cuts, end])


def split_sentences(doc: Doc) -> Iterator[Window]:
    """One window for each sentence, with each visible token in one of them."""
    reading = read(doc).by_token()
    return (reading.whole[start:end] for start, end in _bounds(reading))


def sentence_offsets(doc: Doc) -> list[tuple[int, int]]:
    """Where each sentence's first word starts in the Doc's text, and where its last one ends."""
    reading = read(doc)
    return [(reading.locate(a)[0], reading.locate(b - 1)[1]) for a, b in _bounds(reading)]
