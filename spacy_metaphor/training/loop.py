"""A small torch loop for an encoder with a linear head, built for speed on a CPU.

It shares its windows, alignment and loss with `metaphor_tagger`. Unlike `spacy train`, it splits
text into pieces once, can compute in bfloat16, freeze and prune layers, and has a fused optimiser.
"""

import copy
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from spacy.training import Example
from tokenizers import Tokenizer

from ..annotations import TEACHER_VECTORS
from ..pipeline.tagger import aligned_targets, weighted_loss
from ..runtime.pieces import Pieces, split_pieces
from ..windows import split_windows
from .distil import TEACHER_WIDTH
from .pruning import Pruner


@dataclass(frozen=True, slots=True)
class Item:
    """One window, ready for the encoder."""

    pieces: Pieces
    targets: np.ndarray
    teacher_vectors: np.ndarray | None


@dataclass(frozen=True)
class Settings:
    """The `[fast_training]` block of a config."""

    epochs: int
    learn_rate: float
    #: Word pieces per batch, padding included.
    batch_pieces: int
    #: The embeddings are level 0 and the layers count from 1. Lower levels keep their weights.
    first_trained: int = 0
    #: Each layer learns at this fraction of the rate of the layer above it.
    layer_decay: float = 1.0
    #: The share of the layers' weights that pruning keeps.
    keep: float = 1.0
    #: The weight of the loss on a teacher's vectors, where the corpus has them.
    vector_loss: float = 0.0


def make_items(examples: Iterable[Example], tokenizer: Tokenizer, size: int) -> list[Item]:
    items = []
    for example in examples:
        targets = aligned_targets(example)
        vectors = example.reference.user_data.get(TEACHER_VECTORS)
        for window in split_windows(example.predicted, size):
            if not np.isnan(own_targets := targets[window.indices]).all():
                own_vectors = None if vectors is None else vectors[window.indices]
                items.append(Item(split_pieces(tokenizer, window), own_targets, own_vectors))
    return items


def _batches(items: Sequence[Item], pieces: int, chance: random.Random) -> list[list[Item]]:
    """Batches of windows of like length, in random order."""
    batches: list[list[Item]] = [[]]
    for item in sorted(items, key=lambda item: (len(item.pieces.ids), chance.random())):
        if batches[-1] and (len(batches[-1]) + 1) * len(item.pieces.ids) > pieces:
            batches.append([])
        batches[-1].append(item)
    chance.shuffle(batches)
    return batches


def _compute_dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


class Trainer:
    """Trains `encoder` and `head` in place, through a bfloat16 copy where the device is native."""

    def __init__(
        self,
        encoder: torch.nn.Module,
        head: torch.nn.Linear,
        settings: Settings,
        *,
        positive_weight: float,
        pooling: str,
    ) -> None:
        self.encoder, self.head, self.settings = encoder, head, settings
        self.positive_weight, self.pooling = positive_weight, pooling
        self.device = head.weight.device
        dtype = _compute_dtype(self.device)
        self.worker = encoder if dtype == torch.float32 else copy.deepcopy(encoder).to(dtype)
        self.copies = []
        self.projection = torch.nn.Linear(head.in_features, TEACHER_WIDTH, device=self.device)
        torch.nn.init.zeros_(self.projection.weight)
        torch.nn.init.zeros_(self.projection.bias)
        fresh = [*head.parameters(), *self.projection.parameters()]
        groups: list[dict[str, Any]] = [{"params": fresh, "lr": max(settings.learn_rate, 1e-3)}]
        layers = encoder.config.num_hidden_layers
        for (name, master), working in zip(
            encoder.named_parameters(), self.worker.parameters(), strict=True
        ):
            numbers = [int(part) for part in name.split(".") if part.isdecimal()]
            level = numbers[0] + 1 if numbers else 0
            working.requires_grad_(level >= settings.first_trained and "pooler." not in name)
            if working.requires_grad:
                rate = settings.learn_rate * settings.layer_decay ** (layers - level)
                decay = 0.01 * (master.ndim > 1)
                groups.append({"params": [master], "lr": rate, "weight_decay": decay})
                if working is not master:
                    self.copies.append((master, working))
        self.trained = [parameter for group in groups for parameter in group["params"]]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)

    def _vectors(self, batch: Sequence[Item]) -> torch.Tensor:
        """The vectors of the batch's words, one window after another."""
        lengths = np.array([len(item.pieces.ids) for item in batch])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(mask.shape, self.worker.config.pad_token_id or 0)
        ids[mask] = np.concatenate([item.pieces.ids for item in batch])
        hidden = self.worker(
            input_ids=torch.as_tensor(ids, device=self.device),
            attention_mask=torch.as_tensor(mask, device=self.device),
        ).last_hidden_state
        pools = (item.pieces.pooling_matrix(self.pooling) for item in batch)
        pooled = [
            torch.as_tensor(pool, device=self.device) @ row[: pool.shape[1]]
            for pool, row in zip(pools, hidden.float(), strict=True)
        ]
        return torch.cat(pooled)

    def _vector_loss(self, batch: Sequence[Item], vectors: torch.Tensor) -> torch.Tensor:
        """How badly a linear map of the words' vectors predicts the teacher's."""
        taught = [item.teacher_vectors for item in batch if item.teacher_vectors is not None]
        if not taught or not self.settings.vector_loss:
            return vectors.sum() * 0
        wanted = torch.as_tensor(np.concatenate(taught), device=self.device).float()
        rows = np.concatenate(
            [np.full(len(item.targets), item.teacher_vectors is not None) for item in batch]
        )
        guessed = self.projection(vectors[torch.as_tensor(rows)])
        return self.settings.vector_loss * (guessed - wanted).square().sum() / len(vectors)

    def _step(self, batch: Sequence[Item], pruner: Pruner) -> float:
        vectors = self._vectors(batch)
        logits = self.head(vectors)[:, 0]
        targets = np.concatenate([item.targets for item in batch])
        loss, gradient = weighted_loss(logits.detach().cpu().numpy(), targets, self.positive_weight)
        surrogate = logits @ torch.as_tensor(gradient, device=self.device)
        (surrogate + self._vector_loss(batch, vectors)).backward()
        with torch.no_grad():
            for master, working in self.copies:
                master.grad, working.grad = working.grad.float(), None
            torch.nn.utils.clip_grad_norm_(self.trained, 1.0, foreach=True)
            self.optimizer.step()
            pruner.step()
            self.optimizer.zero_grad()
        self.refresh_worker()
        return loss

    def refresh_worker(self) -> None:
        """Call after any change to the encoder's weights."""
        for master, working in self.copies:
            working.data = master.data.to(working.dtype)

    def run(self, items: Sequence[Item], seed: int = 0) -> Iterator[tuple[int, int, float]]:
        """Train, yielding (step, steps, loss). The rate warms up, then falls linearly to zero."""
        chance = random.Random(seed)
        torch.manual_seed(seed)
        batches = [
            batch
            for _ in range(self.settings.epochs)
            for batch in _batches(items, self.settings.batch_pieces, chance)
        ]
        steps = len(batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            self.optimizer, lambda i: min((i + 1) / (0.08 * steps + 1), (steps - i) / steps / 0.92)
        )
        pruner = Pruner(self.encoder, self.optimizer, self.settings.keep, steps)
        self.refresh_worker()
        for step, batch in enumerate(batches, 1):
            self.worker.train()
            loss = self._step(batch, pruner)
            schedule.step()
            yield step, steps, loss
        pruner.restore_shapes()

    def predict(self, items: Sequence[Item]) -> tuple[np.ndarray, np.ndarray]:
        """The items' targets and logits, in the same order as each other."""
        self.worker.eval()
        batches = _batches(items, self.settings.batch_pieces, random.Random(0))
        with torch.no_grad():
            logits = torch.cat([self.head(self._vectors(b))[:, 0] for b in batches]).cpu().numpy()
        return np.concatenate([item.targets for batch in batches for item in batch]), logits
