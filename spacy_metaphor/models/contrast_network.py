"""The contrast model's arithmetic, in torch: pooled encoder passes, their cache, and the head."""

import hashlib
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import torch
from thinc.api import Optimizer, torch2xp, xp2torch
from torch.nn.utils import parameters_to_vector

from ..runtime.pieces import Pieces, make_plain
from .contrast_inputs import Entry, Sequencer
from .contrast_saved import SavedDefinitions, entry_key
from .packing import mean_vectors

#: Larger tensors, such as the piece embeddings, would cost too much memory to copy at each step.
_SMALL_TENSOR = 1 << 22
_ENTRIES_AT_ONCE = 4096


class Network:
    """Runs a loaded transformer, and keeps the `cache_size` definitions that it used last."""

    def __init__(self, encoder: Any, tokenizer: Any, cache_size: int) -> None:
        self.encoder, self.cache_size = encoder, cache_size
        # RoBERTa counts positions from 2.
        limit = getattr(encoder.config, "max_position_embeddings", 512) - 2
        # Nothing else uses this tokenizer, and a copy of a multilingual one takes half a second.
        self.sequencer = Sequencer(make_plain(tokenizer.backend_tokenizer), limit)
        self.cache: OrderedDict[Entry, torch.Tensor] = OrderedDict()
        self._small_weights = [p for p in encoder.parameters() if p.ndim == 1]
        self._cached_for = b""
        #: How many definitions training has encoded since the encoder was loaded.
        self.trained_definitions = 0

    def drop_stale_cache(self) -> bytes:
        """Returns a fingerprint of the weights. Thinc changes them without notice, but any such
        change also moves the biases."""
        biases = torch.cat([p.detach() for p in self._small_weights]).float().cpu()
        if (current := hashlib.sha256(biases.numpy().data).digest()) != self._cached_for:
            self.cache.clear()
            self._cached_for = current
        return current

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self._small_weights[0].device, non_blocking=True)

    def _encode(
        self, texts: Sequence[Pieces], entries: Sequence[Entry]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        # Short definitions fill the gaps between long texts.
        pooled = mean_vectors(self.encoder, [*texts, *map(self.sequencer.definition, entries)])
        words = len(pooled) - 2 * len(entries)
        return pooled[:words], pooled[words:].unflatten(0, (len(entries), 2))

    def encode_to_save(self, entries: Sequence[Entry]) -> SavedDefinitions:
        self.encoder.eval()
        vectors = np.empty((len(entries), 2, self.encoder.config.hidden_size), "float16")
        with torch.no_grad():
            for start in range(0, len(entries), _ENTRIES_AT_ONCE):
                part = slice(start, start + _ENTRIES_AT_ONCE)
                vectors[part] = self._encode([], entries[part])[1].cpu().numpy()
        rows = {entry_key(entry): row for row, entry in enumerate(entries)}
        return SavedDefinitions(self.drop_stale_cache(), rows, vectors)

    def _remember(self, found: Mapping[Entry, torch.Tensor]) -> None:
        self.cache.update(found)
        with suppress(KeyError):  # Another thread emptied it.
            while len(self.cache) > self.cache_size:
                self.cache.popitem(last=False)

    def read(
        self, texts: Sequence[Pieces], entries: Sequence[Entry], saved: SavedDefinitions | None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The vectors of the texts' words, and `(entries, 2, width)`: each entry's word and
        definition. No entry is encoded twice.

        Training, for which `saved` is None, needs gradients and so cannot use the cache.
        """
        distinct = dict.fromkeys(entries)
        known = saved.find(distinct) if saved else {}
        others = [entry for entry in distinct if entry not in known]
        taken = ((entry, self.cache.pop(entry, None)) for entry in others if saved)
        cached = {entry: vectors for entry, vectors in taken if vectors is not None}
        new = [entry for entry in others if entry not in cached]
        words, encoded = self._encode(texts, new)
        parts = [encoded]
        if cached:
            parts.append(torch.stack(list(cached.values())))
        if saved and known:
            parts.append(self._tensor(saved.vectors[list(known.values())]).float())
        if saved:
            # A view would keep its whole batch alive in the cache.
            self._remember(cached | dict(zip(new, map(torch.clone, encoded), strict=True)))
        else:
            self.trained_definitions += len(new)
        rows = {entry: row for row, entry in enumerate([*new, *cached, *known])}
        places = self._tensor(np.array([rows[entry] for entry in entries]))
        return words, torch.cat(parts).index_select(0, places)

    def update_together(self, key: tuple[int, str], optimizer: Optimizer) -> None:
        """Do what Thinc does to each small tensor of weights, in one call of the optimiser.

        Thinc launches a dozen kernels per tensor, which takes a GPU longer than the passes do.
        """
        weights: list[Any] = [p for p in self.encoder.parameters() if p.grad is not None]
        if not (weights := [p for p in weights if p.numel() <= _SMALL_TENSOR]):
            return
        gradients, clip = [p.grad for p in weights], optimizer.grad_clip
        if clip:
            norms = torch.stack(list(map(torch.linalg.vector_norm, gradients)))
            for gradient, scale in zip(gradients, clip / norms.clamp(min=clip), strict=True):
                gradient *= scale
        joined: Any = (parameters_to_vector(part).detach() for part in (weights, gradients))
        optimizer.grad_clip = 0.0
        try:
            updated, _ = optimizer(key, *map(torch2xp, joined))  # type: ignore[arg-type]
        finally:
            optimizer.grad_clip = clip
        parts = xp2torch(updated, device=weights[0].device).split([p.numel() for p in weights])
        for parameter, part in zip(weights, parts, strict=True):
            parameter.data.copy_(part.view_as(parameter))
            parameter.grad = None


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
