"""Trains and tests one setting after another, on an encoder that is loaded once."""

import random
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, cast

import numpy as np
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import load_model_from_config, minibatch, registry
from thinc.api import Config, Optimizer, fix_random_seed

from spacy_metaphor import schema, scoring
from spacy_metaphor.corpora.gold import load_docs
from spacy_metaphor.models.contrast import get_network
from spacy_metaphor.models.contrast_inputs import scored_words
from spacy_metaphor.training.instances import instance_examples

from .._training import evaluations
from .data import CONDITIONS, split_path

BATCH_INSTANCES = 16
WARMUP_SHARE = 0.2
_NAME = "metaphor_contrast"


@dataclass(frozen=True)
class Run:
    split: str
    condition: str
    class_weight: float
    learn_rate: float
    seed: int

    @property
    def name(self) -> str:
        setting = f"weight{self.class_weight:g}-rate{self.learn_rate:g}"
        return f"{self.split}-{self.condition}-{setting}-seed{self.seed}"


def _size(example: Example) -> int:
    return len(scored_words(example.predicted))


def _batches(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    shuffled = chance.sample(examples, len(examples))
    return list(minibatch_by_words(shuffled, BATCH_INSTANCES, tolerance=0, get_length=_size))


def _instances(examples: Sequence[Example], scores: np.ndarray) -> list[dict[str, Any]]:
    """What error analysis needs of each instance."""
    rows = []
    for context, example in enumerate(examples):
        doc, meta = example.reference, schema.get_meta(example.reference)
        labels = schema.get_column(doc, schema.IS_METAPHOR)
        votes = schema.get_column(doc, schema.VOTES)
        for i in sorted(scored_words(example.predicted)):
            place = {"post": meta.get("fragment"), "sentence": meta["sentence"], "token": i}
            word = {"word": doc[i].text, "lemma": doc[i].lemma_, "pos": doc[i].pos_}
            rows.append(
                {"context": context, **place, **word, "label": labels[i], "votes": votes[i]}
            )
    return [row | {"score": score} for row, score in zip(rows, scores.tolist(), strict=True)]


class Runner:
    """Takes the model, optimiser, dropout and threshold from a config, and senses from the data."""

    def __init__(self, config: Config, output: Path, epochs: int) -> None:
        config = config.interpolate()
        config["nlp"]["pipeline"] = [_NAME]
        config["components"] = {_NAME: config["components"][_NAME]}
        self.nlp = load_model_from_config(config, auto_fill=True)
        self.output, self.epochs, self.training = output, epochs, self.nlp.config["training"]
        self.per_word = self.nlp.config["components"][_NAME]["model"]["mark_target"]
        self.pipe = cast(Any, self.nlp.get_pipe(_NAME))
        encoder = get_network(self.pipe.model.initialize()).encoder
        self.weights = [p for p in encoder.parameters() if p.requires_grad]
        self.pretrained = self._copy_weights()
        self.examples = cache(self._read)

    def _copy_weights(self) -> tuple[list[Any], dict[str, Any]]:
        model = self.pipe.model
        head = {name: model.get_param(name).copy() for name in model.param_names}
        return [p.detach().to("cpu", copy=True) for p in self.weights], head

    def _restore(self, saved: tuple[list[Any], dict[str, Any]]) -> None:
        for parameter, value in zip(self.weights, saved[0], strict=True):
            parameter.data.copy_(value)
            parameter.grad = None
        for name, value in saved[1].items():
            self.pipe.model.set_param(name, value.copy())

    def _read(self, path: Path) -> list[Example]:
        per_word = self.per_word and path.stem == "train"
        return list(instance_examples(load_docs(path, self.nlp.vocab), per_word))

    def _part(self, run: Run, part: str) -> list[Example]:
        return self.examples(split_path(self.output, run.split, run.condition, part))

    def _start(self, run: Run, steps: int) -> Optimizer:
        self._restore(self.pretrained)
        fix_random_seed(run.seed)
        self.pipe.model.initialize()
        self.pipe.positive_weight = run.class_weight
        if CONDITIONS[run.condition]:
            self.pipe.read_senses(schema.BASIC_SENSE, schema.CONTEXTUAL_SENSE)
        else:
            self.pipe.read_senses(None, None)
        schedule = {
            "@schedules": "warmup_linear.v1",
            "initial_rate": run.learn_rate,
            "warmup_steps": round(WARMUP_SHARE * steps),
            "total_steps": steps,
        }
        block = {**self.training["optimizer"], "learn_rate": schedule}
        return registry.resolve({"optimizer": block})["optimizer"]

    def _train(self, batches: Sequence[list[Example]], optimizer: Optimizer) -> None:
        list(evaluations(self.nlp, optimizer, batches, lambda: (0.0, {}), len(batches)))

    def _predict(self, examples: Sequence[Example]) -> list[dict[str, Any]]:
        scores = []
        for docs in minibatch((example.predicted for example in examples), self.nlp.batch_size):
            for doc, row in zip(docs, self.pipe.predict(docs), strict=True):
                scores.append(scoring.sigmoid(row[sorted(scored_words(doc)), 0].astype(float)))
        return _instances(examples, np.concatenate(scores))

    def estimate(self, run: Run) -> float:
        """Seconds for this run, scaled up from two steps and one batch of predictions."""
        batches = _batches(self._part(run, "train"), random.Random(0))
        dev, test, timed = (
            self._part(run, "dev"),
            self._part(run, "test"),
            batches[-3:-1] or batches,
        )
        optimizer = self._start(run, len(batches))
        self._train(batches[:1], optimizer)  # The first step also allocates memory.
        started = time.perf_counter()
        self._train(timed, optimizer)
        trained = time.perf_counter()
        self._predict(sample := dev[:BATCH_INSTANCES])
        predicting = (time.perf_counter() - trained) / len(sample)
        epoch = (trained - started) * len(batches) / len(timed) + predicting * len(dev)
        return self.epochs * epoch + predicting * len(test)

    def run(self, run: Run) -> dict[str, Any]:
        """Train, go back to the epoch with the best development F1, and predict the test words."""
        chance = random.Random(run.seed)
        train = self._part(run, "train")
        batches = [batch for _ in range(self.epochs) for batch in _batches(train, chance)]
        every = len(batches) // self.epochs
        batches.insert(0, [])  # The loop also evaluates after its first step.
        optimizer, epochs = self._start(run, len(batches)), count()

        def evaluate() -> tuple[float, dict[str, Any]]:
            if not (epoch := next(epochs)):
                return -1.0, {}
            dev = self._predict(self._part(run, "dev"))
            gold, scores = (np.array([row[k] for row in dev], float) for k in ("label", "score"))
            threshold = self.pipe.fixed_threshold or scoring.fit_threshold(gold, scores)
            dev_f = scoring.prf(gold, scores >= threshold)["f"]
            return dev_f, {"epoch": epoch, "dev_f": dev_f, "threshold": threshold}

        best = {"dev_f": -1.0}
        for score, found, _ in evaluations(self.nlp, optimizer, batches, evaluate, every):
            if score > best["dev_f"]:  # In a tie, the loop would choose the later epoch.
                best, weights = found, self._copy_weights()
        self._restore(weights)
        return asdict(run) | best | {"test": self._predict(self._part(run, "test"))}
