"""The families that a dictionary gives a word. They steady the model's choice for a rare head."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..text.wordforms import fold

#: What a hint adds to its family's logit. The context can still outweigh it.
_WEIGHT = 3.0


class Hints:
    """Each line has a folded word, and the places of its families among the head's labels.

    The lines are in order, so that no table has to be built before the first text is tagged.
    """

    def __init__(self, data: bytes = b"") -> None:
        self._lines = data.split(b"\n")

    @staticmethod
    def encode(families: Mapping[str, Iterable[int]]) -> bytes:
        lines = (" ".join([word, *map(str, sorted(own))]) for word, own in families.items())
        return b"\n".join(sorted(map(str.encode, lines)))

    def add_to(self, logits: np.ndarray, words: Sequence[str]) -> None:
        """`logits` are the family head's, with a row for each word."""
        for row, word in enumerate(words):
            start = fold(word).encode() + b" "
            at = bisect_left(self._lines, start)
            if at < len(self._lines) and self._lines[at].startswith(start):
                for place in self._lines[at][len(start) :].split():
                    logits[row, int(place)] += _WEIGHT
