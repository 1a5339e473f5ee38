"""Pairs predicted expressions with true ones. One is found if another overlaps it, each once."""

from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from . import schema, scoring
from .schema import Expression

#: A true expression and the predicted one that found it. A miss or a false alarm has a None.
Pair = tuple[Expression | None, Expression | None]


def overlap(one: Expression, other: Expression) -> int:
    """How many characters the two share."""
    return max(min(one["end"], other["end"]) - max(one["start"], other["start"]), 0)


def match(gold: list[Expression], predicted: list[Expression]) -> list[Pair]:
    """The best-scored prediction chooses first, so a threshold only ever drops pairs."""
    left = list(gold)
    pairs: list[Pair] = []
    for found in sorted(predicted, key=lambda each: -(each.get("score") or 1)):
        true = max(left, key=lambda each: overlap(each, found), default=None)
        pairs.append((true if true and overlap(true, found) else None, found))
        if pairs[-1][0]:
            left.remove(pairs[-1][0])
    return pairs + [(missed, None) for missed in left]


def is_fully_judged(gold: Doc) -> bool:
    """Whether every expression in it is marked, so that any other is wrong."""
    return len(gold) > 0 and None not in schema.get_column(gold, schema.INSIDE)


def candidates(doc: Doc) -> list[Expression]:
    """A tagged Doc's expressions and near misses, in order."""
    found = schema.get_expressions(doc) + schema.get_expressions(doc, schema.NEAR_MISSES_KEY)
    return sorted(found, key=lambda each: each["start"])


def outcomes(pairs: Iterable[Pair]) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, whether there is a true expression, and the prediction's score or 0."""
    rows = [(true is not None, found.get("score", 1) if found else 0) for true, found in pairs]
    gold, scores = np.array(rows, float).reshape(-1, 2).T
    return gold, scores


def judge_candidates(docs: Iterable[tuple[Doc, Doc]]) -> tuple[np.ndarray, np.ndarray]:
    """The `outcomes` of all candidates, from gold and tagged Docs of the same texts."""
    judged = ((gold, tagged) for gold, tagged in docs if is_fully_judged(gold))
    return outcomes(p for g, t in judged for p in match(schema.get_expressions(g), candidates(t)))


def score_examples(examples: Iterable[Example]) -> dict[str, float | None]:
    """`expression_p`, `expression_r` and `expression_f`, if any example is fully judged."""
    judged = [example for example in examples if is_fully_judged(example.reference)]
    lists = (map(schema.get_expressions, (each.reference, each.predicted)) for each in judged)
    rates = scoring.prf(*outcomes(pair for both in lists for pair in match(*both)))
    return {f"expression_{key}": value for key, value in rates.items()} if judged else {}
