"""The contrast model's arithmetic, in torch: pooled encoder passes, their cache, and the head."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import torch

from ..runtime.pieces import Pieces, plain_tokenizer
from .contrast_inputs import Entry, Sequencer


def _batches(lengths: Sequence[int], on_cpu: bool) -> Iterator[list[int]]:
    """Positions of sequences of like length. A CPU pays for padding, and a GPU for each batch."""
    size, padding = (1024, 64) if on_cpu else (8192, 4096)
    batch: list[int] = []
    filled = 0
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = len(batch) * lengths[i]
        if batch and (padded + lengths[i] > size or padded - filled > padding):
            yield batch
            batch, filled = [], 0
        batch.append(i)
        filled += lengths[i]
    yield batch


class Network:
    """Runs a loaded transformer, and keeps the `cache_size` definitions that it used last."""

    def __init__(self, encoder: Any, tokenizer: Any, cache_size: int) -> None:
        self.encoder, self.cache_size = encoder, cache_size
        # RoBERTa counts positions from 2.
        limit = getattr(encoder.config, "max_position_embeddings", 512) - 2
        self.sequencer = Sequencer(plain_tokenizer(tokenizer.backend_tokenizer.to_str()), limit)
        self.cache: OrderedDict[Entry, torch.Tensor] = OrderedDict()
        self._small_weights = [p for p in encoder.parameters() if p.ndim == 1]
        self._cached_for = torch.empty(0)

    def drop_stale_cache(self) -> None:
        """Thinc changes weights without notice, but any such change also moves the biases."""
        current = torch.cat([p.detach() for p in self._small_weights]).cpu()
        if not torch.equal(current, self._cached_for):
            self.cache.clear()
            self._cached_for = current

    def pool(self, sequences: Sequence[Pieces]) -> list[torch.Tensor]:
        """For each sequence, the mean vector of each of its ranges of pieces."""
        pooled: dict[int, torch.Tensor] = {}
        device = self.encoder.device
        for batch in _batches([len(sequence.ids) for sequence in sequences], device.type == "cpu"):
            members = [sequences[i] for i in batch]
            lengths = np.array([len(member.ids) for member in members])
            mask = np.arange(lengths.max()) < lengths[:, None]
            ids = np.full(mask.shape, self.encoder.config.pad_token_id or 0)
            ids[mask] = np.concatenate([member.ids for member in members])
            ranges = [len(member.starts) for member in members]
            weights = np.zeros((len(batch), max(ranges), mask.shape[1]), dtype="float32")
            for row, member in zip(weights, members, strict=True):
                row[: len(member.starts), : len(member.ids)] = member.pooling_matrix("mean")
            hidden = self.encoder(
                input_ids=torch.as_tensor(ids, device=device),
                attention_mask=torch.as_tensor(mask, device=device),
            ).last_hidden_state
            means = torch.as_tensor(weights, device=device) @ hidden.float()
            pooled |= {i: row[:n] for i, row, n in zip(batch, means.unbind(), ranges, strict=True)}
        return [pooled[i] for i in range(len(sequences))]

    def definitions(self, entries: Sequence[Entry], cached: bool) -> torch.Tensor:
        """`(entries, 2, width)`: the word's vector and the definition's. Each is encoded once."""
        found = {e: self.cache.pop(e, None) if cached else None for e in dict.fromkeys(entries)}
        if missing := [entry for entry, vectors in found.items() if vectors is None]:
            encoded = self.pool([self.sequencer.definition(entry) for entry in missing])
            # A view would keep its whole batch alive in the cache.
            found |= {e: vectors.clone() for e, vectors in zip(missing, encoded, strict=True)}
        if cached:
            self.cache.update(found)
            with suppress(KeyError):  # Another thread emptied it.
                while len(self.cache) > self.cache_size:
                    self.cache.popitem(last=False)
        rows = {entry: row for row, entry in enumerate(found)}
        return torch.stack(list(found.values()))[[rows[entry] for entry in entries]]


def contrast_logits(
    head: Mapping[str, torch.Tensor], words: torch.Tensor, senses: torch.Tensor, dropout: float
) -> torch.Tensor:
    """One logit per word.

    head: "W" and "b" stack the three contrast layers; "out_W" and "out_b" are the classifier.
    words: `(words, width)`, in their sentences.
    senses: `(words, contextual or basic, word or definition, width)`.
    """
    contextual, basic = senses.unbind(1)
    left = torch.stack([contextual[:, 1], words, words])
    right = torch.stack([basic[:, 1], contextual[:, 0], basic[:, 0]])
    cosines = torch.nn.functional.cosine_similarity(left, right, dim=-1)
    pairs = torch.cat([left, right, cosines[..., None]], dim=-1)
    if not dropout:
        # Only dropout stands between the two linear maps, so without it they fold into one.
        bias = (head["out_W"] * head["b"]).sum() + head["out_b"]
        return (pairs @ (head["W"] @ head["out_W"][..., None])).sum((0, 2)) + bias
    contrasts = torch.nn.functional.dropout(pairs @ head["W"] + head["b"][:, None], dropout)
    return (contrasts @ head["out_W"][..., None]).sum((0, 2)) + head["out_b"]
