"""Scores a pipeline from `spacy train` on the labelled words of a FLAVORS split."""

from pathlib import Path
from typing import Annotated

import srsly
from typer import Argument, Option

from spacy_metaphor.evaluation.tagged import summarise
from spacy_metaphor.pipeline.devices import use_gpu
from spacy_metaphor.pipeline.loading import load_pipeline
from spacy_metaphor.training.instances import configure_reader

from ._training import scored_columns


def main(
    model: Annotated[Path, Argument(help="A trained pipeline.")],
    corpus: Annotated[Path, Argument(help="A DocBin of instances.")],
    gpu_id: Annotated[int, Option(help="-1 for the CPU.")] = -1,
) -> None:
    """Print the scores as JSON. Unlike `evaluate`, this spends no pass on an unlabelled word."""
    use_gpu(gpu_id)
    nlp = load_pipeline(model)
    examples = list(configure_reader(corpus)(nlp))
    print(srsly.json_dumps(summarise(*scored_columns(nlp, examples))))
