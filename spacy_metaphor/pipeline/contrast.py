"""`metaphor_contrast`: the trainable component that reads each word's two senses."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from .. import schema, scoring
from ..errors import MetaphorError
from ..models.contrast import get_network, get_saved
from ..models.contrast_common import common_entries
from ..models.contrast_inputs import SenseAttributes, score_only
from ..senses.lookup import is_installed
from .senses import MetaphorSenses
from .tagger import DEFAULT_SETTINGS, MetaphorTagger
from .targets import aligned_targets

DEFAULT_MODEL = {
    "@architectures": "spacy_metaphor.Contrast.v1",
    "name": "FacebookAI/xlm-roberta-base",
}
SAVED_DEFINITIONS = 75_000


class MetaphorContrast(MetaphorTagger):
    """Learns to tag metaphors from each word's sentence, basic sense and contextual sense.

    Sets `token._.is_metaphor`, `token._.metaphor_score` and `doc.spans["metaphor"]`.

        nlp.add_pipe("metaphor_senses")
        nlp.add_pipe("metaphor_contrast")

    `basic_attribute` and `contextual_attribute` name the token attributes that hold the senses.
    After training behind `metaphor_senses`, it is saved with up to `saved_definitions` of the
    wordnet's definitions already encoded.
    """

    saved_definitions = SAVED_DEFINITIONS

    def read_senses(self, basic: str | None, contextual: str | None) -> None:
        """Take senses from these token attributes. With None, the model sees the word alone."""
        for node in self._contrast_nodes():
            node.attrs["senses"] = SenseAttributes(basic, contextual)

    def _contrast_nodes(self) -> list[Model]:
        return [node for node in self.model.walk() if node.name == "contrast"]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        super().initialize(get_examples, nlp=nlp)
        for _, pipe in nlp.components if nlp else ():
            if isinstance(pipe, MetaphorSenses):
                self.cfg["basic_method"] = pipe.basic  # type: ignore[assignment]

    def encode_definitions(self) -> None:
        """Encode the `saved_definitions` likeliest definitions now. Saving keeps them."""
        for node in self._contrast_nodes():
            self._encode_definitions(node, self.saved_definitions)

    def _encode_definitions(self, node: Model, count: int) -> None:
        entries = common_entries(self.vocab, str(self.cfg.get("basic_method", "ranker")), count)
        node.attrs["saved"] = get_network(node).encode_to_save(entries)

    def _before_saving(self) -> None:
        for node in self._contrast_nodes():
            state = node.attrs["state"]
            if state.network is None:  # It has not run since it was made or loaded.
                continue
            # The work of training bounds that of saving, so that a short trial saves quickly.
            count = min(self.saved_definitions, state.network.trained_definitions)
            reads_wordnet = "basic_method" in self.cfg and node.attrs["senses"] == SenseAttributes()
            useful = reads_wordnet and not state.mark_target and is_installed(str(self.vocab.lang))
            if not get_saved(node).rows and count and useful:
                self._encode_definitions(node, count)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._before_saving()
        super().to_disk(path, exclude=exclude)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._before_saving()
        return super().to_bytes(exclude=exclude)

    def finish_update(self, sgd: Optimizer) -> None:
        if self.model.ops.name == "cupy" and type(sgd) is Optimizer:
            for node in self._contrast_nodes():
                get_network(node).update_together((node.id, "encoder"), sgd)
        super().finish_update(sgd)

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        """Learn from a batch. Only annotated words cost encoder passes."""
        examples = list(examples)
        validate_examples(examples, "MetaphorContrast.update")
        metas = [schema.get_meta(example.predicted) for example in examples]
        try:
            for example in examples:
                targets = aligned_targets(example, self.heads)
                score_only(example.predicted, np.flatnonzero(~np.isnan(targets)))
            return super().update(examples, **kwargs)
        finally:
            for example, meta in zip(examples, metas, strict=True):
                schema.set_meta(example.predicted, meta)


@Language.factory(
    "metaphor_contrast",
    assigns=schema.TAGGER_ASSIGNS,
    default_config={
        "model": DEFAULT_MODEL,
        "basic_attribute": schema.BASIC_SENSE,
        "contextual_attribute": schema.CONTEXTUAL_SENSE,
        "saved_definitions": SAVED_DEFINITIONS,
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
    saved_definitions: int = SAVED_DEFINITIONS,
) -> MetaphorContrast:
    if saved_definitions < 0:
        raise MetaphorError(f"saved_definitions must be 0 or more, not {saved_definitions}.")
    pipe = MetaphorContrast(
        nlp.vocab, model, name, positive_weight=positive_weight, threshold=threshold, scorer=scorer
    )
    pipe.read_senses(basic_attribute, contextual_attribute)
    pipe.saved_definitions = saved_definitions
    return pipe
