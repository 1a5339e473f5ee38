"""Runs an exported model over Docs.

Each call to the encoder holds one window. Dynamic int8 scales activations over the whole call, so
batching would make a word's score depend on other texts. Threads give the speed instead.
"""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import numpy as np
from spacy.tokens import Doc

from ..scoring import sigmoid
from ..windows import Window, is_word, split_windows
from .folder import ENCODER, TOKENIZER, ExportedModel
from .pieces import plain_tokenizer, split_pieces

_WINDOWS_AHEAD_PER_THREAD = 16


@cache
def _usable_cores() -> int:
    from loky import cpu_count

    return cpu_count()


def default_threads() -> int:
    """The cores that affinity and the container's quota allow; one inside a worker process."""
    return 1 if multiprocessing.parent_process() else _usable_cores()


@cache
def _pool(threads: int, process_id: int) -> ThreadPoolExecutor:
    """One pool per process, because a pool inherited through fork has no threads and hangs."""
    return ThreadPoolExecutor(threads, thread_name_prefix="spacy-metaphor")


class Engine:
    """Safe to call from several threads, and after a fork."""

    def __init__(self, model: ExportedModel, threads: int | None = None) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The runtime would keep a memory plan for every window length.
        options.enable_mem_pattern = False
        self.model, self.threads = model, threads
        # Both libraries raise exceptions that have no common class below Exception.
        try:
            self._session = onnxruntime.InferenceSession(
                model.files[ENCODER], options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:
            raise model.damaged(ENCODER, error) from error
        try:
            self._tokenizer = plain_tokenizer(model.files[TOKENIZER].decode())
        except Exception as error:
            raise model.damaged(TOKENIZER, error) from error
        self._weight = np.array(model.head["weight"], dtype="float32")

    def _encode(self, window: Window) -> np.ndarray:
        """The window's `(words, width)` vectors."""
        pieces = split_pieces(self._tokenizer, window)
        if len(pieces.ids) > self.model.meta["max_pieces"]:
            return np.concatenate([self._encode(half) for half in window.halves()])
        (hidden,) = self._session.run(None, {"input_ids": pieces.ids[None]})
        return pieces.pool(hidden[0], self.model.meta["pooling"])

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        """What the calibrated head makes of word vectors."""
        # einsum, unlike `@`, never wakes the BLAS library's own threads.
        logits = np.einsum("ij,j", vectors, self._weight).astype(float)
        calibration = self.model.meta["calibration"]
        logits = (logits + self.model.head["bias"]) * calibration["scale"] + calibration["shift"]
        return sigmoid(logits)

    def _score(self, window: Window) -> np.ndarray:
        return self.probabilities(self._encode(window)) * list(map(is_word, window.words))

    def _map(
        self, work: Callable[[Window], np.ndarray], docs: Iterable[Doc], blank: np.ndarray
    ) -> Iterator[tuple[Doc, np.ndarray]]:
        """Each Doc with a row per token: from `work`, or `blank` for invisible tokens."""
        threads = self.threads or default_threads()
        pool = _pool(threads, os.getpid())
        pending: deque[tuple[Doc, list[tuple[Window, Future[np.ndarray]]]]] = deque()
        ahead = 0

        def start(window: Window) -> Future[np.ndarray]:
            if threads > 1:
                return pool.submit(work, window)
            done: Future[np.ndarray] = Future()
            done.set_result(work(window))
            return done

        def finish() -> tuple[Doc, np.ndarray]:
            doc, jobs = pending.popleft()
            rows = np.full((len(doc), *blank.shape), blank)
            for window, job in jobs:
                rows[window.indices] = job.result()
            return doc, rows

        try:
            for doc in docs:
                windows = split_windows(doc, self.model.meta["window"])
                pending.append((doc, [(window, start(window)) for window in windows]))
                # `ahead` is the work queued behind the oldest Doc, which keeps the pool fed.
                ahead += len(pending[-1][1]) + 1 if len(pending) > 1 else 0
                while ahead >= threads * _WINDOWS_AHEAD_PER_THREAD:
                    yield finish()
                    ahead -= len(pending[0][1]) + 1
            while pending:
                yield finish()
        finally:
            for _, jobs in pending:
                for _, job in jobs:
                    job.cancel()

    def scores(self, docs: Iterable[Doc]) -> Iterator[tuple[Doc, np.ndarray]]:
        """Each Doc with its tokens' probabilities. Punctuation and whitespace score 0."""
        return self._map(self._score, docs, np.zeros(()))

    def vectors(self, docs: Iterable[Doc]) -> Iterator[np.ndarray]:
        """Each Doc's `(tokens, width)` contextual vectors. Whitespace gets zeros."""
        return (rows for _, rows in self._map(self._encode, docs, np.zeros_like(self._weight)))
