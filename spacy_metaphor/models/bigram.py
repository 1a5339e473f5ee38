"""The bigram-composition tagger of Bizzoni and Ghanimifard (2018). It needs no torch."""

from collections.abc import Callable
from functools import partial

from spacy.tokens import Doc
from thinc.api import Dropout, Model
from thinc.types import Floats2d, Ragged

from ..errors import MetaphorError
from .features import Sequences
from .sequences import dense, tag_sequences

_STEPS = {"next": 1, "previous": -1}


def _pair(step: int, model: Model, X: Ragged, is_train: bool) -> tuple[Ragged, Callable]:
    """Join each position to its neighbour `step` away, or to zeros at the sequence's edge."""
    xp, width = model.ops.xp, X.dataXd.shape[1]
    ends = X.lengths.cumsum()
    edges = ends - 1 if step > 0 else ends - X.lengths
    pairs = xp.hstack([X.dataXd, xp.roll(X.dataXd, -step, axis=0)])
    pairs[edges, width:] = 0

    def backprop(dY: Ragged) -> Ragged:
        own, neighbour = dY.dataXd[:, :width], dY.dataXd[:, width:].copy()
        neighbour[edges] = 0
        return Ragged(own + xp.roll(neighbour, step, axis=0), X.lengths)

    return Ragged(pairs, X.lengths), backprop


def build_bigram_composition(
    features: Model[list[Doc], Sequences],
    n: int = 2,
    width: int = 300,
    neighbour: str = "previous",
) -> Model[list[Doc], list[Floats2d]]:
    """`spacy_metaphor.BigramComposition.v1`: dense layers over pairs of adjacent positions.

    n: The number of words that a prediction sees, through n - 1 layers. With 1, a single dense
        layer reads the word alone.
    width: The width of each layer.
    neighbour: "next" or "previous": the side that the first layer adds. Later layers take turns,
        so the window grows around its word.
    """
    if min(n, width) < 1:
        raise MetaphorError(f"n and width must be at least 1, not {n} and {width}.")
    if neighbour not in _STEPS:
        raise MetaphorError(f'neighbour must be "next" or "previous", not {neighbour!r}.')
    layers: list[Model] = []
    for depth in range(max(n - 1, 1)):
        layers.append(Dropout())
        if n > 1:
            layers.append(Model("pair", partial(_pair, _STEPS[neighbour] * (-1) ** depth)))
        layers.append(dense(width))
    return tag_sequences("bigram_composition", features, layers)
