"""Removes an encoder's least useful attention heads and neurons while it trains.

A unit's use is the mean square of the loss's gradient with respect to a gate on its output. Units
compete across all layers for their weights, and go a few at a time early in training, so that the
rest of the schedule is both quicker and spent on recovery.
"""

from typing import Any

import torch

from .layout import Block, blocks

_START, _END = 0.04, 0.4
_STEPS_BETWEEN_CUTS = 10
_MEMORY = 0.98
#: Neurons go in groups, because matrix kernels are quickest on round sizes.
_NEURON_GROUP = 32


class Pruner:
    def __init__(self, encoder: Any, optimizer: Any, keep: float, steps: int) -> None:
        self.parameters = dict(encoder.named_parameters())
        self.shapes = {name: value.shape for name, value in self.parameters.items()}
        self.optimizer, self.keep, self.steps, self.taken = optimizer, keep, steps, 0
        trained = (b for b in blocks(encoder.config) if self._output(b).requires_grad)
        self.use = {
            block: self._output(block).new_zeros(self._output(block).shape[1] // block.unit)
            for block in trained
        }
        # Units that an earlier run pruned cannot come back, and would only cost time.
        for block in self.use:
            self._retain(block, self._output(block).any(0).view(-1, block.unit).any(1))
        self.full_size = self._size()

    def _output(self, block: Block) -> torch.Tensor:
        return self.parameters[f"{block.output}.weight"]

    def _unit_size(self, block: Block) -> int:
        return block.unit * len(self._output(block)) * (len(block.inputs) + 1)

    def _size(self) -> int:
        return sum(len(use) * self._unit_size(block) for block, use in self.use.items())

    def step(self) -> None:
        """Call after each update, while the gradients are still there."""
        self.taken += 1
        if self._size() <= self.keep * self.full_size:
            return
        for block, use in self.use.items():
            weight = self._output(block)
            gates = (weight * weight.grad).sum(0).view(-1, block.unit).sum(1)
            use.lerp_(gates.square(), 1 - _MEMORY)
        progress = (self.taken / self.steps - _START) / (_END - _START)
        if progress >= 1 or (progress > 0 and self.taken % _STEPS_BETWEEN_CUTS == 0):
            share = self.keep + (1 - self.keep) * max(1 - progress, 0) ** 3
            self._cut(self._size() - share * self.full_size)

    def _cut(self, excess: float) -> None:
        candidates = []
        uses = {block: use.cpu() for block, use in self.use.items()}
        for block, use in uses.items():
            # Each block keeps its best group.
            for group in use.argsort().split(1 if block.is_attention else _NEURON_GROUP)[:-1]:
                candidates.append((float(use[group].mean()) / self._unit_size(block), block, group))
        alive = {block: torch.ones_like(use, dtype=torch.bool) for block, use in uses.items()}
        for _, block, group in sorted(candidates, key=lambda candidate: candidate[0]):
            if excess > 0:
                alive[block][group] = False
                excess -= len(group) * self._unit_size(block)
        for block, units in alive.items():
            if not units.all():
                self._retain(block, units.to(self.use[block].device))

    def _retain(self, block: Block, units: torch.Tensor) -> None:
        self.use[block] = self.use[block][units]
        rows = units.repeat_interleave(block.unit).nonzero()[:, 0]
        for name, axis in block.sliced_parameters():
            parameter = self.parameters[name]
            parameter.grad, parameter.data = None, parameter.data.index_select(axis, rows)
            state = self.optimizer.state[parameter]
            for key in state.keys() & {"exp_avg", "exp_avg_sq"}:
                state[key] = state[key].index_select(axis, rows)

    def restore_shapes(self) -> None:
        """Pad with zeros to the config's shapes, so that the encoder loads. Export drops them."""
        for block in self.use:
            for name, axis in block.sliced_parameters():
                parameter = self.parameters[name]
                padded = parameter.new_zeros(self.shapes[name])
                padded.narrow(axis, 0, parameter.shape[axis]).copy_(parameter.data)
                parameter.data = padded
