"""Weighs each meaning that the lexicon has for a use of a word, against that of none being right.

The weights are those of a conditional logit, fitted to model-labelled uses.
"""

from collections.abc import Sequence
from math import exp, log, log1p, sqrt
from operator import mul
from typing import NamedTuple

import numpy as np

from ..schema import Expression
from .entries import Match, cue_scores
from .lexicon import Row
from .passage import Passage
from .uses import Uses

FEATURES = (
    *("any", "word's fit", "phrase", "phrase's fit", "beside the head", "family", "first"),
    *("cues", "uses", "share of uses", "has a vector", "likeness", "gap in likeness"),
    *("word in idiom", "word in simile", "word's vividness", "word in long span", "rivals"),
    "no family",
)
#: A figurative meaning that is less likely than this is not shown. On development text, under one
#: explanation in ten then has a wrong meaning.
_SURE = 0.7


class Option(NamedTuple):
    match: Match
    row: Row
    features: tuple[float, ...]


def options(
    passage: Passage, matches: Sequence[Match], expression: Expression, uses: Uses, use: np.ndarray
) -> list[Option]:
    """Every row of the entries that match a word, whose direction is `use`."""
    rows = [(match, row) for match in matches for row in match.entry.rows]
    places = [uses.places.get(key) for match in matches for key in match.entry.keys]
    counts = [0 if place is None else uses.counts[place] for place in places]
    likeness = [0.0] * len(rows)
    if known := {n: place for n, place in enumerate(places) if place is not None}:
        products = uses.typical.take(list(known.values()), 0) @ use
        for n, product in zip(known, products.tolist(), strict=True):
            likeness[n] = product
    cues = [s for match in matches for s in cue_scores(passage, match, expression.get("topic"))]
    best, total = max(likeness), sum(counts) + len(rows)
    kind, family = expression.get("kind"), expression.get("family")
    image = (
        kind == "idiom",
        kind == "simile",
        (expression.get("vividness") or 1) - 1,
        log1p(expression.get("text", "").count(" ")),
    )
    found = []
    for n, (match, row) in enumerate(rows):
        phrase, beside, has = len(match.positions) > 1, match.score < -10, places[n] is not None
        features = (
            *(1, 0 if phrase else match.score, phrase, (match.score - 8) * (phrase and not beside)),
            *(beside, row.family == family, row is match.entry.rows[0], sqrt(cues[n])),
            *(log1p(counts[n]), log((counts[n] + 1) / total), has, likeness[n]),
            (best - likeness[n]) * has,
            *((0, 0, 0, 0) if phrase else image),
            log(len(rows)),
            not family,
        )
        found.append(Option(match, row, features))
    return found


def evidence(odds: Sequence[float]) -> tuple[float, float, float]:
    """What tells whether the best of the options with these odds is right.

    Its share alone would understate that, as near synonyms can be right together.
    """
    best = max(odds)
    return 1, log(best / (1 + sum(odds) - best)), log(best)


def choose(found: Sequence[Option], uses: Uses) -> tuple[Option, bool] | None:
    """The likeliest option, and whether it is likely enough for more than its basic meaning.

    None if even that is in doubt.
    """
    odds = [exp(sum(map(mul, option.features, uses.weights))) for option in found]
    best = found[odds.index(max(odds))]
    if sum(map(mul, evidence(odds), uses.sureness)) >= log(_SURE / (1 - _SURE)):
        return best, True
    own = sum(x for x, each in zip(odds, found, strict=True) if each.row.basic == best.row.basic)
    return (best, False) if own > sum(odds) / 2 else None
