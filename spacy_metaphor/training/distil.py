"""Has teachers label plain text, as training data for a student."""

from collections import defaultdict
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
from ..matching import is_fully_judged
from ..pipeline.devices import torch_device
from ..pipeline.loading import blank_pipeline
from ..pipeline.targets import teaching_targets
from ..runtime.heads import WORD, Heads
from ..text.reading import make_doc
from .teachers import load_teacher

#: How many principal components of the first teacher's word vectors are kept.
TEACHER_WIDTH = 64
_BASIS_DOCS = 500
_DOCS_PER_FILE = 4000
#: Plain text, or a Doc that may have labels already.
Text = str | Doc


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
    """Teachers that score a word by the mean logits of those that have each head."""

    def __init__(self, folders: Sequence[Path], gpu_id: int = -1) -> None:
        device = torch_device(gpu_id)
        self.first, *self.others = (load_teacher(folder, device) for folder in folders)
        for folder, other in zip(folders[1:], self.others, strict=True):
            if other.lang != self.first.lang:
                cause = f"it is for '{other.lang}', but {folders[0]} is for '{self.first.lang}'"
                raise InputError(folder, None, cause)
        self.nlp = blank_pipeline(self.first.lang)

        self.heads = Heads(
            {k: v for t in (self.first, *self.others) for k, v in t.heads.labels.items()}
        )

    def _docs(self, texts: Sequence[Text]) -> list[Doc]:
        return [make_doc(self.nlp, t) if isinstance(t, str) else t for t in texts]

    def fit_axes(self, texts: Sequence[Text]) -> Axes:
        docs = self._docs(texts)
        if sum(map(len, docs)) < 2:
            raise MetaphorError("There is no text left to label.")
        width = self.first.weights.shape[1] - 1
        return Axes.fit(self.first.project(docs, np.eye(width, dtype="float32")))

    def label(self, texts: Sequence[Text], axes: Axes) -> Iterator[Doc]:
        """Docs with the teachers' scores and the first one's vectors. Their own labels stay."""
        docs, votes = self._docs(texts), defaultdict(list)
        for teacher in (*self.others, self.first):
            matrix, bias = teacher.weights[:, :-1].T, teacher.weights[:, -1]
            extra = [axes.basis] if teacher is self.first else []
            values = teacher.project(docs, np.ascontiguousarray(np.hstack([matrix, *extra])))
            for name, columns in teacher.heads.columns.items():
                votes[name].append(values[:, columns] + bias[columns])
        logits = np.hstack([np.mean(votes[name], axis=0) for name in self.heads.columns])
        targets = teaching_targets(logits, self.heads)
        scores = {name: targets[:, columns] for name, columns in self.heads.columns.items()}
        vectors, start = (values[:, len(bias) :] - axes.mean).astype("float16"), 0
        words = scores.pop(WORD, None)
        for doc in docs:
            rows, start = slice(start, start + len(doc)), start + len(doc)
            if words is not None:
                schema.set_column(doc, schema.SCORE, words[rows, 0].tolist())
            if scores and not is_fully_judged(doc):
                own = {name: value[rows].astype("float16") for name, value in scores.items()}
                doc.user_data[schema.TEACHER_SCORES] = own
            doc.user_data[schema.TEACHER_VECTORS] = vectors[rows]
            yield doc


#: Each process loads the teachers once.
_panel = lru_cache(maxsize=1)(Panel)


def _fit_axes(teachers: tuple[Any, ...], texts: Sequence[Text]) -> Axes:
    return _panel(*teachers).fit_axes(texts)


def _write_shard(teachers: tuple[Any, ...], axes: Axes, path: Path, texts: Sequence[Text]) -> int:
    save_docs(docs := list(_panel(*teachers).label(texts, axes)), path)
    return sum(map(len, docs))


def label_texts(
    texts: Sequence[Text], output: Path, models: Sequence[Path], gpu_id: int, processes: int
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
