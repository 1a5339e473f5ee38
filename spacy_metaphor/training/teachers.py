"""Trained taggers as teachers: each gives every head's logits, and a vector, for every token."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from spacy.tokens import Doc

from ..models.pooling import word_vectors
from ..pipeline.loading import load_pipeline
from ..runtime.engine import Engine
from ..runtime.folder import read_model
from ..runtime.pieces import Splitter
from ..text.windows import split_windows
from .batches import compute_dtype, make_batches
from .export import calibrated_weights
from .parts import find_parts

_BATCH_PIECES = {"cpu": 2048, "cuda": 32768}


class ExportedTeacher:
    """An exported model, which is the quicker kind on a CPU."""

    def __init__(self, folder: Path) -> None:
        model = read_model(folder)
        self.engine, self.lang, self.heads = Engine(model), model.meta["lang"], model.heads
        #: A row for each of the heads' columns: its weights, and then its bias.
        self.weights = calibrated_weights(model)

    def project(self, docs: Sequence[Doc], matrix: np.ndarray) -> np.ndarray:
        """The vector of each token of `docs`, times `matrix`."""
        found = (each for batch in self.engine.project(docs, matrix) for each in batch.by_doc())
        return np.concatenate([reading.to_tokens(rows, len(doc)) for doc, reading, rows in found])


class PipelineTeacher:
    """A saved pipeline, which runs in torch."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        nlp = load_pipeline(folder)
        self.lang, self.parts = nlp.lang or "xx", find_parts(nlp)
        self.encoder = self.parts.encoder.to(device, compute_dtype(device)).eval()
        self.heads, self.weights = self.parts.tagger.heads, self.parts.weights
        self._split = Splitter(self.parts.tokenizer)

    @torch.no_grad()
    def project(self, docs: Sequence[Doc], matrix: np.ndarray) -> np.ndarray:
        rows, pieces, first = [], [], 0
        for doc in docs:
            for window in split_windows(doc, self.parts.window):
                rows.append(np.add(window.indices, first))
                pieces.append(self._split(window))
            first += len(doc)
        device = self.encoder.device
        projection = torch.as_tensor(matrix, device=device)
        values = np.zeros((first, matrix.shape[1]), dtype="float32")
        for batch in make_batches([len(p.ids) for p in pieces], _BATCH_PIECES[device.type]):
            vectors = word_vectors(self.encoder, [pieces[i] for i in batch], self.parts.pooling)
            values[np.concatenate([rows[i] for i in batch])] = (vectors @ projection).cpu().numpy()
        return values


def load_teacher(folder: Path, device: torch.device) -> ExportedTeacher | PipelineTeacher:
    is_pipeline = (folder / "config.cfg").exists()
    return PipelineTeacher(folder, device) if is_pipeline else ExportedTeacher(folder)
