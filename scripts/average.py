"""Moves a trained pipeline's encoder part of the way back to the exported model that it began as.

That gives back some of what the word layer forgot, at little cost to the expressions.
"""

from pathlib import Path

from spacy_metaphor.pipeline.loading import load_pipeline
from spacy_metaphor.runtime.folder import read_model
from spacy_metaphor.training.export import unpack
from spacy_metaphor.training.parts import find_parts


def main(pipeline: Path, start: Path, share: float) -> None:
    """Rewrite PIPELINE, with SHARE of each weight from START."""
    nlp, first = load_pipeline(pipeline), unpack(read_model(start), padded=True)
    for name, weight in find_parts(nlp).encoder.named_parameters():
        weight.data.lerp_(first.get_parameter(name).data, share)
    nlp.to_disk(pipeline)
