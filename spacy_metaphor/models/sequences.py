"""The frame that the vector taggers share: Docs in, layers over sequences, logits out."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Linear, Model, NumpyOps, Relu, chain, with_array
from thinc.types import Floats2d, Ragged

from .features import Sequences

#: The layers take about this many words at a time, so that long Docs need little memory.
_BLOCK = 2048


def dense(width: int) -> Model[Ragged, Ragged]:
    """A dense layer with ReLU."""
    layer = Relu(width)
    if layer.ops.name == "numpy":
        # NumPy's own BLAS multiplies these shapes about three times as fast as Thinc's BLIS.
        layer.ops = NumpyOps(use_blis=False)
    return with_array(layer)


def _blocks(model: Model, batch: Sequences, size: int) -> Iterator[tuple[np.ndarray, Ragged]]:
    """Whole sequences of about `size` tokens in all: the tokens' positions, and their input."""
    ends = batch.lengths.cumsum()
    start = 0
    for lengths in np.split(batch.lengths, np.flatnonzero(np.diff((ends - 1) // size)) + 1):
        tokens = slice(start, start := start + lengths.sum())
        if len(lengths):
            data = model.ops.asarray2f(batch.table[batch.rows[tokens]])
            yield batch.positions[tokens], Ragged(data, model.ops.asarray1i(lengths))


def _tag(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    features, network = model.layers
    ends = np.cumsum([len(doc) for doc in docs])
    logits = model.ops.alloc2f(int(ends[-1]), 1)
    callbacks = []
    for positions, block in _blocks(model, features.predict(docs), _BLOCK):
        output, callback = network(block, is_train)
        logits[positions] = output.data
        if is_train:
            callbacks.append((positions, block.lengths, callback))

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        gradient = model.ops.xp.concatenate(gradients)
        for positions, lengths, callback in callbacks:
            callback(Ragged(gradient[positions], lengths))
        return []

    return model.ops.xp.split(logits, ends[:-1]), backprop


def _initialize_tagger(model: Model, X: list[Doc], Y: Any = None) -> None:
    features, network = model.layers
    width = features.initialize(X=X).predict(X).table.shape[1]
    network.initialize(X=Ragged(model.ops.alloc2f(1, width), model.ops.asarray1i([1])))


def tag_sequences(
    name: str, features: Model[list[Doc], Sequences], layers: Sequence[Model[Ragged, Ragged]]
) -> Model[list[Doc], list[Floats2d]]:
    """A tagger that passes `features` through `layers`, and then through Dense(1)."""
    network: Model = chain(*layers, with_array(Linear(nO=1)))
    return Model(name, _tag, init=_initialize_tagger, layers=[features, network])
