"""Aligns word pieces with words by character overlap, as spacy-transformers does."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from ..text.reading import Window

POOLINGS = ("mean", "first")
#: A window's pieces, packed as 32-bit numbers so that many are joined quickly: their ids, and
#: three steps a word, which lead to its first piece, past its last, and on to the next word's.
Packed = tuple[bytes, bytes]

_REMEMBERED = 1 << 16
#: What follows a word that has no space after it, and one that has. No word holds either.
_AFTER = ("\t", "\n ")


@dataclass(frozen=True, slots=True)
class Pieces:
    """A window's piece ids. Word `i` owns the pieces from `starts[i]` up to `ends[i]`."""

    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def join(cls, windows: Sequence[Packed]) -> "Pieces":
        """Those of several windows, end to end."""
        ids, steps = (
            np.frombuffer(b"".join(part), np.int32) for part in zip(*windows, strict=True)
        )
        places = steps.cumsum(dtype=np.int64)
        return cls(ids.astype(np.int64), places[0::3], places[1::3])

    def pool(self, rows: np.ndarray, pooling: str) -> np.ndarray:
        """Each word's mean or first row. A word with no piece gets zeros."""
        counts = self.ends - self.starts
        pooled = rows.take(self.starts, 0, mode="clip")
        if pooling == "mean" and len(long := np.flatnonzero(counts > 1)):
            sizes = counts[long]
            shifts = (self.ends[long] - sizes.cumsum()).repeat(sizes)
            pooled[long] = mean_rows(rows.take(shifts + np.arange(len(shifts)), 0), sizes)
        pooled[counts < 1] = 0
        return pooled


def mean_rows(rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The means of successive runs of rows, each of which has nothing of the others in it."""
    return np.add.reduceat(rows, counts.cumsum() - counts) / counts.astype(rows.dtype)[:, None]


def count_pieces(window: Packed) -> int:
    return len(window[0]) // 4


def plain_tokenizer(serialised: str) -> Tokenizer:
    return make_plain(Tokenizer.from_str(serialised))


def make_plain(tokenizer: Tokenizer) -> Tokenizer:
    """Set a tokenizer never to pad or truncate, and to read a typed "[SEP]" as ordinary text."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def _packed(numbers: list[int]) -> bytes:
    return array("i", numbers).tobytes()


class Splitter:
    """Splits windows into pieces. No piece crosses a space, so it remembers what lies between."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._run = lru_cache(_REMEMBERED)(self._split_run)
        probe = tokenizer.encode("a")
        special = probe.special_tokens_mask
        first = special.index(0) if 0 in special else len(special)
        opening, closing = probe.ids[:first], probe.ids[first + special.count(0) :]
        self._opening, self._closing = _packed(opening), _packed(closing)
        self._margins = len(opening), len(closing)

    def _split_run(self, run: str) -> Packed:
        encoding = self._tokenizer.encode(run.replace("\t", ""), add_special_tokens=False)
        ids, offsets = encoding.ids, encoding.offsets
        starts, ends = zip(*offsets, strict=True) if ids else ((), ())
        steps: list[int] = []
        at, place = int(run[:1] == " "), 0
        for word in run[at:].split("\t"):
            first, at = bisect_right(ends, at), at + len(word)
            last = bisect_left(starts, at)
            steps += first - place, last - first, 0
            place = last
        steps[-1] = len(ids) - place
        return _packed(ids), _packed(steps)

    def pack(self, window: Window) -> Packed:
        after = map(_AFTER.__getitem__, window.spaces)
        text = "".join(chain.from_iterable(zip(window.words, after, strict=True)))
        ids, steps = zip(*map(self._run, text.rstrip().split("\n")), strict=True)
        own = array("i", b"".join(steps))
        own[0] += self._margins[0]
        own[-1] += self._margins[1]
        return b"".join([self._opening, *ids, self._closing]), own.tobytes()

    def __call__(self, window: Window) -> Pieces:
        return Pieces.join([self.pack(window)])
