"""Finds whole expressions in the logits of a Doc's words.

Each grows from a likely head word, as far as the heads BEGINS and ENDS say, so that a doubtful
expression is not cut short. Every expression has one head, so its score is the chance that one of
its words is a head. A stray "of" beside an expression may be inside it, but is never that.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from math import exp, log

import numpy as np

from .. import schema
from ..scoring import logit, sigmoid
from ..text.reading import Reading
from ..text.sentences import ends_sentence
from ..text.words import is_word
from .heads import BEGINS, ENDS, HEAD, INSIDE, SUBJECT, Heads

#: An expression reaches at most this many words to each side of its likeliest one.
_REACH = 24
#: How much the rest of the paragraph counts towards a topic.
_CONTEXT = 0.3
#: The chance of being a head is shared among a few words. One below this starts nothing.
_LEAST_SEED = 0.04
#: The chances can add up to more than 1.
_SURE = 0.995
#: What each step of vividness adds to the log odds. Vivid images are rare and varied, so the heads
#: underrate them, and they are the ones that a reader least wants to miss.
_VIVID = 1.0


@dataclass(frozen=True)
class Decision:
    """How log odds become a calibrated score, and the lowest score that counts."""

    scale: float = 1.0
    shift: float = 0.0
    threshold: float = 0.5

    def scores(self, odds: np.ndarray) -> np.ndarray:
        return sigmoid(odds.astype(float) * self.scale + self.shift)


def _log_sigmoid(odds: float) -> float:
    return min(odds, 0) - log(1 + exp(-abs(odds)))


class _Finder:
    def __init__(self, reading: Reading, logits: np.ndarray, heads: Heads) -> None:
        self.reading, self.logits, self.heads = reading, logits, heads
        self.begins, self.ends = (heads.odds(logits, name).tolist() for name in (BEGINS, ENDS))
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
            path += _log_sigmoid(-stops[last]) + _log_sigmoid(-resumes[i])
            if path < best:
                break
            if (here := path + _log_sigmoid(stops[i])) > best:
                best, edge = here, i
            last = i
        return edge

    def grow(self, seed: int) -> list[int]:
        """The positions of the words of the expression that holds `seed`."""
        reach = range(self._edge(seed, -1), self._edge(seed, 1) + 1)
        self.taken.update(reach)
        return [i for i in reach if is_word(self.reading.whole.words[i])]

    def _subject(self, position: int) -> np.ndarray:
        edges = self.reading.edges
        if (n := bisect_right(edges, position)) not in self._subjects:
            paragraph = self.logits[edges[n - 1] : edges[n], self.heads.columns[SUBJECT]]
            self._subjects[n] = paragraph.mean(0)
        return self._subjects[n]

    def describe(self, own: list[int], head: int) -> schema.Expression:
        heads, locate = self.heads, self.reading.locate
        logits = self.logits[own].sum(0) / len(own)
        subject = self._subject(head)
        # A user's own topics come after the scheme's.
        logits[heads.columns["topic"]][: len(subject)] += _CONTEXT * subject
        start, end = locate(head)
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
    chances = sigmoid(heads.odds(logits, INSIDE)) * sigmoid(heads.odds(logits, HEAD))
    if not (seeds := np.flatnonzero(chances >= _LEAST_SEED).tolist()):
        return []
    finder, chance, grown = _Finder(reading, logits, heads), chances.tolist().__getitem__, []
    for seed in sorted(seeds, key=chance, reverse=True):
        if seed not in finder.taken and is_word(reading.whole.words[seed]):
            grown.append((finder.grow(seed), seed))
    totals = np.array([min(sum(map(chance, own)), _SURE) for own, _ in grown])
    grades = heads.probabilities(logits[[seed for _, seed in grown]], "vividness")
    odds = logit(totals) + _VIVID * (grades * np.arange(grades.shape[1])).sum(1)
    found = [
        finder.describe(*each) | {"score": score}
        for each, score in zip(grown, decision.scores(odds).tolist(), strict=True)
        if score >= decision.threshold / 2
    ]
    return sorted(found, key=lambda expression: expression["start"])
