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

from .. import matching, schema, scoring
from ..errors import MetaphorError
from ..runtime.engine import Batch
from ..runtime.expressions import Decision
from ..runtime.heads import INSIDE, WORD, Heads
from ..text.reading import read
from .marking import mark, set_candidates
from .targets import aligned_targets, weighted_loss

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


class MetaphorTagger(TrainablePipe):
    """Learns to tag metaphors with a model that gives each Doc its logits, a row a token.

    Sets `token._.is_metaphor`, `token._.metaphor_score` and `doc.spans["metaphor"]`; and
    `doc.spans["metaphor_expressions"]` if the model has that layer.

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
        self.expression_threshold: float | None = None
        self._threshold_is_stale = False

    @property
    def threshold(self) -> float:
        return self.fixed_threshold or self.cfg["fitted_threshold"]

    @property
    def heads(self) -> Heads:
        return Heads(self.model.attrs.get("heads", {WORD: ()}))

    @property
    def decisions(self) -> dict[str, Decision]:
        expressions = self.expression_threshold or self.cfg.get("fitted_expression_threshold", 0.5)
        thresholds = {WORD: self.threshold, INSIDE: expressions}
        return {name: Decision(threshold=t) for name, t in thresholds.items() if name in self.heads}

    def predict(self, docs: Iterable[Doc]) -> list[np.ndarray]:
        """Each Doc's logits, with a row for each token."""
        docs = list(docs)
        filled = [doc for doc in docs if len(doc)]
        outputs = iter(self.model.predict(filled) if filled else [])
        return [
            to_numpy(next(outputs)) if len(d) else np.empty((0, self.heads.width), "f")
            for d in docs
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[np.ndarray]) -> None:
        docs = list(docs)
        readings = [read(doc).by_token() for doc in docs]
        rows = [own[r.whole.indices] for own, r in zip(scores, readings, strict=True)]
        if rows:
            mark(Batch(docs, readings, np.concatenate(rows)), self.heads, self.decisions)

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
        targets = [aligned_targets(example, self.heads) for example in examples]
        logits = np.concatenate(list(map(to_numpy, scores)))
        loss, gradient = weighted_loss(
            logits, np.concatenate(targets), self.heads, self.positive_weight
        )
        parts = np.split(gradient, np.cumsum([len(part) for part in targets])[:-1])
        return loss, [self.model.ops.asarray2f(part) for part in parts]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        # `validate_get_examples` would read the whole corpus, which can be millions of words.
        validate_get_examples(lambda: list(islice(get_examples(), 10)), "MetaphorTagger.initialize")
        annotated = (
            eg for eg in get_examples() if not np.isnan(aligned_targets(eg, self.heads)).all()
        )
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
        """Fit the thresholds on tagged development examples, and relabel them with those."""
        self._threshold_is_stale = False
        docs = [example.predicted for example in examples]
        if WORD in self.heads:
            gold, scores = scoring.gold_and_predicted(examples, schema.SCORE)
            self.cfg["fitted_threshold"] = scoring.fit_threshold(gold, scores)
            for doc in docs:
                schema.set_labels(
                    doc, (schema.get_numbers(doc, schema.SCORE) >= self.threshold).tolist()
                )
        if INSIDE in self.heads:
            candidates = matching.judge_candidates((eg.reference, eg.predicted) for eg in examples)
            self.cfg["fitted_expression_threshold"] = scoring.fit_threshold(*candidates)
            for doc in docs:
                set_candidates(doc, matching.candidates(doc), self.decisions[INSIDE].threshold)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        if self._threshold_is_stale:
            self.fit_threshold(examples)
        scores = self.scorer(examples, **kwargs) if self.scorer else {}
        return scores | matching.score_examples(examples) if INSIDE in self.heads else scores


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
