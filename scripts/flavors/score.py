"""Scores a pipeline from `spacy train` on the labelled words of one of the experiment's splits."""

from pathlib import Path
from typing import Annotated

import numpy as np
import srsly
from typer import Argument, Option, run

from spacy_metaphor import schema, scoring
from spacy_metaphor.evaluation.protocols import summarise
from spacy_metaphor.pipeline.devices import use_gpu
from spacy_metaphor.pipeline.loading import load_pipeline
from spacy_metaphor.training.instances import configure_reader


def command(
    model: Annotated[Path, Argument(help="A trained pipeline.")],
    corpus: Annotated[Path, Argument(help="A DocBin of instances.")],
    gpu_id: Annotated[int, Option(help="-1 for the CPU.")] = -1,
) -> None:
    """Print the scores as JSON. Unlike `evaluate`, this spends no pass on an unlabelled word."""
    use_gpu(gpu_id)
    nlp = load_pipeline(model)
    examples = list(configure_reader(corpus)(nlp))
    for example, doc in zip(examples, nlp.pipe(eg.predicted for eg in examples), strict=True):
        example.predicted = doc
    gold, labels = scoring.gold_and_predicted(examples, schema.IS_METAPHOR)
    sentences = np.repeat(np.arange(len(examples)), [len(eg.reference) for eg in examples])
    print(srsly.json_dumps(summarise(gold, labels, sentences)))


if __name__ == "__main__":
    run(command)
