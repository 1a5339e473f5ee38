"""Turns the heads' logits into a Doc's annotations, for every kind of tagger."""

from collections.abc import Callable

import numpy as np
from spacy.tokens import Doc

from .. import schema
from ..runtime.expressions import Decision, find_expressions
from ..runtime.heads import INSIDE, WORD, Heads
from ..text.reading import Reading
from ..text.words import is_word


def set_candidates(doc: Doc, found: list[schema.Expression], threshold: float) -> None:
    """Those that reach the threshold are the Doc's expressions, and the rest its near misses."""
    for key, counts in ((schema.NEAR_MISSES_KEY, False), (schema.EXPRESSIONS_KEY, True)):
        schema.set_expressions(doc, (e for e in found if (e["score"] >= threshold) == counts), key)


def mark(
    doc: Doc,
    reading: Reading,
    logits: np.ndarray,
    heads: Heads,
    decisions: dict[str, Decision],
    skip: Callable[[str], bool] | None = None,
) -> None:
    """Set each layer that `heads` has, from a row for each word. `skip` leaves words out."""
    if WORD in heads:
        decision, (indices, words) = decisions[WORD], (reading.whole.indices, reading.whole.words)
        own = decision.scores(heads.odds(logits, WORD))
        own *= np.fromiter(map(is_word, words), bool, len(words))
        # A token that holds several words takes the highest score among them.
        scores, labels = np.zeros(len(doc)), np.zeros(len(doc), bool)
        np.maximum.at(scores, np.array(indices, int), own)
        marked = np.flatnonzero(own >= decision.threshold).tolist()
        labels[[indices[i] for i in marked if not (skip and skip(words[i]))]] = True
        schema.set_predictions(doc, scores, labels)
    if INSIDE in heads:
        found = find_expressions(reading, logits, heads, decisions[INSIDE])
        set_candidates(doc, found, decisions[INSIDE].threshold)
