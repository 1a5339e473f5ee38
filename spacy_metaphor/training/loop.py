"""A small torch loop for an encoder with linear heads, built for speed.

It shares its windows, alignment and loss with `metaphor_tagger`. Unlike `spacy train`, it splits
text into pieces once, can compute in bfloat16, freeze and prune layers, and has a fused optimiser.
"""

import copy
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from ..models.pooling import word_vectors
from ..pipeline.targets import weighted_loss
from ..runtime.heads import Heads
from .batches import compute_dtype, make_batches
from .distil import TEACHER_WIDTH
from .items import Item
from .pruning import Pruner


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
    #: The weight of the word layer's loss, beside that of the expressions.
    word_loss: float = 1.0


class Trainer:
    """Trains `encoder` in place, through a bfloat16 copy where the device is native."""

    def __init__(
        self,
        encoder: Any,
        weights: np.ndarray,
        heads: Heads,
        settings: Settings,
        *,
        positive_weight: float,
        pooling: str,
    ) -> None:
        self.encoder, self.heads, self.settings = encoder, heads, settings
        self.positive_weight, self.pooling = positive_weight, pooling
        self.device = next(encoder.parameters()).device
        self.head = head = torch.nn.Linear(weights.shape[1] - 1, len(weights), device=self.device)
        start = torch.tensor(weights)
        head.load_state_dict({"weight": start[:, :-1], "bias": start[:, -1]})
        dtype = compute_dtype(self.device)
        self.worker = encoder if dtype == torch.float32 else copy.deepcopy(encoder).to(dtype)
        if self.device.type == "cpu":
            # On short windows, the fused kernel's backward pass would take a third of the time.
            self.worker.set_attn_implementation("eager")
        self.masters: list[Any] = []
        self.copies: list[Any] = []
        self.projection = torch.nn.Linear(head.in_features, TEACHER_WIDTH, device=self.device)
        torch.nn.init.zeros_(self.projection.weight)
        torch.nn.init.zeros_(self.projection.bias)
        fresh = [*head.parameters(), *self.projection.parameters()]
        # The fused optimiser makes one call for each pair of rate and weight decay.
        alike = defaultdict(list, {(max(settings.learn_rate, 1e-3), 0.01): fresh})
        layers = encoder.config.num_hidden_layers
        for (name, master), working in zip(
            encoder.named_parameters(), self.worker.parameters(), strict=True
        ):
            numbers = [int(part) for part in name.split(".") if part.isdecimal()]
            level = numbers[0] + 1 if numbers else 0
            master.requires_grad_(level >= settings.first_trained and "pooler." not in name)
            working.requires_grad_(master.requires_grad)
            if working.requires_grad:
                rate = settings.learn_rate * settings.layer_decay ** (layers - level)
                alike[rate, 0.01 * (master.ndim > 1)].append(master)
                if working is not master:
                    self.masters.append(master)
                    self.copies.append(working)
        self.trained = [parameter for group in alike.values() for parameter in group]
        groups = [{"params": p, "lr": lr, "weight_decay": wd} for (lr, wd), p in alike.items()]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)

    @property
    def weights(self) -> np.ndarray:
        """A row for each of the heads' columns: its weights, and then its bias."""
        return torch.column_stack([self.head.weight, self.head.bias]).detach().cpu().numpy()

    def _vectors(self, batch: Sequence[Item]) -> torch.Tensor:
        return word_vectors(self.worker, [item.pieces for item in batch], self.pooling)

    def _vector_loss(self, batch: Sequence[Item], vectors: torch.Tensor) -> torch.Tensor:
        """How badly a linear map of the words' vectors predicts the teacher's."""
        taught = [item.teacher_vectors for item in batch if item.teacher_vectors is not None]
        if not taught or not self.settings.vector_loss:
            return vectors.sum() * 0
        wanted = torch.as_tensor(np.concatenate(taught), device=self.device).float()
        has_vectors = [item.teacher_vectors is not None for item in batch]
        rows = np.flatnonzero(np.repeat(has_vectors, [len(item.targets) for item in batch]))
        guessed = self.projection(vectors).index_select(0, torch.as_tensor(rows).to(self.device))
        return self.settings.vector_loss * (guessed - wanted).square().sum() / len(vectors)

    def _step(self, batch: Sequence[Item], pruner: Pruner) -> float:
        vectors = self._vectors(batch)
        logits = self.head(vectors)
        targets = np.concatenate([item.targets for item in batch])
        loss, gradient = weighted_loss(
            logits.detach().cpu().numpy(),
            targets,
            self.heads,
            self.positive_weight,
            self.settings.word_loss,
        )
        surrogate = (logits * torch.as_tensor(gradient, device=self.device)).sum()
        (surrogate + self._vector_loss(batch, vectors)).backward()
        with torch.no_grad():
            self._collect_gradients()
            torch.nn.utils.clip_grad_norm_(self.trained, 1.0, foreach=True)
            self.optimizer.step()
            pruner.step()
        for parameter in self.copies or self.trained:
            parameter.grad = None
        self.head.zero_grad()
        self.projection.zero_grad()
        self.refresh_worker()
        return loss

    def _collect_gradients(self) -> None:
        """Move the copy's gradients to the float32 weights, whose buffers are reused."""
        for master in self.masters:
            if master.grad is None:
                master.grad = torch.empty_like(master)
        if self.copies:
            torch._foreach_copy_([m.grad for m in self.masters], [c.grad for c in self.copies])

    @torch.no_grad()
    def refresh_worker(self) -> None:
        """Call after any change to the encoder's weights."""
        for master, working in zip(self.masters, self.copies, strict=True):
            if working.shape != master.shape:
                working.data = working.new_empty(master.shape)
        if self.copies:
            torch._foreach_copy_(self.copies, self.masters)

    def _batches(self, items: Sequence[Item], seeds: Sequence[Any]) -> list[list[Item]]:
        """An epoch of batches for each seed."""
        lengths, size = [len(item.pieces.ids) for item in items], self.settings.batch_pieces
        epochs = (make_batches(lengths, size, seed) for seed in seeds)
        return [[items[i] for i in batch] for epoch in epochs for batch in epoch]

    def run(self, items: Sequence[Item], seed: int = 0) -> Iterator[tuple[int, int, float]]:
        """Train, yielding (step, steps, loss). The rate warms up, then falls linearly to zero."""
        torch.manual_seed(seed)
        batches = self._batches(items, [(seed, epoch) for epoch in range(self.settings.epochs)])
        steps = len(batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            self.optimizer, lambda i: min((i + 1) / (0.08 * steps + 1), (steps - i) / steps / 0.92)
        )
        pruner = Pruner(self.encoder, self.optimizer, self.settings.keep, steps)
        self.refresh_worker()
        self.worker.train()
        for step, batch in enumerate(batches, 1):
            loss = self._step(batch, pruner)
            schedule.step()
            yield step, steps, loss
        self.encoder.zero_grad()
        pruner.restore_shapes()

    def predict(self, items: Sequence[Item]) -> tuple[np.ndarray, np.ndarray]:
        """The items' targets and logits, in the same order as each other."""
        self.worker.eval()
        batches = self._batches(items, [0])
        with torch.no_grad():
            logits = torch.cat([self.head(self._vectors(b)) for b in batches]).cpu().numpy()
        return np.concatenate([item.targets for batch in batches for item in batch]), logits
