"""Runs a `transformers` encoder over batches of windows, on a CPU or a GPU."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ..runtime.pieces import Pieces


def compute_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the device has it natively."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def make_batches(lengths: Sequence[int], pieces: int, seed: Any = 0) -> list[list[int]]:
    """Positions in `lengths`, grouped by like length to at most `pieces` with padding. Shuffled."""
    chance, sizes = np.random.default_rng(seed), np.array(lengths, dtype=int)
    order = np.lexsort((chance.random(len(sizes)), sizes))
    batches = []
    while len(order):
        longest = sizes[order[:pieces]]
        count = max(1, (longest * np.arange(1, len(longest) + 1) <= pieces).sum())
        batches.append(order[:count].tolist())
        order = order[count:]
    return [batches[i] for i in chance.permutation(len(batches))]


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
