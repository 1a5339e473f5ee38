"""Measures what `adapt` gains from more and more labels, beside two cheaper methods.

python -m spacy_metaphor.training.learning_curve TRAIN.spacy TEST.spacy OUTPUT.json
"""

import random
import time
from bisect import bisect_left
from itertools import accumulate
from pathlib import Path

import numpy as np
import srsly
import typer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import scoring
from ..annotations import get_meta
from ..corpora.gold import load_docs
from ..evaluation.protocols import score_running_text
from ..pipeline.loading import blank_pipeline
from ..pipeline.tagger import aligned_targets
from ..runtime.engine import Engine
from ..runtime.folder import HEAD, META, ExportedModel, find_model, read_model
from .adapt import adapt
from .export import as_pipeline, calibrate
from .reader import gold_passages

_SIZES = (500, 1000, 2000, 5000, 10_000, 20_000)
_FOLDS, _PENALTIES = 4, (1, 10, 100, 1000)


def refit_head(model: ExportedModel, docs: list[Doc]) -> ExportedModel:
    """Logistic regression on the frozen encoder, pulled towards the old head.

    Cross-validation chooses the pull and the threshold.
    """
    nlp = blank_pipeline(model.meta["lang"])
    examples = [p.as_example(nlp.vocab) for p in gold_passages(nlp, docs, model.meta["window"])]
    vectors = np.concatenate(list(Engine(model).vectors(eg.predicted for eg in examples)))
    gold = np.concatenate(list(map(aligned_targets, examples)))
    features, gold = np.c_[vectors, np.ones(len(gold))][~np.isnan(gold)], gold[~np.isnan(gold)]
    prior = np.array([*model.head["weight"], model.head["bias"]])

    def fit(rows: np.ndarray, penalty: float) -> np.ndarray:
        pulls = np.append(np.full(len(prior) - 1, penalty), 0.01)
        return scoring.fit_logistic(features[rows], gold[rows], prior, pulls)

    def cross_validate(penalty: float) -> tuple[float, float, np.ndarray]:
        folds = np.array_split(every := np.arange(len(gold)), _FOLDS)
        logits = [features[fold] @ fit(np.delete(every, fold), penalty) for fold in folds]
        scores = scoring.sigmoid(np.concatenate(logits))
        labels = scores >= scoring.fit_threshold(gold, scores)
        return scoring.prf(gold, labels)["f"], penalty, scores

    _, penalty, scores = max(map(cross_validate, _PENALTIES))
    *weight, bias = fit(np.arange(len(gold)), penalty).tolist()
    plain = model.with_json(META, {**model.meta, "calibration": {"scale": 1.0, "shift": 0.0}})
    return calibrate(plain.with_json(HEAD, {"weight": weight, "bias": bias}), gold, scores)


def main(train: Path, test: Path, output: Path, seed: int = 0) -> None:
    docs, held_out = (list(load_docs(path, Vocab())) for path in (train, test))
    model = read_model(find_model(get_meta(docs[0]).get("lang", "en")))
    random.Random(seed).shuffle(docs)
    totals = list(accumulate(map(len, docs)))

    def f1(candidate: ExportedModel) -> float:
        gold, _, labels = score_running_text(as_pipeline(candidate), held_out)
        return scoring.prf(gold, labels)["f"]

    rows = [{"words": 0, "before": f1(model)}]
    for size in _SIZES:
        labelled = docs[: bisect_left(totals, size) + 1]
        gold, scores, _ = score_running_text(as_pipeline(model), labelled)
        started = time.monotonic()
        adapted = adapt(model, labelled, report=lambda message: None).model
        row = {"words": len(gold), "metaphors": (gold == 1).sum().item()}
        row |= {"seconds": time.monotonic() - started, "adapted": f1(adapted)}
        row["head only"] = f1(refit_head(model, labelled))
        rows.append(row | {"threshold only": f1(calibrate(model, gold, scores))})
        print(rows[-1], flush=True)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, rows)


if __name__ == "__main__":
    typer.run(main)
