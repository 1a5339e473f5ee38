"""Has a teacher label plain text, as training data for a student."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from .. import annotations
from ..corpora.gold import save_docs
from ..errors import MetaphorError
from ..runtime.engine import Engine

#: How many principal components of the teacher's word vectors are kept.
TEACHER_WIDTH = 64
_SHARED_WORDS = 8
_SHORTEST_SENTENCE = 4
_BASIS_DOCS = 500
_DOCS_PER_FILE = 4000


def _words(text: str) -> tuple[str, ...]:
    """The same for tokenised and typed text: "Ca n't" gives what "can't" does."""
    return tuple(re.findall(r"\w+", re.sub(r" (?=n['’]t\b)", "", text.lower())))


def _runs(words: tuple[str, ...], length: int) -> Iterator[tuple[str, ...]]:
    return (words[i : i + length] for i in range(len(words) - length + 1))


def drop_overlaps(texts: Iterable[str], held_out: Iterable[str]) -> Iterator[str]:
    """The texts that share no 8 words in a row with a held-out one, nor all of a shorter one."""
    banned: set[tuple[str, ...]] = set()
    for words in map(_words, held_out):
        if len(words) >= _SHORTEST_SENTENCE:
            banned.update(_runs(words, min(len(words), _SHARED_WORDS)))
    lengths = set(map(len, banned))
    for text in texts:
        words = _words(text)
        if all(banned.isdisjoint(_runs(words, length)) for length in lengths):
            yield text


def _principal_axes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and a projection on to the main axes that has a total variance of 1."""
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    basis = np.zeros((len(axes), TEACHER_WIDTH), dtype="float32")
    kept = axes[:, ::-1][:, :TEACHER_WIDTH]
    basis[:, : kept.shape[1]] = kept / np.sqrt(variances[-TEACHER_WIDTH:].sum())
    return vectors.mean(0), basis


def label(nlp: Language, teacher: Engine, texts: Iterable[str]) -> Iterator[Doc]:
    """Docs with the teacher's scores and vectors, and no `is_metaphor`."""
    docs, copies = tee(map(nlp.make_doc, texts))
    pairs = zip(docs, teacher.vectors(copies), strict=True)
    sample = list(islice(pairs, _BASIS_DOCS))
    if sum(len(doc) for doc, _ in sample) < 2:
        raise MetaphorError("There is no text left to label.")
    mean, basis = _principal_axes(np.concatenate([vectors for _, vectors in sample]))
    for doc, vectors in chain(sample, pairs):
        annotations.set_column(doc, annotations.SCORE, teacher.probabilities(vectors).tolist())
        reduced = np.einsum("ij,jk", vectors - mean, basis)
        doc.user_data[annotations.TEACHER_VECTORS] = reduced.astype("float16")
        yield doc


def save_shards(docs: Iterable[Doc], folder: Path) -> Iterator[int]:
    """Write numbered DocBins, yielding each one's number of tokens."""
    for old in folder.glob("labelled-*.spacy"):
        old.unlink()
    for number, shard in enumerate(minibatch(docs, _DOCS_PER_FILE)):
        save_docs(shard, folder / f"labelled-{number:04}.spacy")
        yield sum(map(len, shard))
