"""The BiLSTM tagger of Bizzoni and Ghanimifard (2018)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Dropout, Model, to_numpy, torch2xp, xp2torch
from thinc.types import Floats2d, Ragged

from ..errors import MetaphorError, require_extra
from .features import Sequences
from .sequences import dense, tag_sequences

LSTM_NAME = "packed_lstm"


def _time_major(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Torch's packed layout: which token goes in each place, and how many each step reads."""
    steps = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return np.lexsort((-np.repeat(lengths, lengths), steps)), np.bincount(steps)


def _run_lstm(
    settings: dict[str, Any], model: Model, X: Ragged, is_train: bool
) -> tuple[Ragged, Callable]:
    import torch

    order, batch_sizes = _time_major(to_numpy(X.lengths))
    restore = order.argsort()
    inputs = xp2torch(X.dataXd[order], requires_grad=is_train)
    weights = {name: xp2torch(model.get_param(name), is_train) for name in model.param_names}
    packed = torch.nn.utils.rnn.PackedSequence(inputs, torch.from_numpy(batch_sizes))
    lstm = torch.nn.LSTM(inputs.shape[1], device="meta", **settings)
    outputs = torch.func.functional_call(lstm, weights, (packed,))[0].data

    def backprop(dY: Ragged) -> Ragged:
        outputs.backward(xp2torch(dY.dataXd[order]))
        for name, weight in weights.items():
            model.inc_grad(name, torch2xp(weight.grad))
        return Ragged(torch2xp(inputs.grad)[restore], X.lengths)

    return Ragged(torch2xp(outputs)[restore], X.lengths), backprop


def _initialize_lstm(settings: dict[str, Any], model: Model, X: Ragged, Y: Any = None) -> None:
    import torch

    for name, weight in torch.nn.LSTM(X.dataXd.shape[1], **settings).named_parameters():
        model.set_param(name, model.ops.asarray(weight.detach().numpy()))


def _lstm(width: int, directions: int) -> Model[Ragged, Ragged]:
    """Torch's LSTM over packed sequences, which have no padding.

    Thinc holds the weights. Its wrapper for torch modules would need the input width in advance,
    and would leave the weights out of the optimiser's averages.
    """
    require_extra("train", "An LSTM")
    if width < 1 or width % directions:
        raise MetaphorError(
            f"An LSTM's width must be above 0, and even if it is two-way, not {width}."
        )
    settings = {"hidden_size": width // directions, "bidirectional": directions == 2}
    names = [
        f"{kind}_l0{suffix}"
        for suffix in ("", "_reverse")[:directions]
        for kind in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    ]
    return Model(
        LSTM_NAME,
        partial(_run_lstm, settings),
        init=partial(_initialize_lstm, settings),
        params=dict.fromkeys(names),
    )


def build_bilstm(
    features: Model[list[Doc], Sequences],
    input_width: int = 300,
    two_way: list[int] = [32],  # noqa: B006 (a config's defaults must be JSON)
    one_way: list[int] = [],  # noqa: B006
    head_width: int = 20,
) -> Model[list[Doc], list[Floats2d]]:
    """`spacy_metaphor.BiLSTM.v1`: a dense layer, a stack of LSTMs and a dense head.

    input_width: The dense layer before the LSTMs, or 0 for none.
    two_way: The output width of each two-way LSTM, half of it from each direction.
    one_way: The width of each left-to-right LSTM that follows them.
    head_width: The dense layer after the LSTMs, or 0 for none.
    """
    if min(input_width, head_width) < 0:
        raise MetaphorError("input_width and head_width must be 0 or more.")
    layers: list[Model] = [Dropout()]
    if input_width:
        layers += [dense(input_width), Dropout()]
    layers += [_lstm(width, 2) for width in two_way] + [_lstm(width, 1) for width in one_way]
    if head_width:
        layers.append(dense(head_width))
    return tag_sequences("bilstm", features, layers)
