"""Runs an exported model over Docs.

Each call to the encoder holds one window. Dynamic int8 scales activations over the whole call, so
batching would make a word's score depend on other texts. Threads give the speed instead.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from blis.py import gemm
from spacy.tokens import Doc

from ..text.reading import Reading, Window, read
from ..text.windows import cut_windows
from .folder import ENCODER, TOKENIZER, ExportedModel
from .pieces import Splitter, plain_tokenizer
from .threads import Task, Team

#: A Doc, its reading view, and a row for each word of that.
Encoded = tuple[Doc, Reading, np.ndarray]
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
            self._split = Splitter(plain_tokenizer(model.files[TOKENIZER].decode()))
        except Exception as error:
            raise model.damaged(TOKENIZER, error) from error
        width = self._session.get_outputs()[0].shape[-1:]
        if width and isinstance(width[0], int) and width[0] + 1 != model.weights.shape[1]:
            raise model.damaged(ENCODER, "it does not fit the heads")
        self._matrix, self._bias = model.weights[:, :-1].T.copy(), model.weights[:, -1]

    def _rows(self, matrix: np.ndarray | None, window: Window) -> np.ndarray:
        pieces = self._split(window)
        if len(pieces.ids) > self.model.meta["max_pieces"]:
            return np.concatenate([self._rows(matrix, h) for h in window.halves() if h.words])
        ((hidden,),) = self._session.run(None, {"input_ids": pieces.ids[None]})
        # Heads are linear, so they can go first and leave less to pool. NumPy's own product
        # would wake the BLAS library's threads.
        rows = hidden if matrix is None else gemm(hidden, matrix, beta=0.0)
        return pieces.pool(rows, self.model.meta["pooling"])

    def encode(self, window: Window) -> np.ndarray:
        """The vectors of one window's words."""
        return self._rows(None, window)

    def _map(self, docs: Iterable[Doc], matrix: np.ndarray | None) -> Iterator[Encoded]:
        team, work = Team(self.threads), partial(self._rows, matrix)
        pending: deque[tuple[Doc, Reading, list[Task]]] = deque()
        nothing = np.empty((0, self._matrix.shape[matrix is not None]), "float32")
        ahead = 0

        def finish() -> Encoded:
            doc, reading, tasks = pending.popleft()
            return doc, reading, np.concatenate([nothing, *map(team.result, tasks)])

        try:
            for doc in docs:
                windows = cut_windows(reading := read(doc), self.model.meta["window"])
                pending.append((doc, reading, [team.start(work, window) for window in windows]))
                # `ahead` is the work queued behind the oldest Doc, which keeps the threads fed.
                ahead += len(pending[-1][2]) + 1 if len(pending) > 1 else 0
                while ahead and ahead >= team.threads * _WINDOWS_AHEAD_PER_THREAD:
                    yield finish()
                    ahead -= len(pending[0][2]) + 1
            while pending:
                yield finish()
        finally:
            team.cancel()

    def logits(self, docs: Iterable[Doc]) -> Iterator[Encoded]:
        """Every head's logits, from one pass of the encoder."""
        for doc, reading, rows in self._map(docs, self._matrix):
            rows += self._bias
            yield doc, reading, rows

    def vectors(self, docs: Iterable[Doc]) -> Iterator[Encoded]:
        """The contextual vectors that the heads read."""
        return self._map(docs, None)
