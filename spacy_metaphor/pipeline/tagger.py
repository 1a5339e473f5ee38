"""`metaphor_tagger`: the trainable component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate, to_numpy

from .. import schema, scoring
from ..errors import MetaphorError
from ..text.reading import word_mask

DEFAULT_MODEL = {
    "@architectures": "spacy_metaphor.Tagger.v1",
    "tok2vec": {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "pretrained_vectors": None,
        "width": 96,
        "depth": 4,
        "embed_size": 10000,
        "window_size": 1,
        "maxout_pieces": 3,
        "subword_features": True,
    },
}
DEFAULT_SETTINGS = {
    "positive_weight": 2.0,
    "threshold": None,
    "scorer": {"@scorers": "spacy_metaphor.scorer.v1"},
}


def aligned_targets(example: Example) -> np.ndarray:
    """The target of each predicted token. NaN, for no loss, on unannotated words and non-words."""
    targets = schema.get_targets(example.reference)
    aligned = scoring.project(targets, example.reference, example.predicted)
    return np.where(word_mask(example.predicted), aligned, np.nan)


def weighted_loss(
    logits: np.ndarray, targets: np.ndarray, positive_weight: float
) -> tuple[float, np.ndarray]:
    """Class-weighted cross-entropy, averaged over the words with a target, and its gradient."""
    known = ~np.isnan(targets)
    share = known / max(known.sum(), 1)
    positive = positive_weight * np.nan_to_num(targets) * share
    negative = (1 - np.nan_to_num(targets)) * share
    loss = positive @ np.logaddexp(0, -logits) + negative @ np.logaddexp(0, logits)
    gradient = (positive + negative) * scoring.sigmoid(logits) - positive
    return float(loss), gradient.astype("float32")


class MetaphorTagger(TrainablePipe):
    """Learns to tag metaphors with a model that gives each Doc a `(tokens, 1)` array of logits.

    Sets `token._.is_metaphor`, `token._.metaphor_score` and `doc.spans["metaphor"]`.

        nlp.add_pipe("metaphor_tagger", config={"positive_weight": 3.0})

    Unless `threshold` is set, the first evaluation after an update fits it. In `spacy train` that
    is the development set. A loaded pipeline never refits, so scoring a test set changes nothing.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "metaphor_tagger",
        *,
        positive_weight: float = 2.0,
        threshold: float | None = None,
        scorer: Callable[..., dict[str, Any]] | None = scoring.score_examples,
    ) -> None:
        scoring.check_threshold(threshold)
        if positive_weight <= 0:
            raise MetaphorError(f"positive_weight must be above 0, not {positive_weight}.")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg = {"fitted_threshold": 0.5}
        self.positive_weight = positive_weight
        self.fixed_threshold = threshold
        self._threshold_is_stale = False

    @property
    def threshold(self) -> float:
        return self.fixed_threshold or self.cfg["fitted_threshold"]

    def predict(self, docs: Iterable[Doc]) -> list[np.ndarray]:
        """Each Doc's scores. Punctuation and whitespace score 0."""
        docs = list(docs)
        filled = [doc for doc in docs if len(doc)]
        outputs = iter(self.model.predict(filled) if filled else [])
        return [
            scoring.sigmoid(to_numpy(next(outputs))[:, 0].astype(float)) * word_mask(doc)
            if len(doc)
            else np.empty(0)
            for doc in docs
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[np.ndarray]) -> None:
        for doc, doc_scores in zip(docs, scores, strict=True):
            schema.set_predictions(doc, doc_scores, doc_scores >= self.threshold)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "MetaphorTagger.update")
        if not any(len(example.predicted) for example in examples):
            return losses
        set_dropout_rate(self.model, drop)
        # A listener must get the very batch that its encoder saw, empty Docs included.
        logits, backprop = self.model.begin_update([example.predicted for example in examples])
        loss, gradients = self.get_loss(examples, logits)
        backprop(gradients)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        self._threshold_is_stale = True
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Sequence[Any]) -> tuple[float, Any]:
        targets = [aligned_targets(example) for example in examples]
        logits = np.concatenate([to_numpy(doc_logits).ravel() for doc_logits in scores])
        loss, gradient = weighted_loss(logits, np.concatenate(targets), self.positive_weight)
        parts = np.split(gradient[:, None], np.cumsum([len(part) for part in targets])[:-1])
        return loss, [self.model.ops.asarray2f(part) for part in parts]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        # `validate_get_examples` would read the whole corpus, which can be millions of words.
        validate_get_examples(lambda: list(islice(get_examples(), 10)), "MetaphorTagger.initialize")
        annotated = (eg for eg in get_examples() if not np.isnan(aligned_targets(eg)).all())
        sample = [example.predicted for example in islice(annotated, 10)]
        if not sample:
            raise MetaphorError(
                f"'{self.name}' has no annotated word to train on: token._.is_metaphor and "
                "token._.metaphor_score are None everywhere. Save the corpus with "
                "DocBin(store_user_data=True), and leave max_length and gold_preproc off in "
                "spacy.Corpus.v1, because they drop the labels."
            )
        self.model.initialize(X=sample)

    def fit_threshold(self, examples: Sequence[Example]) -> None:
        """Fit the threshold on tagged development examples, and relabel them with it."""
        gold, scores = scoring.gold_and_predicted(examples, schema.SCORE)
        self.cfg["fitted_threshold"] = scoring.fit_threshold(gold, scores)
        self._threshold_is_stale = False
        docs = [example.predicted for example in examples]
        self.set_annotations(docs, (schema.get_numbers(d, schema.SCORE) for d in docs))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        if self._threshold_is_stale:
            self.fit_threshold(examples)
        return self.scorer(examples, **kwargs) if self.scorer else {}


@Language.factory(
    "metaphor_tagger",
    assigns=schema.TAGGER_ASSIGNS,
    default_config={"model": DEFAULT_MODEL, **DEFAULT_SETTINGS},
    default_score_weights=dict(scoring.SCORE_WEIGHTS),
)
def make_tagger(
    nlp: Language,
    name: str,
    model: Model,
    positive_weight: float,
    threshold: float | None,
    scorer: Callable | None,
) -> MetaphorTagger:
    return MetaphorTagger(
        nlp.vocab, model, name, positive_weight=positive_weight, threshold=threshold, scorer=scorer
    )
