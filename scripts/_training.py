"""The loop of `spacy train`, for experiments that train many models in one process."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.training.loop import train_while_improving
from thinc.api import Optimizer

from spacy_metaphor import schema, scoring


def evaluations(
    nlp: Language,
    optimizer: Optimizer,
    batches: Iterable[list[Example]],
    evaluate: Callable[[], tuple[float, dict[str, Any]]],
    every: int,
    patience: int = 0,
    max_steps: int = 0,
) -> Iterator[tuple[float, dict[str, Any], bool]]:
    """Train, and pause after the first step and then `every` so many.

    Each pause gives what `evaluate` returned, and whether that score is the best so far.
    """
    training = nlp.config.interpolate()["training"]
    steps = train_while_improving(
        nlp,
        optimizer,
        ((0, batch) for batch in batches),
        evaluate,
        dropout=training["dropout"],
        accumulate_gradient=training["accumulate_gradient"],
        eval_frequency=every,
        patience=patience,
        max_steps=max_steps,
        exclude=[],
        annotating_components=[],
        before_update=None,
    )
    for _, info, is_best in steps:
        if is_best is not None:
            yield info["score"], info["other_scores"], is_best


def tag_examples(nlp: Language, examples: list[Example]) -> list[Example]:
    docs = nlp.pipe(example.predicted.copy() for example in examples)
    return [Example(doc, example.reference) for doc, example in zip(docs, examples, strict=True)]


def scored_columns(nlp: Language, examples: list[Example]) -> list[np.ndarray]:
    """For each annotated word: its label, the pipeline's, and the number of its example."""
    gold, labels = scoring.gold_and_predicted(tag_examples(nlp, examples), schema.IS_METAPHOR)
    sentences = np.repeat(np.arange(len(examples)), [len(eg.reference) for eg in examples])
    return [column[~np.isnan(gold)] for column in (gold, labels, sentences)]
