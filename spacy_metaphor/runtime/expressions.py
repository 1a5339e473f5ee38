"""Finds whole expressions in the logits of a Doc's words.

Each grows from a word that is likely to lie inside one. Whether it exists, which is its score, is
decided apart from how far it reaches, so that a doubtful expression is not cut short.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from math import exp, log

import numpy as np

from .. import schema
from ..text.reading import Reading
from ..text.sentences import ends_sentence
from ..text.words import is_word
from .heads import BEGINS, ENDS, HEAD, INSIDE, SUBJECT, Heads

#: An expression reaches at most this many words to each side of its likeliest one.
_REACH = 24
#: How much the rest of the paragraph counts towards a topic.
_CONTEXT = 0.3


@dataclass(frozen=True)
class Decision:
    """How log odds become a calibrated score, and the lowest score that counts."""

    scale: float = 1.0
    shift: float = 0.0
    threshold: float = 0.5

    def score(self, odds: float) -> float:
        return 1 / (1 + exp(min(-odds * self.scale - self.shift, 700)))

    def odds(self, score: float) -> float:
        return (log(score / (1 - score)) - self.shift) / self.scale


def _log_sigmoid(odds: float) -> float:
    return min(odds, 0) - log(1 + exp(-abs(odds)))


class _Finder:
    def __init__(self, reading: Reading, logits: np.ndarray, heads: Heads) -> None:
        self.reading, self.logits, self.heads = reading, logits, heads
        self.inside, self.begins, self.ends, self.head = (
            heads.odds(logits, name).tolist() for name in (INSIDE, BEGINS, ENDS, HEAD)
        )
        self.taken: set[int] = set()
        self._subjects: dict[int, np.ndarray] = {}

    def _onward(self, seed: int, step: int) -> Iterator[int]:
        """The free words of the seed's sentence, going left or right."""
        whole, edges = self.reading.whole, self.reading.edges
        paragraph = bisect_right(edges, seed)
        for i in range(seed + step, seed + step * _REACH, step):
            if not edges[paragraph - 1] <= i < edges[paragraph] or i in self.taken:
                return
            if is_word(whole.words[i]):
                yield i
            elif ends_sentence(whole, i):
                return

    def _edge(self, seed: int, step: int) -> int:
        """The likeliest first or last word: none before it stops the expression, and it does."""
        stops, resumes = (self.ends, self.begins) if step > 0 else (self.begins, self.ends)
        best, edge, path, last = _log_sigmoid(stops[seed]), seed, 0.0, seed
        for i in self._onward(seed, step):
            path += _log_sigmoid(-stops[last]) + _log_sigmoid(-resumes[i]) * _RESUME
            path += _log_sigmoid(self.inside[i] - min(self.inside[seed], 0) + _LEAN) * _EVIDENCE
            if path < best:
                break
            if (here := path + _log_sigmoid(stops[i])) > best:
                best, edge = here, i
            last = i
        return edge

    def grow(self, seed: int) -> range:
        reach = range(self._edge(seed, -1), self._edge(seed, 1) + 1)
        self.taken.update(reach)
        return reach

    def _subject(self, position: int) -> np.ndarray:
        edges = self.reading.edges
        if (n := bisect_right(edges, position)) not in self._subjects:
            paragraph = self.logits[edges[n - 1] : edges[n], self.heads.columns[SUBJECT]]
            self._subjects[n] = paragraph.mean(0)
        return self._subjects[n]

    def describe(self, reach: range) -> schema.Expression:
        heads, words, locate = self.heads, self.reading.whole.words, self.reading.locate
        own = [i for i in reach if is_word(words[i])]
        logits = self.logits[own].sum(0) / len(own)
        subject = self._subject(reach.start)
        # A user's own topics come after the scheme's.
        logits[heads.columns["topic"]][: len(subject)] += _CONTEXT * subject
        start, end = locate(max(own, key=self.head.__getitem__))
        found: schema.Expression = {"start": locate(own[0])[0], "end": locate(own[-1])[1]}
        found["head"] = self.reading.text[start:end]
        declared = schema.shown("span")
        for name in heads.attributes:
            labels = heads.labels[name]
            if name in declared and declared[name].type is float:
                mean = heads.probabilities(logits, name) @ np.array(labels, float)
                found[name] = round(float(mean), 2)
            else:
                found[name] = labels[logits[heads.columns[name]].argmax()]
        return found


def find_expressions(
    reading: Reading, logits: np.ndarray, heads: Heads, decision: Decision
) -> list[schema.Expression]:
    """In order, those that score at least half the threshold. `logits` has a row for each word."""
    inside = heads.odds(logits, INSIDE)
    seeds = np.flatnonzero(inside >= decision.odds(decision.threshold / 2)).tolist()
    if not seeds:
        return []
    finder, found = _Finder(reading, logits, heads), []
    for seed in sorted(seeds, key=finder.inside.__getitem__, reverse=True):
        if seed not in finder.taken and is_word(reading.whole.words[seed]):
            score = decision.score(finder.inside[seed])
            found.append(finder.describe(finder.grow(seed)) | {"score": score})
    return sorted(found, key=lambda expression: expression["start"])


_RESUME, _LEAN, _EVIDENCE = 0.0, 0.0, 0.5
