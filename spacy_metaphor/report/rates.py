"""Rates per 1,000 words, with intervals that treat the document as the unit of sampling.

Everything comes from running sums, so memory does not grow with the number of documents.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from math import sqrt

PER = 1000
_Z = 1.96
_SMALL_T = (12.71, 4.30, 3.18, 2.78)


def _t_quantile(freedom: int) -> float:
    """The 97.5th percentile of Student's t, from a table and then its series in 1/freedom."""
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    return _Z + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3


@dataclass(frozen=True)
class Rate:
    """A count, its rate per 1,000 words, and a 95% interval unless one text is nearly all."""

    count: int
    value: float
    low: float | None = None
    high: float | None = None


class Sums:
    """Counts of several things over a set of documents."""

    def __init__(self) -> None:
        self.texts = self.words = self._words_squared = 0
        self._sums: dict[Hashable, list[int]] = defaultdict(lambda: [0, 0, 0])

    def add(self, words: int, counts: Mapping[Hashable, int]) -> None:
        """Add one document."""
        self.texts += 1
        self.words += words
        self._words_squared += words * words
        for key, count in counts.items():
            sums = self._sums[key]
            sums[0] += count
            sums[1] += count * count
            sums[2] += count * words

    def rate(self, key: Hashable) -> Rate:
        """A Poisson score interval, widened by how much the documents differ from each other.

        The variance is the cluster-robust one of a ratio. Unlike a bootstrap, it gives a rare or
        absent family an upper bound above zero.
        """
        count, squares, products = self._sums.get(key, (0, 0, 0))
        if not self.words:
            return Rate(count, 0.0)
        share = count / self.words
        # A few long texts among short ones are worth fewer than their number.
        texts = self.words**2 / self._words_squared
        if texts < 1.5:
            return Rate(count, PER * share)
        residuals = squares - 2 * share * products + share**2 * self._words_squared
        dispersion = residuals * texts / (texts - 1) / max(count, 1)
        k = max(_Z**2, _t_quantile(round(texts) - 1) ** 2 * dispersion)
        middle, reach = count + k / 2, sqrt(k * count + k * k / 4)
        low, high = (PER * bound / self.words for bound in (middle - reach, middle + reach))
        return Rate(count, PER * share, max(low, 0.0), min(high, PER))
