"""One padded pass of a `transformers` encoder, pooled over ranges of pieces."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ..runtime.pieces import Pieces


def padded_inputs(model: Any, rows: Sequence[np.ndarray]) -> dict[str, torch.Tensor]:
    lengths = np.array(list(map(len, rows)))
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, model.config.pad_token_id or 0)
    ids[mask] = np.concatenate(rows)
    inputs = {"input_ids": ids, "attention_mask": mask}
    return {name: torch.as_tensor(values, device=model.device) for name, values in inputs.items()}


def word_vectors(encoder: Any, windows: Sequence[Pieces], pooling: str) -> torch.Tensor:
    """The float32 vectors of the windows' words, one window after another."""
    inputs = padded_inputs(encoder, [window.ids for window in windows])
    starts = np.concatenate([window.starts for window in windows])
    counts = (np.concatenate([window.ends for window in windows]) - starts).clip(0)
    counts = counts.clip(0, 1) if pooling == "first" else counts
    rows = np.arange(len(windows)).repeat([len(window.starts) for window in windows])
    offsets = counts.cumsum() - counts
    firsts = starts + rows * inputs["input_ids"].shape[1]
    owned = (firsts - offsets).repeat(counts) + np.arange(counts.sum())
    pieces, bags = (torch.as_tensor(part, device=encoder.device) for part in (owned, offsets))
    hidden = encoder(**inputs).last_hidden_state.flatten(0, 1).float()
    return torch.nn.functional.embedding_bag(pieces, hidden, bags, mode="mean")
