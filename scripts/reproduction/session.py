"""Runs the loop of `spacy train` many times in one process, on vectors that are loaded once."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import srsly
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.loop import create_train_batches
from spacy.util import load_model, load_model_from_config, registry
from thinc.api import Config, fix_random_seed

from spacy_metaphor.errors import MetaphorError

from .._training import evaluations, tag_examples


@dataclass(frozen=True)
class Trained:
    """A pipeline at its best evaluation, and the development F1 of every evaluation."""

    nlp: Language
    history: list[float]


class Session:
    """Shares one vocabulary, and the corpora read with it, between runs."""

    def __init__(self, vectors: str) -> None:
        try:
            self.source = load_model(vectors, config={"nlp": {"pipeline": [], "disabled": []}})
        except OSError as error:
            raise MetaphorError(
                f"There is no pipeline '{vectors}' to take word vectors from. Get it with "
                f"`python -m spacy download {vectors}`, or make one with `spacy init vectors`."
            ) from error
        self._corpora: dict[str, list[Example]] = {}

    def read(self, reader: dict[str, Any]) -> list[Example]:
        """The examples of a config's corpus block."""
        key = srsly.json_dumps(reader, sort_keys=True)
        if key not in self._corpora:
            self._corpora[key] = list(registry.resolve({"reader": reader})["reader"](self.source))
        return self._corpora[key]

    def train(self, config: Config, train: list[Example], dev: list[Example]) -> Trained:
        """Train as `spacy train` does, with evaluations exactly one epoch apart."""
        config = config.interpolate()
        config["initialize"]["vectors"] = None
        fix_random_seed(config["training"]["seed"])
        nlp = load_model_from_config(config, vocab=self.source.vocab, auto_fill=True)
        training: Any = nlp.config.interpolate()["training"]
        settings = registry.resolve(training, schema=ConfigSchemaTraining)  # type: ignore[arg-type]
        optimizer = nlp.initialize(lambda: train, sgd=settings["optimizer"])
        epoch = sum(1 for _ in settings["batcher"](train))
        tagger: Any = nlp.get_pipe("metaphor_tagger")

        def evaluate() -> tuple[float, dict[str, Any]]:
            scores = tagger.score(tag_examples(nlp, dev))
            return scores["metaphor_f"], scores

        batches = create_train_batches(nlp, lambda _: train, settings["batcher"], max_epochs=0)
        patience = epoch * ceil(settings["patience"] / settings["eval_frequency"])
        max_steps = settings["max_steps"] or epoch * settings["max_epochs"]
        history, best = [], b""
        for score, _, is_best in evaluations(
            nlp, optimizer, (batch for _, batch in batches), evaluate, epoch, patience, max_steps
        ):
            history.append(score)
            if is_best:
                with nlp.use_params(optimizer.averages):
                    best = tagger.to_bytes(exclude=["vocab"])
        # A fresh pipeline, because one that was just updated would refit its threshold.
        nlp = load_model_from_config(nlp.config, vocab=nlp.vocab)
        nlp.get_pipe("metaphor_tagger").from_bytes(best, exclude=["vocab"])  # type: ignore[attr-defined]
        return Trained(nlp, history)
