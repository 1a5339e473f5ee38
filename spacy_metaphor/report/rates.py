"""Rates per 1,000 words, with intervals that treat the document as the unit of sampling.

Every function works on all groups and all counted things at once: results are (group, key) arrays.
"""

from typing import NamedTuple

import numpy as np

PER = 1000
Z = 1.96
_SMALL_T = np.array([12.71, 4.30, 3.18, 2.78])


class Interval(NamedTuple):
    """Estimates and their 95% bounds, which are NaN where the texts allow none."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


def divide(a: np.ndarray, b: np.ndarray, otherwise: float = 0.0) -> np.ndarray:
    return np.where(b > 0, a / np.where(b > 0, b, 1), otherwise)


def totals(rows: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """The sums of the rows of `values` that share a number in `rows`."""
    width = values.shape[1]
    cells = rows[:, None] * width + np.arange(width)
    return np.bincount(cells.ravel(), values.ravel(), size * width).reshape(size, width)


def _t_quantile(freedom: np.ndarray) -> np.ndarray:
    """The 97.5th percentile of Student's t, from a table and then its series in 1/freedom."""
    n = np.maximum(np.round(freedom), 1)
    series = Z + 2.372 / n + 2.823 / n**2 + 2.556 / n**3
    return np.where(n <= len(_SMALL_T), _SMALL_T[np.minimum(n, 4).astype(int) - 1], series)


def _spread(residuals: np.ndarray, expected: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """The squared quantile of a score interval, widened by how much the documents differ."""
    dispersion = divide(residuals * divide(texts, texts - 1), expected)
    return np.maximum(Z**2, _t_quantile(texts - 1) ** 2 * dispersion)


def effective_texts(group: np.ndarray, sizes: np.ndarray, groups: int) -> np.ndarray:
    """A few long texts among short ones are worth fewer than their number."""
    return divide(totals(group, sizes, groups) ** 2, totals(group, sizes**2, groups))


def poisson(
    count: np.ndarray, words: np.ndarray, residuals: np.ndarray, texts: np.ndarray
) -> Interval:
    """A Poisson score interval under the cluster-robust variance of a ratio.

    Unlike a bootstrap, it gives a rare or absent family an upper bound above zero. `residuals`
    is the sum over documents of (count - rate * words) squared.
    """
    k = np.where(texts < 1.5, np.nan, _spread(residuals, np.maximum(count, 1), texts))
    middle, reach = count + k / 2, np.sqrt(k * count + k * k / 4)
    low, high = (
        divide(bound, words, np.nan).clip(0, 1) for bound in (middle - reach, middle + reach)
    )
    return Interval(PER * divide(count, words), PER * low, PER * high)


def proportion(hits: np.ndarray, tries: np.ndarray, group: np.ndarray, groups: int) -> Interval:
    """Wilson's interval for a share, from each document's row of hits and tries."""
    hit, tried = totals(group, hits, groups), totals(group, tries, groups)
    share = divide(hit, tried)
    residuals = totals(group, (hits - share[group] * tries) ** 2, groups)
    texts = effective_texts(group, tries, groups)
    # Among a handful of documents the dispersion is noise, and Wilson's interval is wide already.
    k = np.where(texts < 5, Z**2, _spread(residuals, hit * (1 - share), texts))
    middle, reach = hit + k / 2, np.sqrt(k * hit * (1 - share) + k * k / 4)
    low, high = ((middle + sign * reach) / (tried + k) for sign in (-1, 1))
    return Interval(divide(hit, tried, np.nan), low.clip(0, 1), high.clip(0, 1))


class Texts:
    """Documents, each with its number of words and its group."""

    def __init__(self, words: np.ndarray, group: np.ndarray, groups: int) -> None:
        self.words, self.group, self.groups = words.astype(float), group, groups
        self.group_words = totals(group, self.words[:, None], groups)
        self.effective = effective_texts(group, self.words[:, None], groups)

    def rates(
        self, document: np.ndarray, key: np.ndarray, keys: int
    ) -> tuple[np.ndarray, Interval]:
        """The counts and rates of things, given the document and key of each."""
        pairs, counts = np.unique(document.astype(np.int64) * keys + key, return_counts=True)
        document, key = np.divmod(pairs, keys)
        count, squares, products = (
            np.bincount(self.group[document] * keys + key, values, self.groups * keys).reshape(
                self.groups, keys
            )
            for values in (counts, counts**2, counts * self.words[document])
        )
        share = divide(count, self.group_words)
        words_squared = totals(self.group, self.words[:, None] ** 2, self.groups)
        residuals = squares - 2 * share * products + share**2 * words_squared
        return count, poisson(count, self.group_words, residuals, self.effective)
