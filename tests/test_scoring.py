import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_metaphor import scoring


def test_unannotated_words_are_not_scored():
    gold = np.array([1, 1, 1, 0, 0, np.nan])
    result = scoring.prf(gold, np.array([1, 0, 0, 1, 0, 1]))
    assert result == pytest.approx({"p": 1 / 2, "r": 1 / 3, "f": 2 / 5})


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 9)), min_size=1, max_size=30))
def test_no_threshold_beats_the_fitted_one(pairs):
    gold, scores = np.array(pairs, dtype=float).T / [[1], [10]]
    best = max(scoring.prf(gold, scores >= value)["f"] for value in scores)
    assert scoring.prf(gold, scores >= scoring.fit_threshold(gold, scores))["f"] == best


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans()), min_size=1, max_size=20))
def test_a_token_is_marked_if_it_overlaps_a_marked_one(characters):
    def runs(column):
        starts = [i for i, flags in enumerate(characters) if flags[column] or not i]
        return [range(a, b) for a, b in zip(starts, [*starts[1:], len(characters)], strict=True)]

    source, target = (Doc(Vocab(), words=["x" * len(run) for run in runs(c)]) for c in (0, 1))
    values = [characters[run[0]][2] for run in runs(0)]
    lit = {i for run, value in zip(runs(0), values, strict=True) if value for i in run}
    projected = scoring.project(np.array(values, dtype=float), source, target)
    assert projected.tolist() == [not lit.isdisjoint(run) for run in runs(1)]


def test_calibration_recovers_a_known_distortion():
    random = np.random.default_rng(0)
    logits = random.normal(0, 3, 20_000)
    truth = scoring.sigmoid(0.5 * logits - 1)
    gold = (random.random(len(logits)) < truth).astype(float)
    assert scoring.fit_calibration(gold, logits) == pytest.approx((0.5, -1), abs=0.06)
    assert scoring.calibration_error(gold, truth) < 0.02
    assert scoring.calibration_error(gold, scoring.sigmoid(logits)) > 0.1


def test_the_threshold_stays_good_when_the_top_scores_are_wrong():
    scores = np.repeat([0.999, 0.8, 0.01], [100, 60, 1000])
    gold = np.repeat([0.0, 1.0, 0.0], [130, 30, 1000])
    scale, shift, threshold = scoring.fit_decision(gold, scores)
    assert scoring.prf(gold, scoring.rescale(scores, scale, shift) >= threshold)["r"] == 1
