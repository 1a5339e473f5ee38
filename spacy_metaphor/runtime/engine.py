"""Runs an exported model over Docs.

Each call to the encoder holds one window. Dynamic int8 scales activations over the whole call, so
batching would make a word's score depend on other texts. Threads give the speed instead.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
from blis.py import gemm
from spacy.tokens import Doc

from ..text.reading import Reading, Window, read
from ..text.windows import cut_windows
from .folder import ENCODER, TOKENIZER, ExportedModel
from .pieces import Pieces, Splitter, plain_tokenizer
from .threads import Task, Team

#: A Doc, its reading view, and a row for each word of that.
Encoded = tuple[Doc, Reading, np.ndarray]
#: The windows and Docs queued for each thread.
_AHEAD = 16


def open_session(graph: bytes, threads: int = 1) -> Any:
    """An ONNX Runtime session that gives each call `threads` threads."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _product(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`rows @ matrix`, which would wake the BLAS library's threads. BLIS is slow for one column."""
    if matrix.shape[1] == 1:
        return np.einsum("ij,j", rows, matrix[:, 0])[:, None]
    return gemm(rows, matrix, beta=0.0)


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

    def _pieces(self, windows: Iterable[Window]) -> Iterator[Pieces]:
        for window in windows:
            if len((pieces := self._split(window)).ids) <= self.model.meta["max_pieces"]:
                yield pieces
            else:
                yield from self._pieces(half for half in window.halves() if half.words)

    def _run(self, pieces: Pieces) -> np.ndarray:
        """All that another thread does, because each step more would wait for the GIL again."""
        return self._session.run(None, {"input_ids": pieces.ids[None]})[0][0]

    def encode(self, window: Window) -> np.ndarray:
        """The vectors of one window's words."""
        pooling = self.model.meta["pooling"]
        return np.concatenate([p.pool(self._run(p), pooling) for p in self._pieces([window])])

    def _map(self, docs: Iterable[Doc], matrix: np.ndarray | None) -> Iterator[Encoded]:
        team, pooling = Team(self.threads), self.model.meta["pooling"]
        # Each Doc follows its windows' tasks.
        pending: deque[Task | tuple[Doc, Reading]] = deque()
        rows = [np.empty((0, self._matrix.shape[matrix is not None]), "float32")]

        def drain(keep: int) -> Iterator[Encoded]:
            while len(pending) > keep:
                if isinstance(oldest := pending.popleft(), Task):
                    hidden = team.result(oldest)
                    # Heads are linear, so they can go first and leave less to pool.
                    own = hidden if matrix is None else _product(hidden, matrix)
                    rows.append(oldest.argument.pool(own, pooling))
                else:
                    whole = np.concatenate(rows)
                    del rows[1:]
                    yield *oldest, whole

        try:
            for doc in docs:
                windows = cut_windows(reading := read(doc), self.model.meta["window"])
                for pieces in chain(self._pieces(windows), [None]):
                    pending.append(team.start(self._run, pieces) if pieces else (doc, reading))
                    if len(pending) > _AHEAD and len(pending) > team.threads * _AHEAD:
                        yield from drain(team.threads * _AHEAD)
            yield from drain(0)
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
