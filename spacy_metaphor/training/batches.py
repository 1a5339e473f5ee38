"""Chooses the batches and the precision that an encoder runs in."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch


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
    # A CPU compiles its kernels anew for each shape, so lengths are rounded up to a few.
    sizes += -sizes % 4
    order = np.lexsort((chance.random(len(sizes)), sizes))
    batches = []
    while len(order):
        longest = sizes[order[:pieces]]
        count = max(1, (longest * np.arange(1, len(longest) + 1) <= pieces).sum())
        batches.append(order[:count].tolist())
        order = order[count:]
    return [batches[i] for i in chance.permutation(len(batches))]
