"""Has teachers label plain text, as training data for a student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import minibatch

from .. import schema
from ..corpora.gold import save_docs
from ..errors import InputError, MetaphorError
from ..jobs.process import tune_process
from ..pipeline.devices import torch_device
from ..pipeline.loading import blank_pipeline
from ..scoring import sigmoid
from .teachers import load_teacher

#: How many principal components of the first teacher's word vectors are kept.
TEACHER_WIDTH = 64
_BASIS_DOCS = 500
_DOCS_PER_FILE = 4000


@dataclass(frozen=True)
class Axes:
    """The main axes of some vectors, scaled to a total variance of 1, and their mean along them."""

    basis: np.ndarray
    mean: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray) -> "Axes":
        variances, axes = np.linalg.eigh(np.cov(vectors.T))
        basis = np.zeros((len(axes), TEACHER_WIDTH), dtype="float32")
        kept = axes[:, ::-1][:, :TEACHER_WIDTH]
        basis[:, : kept.shape[1]] = kept / np.sqrt(variances[-TEACHER_WIDTH:].sum())
        return cls(basis, vectors.mean(0) @ basis)


class Panel:
    """Teachers that score a word by the mean of their logits."""

    def __init__(self, folders: Sequence[Path], gpu_id: int = -1) -> None:
        device = torch_device(gpu_id)
        self.first, *self.others = (load_teacher(folder, device) for folder in folders)
        for folder, other in zip(folders[1:], self.others, strict=True):
            if other.lang != self.first.lang:
                cause = f"it is for '{other.lang}', but {folders[0]} is for '{self.first.lang}'"
                raise InputError(folder, None, cause)
        self.nlp = blank_pipeline(self.first.lang)

    def fit_axes(self, texts: Sequence[str]) -> Axes:
        docs = list(map(self.nlp.make_doc, texts))
        if sum(map(len, docs)) < 2:
            raise MetaphorError("There is no text left to label.")
        return Axes.fit(self.first.read(docs, np.eye(self.first.width, dtype="float32"), {})[:, 1:])

    def label(self, texts: Sequence[str], axes: Axes) -> Iterator[Doc]:
        """Docs with scores and the first teacher's vectors, and no `is_metaphor`."""
        docs = list(map(self.nlp.make_doc, texts))
        cuts: dict[Any, Any] = {}
        values = self.first.read(docs, axes.basis, cuts)
        logits = [other.read(docs, np.empty((other.width, 0)), cuts) for other in self.others]
        scores = sigmoid(np.mean([values[:, :1], *logits], axis=0)[:, 0].astype(float))
        vectors, start = (values[:, 1:] - axes.mean).astype("float16"), 0
        for doc in docs:
            rows, start = slice(start, start + len(doc)), start + len(doc)
            schema.set_column(doc, schema.SCORE, scores[rows].tolist())
            doc.user_data[schema.TEACHER_VECTORS] = vectors[rows]
            yield doc


#: Each process loads the teachers once.
_panel = lru_cache(maxsize=1)(Panel)


def _fit_axes(teachers: tuple[Any, ...], texts: Sequence[str]) -> Axes:
    return _panel(*teachers).fit_axes(texts)


def _write_shard(teachers: tuple[Any, ...], axes: Axes, path: Path, texts: Sequence[str]) -> int:
    save_docs(docs := list(_panel(*teachers).label(texts, axes)), path)
    return sum(map(len, docs))


def label_texts(
    texts: Sequence[str], output: Path, models: Sequence[Path], gpu_id: int, processes: int
) -> Iterator[int]:
    """Write numbered DocBins into `output`, yielding each one's number of tokens."""
    from loky import ProcessPoolExecutor

    teachers, shards = (tuple(models), gpu_id), list(minibatch(texts, _DOCS_PER_FILE))
    paths = [output / f"labelled-{number:04}.spacy" for number in range(len(shards))]
    try:
        with ProcessPoolExecutor(processes, initializer=tune_process) as pool:
            run: Any = pool.map if processes > 1 else map
            # Every process fits the axes, so that all load at once. One result serves them all.
            axes, *_ = run(partial(_fit_axes, teachers), [texts[:_BASIS_DOCS]] * processes)
            for old in output.glob("labelled-*.spacy"):
                old.unlink()
            yield from run(partial(_write_shard, teachers, axes), paths, shards)
    finally:
        _panel.cache_clear()
