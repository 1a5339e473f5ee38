"""Tunes an exported model on a user's labels, and measures the gain by cross-validation."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from spacy.tokens import Doc

from .. import schema, scoring
from ..corpora.splits import document_ids
from ..errors import MetaphorError
from ..evaluation.expressions import agreement
from ..evaluation.running_text import paragraphs
from ..evaluation.tagged import GOLD, Tagged, gold_labels, layer_scores, summarise, tag_running_text
from ..matching import candidates, match
from ..runtime.folder import CARD, ExportedModel
from ..text.windows import split_windows
from .export import as_pipeline, calibrate
from .tuning import refit_heads, tune, with_own_labels

MIN_WORDS, MIN_PER_CLASS = 100, 8
BEFORE, THRESHOLD_ONLY, HEAD_ONLY, TUNED = "before", "threshold only", "head only", "tuned"

_FOLDS = 4
#: No more folds are run once this many words have been held out.
_ENOUGH_HELD_OUT = 10_000


@dataclass(frozen=True)
class Adaptation:
    #: The calibrated model of THRESHOLD_ONLY, HEAD_ONLY and TUNED.
    models: dict[str, ExportedModel]
    #: The one of them that scored best.
    method: str
    #: "documents", or "passages" where there were too few.
    held_out: str
    #: For each layer with labels, a summary of the held-out words for BEFORE and each method.
    results: dict[str, dict[str, dict[str, Any]]]
    #: For each of those layers, the 95% interval of the chosen method's gain in F1.
    gains: dict[str, tuple[float, float]]
    #: For each attribute with labels, such as the family, the share that each method gets right.
    attributes: dict[str, dict[str, float]]

    @property
    def model(self) -> ExportedModel:
        return self.models[self.method]


def _labelled_layers(model: ExportedModel, docs: Sequence[Doc]) -> dict[str, int]:
    """The model's layers that have enough labels, with the number of words judged in each."""
    counts = {}
    for layer in (layer for layer in GOLD if layer in model.heads):
        gold = np.concatenate([[], *(gold_labels(doc, layer) for doc in docs)])
        counts[layer] = int((gold == 1).sum()), int((gold == 0).sum())
    enough = {
        k: sum(n) for k, n in counts.items() if min(n) >= MIN_PER_CLASS and sum(n) >= MIN_WORDS
    }
    if not enough:
        metaphors, literal = max(counts.values(), key=sum)
        raise MetaphorError(
            f"Too few labels: {metaphors:,} metaphors and {literal:,} literal words. Adapting "
            f"needs at least {MIN_WORDS} labelled words, with {MIN_PER_CLASS} of each kind."
        )
    return enough


def _labels(doc: Doc) -> np.ndarray:
    """Each token's label in either layer."""
    return np.fmax.reduce([gold_labels(doc, layer) for layer in GOLD])


def _assign_folds(docs: Sequence[Doc], groups: np.ndarray) -> np.ndarray | None:
    """Each Doc's fold, with groups whole and metaphors spread evenly; None if they cannot be."""
    metaphors = np.bincount(groups, [(_labels(doc) == 1).sum() for doc in docs])
    sizes = np.bincount(groups, list(map(len, docs)))
    folds, loads = np.zeros(len(sizes), dtype=int), np.zeros((_FOLDS, 2))
    for group in np.argsort(-metaphors, kind="stable"):
        folds[group] = loads[:, 0 if metaphors[group] else 1].argmin()
        loads[folds[group]] += metaphors[group], sizes[group]
    balanced = loads[:, 0].min() > 0 and loads[:, 0].max() <= 0.6 * metaphors.sum()
    return folds[groups] if balanced else None


def _split(model: ExportedModel, docs: Sequence[Doc]) -> tuple[list[Doc], Any, Any, str]:
    """The Docs with their groups and folds, and what a group is."""
    groups = np.unique(document_ids(docs), return_inverse=True)[1]
    if (folds := _assign_folds(docs, groups)) is not None:
        return list(docs), groups, folds, "documents"
    passages = [
        passage
        for doc in paragraphs(docs)
        for passage in schema.cut(
            doc,
            ((w.indices[0], w.indices[-1] + 1) for w in split_windows(doc, model.meta["window"])),
        )
    ]
    groups = np.arange(len(passages))
    if (folds := _assign_folds(passages, groups)) is None:
        raise MetaphorError("The metaphors are all in a few passages. Label more sentences.")
    return passages, groups, folds, "passages"


def _candidates(model: ExportedModel, docs: Sequence[Doc]) -> dict[str, ExportedModel]:
    """From the least changed to the most, which is the order of preference in a tie."""
    refitted = refit_heads(model, docs)
    return {THRESHOLD_ONLY: model, HEAD_ONLY: refitted, TUNED: tune(refitted, docs)}


def _cross_labels(gold: np.ndarray, scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Labels for which no group's own gold helped to choose its threshold."""
    parts = np.unique(groups, return_inverse=True)[1] % (2 * _FOLDS)
    labels = np.zeros(len(gold))
    for part in np.unique(parts):
        own = parts == part
        scale, shift, threshold = scoring.fit_decision(gold[~own], scores[~own])
        labels[own] = scoring.rescale(scores[own], scale, shift) >= threshold
    return labels


def _card(model: ExportedModel, words: int) -> bytes:
    note = (
        f"# Adapted model\n\nAdapted on {words:,} labelled words. It may retain parts of their "
        "text, so share it only as you would share them. The terms of the model that it started "
        "from still apply; the scores below do not.\n\n"
    )
    return note.encode() + model.files.get(CARD, b"")


def _attribute_shares(
    model: ExportedModel, tagged: dict[str, Tagged]
) -> dict[str, dict[str, float]]:
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    for method, both in tagged.items():
        pairs = [p for g, doc in both for p in match(schema.get_expressions(g), candidates(doc))]
        for name in model.heads.attributes:
            hits = [hit for hit in agreement(pairs, name) if hit is not None]
            if hits and schema.shown("span")[name].type is str:
                shares[name][method] = sum(hits) / len(hits)
    return {name: own for name, own in shares.items() if len(own) == len(tagged)}


def adapt(
    model: ExportedModel, docs: Sequence[Doc], report: Callable[[str], None] = print
) -> Adaptation:
    """Each fold is scored by a model tuned on the others. The final model sees every label."""
    docs = [doc for doc in docs if not np.isnan(_labels(doc)).all()]
    layers = _labelled_layers(model, docs)
    model = with_own_labels(model, docs)
    docs, groups, folds, held_out = _split(model, docs)
    words = max(layers.values())
    rounds = min(_FOLDS, math.ceil(_FOLDS * _ENOUGH_HELD_OUT / words))

    tagged: dict[str, Any] = defaultdict(list)
    for fold in range(rounds):
        report(f"Measuring, {fold + 1} of {rounds}")
        held = [doc for doc, its in zip(docs, folds, strict=True) if its == fold]
        trained = _candidates(model, [d for d, its in zip(docs, folds, strict=True) if its != fold])
        for method, each in trained.items():
            tagged[method] += tag_running_text(as_pipeline(each), held)
    order = np.concatenate([np.flatnonzero(folds == fold) for fold in range(rounds)])
    owners = np.repeat(groups[order], [len(docs[i]) for i in order])

    report("Tuning on all the labels")
    models, results, samples = _candidates(model, docs), {}, {}
    for layer in layers:
        gold, _, labels = layer_scores(tagged[THRESHOLD_ONLY], layer)
        predictions = {BEFORE: labels}
        for method, each in models.items():
            scores = layer_scores(tagged[method], layer).scores
            predictions[method] = _cross_labels(gold, scores, owners)
            models[method] = calibrate(each, layer, gold, scores)
        results[layer] = {k: summarise(gold, values, owners) for k, values in predictions.items()}
        samples[layer] = {
            k: scoring.resampled_prf(gold, v, owners)["f"] for k, v in predictions.items()
        }
    attributes = _attribute_shares(model, tagged)

    def merit(method: str) -> float:
        shares = [own[method] for own in attributes.values()] or [0]
        return sum(own[method]["f"] for own in results.values()) + sum(shares) / len(shares)

    method = max(models, key=merit)
    gains = {layer: scoring.central_95(f1[method] - f1[BEFORE]) for layer, f1 in samples.items()}
    models = {k: replace(m, files=m.files | {CARD: _card(model, words)}) for k, m in models.items()}
    return Adaptation(models, method, held_out, results, gains, attributes)
