"""One padded pass of a `transformers` encoder, pooled over ranges of pieces."""

from collections.abc import Sequence
from itertools import accumulate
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


def pool_ranges(
    encoder: Any, inputs: dict[str, torch.Tensor], rows: Sequence[Sequence[Pieces]], pooling: str
) -> torch.Tensor:
    """The float32 vector of each range. `rows` has the sequences that fill each row of `inputs`."""
    width = inputs["input_ids"].shape[1]
    sequences: list[Pieces] = []
    origins: list[int] = []
    for number, row in enumerate(rows):
        sequences += row
        origins += accumulate((len(one.ids) for one in row[:-1]), initial=number * width)
    starts = np.concatenate([one.starts for one in sequences])
    counts = (np.concatenate([one.ends for one in sequences]) - starts).clip(0)
    counts = counts.clip(0, 1) if pooling == "first" else counts
    offsets = counts.cumsum() - counts
    firsts = starts + np.repeat(origins, [len(one.starts) for one in sequences])
    owned = (firsts - offsets).repeat(counts) + np.arange(counts.sum())
    pieces, bags = (torch.as_tensor(part, device=encoder.device) for part in (owned, offsets))
    hidden = encoder(**inputs).last_hidden_state.flatten(0, 1).float()
    return torch.nn.functional.embedding_bag(pieces, hidden, bags, mode="mean")


def word_vectors(encoder: Any, windows: Sequence[Pieces], pooling: str) -> torch.Tensor:
    """The vectors of the windows' words, one window after another."""
    inputs = padded_inputs(encoder, [window.ids for window in windows])
    return pool_ranges(encoder, inputs, [[window] for window in windows], pooling)
