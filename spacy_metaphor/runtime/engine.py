"""Runs an exported model over Docs. Threads share the windows, many to a call."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..text.reading import Reading, Window, read
from ..text.windows import cut_windows
from .folder import ENCODER, TOKENIZER, ExportedModel
from .looped import IDS, LENGTHS, MATRIX, hidden_width, looped
from .pieces import Packed, Pieces, Splitter, count_pieces, plain_tokenizer
from .threads import Task, Team

#: The most tokens that go into one call. After each call, a thread may wait 5 ms for the GIL.
_CALL_TOKENS = 2048
#: Fewer tokens than this are not worth a second thread.
_FEW_TOKENS = 48


class Batch(NamedTuple):
    """Some Docs, their reading views, and a row for each word of those in turn."""

    docs: list[Doc]
    readings: list[Reading]
    rows: np.ndarray

    def by_doc(self) -> Iterator[tuple[Doc, Reading, np.ndarray]]:
        end = 0
        for doc, reading in zip(self.docs, self.readings, strict=True):
            start, end = end, end + len(reading.whole.words)
            yield doc, reading, self.rows[start:end]


class _Call(NamedTuple):
    pieces: Pieces
    lengths: np.ndarray

    @classmethod
    def of(cls, windows: list[Packed]) -> "_Call":
        return cls(Pieces.join(windows), np.array(list(map(count_pieces, windows)), np.int64))


def open_session(graph: bytes, threads: int = 1) -> Any:
    """An ONNX Runtime session that gives each call `threads` threads."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _groups(docs: Iterable[Doc], team: Team) -> Iterator[list[Doc]]:
    """They start small, so that every thread soon has work, and grow to a full call for each."""
    group, tokens, size = [], 0, 2 * _FEW_TOKENS
    for doc in docs:
        group.append(doc)
        if (tokens := tokens + len(doc) + 8) >= size:
            yield group
            group, tokens, size = [], 0, min(2 * size, team.threads * _CALL_TOKENS)
    if group:
        yield group


class Engine:
    """Safe to call from several threads, and after a fork."""

    def __init__(self, model: ExportedModel, threads: int | None = None) -> None:
        self.model, self.threads = model, threads
        #: The heads' weights, with a column for each logit.
        self.matrix, self.bias = model.weights[:, :-1].T.copy(), model.weights[:, -1]
        # Both libraries raise exceptions that have no common class below Exception.
        try:
            self._session = open_session(looped(model.files[ENCODER]))
            width = hidden_width(model.files[ENCODER])
        except ImportError:
            raise
        except Exception as error:
            raise model.damaged(ENCODER, error) from error
        try:
            self._splitter = Splitter(plain_tokenizer(model.files[TOKENIZER].decode()))
        except Exception as error:
            raise model.damaged(TOKENIZER, error) from error
        if width not in (None, len(self.matrix)):
            raise model.damaged(ENCODER, "it does not fit the heads")

    @cached_property
    def _identity(self) -> np.ndarray:
        return np.eye(len(self.matrix), dtype="float32")

    def _split(self, windows: Iterable[Window]) -> Iterator[tuple[int, Packed]]:
        """Each window's number of words, and its pieces. One that is too long is halved."""
        for window in windows:
            if count_pieces(packed := self._splitter.pack(window)) <= self.model.meta["max_pieces"]:
                yield len(window.words), packed
            else:
                yield from self._split(half for half in window.halves() if half.words)

    def _calls(self, readings: list[Reading], team: Team) -> Iterator[_Call]:
        """Equal shares, so that the threads finish together."""
        left = sum(len(reading.whole.words) for reading in readings)
        size = self.model.meta["window"]
        threads = team.threads if left > _FEW_TOKENS else 1
        share = left / (threads * (left // (2 * threads * _CALL_TOKENS) + 1))
        windows, room = list[Packed](), share
        for words, packed in self._split(w for r in readings for w in cut_windows(r, size)):
            if windows and room < words / 2:
                yield _Call.of(windows)
                windows, room = [], room + share
            windows.append(packed)
            room -= words
        if windows:
            yield _Call.of(windows)

    def _run(self, matrix: np.ndarray, call: _Call) -> np.ndarray:
        """All that another thread does, because each step more would wait for the GIL again."""
        inputs = {IDS: call.pieces.ids[None], LENGTHS: call.lengths, MATRIX: matrix}
        return self._session.run(None, inputs)[0][0]

    def encode(self, window: Window) -> np.ndarray:
        """The vectors of one window's words."""
        call = _Call.of([packed for _, packed in self._split([window])])
        return call.pieces.pool(self._run(self._identity, call), self.model.meta["pooling"])

    def project(self, docs: Iterable[Doc], matrix: np.ndarray) -> Iterator[Batch]:
        """Each word's vector, times `matrix`. That goes first, and leaves less to pool."""
        team, pooling = Team(self.threads), self.model.meta["pooling"]
        run = partial(self._run, np.ascontiguousarray(matrix, "float32"))
        pending: deque[tuple[list[Doc], list[Reading], deque[Task]]] = deque()

        def finish() -> Batch:
            group, readings, tasks = pending.popleft()
            words = sum(len(reading.whole.words) for reading in readings)
            rows, done = np.empty((words, matrix.shape[1]), "float32"), 0
            while tasks:
                task = tasks.popleft()
                own = task.argument.pieces.pool(team.result(task), pooling)
                rows[done : done + len(own)], done = own, done + len(own)
            return Batch(group, readings, rows)

        try:
            for group in _groups(docs, team):
                readings = list(map(read, group))
                tasks = deque(team.start(run, call) for call in self._calls(readings, team))
                pending.append((group, readings, tasks))
                # The threads need work in hand while the oldest group is marked and used.
                while len(pending) > 2 or len(pending) > 1 and len(tasks) > team.threads:
                    yield finish()
            while pending:
                yield finish()
        finally:
            team.cancel()
