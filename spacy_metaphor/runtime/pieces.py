"""Aligns word pieces with tokens by character overlap, as spacy-transformers does."""

from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from ..windows import Window

POOLINGS = ("mean", "first")


@dataclass(frozen=True, slots=True)
class Pieces:
    """A window's piece ids. Word `i` owns the pieces from `starts[i]` up to `ends[i]`."""

    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def pooling_matrix(self, pooling: str) -> np.ndarray:
        """The `(words, pieces)` weights that turn piece values into word values."""
        ends = np.minimum(self.ends, self.starts + 1) if pooling == "first" else self.ends
        positions = np.arange(len(self.ids))
        owned = (positions >= self.starts[:, None]) & (positions < ends[:, None])
        return owned / np.maximum(ends - self.starts, 1)[:, None].astype("float32")

    def pool(self, hidden: np.ndarray, pooling: str) -> np.ndarray:
        """`pooling_matrix(pooling) @ hidden`, which is quicker when most words are one piece."""
        counts = self.ends - self.starts
        vectors = hidden.take(self.starts, axis=0, mode="clip")
        vectors[counts < 1] = 0
        if pooling == "mean":
            for i in np.flatnonzero(counts > 1):
                vectors[i] = hidden[self.starts[i] : self.ends[i]].sum(0) / counts[i]
        return vectors


def plain_tokenizer(serialised: str) -> Tokenizer:
    """A tokenizer that never pads or truncates, and reads a typed "[SEP]" as ordinary text."""
    tokenizer = Tokenizer.from_str(serialised)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def split_pieces(tokenizer: Tokenizer, window: Window) -> Pieces:
    encoding = tokenizer.encode(window.text)
    ordinary = np.flatnonzero(np.array(encoding.special_tokens_mask) == 0)
    offsets = np.array(encoding.offsets, dtype=int).reshape(-1, 2)[ordinary]
    lead = ordinary[0] if len(ordinary) else 0
    word_starts, word_ends = window.offsets()
    return Pieces(
        np.array(encoding.ids, dtype=np.int64),
        lead + offsets[:, 1].searchsorted(word_starts, side="right"),
        lead + offsets[:, 0].searchsorted(word_ends, side="left"),
    )
