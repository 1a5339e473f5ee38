"""What the vector taggers read: short runs of word vectors, with or without concreteness."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from ..errors import InputError, MetaphorError
from ..tables import place, read_records
from ..text.sentences import split_sentences

_FORMAT = 1
_RATING_COLUMNS = ("conc.m", "concreteness")
#: This many words, spread over the table, identify the vectors that a model was trained on.
_PROBES = 128


@dataclass(frozen=True)
class Sequences:
    """A batch's visible tokens, in runs that are read independently of each other."""

    #: The input for each distinct word.
    table: np.ndarray
    #: Each token's row in `table`, and its position among all tokens of the batch.
    rows: np.ndarray
    positions: np.ndarray
    lengths: np.ndarray


def read_ratings(path: Path) -> dict[str, float]:
    """Concreteness by lower-case word, from the columns "Word" and "Conc.M" or "concreteness"."""
    ratings = {}
    for number, row in read_records(path, ["word"]):
        cell = next((row[name].strip() for name in _RATING_COLUMNS if name in row), None)
        if cell is None:
            raise InputError(path, None, "it has no column named Conc.M or concreteness")
        try:
            rating = float(cell.replace(",", "."))
        except ValueError:
            rating = math.nan
        if not math.isfinite(rating):
            raise InputError(path, place(path, number), f"the rating {cell!r} is not a number")
        ratings[row["word"].strip().lower()] = rating
    if not ratings:
        raise InputError(path, None, "it holds no ratings")
    return ratings


def _vectors_of(vocab: Vocab, keys: Sequence[Any]) -> np.ndarray:
    """The vector of each word or key, and zeros where there is none."""
    vectors: Any = vocab.vectors
    if vectors.mode == "floret":
        return to_numpy(vectors.get_batch([vocab.strings.as_string(key) for key in keys]))
    rows = np.array([vectors.key2row.get(get_string_id(key), -1) for key in keys], dtype=int)
    found = to_numpy(vectors.data[rows]).astype("float32", copy=False)
    found[rows < 0] = 0
    return found


def _word_vectors(vocab: Vocab, words: Sequence[str]) -> np.ndarray:
    """Vectors of one length, whatever the table's scale. Another letter case will do."""
    vectors = _vectors_of(vocab, words)
    for recase in (str.lower, str.upper):
        if len(missing := np.flatnonzero(~vectors.any(axis=1))):
            vectors[missing] = _vectors_of(vocab, [recase(words[i]) for i in missing.tolist()])
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors * (vectors.shape[1] ** 0.5 / 2 / np.maximum(norms, 1e-12))


def _require_vectors(vocab: Vocab, advice: str) -> None:
    if not vocab.vectors.size or not vocab.vectors.n_keys:
        raise MetaphorError(f"This tagger needs word vectors, and the pipeline has none. {advice}")


def _checksum(vocab: Vocab, probes: Sequence[Any]) -> int:
    return zlib.crc32(_vectors_of(vocab, probes).astype("<f4").tobytes())


def _describe(vocab: Vocab) -> str:
    count, width = vocab.vectors.shape
    return f"{vocab.vectors.name or 'unnamed'}, {count:,} vectors of width {width}"


def _initialize(ratings: str | None, model: Model, X: list[Doc], Y: Any = None) -> None:
    vocab = X[0].vocab
    _require_vectors(
        vocab,
        "Set --paths.vectors to a pipeline that has them, such as en_core_web_lg or the output "
        "of `spacy init vectors`.",
    )
    keys = list(vocab.vectors.key2row) or [token.text for doc in X for token in doc]
    probes = keys[:: math.ceil(len(keys) / _PROBES)]
    model.attrs["trained_on"] = {
        "format": _FORMAT,
        "vectors": _describe(vocab),
        "probes": probes,
        "checksum": _checksum(vocab, probes),
        "ratings": read_ratings(Path(ratings)) if ratings else {},
    }


def _check_vectors(trained_on: dict[str, Any], vocab: Vocab) -> None:
    if not trained_on:
        raise MetaphorError("This tagger is untrained. Train it, or load a trained pipeline.")
    if trained_on["format"] > _FORMAT:
        raise MetaphorError("This tagger was saved by a later release. Upgrade spacy-metaphor.")
    advice = (
        f"It was trained on other vectors ({trained_on['vectors']}). Add it to a pipeline that "
        "has those, or train it again."
    )
    _require_vectors(vocab, advice)
    if _checksum(vocab, trained_on["probes"]) != trained_on["checksum"]:
        raise MetaphorError(
            f"This tagger cannot use the pipeline's word vectors ({_describe(vocab)}). {advice}"
        )


def _featurize(
    max_length: int, default_rating: float, model: Model, docs: list[Doc], is_train: bool
) -> tuple[Sequences, Callable]:
    trained_on, vocab = model.attrs["trained_on"], docs[0].vocab
    for each in {id(doc.vocab): doc.vocab for doc in docs}.values():
        _check_vectors(trained_on, each)
    words: list[str] = []
    positions: list[int] = []
    lengths: list[int] = []
    offset = 0
    for doc in docs:
        for sentence in split_sentences(doc):
            words += sentence.words
            positions += [offset + i for i in sentence.indices]
            parts = math.ceil(len(sentence.words) / max_length)
            lengths += [(len(sentence.words) + i) // parts for i in range(parts)]
        offset += len(doc)
    distinct: dict[str, int] = {}
    rows = [distinct.setdefault(word, len(distinct)) for word in words]
    table = _word_vectors(vocab, list(distinct))
    if ratings := trained_on["ratings"]:
        rated = np.array([ratings.get(word.lower(), default_rating) for word in distinct], "f")
        table = np.column_stack([table, rated - default_rating])
    columns = (np.array(column, dtype="int32") for column in (rows, positions, lengths))
    return Sequences(table, *columns), lambda _: []


def build_word_features(
    ratings: str | None = None, default_rating: float = 2.5, max_length: int = 50
) -> Model[list[Doc], Sequences]:
    """`spacy_metaphor.WordFeatures.v1`: the pipeline's word vectors, sentence by sentence.

    ratings: A table of concreteness ratings, for one more dimension. It is read when training
        starts, and saved with the model.
    default_rating: The rating of words that the table lacks.
    max_length: A sentence with more tokens is broken into equal parts.
    """
    if max_length < 1:
        raise MetaphorError(f"max_length must be at least 1, not {max_length}.")
    return Model(
        "word_features",
        partial(_featurize, max_length, default_rating),
        init=partial(_initialize, ratings),
        attrs={"trained_on": {}},
    )
