"""The tokens and sentences of a record, for the outputs that have a line for every token."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.tokens import Doc

from .. import schema
from ..text.sentences import sentence_offsets
from .records import EXPRESSIONS, WORDS, Mark

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")


class Word(NamedTuple):
    """A token, in a form that JSON can hold."""

    start: int
    end: int
    score: float
    lemma: str
    pos: str
    tag: str
    features: str


def one_line(text: str) -> str:
    """The text at the same length, with a space for each tab, line break and control code."""
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def _sentence_starts(doc: Doc) -> set[int]:
    if doc.has_annotation("SENT_START"):
        return {token.idx for token in doc if token.is_sent_start}
    text, starts = doc.text, set()
    for (_, end), (start, _) in pairwise(sentence_offsets(doc)):
        # Markup that is glued to a sentence's first word goes with it.
        while start > end and not text[start - 1].isspace():
            start -= 1
        starts.add(start)
    return starts


def list_sentences(doc: Doc, offset: int) -> list[list[Word]]:
    """The visible tokens of each of the Doc's sentences, or of those that punctuation marks."""
    starts, scores = _sentence_starts(doc), schema.get_column(doc, schema.SCORE)
    sentences: list[list[Word]] = [[]]
    for token, score in zip(doc, scores, strict=True):
        if token.idx in starts:
            sentences.append([])
        if visible := (text := one_line(token.text)).strip():
            start = offset + token.idx + text.index(visible)
            details = token.lemma_, token.pos_, token.tag_, str(token.morph)
            sentences[-1].append(Word(start, start + len(visible), round(score or 0, 4), *details))
    return list(filter(None, sentences))


def marked_sentences(record: Any) -> Iterator[list[tuple[Word, Mark | None, Mark | None]]]:
    """Each token of `record["sentences"]`, with the marked word and the expression that hold it."""
    left = {layer: record.get(layer, [])[::-1] for layer in (WORDS, EXPRESSIONS)}

    def holder(layer: str, word: Word) -> Mark | None:
        marks = left[layer]
        while marks and marks[-1]["end"] <= word.start:
            marks.pop()
        return marks[-1] if marks and marks[-1]["start"] <= word.start else None

    for sentence in record["sentences"]:
        words = map(Word._make, sentence)
        yield [(word, holder(WORDS, word), holder(EXPRESSIONS, word)) for word in words]
