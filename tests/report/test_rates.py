import numpy as np
import pytest

from spacy_metaphor.report.findings import rate_at
from spacy_metaphor.report.rates import Texts
from spacy_metaphor.scoring import central_95, resample_totals


def rate(words, counts):
    texts = Texts(np.array(words), np.zeros(len(words), int), 1)
    documents = np.repeat(np.arange(len(words)), counts)
    return rate_at(texts.rates(documents, 0 * documents, 1)[1], 0, 0)


def corpus(random, texts, share):
    """Texts of very unequal length, whose writers differ in how many metaphors they use."""
    words = np.ceil(random.lognormal(4.5, 0.8, texts))
    return words, random.poisson(words * share * random.gamma(2, 0.5, texts))


@pytest.mark.parametrize("texts, share", [(5, 0.06), (30, 0.06), (200, 0.06), (30, 0.0005)])
def test_intervals_cover_the_true_rate(texts, share):
    random = np.random.default_rng(0)
    rates = [rate(*corpus(random, texts, share)) for _ in range(500)]
    covered = [r.low <= 1000 * share <= r.high for r in rates if r.high is not None]
    assert 0.92 <= np.mean(covered) <= 0.99


def test_a_large_corpus_agrees_with_resampling_documents():
    words, counts = corpus(np.random.default_rng(0), 500, 0.06)
    totals = resample_totals(np.stack([counts, words], axis=1), np.arange(500))
    found = rate(words, counts)
    expected = central_95(1000 * totals[:, 0] / totals[:, 1])
    assert (found.low, found.high) == pytest.approx(expected, rel=0.015)


def test_clustered_metaphors_widen_the_interval():
    even, bunched = rate([100] * 20, [2] * 20), rate([100] * 20, [40] + [0] * 19)
    assert even.value == bunched.value == 20
    assert bunched.high - bunched.low > 4 * (even.high - even.low)


def test_edges():
    assert rate([100], [5]).high is rate([10_000, 10], [5, 0]).high is rate([0], [0]).high is None
    absent = rate([100] * 10, [0] * 10)
    assert (absent.low, absent.high) == pytest.approx((0, 3.84), abs=0.01)
