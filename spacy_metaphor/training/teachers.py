"""Trained taggers as teachers: each gives a logit and a vector for every token."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc

from ..models.pooling import word_vectors
from ..pipeline.loading import load_pipeline
from ..runtime.engine import Engine
from ..runtime.folder import read_model
from ..runtime.pieces import split_pieces
from ..scoring import logit
from ..text.windows import split_windows
from .batches import compute_dtype, make_batches
from .parts import find_parts

_BATCH_PIECES = {"cpu": 2048, "cuda": 32768}


class ExportedTeacher:
    """An exported model, which is the quicker kind on a CPU."""

    def __init__(self, folder: Path) -> None:
        self.engine = Engine(read_model(folder))
        self.lang = self.engine.model.meta["lang"]
        self.width = len(self.engine.model.head["weight"])

    def read(self, docs: Sequence[Doc], axes: np.ndarray, cuts: dict[Any, Any]) -> np.ndarray:
        """A row for each token of `docs`: its logit, then its vector along each of `axes`."""
        rows = [
            np.c_[logit(self.engine.probabilities(vectors)), np.einsum("ij,jk", vectors, axes)]
            for vectors in self.engine.vectors(docs)
        ]
        return np.concatenate(rows)


class PipelineTeacher:
    """A saved pipeline, which runs in torch."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        nlp = load_pipeline(folder)
        self.lang, self.parts = nlp.lang or "xx", find_parts(nlp)
        self.encoder = self.parts.encoder.to(device, compute_dtype(device)).eval()
        self.head = self.parts.torch_head()
        self.width = self.head.in_features
        self._cut_key = (self.parts.window, self.parts.tokenizer.to_str())

    def _cut(self, docs: Sequence[Doc]) -> tuple[list[np.ndarray], list[Any]]:
        """Each window's rows among all the tokens, and its pieces."""
        rows, pieces, first = [], [], 0
        for doc in docs:
            for window in split_windows(doc, self.parts.window):
                rows.append(np.add(window.indices, first))
                pieces.append(split_pieces(self.parts.tokenizer, window))
            first += len(doc)
        return rows, pieces

    @torch.no_grad()
    def read(self, docs: Sequence[Doc], axes: np.ndarray, cuts: dict[Any, Any]) -> np.ndarray:
        """As `ExportedTeacher.read`. Teachers with one tokenizer share their work in `cuts`."""
        if self._cut_key not in cuts:
            cuts[self._cut_key] = self._cut(docs)
        rows, pieces = cuts[self._cut_key]
        device = self.encoder.device
        projection = torch.as_tensor(axes, dtype=torch.float32, device=device)
        values = np.zeros((sum(map(len, docs)), 1 + axes.shape[1]), dtype="float32")
        for batch in make_batches([len(p.ids) for p in pieces], _BATCH_PIECES[device.type]):
            vectors = word_vectors(self.encoder, [pieces[i] for i in batch], self.parts.pooling)
            found = torch.cat([self.head(vectors), vectors @ projection], dim=1)
            values[np.concatenate([rows[i] for i in batch])] = found.cpu().numpy()
        return values


def load_teacher(folder: Path, device: torch.device) -> ExportedTeacher | PipelineTeacher:
    is_pipeline = (folder / "config.cfg").exists()
    return PipelineTeacher(folder, device) if is_pipeline else ExportedTeacher(folder)
