"""Aligns word pieces with words by character overlap, as spacy-transformers does."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache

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
        counts = (self.ends - self.starts).clip(0, 1 if pooling == "first" else None)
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

    def _split_run(self, space: str, *words: str) -> tuple[list[int], list[tuple[int, int]]]:
        encoding = self._tokenizer.encode(space + "".join(words), add_special_tokens=False)
        starts, ends = ([offset[side] for offset in encoding.offsets] for side in (0, 1))
        owned, at = [], len(space)
        for word in words:
            owned.append((bisect_right(ends, at), bisect_left(starts, at + len(word))))
            at += len(word)
        return encoding.ids, owned

    def __call__(self, window: Window) -> Pieces:
        ids, starts, ends = list(self._opening), [], []
        words, first, last = window.words, 0, len(window.words) - 1
        for i, spaced in enumerate(window.spaces):
            if spaced or i == last:
                pieces, owned = self._run(" " if first else "", *words[first : i + 1])
                before, first = len(ids), i + 1
                ids += pieces
                for start, end in owned:
                    starts.append(before + start)
                    ends.append(before + end)
        return Pieces(*(np.array(part, np.int64) for part in (ids + self._closing, starts, ends)))
