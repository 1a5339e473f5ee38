"""Tunes an exported model on a user's labels, and measures the gain by cross-validation."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from spacy.tokens import Doc

from .. import schema, scoring
from ..corpora.splits import document_ids
from ..errors import MetaphorError
from ..evaluation.protocols import score_running_text, summarise
from ..pipeline.loading import blank_pipeline
from ..runtime.folder import CARD, ExportedModel
from .export import as_pipeline, calibrate
from .reader import gold_passages
from .tuning import refit_head, tune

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
    #: A summary of the held-out words for BEFORE and for each method.
    results: dict[str, dict[str, Any]]
    #: The 95% interval of the chosen method's gain in F1.
    gain_interval: tuple[float, float]

    @property
    def model(self) -> ExportedModel:
        return self.models[self.method]


def _labels(doc: Doc) -> np.ndarray:
    return schema.get_numbers(doc, schema.IS_METAPHOR)


def _check_size(docs: Sequence[Doc]) -> None:
    gold = np.concatenate([[], *map(_labels, docs)])
    metaphors, literal = int((gold == 1).sum()), int((gold == 0).sum())
    if min(metaphors, literal) < MIN_PER_CLASS or metaphors + literal < MIN_WORDS:
        raise MetaphorError(
            f"Too few labels: {metaphors:,} metaphors and {literal:,} literal words. Adapting "
            f"needs at least {MIN_WORDS} labelled words, with {MIN_PER_CLASS} of each kind."
        )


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
    nlp = blank_pipeline(model.meta["lang"])
    windows = gold_passages(nlp, docs, model.meta["window"])
    passages = [window.as_example(nlp.vocab).reference for window in windows]
    groups = np.arange(len(passages))
    if (folds := _assign_folds(passages, groups)) is None:
        raise MetaphorError("The metaphors are all in a few passages. Label more sentences.")
    return passages, groups, folds, "passages"


def _candidates(model: ExportedModel, docs: Sequence[Doc]) -> dict[str, ExportedModel]:
    """From the least changed to the most, which is the order of preference in a tie."""
    refitted = refit_head(model, docs)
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


def adapt(
    model: ExportedModel, docs: Sequence[Doc], report: Callable[[str], None] = print
) -> Adaptation:
    """Each fold is scored by a model tuned on the others. The final model sees every label."""
    docs = [doc for doc in docs if not np.isnan(_labels(doc)).all()]
    _check_size(docs)
    docs, groups, folds, held_out = _split(model, docs)
    words = sum(int((~np.isnan(_labels(doc))).sum()) for doc in docs)
    rounds = min(_FOLDS, math.ceil(_FOLDS * _ENOUGH_HELD_OUT / words))

    columns = []
    for fold in range(rounds):
        report(f"Measuring, {fold + 1} of {rounds}")
        held = [doc for doc, its in zip(docs, folds, strict=True) if its == fold]
        trained = _candidates(model, [d for d, its in zip(docs, folds, strict=True) if its != fold])
        scored = [score_running_text(as_pipeline(each), held) for each in trained.values()]
        owners = np.repeat(groups[folds == fold], list(map(len, held)))
        columns.append([scored[0].gold, scored[0].labels, owners, *(s.scores for s in scored)])
    gold, labels, owners, *all_scores = map(np.concatenate, zip(*columns, strict=True))

    report("Tuning on all the labels")
    models, predictions = {}, {BEFORE: labels}
    for (name, each), scores in zip(_candidates(model, docs).items(), all_scores, strict=True):
        predictions[name] = _cross_labels(gold, scores, owners)
        each = calibrate(each, gold, scores)
        models[name] = replace(each, files={**each.files, CARD: _card(model, words)})
    results = {name: summarise(gold, values, owners) for name, values in predictions.items()}
    method = max(models, key=lambda name: results[name]["f"])
    after, before = (scoring.resampled_prf(gold, predictions[n], owners) for n in (method, BEFORE))
    gain = scoring.central_95(after["f"] - before["f"])
    return Adaptation(models, method, held_out, results, gain)
