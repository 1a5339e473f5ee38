"""Runs an exported model over Docs.

Each call to the encoder holds one window. Dynamic int8 scales activations over the whole call, so
batching would make a word's score depend on other texts. Threads give the speed instead.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..scoring import sigmoid
from ..text.reading import Window
from ..text.windows import split_windows
from ..text.words import is_word
from .folder import ENCODER, TOKENIZER, ExportedModel
from .pieces import align_pieces, plain_tokenizer, pool
from .threads import Task, Team

_WINDOWS_AHEAD_PER_THREAD = 16


def open_session(graph: bytes, threads: int = 1) -> Any:
    """An ONNX Runtime session that gives each call `threads` threads."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Engine:
    """Safe to call from several threads, and after a fork."""

    def __init__(self, model: ExportedModel, threads: int | None = None) -> None:
        self.model, self.threads = model, threads
        # Both libraries raise exceptions that have no common class below Exception.
        try:
            self._session = open_session(model.files[ENCODER])
        except ImportError:
            raise
        except Exception as error:
            raise model.damaged(ENCODER, error) from error
        try:
            self._tokenizer = plain_tokenizer(model.files[TOKENIZER].decode())
        except Exception as error:
            raise model.damaged(TOKENIZER, error) from error
        scale, shift = (model.meta["calibration"][key] for key in ("scale", "shift"))
        self._weight = np.array(model.head["weight"], dtype="float32")
        self._scale, self._shift = scale, model.head["bias"] * scale + shift

    def _pooled(self, window: Window, project: Callable[[np.ndarray], Any], empty: Any) -> list:
        """For each word, the pooled rows that `project` makes of its pieces' vectors."""
        ids, starts, ends = align_pieces(self._tokenizer, window)
        if len(ids) > self.model.meta["max_pieces"]:
            return [row for half in window.halves() for row in self._pooled(half, project, empty)]
        (hidden,) = self._session.run(None, {"input_ids": np.array([ids], dtype=np.int64)})
        return pool(project(hidden[0]), starts, ends, self.model.meta["pooling"], empty)

    def _head(self, vectors: np.ndarray) -> np.ndarray:
        # einsum, unlike `@`, never wakes the BLAS library's own threads.
        return np.einsum("ij,j", vectors, self._weight)

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        """What the calibrated head makes of word vectors."""
        return sigmoid(self._head(vectors).astype(float) * self._scale + self._shift)

    def _logits(self, window: Window) -> list[float]:
        # The head is linear, so it can go first and leave one number per piece to pool.
        pooled = self._pooled(window, lambda hidden: self._head(hidden).tolist(), 0.0)
        pairs = zip(pooled, window.words, strict=True)
        return [x * self._scale + self._shift if is_word(w) else -math.inf for x, w in pairs]

    def _map(
        self, work: Callable[[Window], list], docs: Iterable[Doc], blank: Any
    ) -> Iterator[tuple[Doc, list]]:
        """Each Doc with a row per token: from `work`, or `blank` for invisible tokens."""
        team = Team(self.threads)
        pending: deque[tuple[Doc, list[Task]]] = deque()
        ahead = 0

        def finish() -> tuple[Doc, list]:
            doc, tasks = pending.popleft()
            rows = [blank] * len(doc)
            for task in tasks:
                for i, row in zip(task.argument.indices, team.result(task), strict=True):
                    rows[i] = row
            return doc, rows

        try:
            for doc in docs:
                windows = split_windows(doc, self.model.meta["window"])
                pending.append((doc, [team.start(work, window) for window in windows]))
                # `ahead` is the work queued behind the oldest Doc, which keeps the threads fed.
                ahead += len(pending[-1][1]) + 1 if len(pending) > 1 else 0
                while ahead and ahead >= team.threads * _WINDOWS_AHEAD_PER_THREAD:
                    yield finish()
                    ahead -= len(pending[0][1]) + 1
            while pending:
                yield finish()
        finally:
            team.cancel()

    def scores(self, docs: Iterable[Doc]) -> Iterator[tuple[Doc, np.ndarray]]:
        """Each Doc with its tokens' probabilities. Punctuation and whitespace score 0."""
        for doc, logits in self._map(self._logits, docs, -math.inf):
            yield doc, sigmoid(np.array(logits))

    def vectors(self, docs: Iterable[Doc]) -> Iterator[np.ndarray]:
        """Each Doc's `(tokens, width)` contextual vectors. Whitespace gets zeros."""
        zeros = np.zeros_like(self._weight)
        for _, rows in self._map(lambda w: self._pooled(w, np.asarray, zeros), docs, zeros):
            yield np.array(rows, dtype="float32").reshape(-1, len(zeros))
