"""Precision, recall and F1 of the metaphor class; thresholds, calibration and intervals.

Gold labels are float arrays in which NaN means "not annotated". Those words are never scored.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from .errors import MetaphorError
from .schema import IS_METAPHOR, get_numbers

SCORE_WEIGHTS = {"metaphor_f": 1.0, "metaphor_p": 0.0, "metaphor_r": 0.0}


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0.0, -logits))


def logit(scores: np.ndarray) -> np.ndarray:
    scores = np.clip(scores, 1e-7, 1 - 1e-7)
    return np.log(scores / (1 - scores))


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 < threshold <= 1:
        raise MetaphorError(f"The threshold must be above 0 and at most 1, not {threshold}.")


def check_both_classes(gold: np.ndarray, what: str) -> None:
    for label, kind in ((1, "metaphor"), (0, "literal word")):
        if not (gold == label).any():
            raise MetaphorError(f"{what} has no {kind}. It needs words of both kinds.")


def project(values: np.ndarray, source: Doc, target: Doc) -> np.ndarray:
    """Carry tokens' values or rows to another tokenisation of the same text, whitespace aside.

    A token gets the highest value among those it overlaps, or NaN if they have none.
    """
    source_words, target_words = (["".join(t.text.split()) for t in d] for d in (source, target))
    if "".join(source_words) != "".join(target_words):
        raise MetaphorError(
            f"Cannot align two different texts: {source.text[:60]!r} and {target.text[:60]!r}."
        )
    per_character = np.repeat(values, np.array(list(map(len, source_words)), dtype=int), axis=0)
    lengths = np.array(list(map(len, target_words)), dtype=int)
    projected = np.full((len(target), *values.shape[1:]), np.nan)
    visible = lengths > 0
    projected[visible] = np.fmax.reduceat(per_character, (lengths.cumsum() - lengths)[visible])
    return projected


def gold_and_predicted(examples: Iterable[Example], name: str) -> tuple[np.ndarray, np.ndarray]:
    """The gold label and the predicted attribute `name` for every gold token."""
    gold, predicted = [np.empty(0)], [np.empty(0)]
    for example in examples:
        gold.append(get_numbers(example.reference, IS_METAPHOR))
        values = get_numbers(example.predicted, name)
        predicted.append(project(values, example.predicted, example.reference))
    return np.concatenate(gold), np.nan_to_num(np.concatenate(predicted))


def outcomes(gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """For each word, whether it is a true positive, a false positive or a false negative."""
    marked = predicted > 0
    return np.stack([(gold == 1) & marked, (gold == 0) & marked, (gold == 1) & ~marked], axis=-1)


def _rates(counts: np.ndarray) -> dict[str, np.ndarray]:
    hits, false_alarms, misses = np.moveaxis(counts, -1, 0)
    return {
        "p": hits / np.maximum(hits + false_alarms, 1),
        "r": hits / np.maximum(hits + misses, 1),
        "f": 2 * hits / np.maximum(2 * hits + false_alarms + misses, 1),
    }


def prf(gold: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """{"p", "r", "f"}, each from 0 to 1."""
    return {key: float(rate) for key, rate in _rates(outcomes(gold, predicted).sum(0)).items()}


def resample_totals(values: np.ndarray, groups: np.ndarray, samples: int = 1000) -> np.ndarray:
    """Column totals of `values` in each of `samples` seeded resamplings of whole groups."""
    names, members = np.unique(groups, return_inverse=True)
    totals = np.zeros((len(names), values.shape[1]))
    np.add.at(totals, members, values)
    random = np.random.default_rng(0)
    draws = (random.integers(len(names), size=len(names)) for _ in range(samples))
    return np.array([np.bincount(draw, minlength=len(names)) @ totals for draw in draws])


def central_95(samples: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def resampled_prf(
    gold: np.ndarray, predicted: np.ndarray, groups: np.ndarray
) -> dict[str, np.ndarray]:
    """Bootstrap samples of "p", "r" and "f". Equal groups give equal draws, so they pair up."""
    return _rates(resample_totals(outcomes(gold, predicted), groups))


def fit_threshold(gold: np.ndarray, scores: np.ndarray) -> float:
    """The threshold with the best F1, halfway between two scores; 0.5 if gold has no metaphor."""
    annotated = ~np.isnan(gold)
    order = np.argsort(-scores[annotated], kind="stable")
    gold, scores = gold[annotated][order], scores[annotated][order]
    if not gold.any():
        return 0.5
    below = np.append(scores[1:], 0.0)
    f1 = 2 * gold.cumsum() / (np.arange(1, len(gold) + 1) + gold.sum())
    best = np.where(scores > below, f1, -1).argmax()
    return float(scores[best] + below[best]) / 2 or 0.5


def fit_logistic(features: np.ndarray, gold: np.ndarray, prior: np.ndarray, l2: Any) -> np.ndarray:
    """Logistic regression by Newton's method, with weights pulled towards `prior` by `l2`."""

    def loss(weights: np.ndarray) -> float:
        logits = features @ weights
        penalty = (l2 * (weights - prior) ** 2).sum() / 2
        return float((np.logaddexp(0, logits) - gold * logits).sum() + penalty)

    weights = prior.astype(float)
    for _ in range(50):
        scores = sigmoid(features @ weights)
        gradient = features.T @ (scores - gold) + l2 * (weights - prior)
        hessian = (features.T * (scores * (1 - scores))) @ features + l2 * np.eye(len(prior))
        step, before = np.linalg.solve(hessian, gradient), loss(weights)
        while loss(weights - step) > before and np.abs(step).max() > 1e-9:
            step /= 2
        weights -= step
        if np.abs(step).max() < 1e-5:
            break
    return weights


def fit_calibration(gold: np.ndarray, logits: np.ndarray) -> tuple[float, float]:
    """Platt scaling: the (scale, shift) of the logits that makes scores act as probabilities."""
    annotated = ~np.isnan(gold)
    features = np.stack([logits[annotated], np.ones(annotated.sum())], axis=1)
    scale, shift = fit_logistic(features, gold[annotated], np.array([1.0, 0.0]), l2=1.0)
    return float(scale), float(shift)


def rescale(scores: np.ndarray, scale: float, shift: float) -> np.ndarray:
    """Apply a calibration. A score of 0, which marks a token that is no word, stays 0."""
    return np.where(scores > 0, sigmoid(logit(scores) * scale + shift), 0)


def fit_decision(gold: np.ndarray, scores: np.ndarray) -> tuple[float, float, float]:
    """A calibration's scale and shift, and the threshold for the calibrated scores.

    For true probabilities the best threshold is half the best F1. That estimate is steadier than
    the place of the peak itself, which a few words can move. Where it falls over a point short of
    the peak, the scores are not true probabilities, and the peak is used.
    """
    scale, shift = fit_calibration(gold[scores > 0], logit(scores[scores > 0]))
    scores = rescale(scores, scale, shift)
    peak = fit_threshold(gold, scores)
    best = prf(gold, scores >= peak)["f"]
    holds = best > 0 and prf(gold, scores >= best / 2)["f"] >= best - 0.01
    return scale, shift, best / 2 if holds else peak


def calibration_error(gold: np.ndarray, scores: np.ndarray, bins: int = 10) -> float:
    """Expected calibration error, over equal-width bins."""
    annotated = ~np.isnan(gold)
    gold, scores = gold[annotated], scores[annotated]
    gaps = np.bincount(np.minimum((scores * bins).astype(int), bins - 1), weights=scores - gold)
    return float(np.abs(gaps).sum() / max(len(gold), 1))


def score_examples(examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
    """`metaphor_p`, `metaphor_r` and `metaphor_f`; None if no word is annotated."""
    gold, predicted = gold_and_predicted(examples, IS_METAPHOR)
    if np.isnan(gold).all():
        return dict.fromkeys(SCORE_WEIGHTS)
    return {f"metaphor_{key}": value for key, value in prf(gold, predicted).items()}


def make_scorer() -> Callable[..., dict[str, float | None]]:
    """`@scorers = "spacy_metaphor.scorer.v1"`."""
    return score_examples
