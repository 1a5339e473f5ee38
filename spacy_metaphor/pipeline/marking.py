"""Turns the heads' logits into Docs' annotations, for every kind of tagger."""

from collections.abc import Callable
from itertools import chain, pairwise

import numpy as np
from spacy.tokens import Doc

from .. import schema
from ..runtime.engine import Batch
from ..runtime.expressions import Decision, find_expressions
from ..runtime.heads import INSIDE, WORD, Heads
from ..text.words import are_words


def set_candidates(doc: Doc, found: list[schema.Expression], threshold: float) -> None:
    """Those that reach the threshold are the Doc's expressions, and the rest its near misses."""
    near = [each for each in found if each["score"] < threshold]
    schema.set_expressions(doc, near, schema.NEAR_MISSES_KEY)
    schema.set_expressions(doc, [each for each in found if each["score"] >= threshold])


def _mark_words(batch: Batch, scores: np.ndarray, marked: np.ndarray) -> None:
    """A token that holds several words takes the highest score among them."""
    indices = [reading.whole.indices for reading in batch.readings]
    edges = np.cumsum([0, *map(len, batch.docs)])
    tokens = np.fromiter(chain.from_iterable(indices), int, len(scores))
    tokens += edges[:-1].repeat(list(map(len, indices)))
    highest, labels = np.zeros(edges[-1]), np.zeros(edges[-1], bool)
    np.maximum.at(highest, tokens, scores)
    labels[tokens[marked]] = True
    for doc, (start, end) in zip(batch.docs, pairwise(edges.tolist()), strict=True):
        schema.set_predictions(doc, highest[start:end], labels[start:end])


def mark(
    batch: Batch,
    heads: Heads,
    decisions: dict[str, Decision],
    skip: Callable[[str], bool] | None = None,
) -> None:
    """Set each layer that `heads` has, from the batch's logits. `skip` leaves words out."""
    words = list(chain.from_iterable(reading.whole.words for reading in batch.readings))
    worded = are_words(words)
    if WORD in heads:
        scores = decisions[WORD].scores(heads.odds(batch.rows, WORD)) * worded
        marked = scores >= decisions[WORD].threshold
        if skip:
            marked[[i for i in np.flatnonzero(marked).tolist() if skip(words[i])]] = False
        _mark_words(batch, scores, marked)
    if INSIDE in heads:
        found = find_expressions(batch.readings, batch.rows, worded, heads, decisions[INSIDE])
        for doc, own in zip(batch.docs, found, strict=True):
            set_candidates(doc, own, decisions[INSIDE].threshold)
