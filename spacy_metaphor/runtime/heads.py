"""The named heads that read one encoder's word vectors, and their columns in a matrix."""

from collections.abc import Mapping, Sequence

import numpy as np

from .. import schema
from ..errors import MetaphorError
from ..scoring import sigmoid
from .hints import Hints

#: Is the word a metaphor? This head has one column, and every other has one for each label.
WORD = "word"
#: Is it part of an expression? If so, is it the first word, the last, or the head?
INSIDE, BEGINS, ENDS, HEAD = "inside", "begins", "ends", "head"
#: What are its passage's expressions about? This tells a topic that one sentence does not name.
SUBJECT = "subject"
_LAYERS = ("words", "expressions", "both")
_NO_YES = ("no", "yes")


class Heads:
    def __init__(self, labels: Mapping[str, Sequence[str]], hints: Hints | None = None) -> None:
        """`labels` has each head's labels, by its name. It is stored in this form."""
        self.hints = hints or Hints()
        self.labels = {name: list(own) for name, own in labels.items()}
        self.columns: dict[str, slice] = {}
        self.width = 0
        for name, own in labels.items():
            self.columns[name] = slice(self.width, self.width + max(len(own), 1))
            self.width = self.columns[name].stop

    @classmethod
    def for_layers(cls, layers: str) -> "Heads":
        """For expressions, each span annotation that declares its labels gets a head."""
        if layers not in _LAYERS:
            raise MetaphorError(f"layers must be one of {', '.join(_LAYERS)}, not {layers!r}.")
        labels: dict[str, Sequence[str]] = {WORD: ()} if layers != "expressions" else {}
        if layers != "words":
            labels |= dict.fromkeys([INSIDE, BEGINS, ENDS, HEAD], _NO_YES)
            labels |= {key: a.labels for key, a in schema.shown("span").items() if a.labels}
            labels[SUBJECT] = labels["topic"]
        return cls(labels)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    @property
    def attributes(self) -> list[str]:
        """The heads that describe an expression: each sets the span annotation with its key."""
        return [
            name for name in self.labels if name not in (WORD, INSIDE, BEGINS, ENDS, HEAD, SUBJECT)
        ]

    def odds(self, logits: np.ndarray, name: str) -> np.ndarray:
        """The log odds of yes, for a head that answers yes or no."""
        own = logits[:, self.columns[name]]
        return own[:, 0] if name == WORD else own[:, 1] - own[:, 0]

    def probabilities(self, logits: np.ndarray, name: str) -> np.ndarray:
        own = logits[..., self.columns[name]]
        if name == WORD:
            return sigmoid(own)
        weights = np.exp(own - own.max(-1, keepdims=True))
        return weights / weights.sum(-1, keepdims=True)
