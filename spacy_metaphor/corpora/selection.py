"""Chooses the sentences whose labels would teach a model most: uncertain ones, and varied."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from .. import schema, scoring
from ..errors import MetaphorError
from ..lang import is_function_word
from ..text.cleaning import plain
from ..text.reading import word_mask
from ..text.sentences import split_sentences

MAX_SENTENCES = 50_000
_MAX_TOKENS = 60
_MAX_TOKEN_CHARS = 200
_SHORTLIST_FACTOR = 20
#: The effort of reading a sentence, in rows.
_READING_COST = 4


@dataclass(frozen=True)
class Sentence:
    document: str
    lang: str
    text: str
    #: The start, end and score of each word to label.
    candidates: list[tuple[int, int, float]]
    #: From 0 to 1 for each candidate's form; 1 is a score at the threshold.
    doubts: dict[str, float]

    def worth(self, words: Counter[str], documents: Counter[str]) -> float:
        """Doubt per row of work. Words and documents that were already chosen count for less."""
        doubt = sum(value * 0.5 ** words[word] for word, value in self.doubts.items())
        effort = len(self.candidates) + _READING_COST
        return doubt / effort / math.sqrt(1 + documents[self.document] / 4)


def _bounds(doc: Doc) -> Iterator[tuple[int, int]]:
    """Sentences, with overlong ones cut into even parts."""
    starts = [sentence.indices[0] for sentence in split_sentences(doc)]
    for start, end in pairwise([0, *starts[1:], len(doc)] if starts else []):
        parts = math.ceil((end - start) / _MAX_TOKENS)
        yield from pairwise(np.linspace(start, end, parts + 1).astype(int).tolist())


def _sentences(doc: Doc, document: str, threshold: float) -> Iterator[Sentence]:
    scores = np.nan_to_num(schema.get_numbers(doc, schema.SCORE))
    doubts = np.exp(-np.abs(scoring.logit(scores) - scoring.logit(np.array(threshold))))
    is_word = word_mask(doc)
    for first, last in _bounds(doc):
        text, candidates, by_form = "", [], {}
        for token in doc[first:last]:
            word, score = token.text, float(scores[token.i])
            if is_word[token.i] and not word.isprintable():  # A line end may have broken it.
                word = plain(word, doc.lang_)
            if len(word) > _MAX_TOKEN_CHARS or not word.isprintable() or word.isspace():
                text += " " if text[-1:].strip() else ""
                continue
            # Function words are many and mostly plain, so only the likely ones get a row.
            likely = score >= threshold / 2 or not is_function_word(word, doc.lang_)
            if is_word[token.i] and likely:
                candidates.append((len(text), len(text) + len(word), score))
                by_form[word.lower()] = float(doubts[token.i])
            text += word + token.whitespace_
        if candidates:
            yield Sentence(document, doc.lang_, text.rstrip(), candidates, by_form)


def _shortlist(docs: Iterable[Doc], size: int, threshold: float) -> list[Sentence]:
    """The most uncertain distinct sentences, in their order, in memory bounded by `size`."""
    heap: list[tuple[float, int, Sentence]] = []
    texts: set[str] = set()
    none: Counter[str] = Counter()
    order = 0
    for number, doc in enumerate(docs, 1):
        document = str(schema.get_meta(doc).get("fragment") or number)
        for sentence in _sentences(doc, document, threshold):
            if sentence.text not in texts:
                texts.add(sentence.text)
                heapq.heappush(heap, (sentence.worth(none, none), order := order + 1, sentence))
                if len(heap) > size:
                    texts.remove(heapq.heappop(heap)[2].text)
    return [sentence for *_, sentence in sorted(heap, key=lambda entry: entry[1])]


def choose_sentences(docs: Iterable[Doc], count: int, threshold: float) -> list[Sentence]:
    """Up to `count` sentences of tagged Docs, the most useful first."""
    if not 1 <= count <= MAX_SENTENCES:
        raise MetaphorError(f"A review holds 1 to {MAX_SENTENCES:,} sentences, not {count:,}.")
    shortlist = _shortlist(docs, count * _SHORTLIST_FACTOR, threshold)
    words: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    chosen: list[Sentence] = []
    # Worth only ever falls, so a sentence that still leads after an update is the best.
    queue = sorted((-s.worth(words, documents), i) for i, s in enumerate(shortlist))
    while queue and len(chosen) < count:
        _, i = heapq.heappop(queue)
        entry = (-shortlist[i].worth(words, documents), i)
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
        else:
            chosen.append(shortlist[i])
            words.update(list(shortlist[i].doubts))
            documents[shortlist[i].document] += 1
    return chosen
