"""Runs sequences of very different lengths through an encoder, with hardly any padding.

Several sequences share a row. Each keeps its own positions and attends only to itself, so it gets
the vectors that it would get alone.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from ..runtime.pieces import Pieces
from .pooling import padded_inputs, pool_ranges

_COUNT_FROM_ZERO = ("bert", "electra")
_COUNT_FROM_PADDING = ("roberta", "xlm-roberta", "camembert")
#: Wider rows are easier to fill, but make attention dearer.
_ROW_PIECES = 96
#: The places of the sequences that share each row.
_Batch = list[list[int]]


def _first_position(config: Any) -> int | None:
    """A sequence's first position id, or None if rows cannot be shared in this encoder."""
    if config._attn_implementation not in ("sdpa", "eager") or getattr(config, "is_decoder", False):
        return None
    if config.model_type in _COUNT_FROM_PADDING:
        return config.pad_token_id + 1
    return 0 if config.model_type in _COUNT_FROM_ZERO else None


def _batches(lengths: Sequence[int], share: bool, on_cpu: bool) -> Iterator[_Batch]:
    """Starts each row with the longest sequence. With `share`, it adds the longest that still fit.

    A CPU pays for padding, and a GPU for each batch.
    """
    size, most_padding = (2048, 48) if on_cpu else (8192, 4096)
    waiting = sorted(range(len(lengths)), key=lengths.__getitem__)
    # A short text would leave much of its second row empty.
    row_pieces = _ROW_PIECES * (2 if sum(lengths) <= 2 * _ROW_PIECES else 1) if share else 0
    while waiting:
        width, widest, filled = max(lengths[waiting[-1]], row_pieces), 0, 0
        batch: _Batch = []
        while waiting and (not batch or (len(batch) + 1) * width <= size):
            row = [waiting.pop()]
            used = lengths[row[0]]
            while share and (n := bisect_right(waiting, width - used, key=lengths.__getitem__)):
                row.append(waiting.pop(n - 1))
                used += lengths[row[-1]]
            batch.append(row)
            widest, filled = max(widest, used), filled + used
            if len(batch) * widest - filled > most_padding:
                break
        yield batch


def _shared_inputs(encoder: Any, rows: list[list[Pieces]], first: int) -> dict[str, torch.Tensor]:
    inputs = padded_inputs(encoder, [np.concatenate([one.ids for one in row]) for row in rows])
    real = inputs["attention_mask"]
    positions = np.concatenate([np.arange(len(one.ids)) for row in rows for one in row])
    # Each piece of padding is a sequence of its own.
    places = torch.zeros_like(inputs["input_ids"])
    places.masked_scatter_(real, torch.as_tensor(positions, device=encoder.device))
    owners = (places == 0).cumsum(1)
    apart = owners[:, None, :, None] != owners[:, None, None, :]
    mask = apart.to(encoder.dtype) * torch.finfo(encoder.dtype).min
    return inputs | {"attention_mask": mask, "position_ids": places + first}


def mean_vectors(encoder: Any, sequences: Sequence[Pieces]) -> torch.Tensor:
    """The mean vector of each range of pieces, sequence after sequence. An empty one is 0."""
    first = _first_position(encoder.config)
    lengths = [len(sequence.ids) for sequence in sequences]
    pooled, order = [], []
    for batch in _batches(lengths, first is not None, encoder.device.type == "cpu"):
        rows = [[sequences[i] for i in row] for row in batch]
        if first is None:
            inputs = padded_inputs(encoder, [row[0].ids for row in rows])
        else:
            inputs = _shared_inputs(encoder, rows, first)
        pooled.append(pool_ranges(encoder, inputs, rows, "mean"))
        order += [i for row in batch for i in row]
    owners = np.repeat(order, [len(sequences[i].starts) for i in order])
    places = torch.as_tensor(owners.argsort(kind="stable"), device=encoder.device)
    return torch.cat(pooled).index_select(0, places)
