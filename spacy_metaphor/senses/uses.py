"""Vectors for the uses of words, in a space where those with one meaning lie close together.

They are a projection of the bundled encoder's. Where that encoder also tags the text, the
`metaphor` component hands them over, and it runs once. Otherwise it runs here.
"""

from functools import cache, cached_property
from math import sqrt
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from ..lang import resource
from ..runtime.engine import Batch, Engine
from ..runtime.folder import ENCODER, ExportedModel, find_model, read_model
from ..text.reading import Window
from .storage import load_arrays

FILE = "meanings.npz"
_WEIGHTS = ("weights", "sureness")


class Uses:
    """`fields` are what `scripts fit_senses meanings` saves."""

    def __init__(self, lang: str, fields: dict) -> None:
        self.lang, self._encoder = lang, fields["encoder"][0]
        self.projection: np.ndarray = fields["projection"].astype("float32")
        self.centre: np.ndarray = fields["centre"]
        #: For each meaning that has examples or labelled uses: its row in the next two.
        self.places = {key: place for place, key in enumerate(fields["meanings"].tolist())}
        #: The mean direction of those, and the number of labelled uses.
        self.typical: np.ndarray = fields["typical"]
        self.counts: list[int] = fields["counts"].tolist()
        #: The weight of each of `choosing.FEATURES`, and of each part of `choosing.evidence`.
        self.weights, self.sureness = (list(map(float, fields.get(k, ()))) for k in _WEIGHTS)
        self._handed: WeakKeyDictionary[Doc, tuple[int, Window, np.ndarray]] = WeakKeyDictionary()

    def fits(self, model: ExportedModel) -> bool:
        return model.meta["checksums"][ENCODER] == self._encoder

    @cached_property
    def _engine(self) -> Engine:
        return Engine(read_model(find_model(self.lang)), threads=1)

    def direction(self, row: np.ndarray) -> np.ndarray:
        """Of a use, from its word's vector after `projection`."""
        vector = row - self.centre
        return vector / (sqrt(vector @ vector) + 1e-6)

    def hand_over(self, batch: Batch) -> None:
        """Keep rows that went through `projection`, until `take` asks for them."""
        for doc, reading, rows in batch.by_doc():
            # A whole Reading refers to its Doc, which would then never be freed.
            self._handed[doc] = len(doc), reading.whole, rows

    def take(self, doc: Doc) -> tuple[Window, np.ndarray] | None:
        """What was handed over, unless the Doc's tokens have been merged or split since."""
        tokens, whole, rows = self._handed.pop(doc, (-1, None, None))
        return (whole, rows) if whole and rows is not None and tokens == len(doc) else None

    def encode(self, doc: Doc) -> np.ndarray:
        """A row for each word of the Doc's reading view."""
        (batch,) = self._engine.project([doc], self.projection)
        return batch.rows


@cache
def load_uses(lang: str) -> Uses | None:
    path = resource(lang, FILE)
    return Uses(lang, load_arrays(path, "Reinstall spacy-metaphor.")) if path else None
