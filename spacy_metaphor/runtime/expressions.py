"""Finds whole expressions in the logits of Docs' words.

Each grows from a likely head word, as far as the heads BEGINS and ENDS say, so that a doubtful
expression is not cut short. Every expression has one head, so its score is the chance that one of
its words is a head. A stray "of" beside an expression may be inside it, but is never that.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from math import exp, log
from typing import Any, NamedTuple

import numpy as np

from .. import schema
from ..scoring import logit, sigmoid
from ..text.reading import Reading, Window
from ..text.sentences import ends_sentence
from .heads import BEGINS, ENDS, HEAD, INSIDE, SUBJECT, Heads
from .pieces import mean_rows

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


class _Grown(NamedTuple):
    head: int
    words: list[int]


def _log_sigmoid(odds: float) -> float:
    return min(odds, 0) - log(1 + exp(-abs(odds)))


class _Grower:
    """Works on the words of several Docs at once, end to end."""

    def __init__(
        self, readings: Sequence[Reading], logits: np.ndarray, worded: np.ndarray, heads: Heads
    ) -> None:
        self.whole = Window([], [], [])
        #: Where each Doc starts, and each paragraph. Both lists close with the number of words.
        self.firsts, self.edges = [0], [0]
        for reading in readings:
            self.whole.words.extend(reading.whole.words)
            self.whole.spaces.extend(reading.whole.spaces)
            self.edges.extend(map(self.firsts[-1].__add__, reading.edges[1:]))
            self.firsts.append(self.edges[-1])
        self.begins, self.ends = (heads.odds(logits, name).tolist() for name in (BEGINS, ENDS))
        self.worded, self.taken = worded.tolist(), set[int]()

    def _onward(self, seed: int, step: int) -> Iterator[int]:
        """The free words of the seed's sentence, going left or right."""
        paragraph = bisect_right(self.edges, seed)
        start, end = self.edges[paragraph - 1 : paragraph + 1]
        for i in range(seed + step, seed + step * _REACH, step):
            if not start <= i < end or i in self.taken:
                return
            if self.worded[i]:
                yield i
            elif ends_sentence(self.whole, i):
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
        first = seed if self.begins[seed] > 0 else self._edge(seed, -1)
        last = seed if self.ends[seed] > 0 else self._edge(seed, 1)
        self.taken.update(range(first, last + 1))
        return [i for i in range(first, last + 1) if self.worded[i]]


def _describe(
    grown: list[_Grown], logits: np.ndarray, grower: _Grower, heads: Heads
) -> dict[str, list[Any]]:
    """Each attribute's value for every expression, from the mean logits of its words."""
    counts, edges = np.array([len(each.words) for each in grown]), grower.edges
    means = mean_rows(logits[[i for each in grown for i in each.words]], counts)
    subjects = _CONTEXT * mean_rows(logits[:, heads.columns[SUBJECT]], np.diff(edges))
    paragraphs = np.searchsorted(edges, [each.head for each in grown], "right") - 1
    # A user's own topics come after the scheme's.
    means[:, heads.columns["topic"]][:, : subjects.shape[1]] += subjects[paragraphs]
    head_words = [grower.whole.words[each.head] for each in grown]
    heads.hints.add_to(means[:, heads.columns["family"]], head_words)
    values, declared = {}, schema.shown("span")
    for name in heads.attributes:
        labels = heads.labels[name]
        if name in declared and declared[name].type is float:
            grades = (heads.probabilities(means, name) * np.array(labels, float)).sum(1)
            values[name] = grades.round(2).tolist()
        else:
            values[name] = [labels[i] for i in means[:, heads.columns[name]].argmax(1).tolist()]
    return values


def find_expressions(
    readings: Sequence[Reading],
    logits: np.ndarray,
    worded: np.ndarray,
    heads: Heads,
    decision: Decision,
) -> list[list[schema.Expression]]:
    """For each reading in order, those that score at least half the threshold.

    `logits` has a row for each of the readings' words, and `worded` says which are no punctuation.
    """
    found: list[list[schema.Expression]] = [[] for _ in readings]
    chances = sigmoid(heads.odds(logits, INSIDE)) * sigmoid(heads.odds(logits, HEAD))
    if not (seeds := np.flatnonzero((chances >= _LEAST_SEED) & worded).tolist()):
        return found
    grower, chance = _Grower(readings, logits, worded, heads), chances.tolist().__getitem__
    seeds.sort(key=chance, reverse=True)
    grown = sorted(_Grown(seed, grower.grow(seed)) for seed in seeds if seed not in grower.taken)
    totals = np.array([sum(map(chance, each.words)) for each in grown]).clip(max=_SURE)
    grades = heads.probabilities(logits[[each.head for each in grown]], "vividness")
    scores = decision.scores(logit(totals) + _VIVID * (grades * np.arange(grades.shape[1])).sum(1))
    if not (grown := list(compress(grown, kept := scores >= decision.threshold / 2))):
        return found
    columns = _describe(grown, logits, grower, heads) | {"score": scores[kept].tolist()}
    for (head, words), *values in zip(grown, *columns.values(), strict=True):
        n = bisect_right(grower.firsts, head) - 1
        first, locate = grower.firsts[n], readings[n].locate
        start, end = locate(head - first)
        each = dict(zip(columns, values, strict=True), head=readings[n].text[start:end])
        each["start"] = start if words[0] == head else locate(words[0] - first)[0]
        each["end"] = end if words[-1] == head else locate(words[-1] - first)[1]
        found[n].append(each)
    return found
