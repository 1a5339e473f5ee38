"""Tunes an exported model on a user's labels, and measures the gain by cross-validation."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from spacy.tokens import Doc

from .. import annotations, scoring
from ..corpora.splits import document_ids
from ..errors import MetaphorError
from ..evaluation.protocols import score_running_text, summarise
from ..pipeline.loading import blank_pipeline
from ..runtime.folder import CARD, TOKENIZER, ExportedModel
from ..runtime.pieces import plain_tokenizer
from .export import as_pipeline, calibrate, pack, unpack
from .items import make_items
from .loop import Settings, Trainer
from .reader import gold_passages

MIN_WORDS, MIN_PER_CLASS = 100, 8
BEFORE, THRESHOLD_ONLY, TUNED = "before", "threshold only", "tuned"

_FOLDS = 4
#: No more folds are run once this many words have been held out.
_ENOUGH_HELD_OUT = 10_000
_SETTINGS = Settings(epochs=4, learn_rate=2e-4, batch_pieces=384, first_trained=1)
_POSITIVE_WEIGHT = 3.0


@dataclass(frozen=True)
class Adaptation:
    model: ExportedModel
    #: THRESHOLD_ONLY or TUNED, whichever scored better.
    method: str
    #: "documents", or "passages" where there were too few.
    held_out: str
    #: A summary of the held-out words for BEFORE, THRESHOLD_ONLY and TUNED.
    results: dict[str, dict[str, Any]]
    #: The 95% interval of the chosen method's gain in F1.
    gain_interval: tuple[float, float]


def _labels(doc: Doc) -> np.ndarray:
    return annotations.get_numbers(doc, annotations.IS_METAPHOR)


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


def tune(model: ExportedModel, docs: Sequence[Doc]) -> ExportedModel:
    """The model, trained further on `docs`. It is not yet calibrated."""
    passages = gold_passages(blank_pipeline(model.meta["lang"]), docs, model.meta["window"])
    items = make_items(passages, plain_tokenizer(model.files[TOKENIZER].decode()))
    encoder, head = unpack(model)
    trainer = Trainer(
        encoder, head, _SETTINGS, positive_weight=_POSITIVE_WEIGHT, pooling=model.meta["pooling"]
    )
    for _ in trainer.run(items):
        pass
    return pack(encoder, head, model.files[TOKENIZER], model.meta, dither=True)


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

    original, columns = as_pipeline(model), []
    for fold in range(rounds):
        report(f"Measuring, {fold + 1} of {rounds}")
        held = [doc for doc, its in zip(docs, folds, strict=True) if its == fold]
        tuned = tune(model, [doc for doc, its in zip(docs, folds, strict=True) if its != fold])
        tuned_scores = score_running_text(as_pipeline(tuned), held).scores
        owners = np.repeat(groups[folds == fold], list(map(len, held)))
        columns.append([*score_running_text(original, held), tuned_scores, owners])
    gold, scores, labels, tuned_scores, owners = map(np.concatenate, zip(*columns, strict=True))

    predictions = {
        BEFORE: labels,
        THRESHOLD_ONLY: _cross_labels(gold, scores, owners),
        TUNED: _cross_labels(gold, tuned_scores, owners),
    }
    results = {name: summarise(gold, values, owners) for name, values in predictions.items()}
    method = max(THRESHOLD_ONLY, TUNED, key=lambda name: results[name]["f"])
    after, before = (scoring.resampled_prf(gold, predictions[n], owners) for n in (method, BEFORE))
    if method == TUNED:
        report("Tuning on all the labels")
        adapted = calibrate(tune(model, docs), gold, tuned_scores)
    else:
        adapted = calibrate(model, gold, scores)
    adapted = replace(adapted, files={**adapted.files, CARD: _card(model, words)})
    gain = scoring.central_95(after["f"] - before["f"])
    return Adaptation(adapted, method, held_out, results, gain)
