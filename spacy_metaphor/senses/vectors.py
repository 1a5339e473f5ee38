"""The bundled English word vectors, and the gloss vectors that are built from them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from threading import Lock

import numpy as np
from thinc.api import NumpyOps

from ..errors import InputError
from .storage import data_folder, load_arrays, load_bundled, save_arrays
from .wordnet import CHILD, PARENT, RELATIVE, Wordnet

#: Raise this when `_build_glosses` changes, so that users' files are rebuilt.
_RECIPE = 1
_SCALE = 250
_TOKEN = re.compile(r"\w+|[^\w\s]")
_building = Lock()


def tokenise(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None] + 1e-6)


class WordVectors:
    """Unit vectors, with a weight that is low for common words. Row 0, all zeros, is unknown."""

    def __init__(self, fields: dict) -> None:
        self.rows = {word: row for row, word in enumerate(fields["words"])}
        self.vectors: np.ndarray = unit(fields["vectors"])
        self.weights: np.ndarray = fields["weights"].astype("float32")
        #: The direction in which a word's concreteness rises.
        self.concreteness: np.ndarray = fields["concreteness"]
        self.fingerprint: str = fields["fingerprint"][0]

    def ids(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self.rows.get(word, 0) for word in words], "int32")

    def weighted(self, ids: np.ndarray) -> np.ndarray:
        return self.vectors[ids] * self.weights[ids][..., None]


@cache
def load_words() -> WordVectors:
    return WordVectors(load_bundled("words"))


@dataclass(frozen=True)
class Glosses:
    """For each synset, a vector, and the concreteness of its definition, examples and words."""

    packed: np.ndarray
    concreteness: np.ndarray

    @property
    def width(self) -> int:
        return self.packed.shape[1]

    def vectors(self, synsets: np.ndarray) -> np.ndarray:
        return self.packed[synsets] * np.float32(1 / _SCALE)


def _sum_rows(size: int, rows: np.ndarray, table: np.ndarray, picks: np.ndarray) -> np.ndarray:
    """Add `table[picks[i]]` to row `rows[i]` of a new array."""
    total, ops = np.zeros((size, table.shape[1]), "float32"), NumpyOps()
    for start in range(0, len(rows), 2048):
        part = slice(start, start + 2048)
        ops.scatter_add(total, rows[part].astype("int32"), table[picks[part]])
    return total


def _spread(vectors: np.ndarray, links: np.ndarray) -> np.ndarray:
    """The sum of each synset's neighbours, so weighted that many links of one kind count less."""
    total = np.zeros_like(vectors)
    for kind in (PARENT, CHILD, RELATIVE):
        sources, neighbours, _ = links[links[:, 2] == kind].T
        part = _sum_rows(len(vectors), sources, vectors, neighbours)
        part /= np.bincount(sources, minlength=len(vectors)).clip(1).astype("f")[:, None] ** 0.5
        total += part
    return unit(total)


def _build_glosses(wordnet: Wordnet, words: WordVectors) -> dict[str, np.ndarray]:
    english, size = wordnet.english, len(wordnet.ids)
    table = words.vectors * words.weights[:, None]
    own, concreteness = np.zeros((size, table.shape[1]), "float32"), []
    for texts, synsets, share in [
        (wordnet.fields["en_definitions"], np.arange(size), 1.0),
        (wordnet.fields["examples"], np.arange(size), 0.7),
        ([english.entries[n][:-2] for n in english.all_entries.tolist()], english.all_synsets, 0.7),
    ]:
        tokens = list(map(tokenise, texts))
        rows = np.repeat(synsets, list(map(len, tokens)))
        ids = words.ids(word for text in tokens for word in text)
        total = _sum_rows(size, rows, table, ids)
        concreteness.append(
            total @ words.concreteness / (np.bincount(rows, words.weights[ids], size) + 0.5)
        )
        own += share * unit(total)
    own = unit(own)
    near = _spread(own, wordnet.fields["links"])
    vectors = unit(own + near + 0.7 * _spread(unit(own + near), wordnet.fields["links"]))
    return {
        "packed": np.round(vectors * _SCALE).clip(-127, 127).astype("int8"),
        "concreteness": np.stack(concreteness, 1).astype("float32"),
    }


@lru_cache(maxsize=4)
def load_glosses(wordnet: Wordnet) -> Glosses:
    """The gloss vectors that `setup` built. They are rebuilt if a new release needs others."""
    words, path = load_words(), data_folder() / "glosses.npz"
    stamp = [str(_RECIPE), words.fingerprint, *wordnet.fields["fingerprint"]]
    with _building:
        fields = {}
        with suppress(OSError, InputError):
            fields = load_arrays(path, "")
        if fields.get("stamp") != stamp:
            fields = _build_glosses(wordnet, words)
            with suppress(OSError, InputError):  # The folder may be read-only.
                save_arrays(path, {**fields, "stamp": stamp}, compress=False)
    return Glosses(fields["packed"], fields["concreteness"])
