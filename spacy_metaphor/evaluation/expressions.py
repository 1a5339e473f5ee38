"""Scores the expression layer, by every measure that a corpus's labels allow."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from .. import schema, scoring
from ..matching import Pair, is_fully_judged, match, outcomes
from ..runtime.heads import INSIDE
from .tagged import Tagged, layer_scores, summarise

_COMMONEST_FAMILIES = 8
#: Vividness from which a reader still pictures the image.
_VIVID = 2


def _found(pairs: Sequence[Pair], owners: np.ndarray) -> dict[str, Any]:
    summary = summarise(*outcomes(pairs), owners)
    return {key: value for key, value in summary.items() if key != "tokens"}


def _share(hits: Sequence[bool | None], owners: np.ndarray) -> dict[str, Any] | None:
    """The share of the hits that are not None, with its interval from resampling documents."""
    known = np.array([hit is not None for hit in hits], bool)
    if not known.any():
        return None
    values = np.c_[np.array(hits, float)[known], np.ones(known.sum())]
    right, all_ = scoring.resample_totals(values, owners[known]).T
    interval = scoring.central_95(right / all_)
    return {"count": int(known.sum()), "share": values[:, 0].mean(), "share_interval": interval}


def agreement(pairs: Sequence[Pair], *keys: str) -> list[bool | None]:
    """For each true expression that was found and has these values, whether they are right."""
    return [
        all(true[key] == found.get(key) for key in keys)
        if true and found and all(key in true for key in keys)
        else None
        for true, found in pairs
    ]


def _auc(high: np.ndarray, low: np.ndarray) -> float:
    """The chance that a value from `high` is above one from `low`, with ties as halves."""
    low = np.sort(low)
    ranks = np.searchsorted(low, high, "left") + np.searchsorted(low, high, "right")
    return float(ranks.sum() / 2 / len(high) / len(low))


def _vividness(pairs: Sequence[Pair]) -> float | None:
    both = [(t["vividness"], f["vividness"]) for t, f in pairs if t and f and "vividness" in t]
    true, found = (np.array([pair[side] for pair in both]) for side in (0, 1))
    return (
        _auc(found[true >= _VIVID], found[true < _VIVID]) if len(set(true >= _VIVID)) > 1 else None
    )


def _pairs(
    tagged: Tagged, keep: Callable[[schema.Expression], bool] = bool
) -> tuple[list[Pair], Any]:
    """All the pairs, and the document that each comes from."""
    rows = [
        (pair, _document(gold, number))
        for number, (gold, doc) in enumerate(tagged)
        for pair in match(*(list(filter(keep, schema.get_expressions(d))) for d in (gold, doc)))
    ]
    return [pair for pair, _ in rows], np.array([owner for _, owner in rows])


def _document(gold: Doc, number: int) -> str:
    return schema.get_meta(gold).get("fragment") or str(number)


def _whole_scheme(tagged: Tagged) -> dict[str, Any]:
    """The measures that need every expression to be marked, as our own scheme draws them."""
    pairs, owners = _pairs(tagged)
    vivid = [bool(f) if t and t.get("vividness", 0) >= _VIVID else None for t, f in pairs]
    true, found = (Counter(p[side].get("family") for p in pairs if p[side]) for side in (0, 1))  # type: ignore[union-attr]
    sources = sorted({schema.get_meta(gold).get("genre") or "" for gold, _ in tagged} - {""})
    parts = {
        "kind": {k: _pairs(tagged, lambda e, k=k: e.get("kind") == k) for k in schema.KINDS},  # type: ignore[misc]
        "source": {
            source: _pairs(
                [both for both in tagged if schema.get_meta(both[0]).get("genre") == source]
            )
            for source in sources
        },
    }
    # The picked passages are richer in metaphor than the text that users tag.
    gold, scores = outcomes(
        _pairs([t for t in tagged if schema.get_meta(t[0]).get("pick") != "keyword"])[0]
    )
    return {
        "found": _found(pairs, owners),
        "by": {
            name: {k: _found(*v) for k, v in part.items() if v[0]} for name, part in parts.items()
        },
        "vivid recall": _share(vivid, owners),
        "extent": _share(agreement(pairs, "start", "end"), owners),
        "head": _share(agreement(pairs, "head"), owners),
        "calibration_error": scoring.calibration_error(gold[scores > 0], scores[scores > 0]),
        "family counts": {k: [n, found[k]] for k, n in true.most_common(_COMMONEST_FAMILIES)},
    }


def evaluate_expressions(tagged: Tagged) -> dict[str, Any]:
    """Intervals resample whole documents. A measure that the labels do not allow is left out."""
    gold, _, labels = layer_scores(tagged, INSIDE)
    documents = [_document(doc, number) for number, (doc, _) in enumerate(tagged)]
    results: dict[str, Any] = {}
    if (gold == 0).any():
        results["words"] = summarise(
            gold, labels, np.repeat(documents, [len(g) for g, _ in tagged])
        )
    pairs, owners = _pairs(tagged)
    if any(true and "head" in true for true, _ in pairs):
        results |= _whole_scheme([both for both in tagged if is_fully_judged(both[0])])
    for key, annotation in schema.shown("span").items():
        if annotation.labels and annotation.type is str:
            results[key] = _share(agreement(pairs, key), owners)
    results["vividness_auc"] = _vividness(pairs)
    return {name: value for name, value in results.items() if value is not None}
