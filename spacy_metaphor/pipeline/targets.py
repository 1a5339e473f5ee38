"""What each head should say of each token, and the loss that teaches it.

Targets have the columns of the logits. NaN, for no loss, stands wherever a corpus did not judge, so
corpora with different labels mix in one run. A head's row is a distribution times a weight.
"""

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example

from .. import schema, scoring
from ..runtime.heads import BEGINS, ENDS, HEAD, INSIDE, SUBJECT, WORD, Heads
from ..text.reading import word_mask
from ..text.words import is_word

#: Each head's share of the loss; 1 for any other. Most have a target on few words.
_WEIGHTS = {
    INSIDE: 1.2,
    "family": 1.2,
    "kind": 0.6,
    "vividness": 0.4,
    SUBJECT: 0.04,
    BEGINS: 0.6,
    ENDS: 0.6,
    HEAD: 0.8,
}
#: A word that was picked out to be judged is a hard case, and counts for several.
_LONE_WEIGHT = 3.0
_UNLIKELY = 0.1


def _distribution(value: str | float | None, labels: list[str]) -> np.ndarray:
    """A number is shared between the labels on either side of it."""
    if isinstance(value, int | float):
        return np.array(
            [np.interp(value, np.array(labels, float), row) for row in np.eye(len(labels))]
        )
    return (
        np.eye(len(labels))[labels.index(value)]
        if value in labels
        else np.full(len(labels), np.nan)
    )


def _describe(span: Span, values: schema.Expression, heads: Heads, targets: np.ndarray) -> None:
    if not (words := [token.i for token in span if is_word(token.text)]):
        return
    for name in heads.attributes:
        if name in values:
            # A long simile is still one example.
            row = _distribution(values[name], heads.labels[name]) / len(words) ** 0.5
            targets[words, heads.columns[name]] = row
    # Only the corpora that name a head draw an expression's edges as our scheme does.
    if head := schema.find_head(span):
        for name, chosen in ((BEGINS, words[0]), (ENDS, words[-1]), (HEAD, head.i)):
            targets[words, heads.columns[name]] = [(i != chosen, i == chosen) for i in words]


def _add_expressions(doc: Doc, heads: Heads, targets: np.ndarray) -> None:
    inside = schema.get_numbers(doc, schema.INSIDE)
    judged = np.flatnonzero(~np.isnan(inside))
    weight = _LONE_WEIGHT if len(judged) * _LONE_WEIGHT <= len(doc) else 1
    targets[judged, heads.columns[INSIDE]] = weight * np.c_[1 - inside, inside][judged]
    expressions = schema.get_expressions(doc)
    for span, values in zip(doc.spans.get(schema.EXPRESSIONS_KEY, ()), expressions, strict=True):
        _describe(span, values, heads, targets)
    labels = heads.labels[SUBJECT]
    if topics := [
        _distribution(e["topic"], labels) for e in expressions if e.get("topic") in labels
    ]:
        targets[:, heads.columns[SUBJECT]] = np.mean(topics, axis=0)


def gold_targets(doc: Doc, heads: Heads) -> np.ndarray:
    """A row for each token: from its labels, or else from a teacher's scores."""
    targets = np.full((len(doc), heads.width), np.nan, "float32")
    for name, rows in doc.user_data.get(schema.TEACHER_SCORES, {}).items():
        if name in heads:
            targets[:, heads.columns[name]] = rows
    if WORD in heads:
        own, column = schema.get_targets(doc), heads.columns[WORD].start
        targets[:, column] = np.where(np.isnan(own), targets[:, column], own)
    if INSIDE in heads:
        _add_expressions(doc, heads, targets)
    return targets


def teaching_targets(logits: np.ndarray, heads: Heads) -> np.ndarray:
    """The targets that teach a student to give these logits."""
    scores = {name: heads.probabilities(logits, name) for name in heads.columns}
    for name in scores.keys() - {WORD, INSIDE, SUBJECT}:
        # These heads speak of an expression, so they count as far as there is one.
        inside = scores[INSIDE][:, 1:]
        scores[name] = np.where(inside < _UNLIKELY, 0, scores[name] * inside)
    return np.hstack(list(scores.values()))


def aligned_targets(example: Example, heads: Heads) -> np.ndarray:
    """The targets of each predicted token. Only words have any."""
    targets = gold_targets(example.reference, heads)
    aligned = scoring.project(targets, example.reference, example.predicted)
    return np.where(word_mask(example.predicted)[:, None], aligned, np.nan)


def weighted_loss(
    logits: np.ndarray,
    targets: np.ndarray,
    heads: Heads,
    positive_weight: float,
    word_loss: float = 1.0,
) -> tuple[float, np.ndarray]:
    """The heads' cross-entropy, averaged over the words with a target, and its gradient.

    `positive_weight` is that of the metaphors in the word layer, and `word_loss` that layer's.
    """
    known = ~np.isnan(targets)
    words = max(known.any(1).sum(), 1)
    loss, gradient = 0.0, np.zeros(logits.shape, np.result_type(logits, "f"))
    for name, columns in heads.columns.items():
        rows = np.flatnonzero(known[:, columns.start])
        wanted, given = (
            targets[rows, columns].astype(float),
            heads.probabilities(logits[rows], name),
        )
        if name == WORD:
            wanted, given = np.c_[1 - wanted, positive_weight * wanted], np.c_[1 - given, given]
        wanted *= (word_loss if name == WORD else _WEIGHTS.get(name, 1.0)) / words
        loss -= (wanted * np.log(given + 1e-12)).sum()
        slopes = wanted.sum(1, keepdims=True) * given - wanted
        gradient[rows, columns] = slopes[:, 1:] if name == WORD else slopes
    return float(loss), gradient
