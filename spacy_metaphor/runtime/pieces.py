"""Aligns word pieces with tokens by character overlap, as spacy-transformers does."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ..text.reading import Window

POOLINGS = ("mean", "first")


@dataclass(frozen=True, slots=True)
class Pieces:
    """A window's piece ids. Word `i` owns the pieces from `starts[i]` up to `ends[i]`."""

    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def pool(rows: Any, starts: list[int], ends: list[int], pooling: str, empty: Any) -> list:
    """Each word's mean or first row, of numbers or vectors. A word with no piece gets `empty`."""
    first = pooling == "first"
    return [
        empty if b <= a else rows[a] if first or b == a + 1 else sum(rows[a:b]) / (b - a)
        for a, b in zip(starts, ends, strict=True)
    ]


def plain_tokenizer(serialised: str) -> Tokenizer:
    return make_plain(Tokenizer.from_str(serialised))


def make_plain(tokenizer: Tokenizer) -> Tokenizer:
    """Set a tokenizer never to pad or truncate, and to read a typed "[SEP]" as ordinary text."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def align_pieces(tokenizer: Tokenizer, window: Window) -> tuple[list[int], list[int], list[int]]:
    """The fields of `Pieces` as lists, which are quicker than arrays at a window's size."""
    encoding = tokenizer.encode(window.text)
    special, offsets = encoding.special_tokens_mask, encoding.offsets
    count = special.count(0)
    low = special.index(0) if count else 0
    high = low + count
    piece_starts, piece_ends = zip(*offsets, strict=True) if offsets else ((), ())
    word_starts, word_ends = window.offsets()
    return (
        encoding.ids,
        [bisect_right(piece_ends, start, low, high) for start in word_starts],
        [bisect_left(piece_starts, end, low, high) for end in word_ends],
    )


def split_pieces(tokenizer: Tokenizer, window: Window) -> Pieces:
    return Pieces(*(np.array(part, dtype=np.int64) for part in align_pieces(tokenizer, window)))
