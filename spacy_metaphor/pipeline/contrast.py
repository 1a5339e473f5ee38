"""`metaphor_contrast`: the trainable component that reads each word's two senses."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from .. import annotations, scoring
from ..models.contrast import get_network
from ..models.contrast_inputs import SenseAttributes, score_only
from .tagger import DEFAULT_SETTINGS, MetaphorTagger, aligned_targets

DEFAULT_MODEL = {
    "@architectures": "spacy_metaphor.Contrast.v1",
    "name": "FacebookAI/xlm-roberta-base",
}


class MetaphorContrast(MetaphorTagger):
    """Learns to tag metaphors from each word's sentence, basic sense and contextual sense.

    Sets `token._.is_metaphor`, `token._.metaphor_score` and `doc.spans["metaphor"]`.

        nlp.add_pipe("metaphor_senses")
        nlp.add_pipe("metaphor_contrast")

    `basic_attribute` and `contextual_attribute` name the token attributes that hold the senses.
    """

    def read_senses(self, basic: str | None, contextual: str | None) -> None:
        """Take senses from these token attributes. With None, the model sees the word alone."""
        for node in self._contrast_nodes():
            node.attrs["senses"] = SenseAttributes(basic, contextual)

    def _contrast_nodes(self) -> list[Model]:
        return [node for node in self.model.walk() if node.name == "contrast"]

    def finish_update(self, sgd: Optimizer) -> None:
        if self.model.ops.name == "cupy" and type(sgd) is Optimizer:
            for node in self._contrast_nodes():
                get_network(node).update_together((node.id, "encoder"), sgd)
        super().finish_update(sgd)

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        """Learn from a batch. Only annotated words cost encoder passes."""
        examples = list(examples)
        validate_examples(examples, "MetaphorContrast.update")
        metas = [annotations.get_meta(example.predicted) for example in examples]
        try:
            for example in examples:
                score_only(example.predicted, np.flatnonzero(~np.isnan(aligned_targets(example))))
            return super().update(examples, **kwargs)
        finally:
            for example, meta in zip(examples, metas, strict=True):
                annotations.set_meta(example.predicted, meta)


@Language.factory(
    "metaphor_contrast",
    assigns=annotations.TAGGER_ASSIGNS,
    default_config={
        "model": DEFAULT_MODEL,
        "basic_attribute": annotations.BASIC_SENSE,
        "contextual_attribute": annotations.CONTEXTUAL_SENSE,
        **DEFAULT_SETTINGS,
    },
    default_score_weights=dict(scoring.SCORE_WEIGHTS),
)
def make_contrast(
    nlp: Language,
    name: str,
    model: Model,
    basic_attribute: str | None,
    contextual_attribute: str | None,
    positive_weight: float,
    threshold: float | None,
    scorer: Callable | None,
) -> MetaphorContrast:
    pipe = MetaphorContrast(
        nlp.vocab, model, name, positive_weight=positive_weight, threshold=threshold, scorer=scorer
    )
    pipe.read_senses(basic_attribute, contextual_attribute)
    return pipe
