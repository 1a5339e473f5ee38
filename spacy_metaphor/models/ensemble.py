"""Combines trained vector taggers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.tokens import Doc
from spacy.util import load_config, registry
from thinc.api import Model, Shim, to_numpy
from thinc.types import Floats2d

from ..errors import InputError, MetaphorError
from ..scoring import logit, sigmoid

_MEMBER_ARCHITECTURES = ("spacy_metaphor.BiLSTM.v1", "spacy_metaphor.BigramComposition.v1")


def _union(logits: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return (logits - logit(thresholds)).max(axis=1)


def _mean(weights: list[float] | None, logits: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return logit(np.average(sigmoid(logits), axis=1, weights=weights or None))


class Members(Shim):
    """The frozen taggers of an ensemble. Each is saved as its config, weights and threshold."""

    def __init__(self) -> None:
        super().__init__(None)
        self.load([])

    def load(self, saved: list[dict[str, Any]]) -> None:
        self.saved = saved
        self.thresholds = np.array([member["threshold"] for member in saved])
        self.models: list[Model] = [
            registry.resolve({"model": member["config"]})["model"].from_bytes(member["weights"])
            for member in saved
        ]

    def finish_update(self, optimizer: Any) -> None:
        pass

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps({"format": 1, "members": self.saved})

    def from_bytes(self, data: bytes) -> "Members":
        self.load(srsly.msgpack_loads(data)["members"])
        return self


def _read_member(folder: Path) -> dict[str, Any]:
    """A saved pipeline's tagger. Its vectors stay on disk, since the ensemble has its own."""
    if not (folder / "config.cfg").is_file():
        raise InputError(folder, None, "this is not a saved pipeline; train the members first")
    for name, block in load_config(folder / "config.cfg", interpolate=True)["components"].items():
        if block.get("model", {}).get("@architectures") in _MEMBER_ARCHITECTURES:
            fitted = srsly.read_json(folder / name / "cfg")["fitted_threshold"]
            return {
                "config": block["model"],
                "weights": (folder / name / "model").read_bytes(),
                "threshold": block["threshold"] or fitted,
            }
    raise InputError(folder, None, f"it has no tagger with {' or '.join(_MEMBER_ARCHITECTURES)}")


def _initialize(folders: list[str], model: Model, X: list[Doc], Y: Any = None) -> None:
    members: Any = model.shims[0]
    members.load([_read_member(Path(folder)) for folder in folders])
    model.predict(X)  # Each member checks that the pipeline has its vectors.


def _combine(
    rule: Callable, model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    members: Any = model.shims[0]
    if not members.models:
        raise MetaphorError("This ensemble has no members yet. Run `spacy train` on its config.")
    columns = [to_numpy(model.ops.xp.concatenate(each.predict(docs))) for each in members.models]
    logits = rule(np.hstack(columns).astype(float), members.thresholds)
    ends = np.cumsum([len(doc) for doc in docs])
    return model.ops.xp.split(model.ops.asarray2f(logits[:, None]), ends[:-1]), lambda _: []


def build_ensemble(
    members: list[str], combine: str = "union", weights: list[float] | None = None
) -> Model[list[Doc], list[Floats2d]]:
    """`spacy_metaphor.Ensemble.v1`. Training it fits only the component's threshold.

    members: Folders of trained pipelines. They are read when training starts, and their taggers
        are saved with the ensemble.
    combine: "union" scores a word by the member that is furthest above its own threshold, so a
        threshold of 0.5 marks what any member marks. "mean" averages their probabilities.
    weights: Each member's weight in the mean. They are equal by default.
    """
    rules: dict[str, Callable] = {"union": _union, "mean": partial(_mean, weights)}
    if combine not in rules:
        raise MetaphorError(f'combine must be "union" or "mean", not {combine!r}.')
    if not members:
        raise MetaphorError("An ensemble needs at least one member.")
    if combine == "mean" and weights and (len(weights) != len(members) or min(weights) <= 0):
        raise MetaphorError(f"weights must be null, or {len(members)} numbers above 0.")
    return Model(
        "ensemble",
        partial(_combine, rules[combine]),
        init=partial(_initialize, members),
        shims=[Members()],
    )
