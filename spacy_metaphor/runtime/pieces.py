"""Aligns word pieces with words by character overlap, as spacy-transformers does."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count

import numpy as np
from tokenizers import Tokenizer

from ..text.reading import Window

POOLINGS = ("mean", "first")
_REMEMBERED = 1 << 16


@dataclass(frozen=True, slots=True)
class Pieces:
    """A window's piece ids. Word `i` owns the pieces from `starts[i]` up to `ends[i]`."""

    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def pool(self, rows: np.ndarray, pooling: str) -> np.ndarray:
        """Each word's mean or first row. A word with no piece gets zeros."""
        counts = np.maximum(self.ends - self.starts, 0)
        if pooling == "first":
            counts = np.minimum(counts, 1)
        sums = np.zeros((len(rows) + 1, rows.shape[1]), rows.dtype)
        rows.cumsum(0, out=sums[1:])
        totals = sums[self.starts + counts] - sums[self.starts]
        return totals / np.maximum(counts, 1, dtype=rows.dtype)[:, None]


def plain_tokenizer(serialised: str) -> Tokenizer:
    return make_plain(Tokenizer.from_str(serialised))


def make_plain(tokenizer: Tokenizer) -> Tokenizer:
    """Set a tokenizer never to pad or truncate, and to read a typed "[SEP]" as ordinary text."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


class Splitter:
    """Splits windows into pieces. No piece crosses a space, so it remembers what lies between."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._run = lru_cache(_REMEMBERED)(self._split_run)
        probe = tokenizer.encode("a")
        special = probe.special_tokens_mask
        first = special.index(0) if 0 in special else len(special)
        self._opening, self._closing = probe.ids[:first], probe.ids[first + special.count(0) :]

    def _split_run(self, space: bool, *words: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The ids, and 3 steps a word: to its first piece, past its last, and to the next run."""
        encoding = self._tokenizer.encode(" " * space + "".join(words), add_special_tokens=False)
        ids, offsets = encoding.ids, encoding.offsets
        starts, ends = zip(*offsets, strict=True) if ids else ((), ())
        steps: list[int] = []
        at, place = int(space), 0
        for word in words:
            first, at = bisect_right(ends, at), at + len(word)
            last = bisect_left(starts, at)
            steps += first - place, last - first, 0
            place = last
        steps[-1] = len(ids) - place
        return tuple(ids), tuple(steps)

    def __call__(self, window: Window) -> Pieces:
        ids, steps, run = list(self._opening), [len(self._opening)], self._run
        words, first = window.words, 0
        for end in compress(count(1), [*window.spaces[:-1], bool(words)]):
            pieces, own = run(first > 0, *words[first:end])
            ids += pieces
            steps += own
            first = end
        places = np.array(steps, np.int64).cumsum()
        return Pieces(np.array(ids + self._closing, np.int64), places[1::3], places[2::3])
