"""Rates corrected for the tagger's errors, from a random sample of passages checked in full.

This is prediction-powered inference (Angelopoulos et al. 2023). With a weight w,

    rate = w * (the tagger's rate in all texts) + (true rate - w * the tagger's rate in the sample)

is right on average for any tagger. We take as w the share of its marks that the sample bears out,
which is close to the weight of least variance, and leaves three parts that are never negative:

    rate = precision * tagged rate + rate of misses

The usual normal interval is far too narrow when a family has few errors in the sample, and has no
width when it has none. So each part gets a score interval, with documents as clusters, and their
reaches up and down are added as correlated errors are (the method of variance estimates recovery).
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from .rates import PER, Interval, Texts, Z, divide, effective_texts, poisson, proportion, totals

#: A group with fewer checked passages gets no corrected rate.
MIN_PASSAGES = 10


class Sample(NamedTuple):
    """The checked passages: each one's document and words, and its counts under each key."""

    document: np.ndarray
    words: np.ndarray
    tagged: np.ndarray
    true: np.ndarray


class Correction(NamedTuple):
    rate: Interval
    #: The part of the variance that checking every passage would remove.
    removable: np.ndarray
    #: The part of each group's words that has been checked.
    checked: np.ndarray

    def narrowing(self, times: float) -> np.ndarray:
        """The interval's width after checking `times` as much, as a share of its width now."""
        left = divide(np.maximum(1 / times - self.checked, 0), 1 - self.checked)
        return np.sqrt(1 - self.removable * (1 - left))


def counts_in(chosen: np.ndarray, place: np.ndarray, key: np.ndarray, keys: int) -> np.ndarray:
    """A row of counts by key for each chosen place, given the place and key of each mark."""
    slot = np.full(max(chosen.max(), place.max(initial=0)) + 1, -1)
    slot[chosen] = np.arange(len(chosen))
    cells = (slot[place] * keys + key)[slot[place] >= 0]
    return np.bincount(cells, minlength=len(chosen) * keys).reshape(len(chosen), keys)


def correct(texts: Texts, document: np.ndarray, key: np.ndarray, sample: Sample) -> Correction:
    """`document` and `key` describe each of the tagger's marks, before any decision."""
    keys, groups = sample.true.shape[1], texts.groups
    tagged_rate = texts.rates(document, key, keys)[1]
    documents, row = np.unique(sample.document, return_inverse=True)
    group, agreed = texts.group[documents], np.minimum(sample.tagged, sample.true)
    words, tagged, hits, misses = (
        totals(row, values, len(documents))
        for values in (sample.words[:, None], sample.tagged, agreed, sample.true - agreed)
    )
    checked, missed = totals(group, words, groups), totals(group, misses, groups)
    precision = proportion(hits, tagged, group, groups)
    weight = np.nan_to_num(precision.value, nan=1.0)
    precision = precision._replace(value=weight)
    stray = misses - divide(missed, checked)[group] * words
    effective = effective_texts(group, words, groups)
    miss_rate = poisson(missed, checked, totals(group, stray**2, groups), effective)

    # Each checked document's pull on the three parts gives their correlations.
    in_full = counts_in(documents, document, key, keys)
    surplus = in_full - tagged_rate.value[group] / PER * texts.words[documents, None]
    pulls = [surplus, hits - weight[group] * tagged, stray]
    sizes = [totals(group, pull**2, groups) for pull in pulls]
    # The first part rests on every document, and these stand for them all.
    sizes[0] *= divide(texts.group_words, totals(group, texts.words[documents, None], groups))

    parts = [(tagged_rate, weight), (precision, tagged_rate.value), (miss_rate, 1.0)]
    value = weight * tagged_rate.value + miss_rate.value
    reaches = np.array([[scale * (bound - p.value) for bound in p[1:]] for p, scale in parts])
    variance = (reaches**2).sum(axis=0)
    for i, j in product(range(3), repeat=2):
        if i != j:
            shared = totals(group, pulls[i] * pulls[j], groups)
            variance += divide(shared, np.sqrt(sizes[i] * sizes[j])) * reaches[i] * reaches[j]
    down, up = np.sqrt(variance.clip(0))

    # With every passage checked, what is left is chance and how much the texts differ.
    chance = divide(Z**2 * PER * np.ones(keys), texts.group_words)
    unevenness = ((tagged_rate.high - tagged_rate.low) / 2) ** 2 - chance * tagged_rate.value
    floor = (
        chance * value + unevenness.clip(0) * divide(value, tagged_rate.value, 1).clip(0, 3) ** 2
    )
    removable = 1 - divide(floor, ((down + up) / 2) ** 2)

    own, share = texts.group[sample.document], divide(checked, texts.group_words)
    enough = (np.bincount(own, minlength=groups)[:, None] >= MIN_PASSAGES) & ~np.isnan(up)
    bounds = value, (value - down).clip(0), (value + up).clip(0, PER)
    rate = Interval(*(np.where(enough, bound, np.nan) for bound in bounds))
    return Correction(rate, removable.clip(0, 1), share)
