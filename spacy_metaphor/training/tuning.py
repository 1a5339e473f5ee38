"""Two ways to train an exported model further on a few labels. Neither calibrates the result."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from ..pipeline.loading import blank_pipeline
from ..pipeline.tagger import aligned_targets
from ..runtime.engine import Engine
from ..runtime.folder import HEAD, META, TOKENIZER, ExportedModel
from ..runtime.pieces import plain_tokenizer
from ..scoring import fit_logistic
from .export import pack, unpack
from .items import make_items
from .loop import Settings, Trainer
from .reader import gold_passages

#: How hard the head's weights, and its bias, are pulled towards the old ones.
_PULL, _BIAS_PULL = 10.0, 0.01
_SETTINGS = Settings(epochs=4, learn_rate=2e-4, batch_pieces=384, first_trained=1)
_POSITIVE_WEIGHT = 3.0


def refit_head(model: ExportedModel, docs: Sequence[Doc]) -> ExportedModel:
    """Logistic regression on the vectors of the unchanged encoder."""
    nlp = blank_pipeline(model.meta["lang"])
    examples = [p.as_example(nlp.vocab) for p in gold_passages(nlp, docs, model.meta["window"])]
    targets = list(map(aligned_targets, examples))
    vectors = Engine(model).vectors(example.predicted for example in examples)
    known = np.concatenate([v[~np.isnan(t)] for v, t in zip(vectors, targets, strict=True)])
    gold = np.concatenate(targets)
    prior = np.array([*model.head["weight"], model.head["bias"]])
    pulls = np.append(np.full(len(prior) - 1, _PULL), _BIAS_PULL)
    features = np.c_[known, np.ones(len(known))]
    *weight, bias = fit_logistic(features, gold[~np.isnan(gold)], prior, pulls).tolist()
    plain = model.with_json(META, {**model.meta, "calibration": {"scale": 1.0, "shift": 0.0}})
    return plain.with_json(HEAD, {"weight": weight, "bias": bias})


def tune(model: ExportedModel, docs: Sequence[Doc]) -> ExportedModel:
    """Trains the encoder too. Refit the head first, or its errors will distort the encoder."""
    passages = gold_passages(blank_pipeline(model.meta["lang"]), docs, model.meta["window"])
    items = make_items(passages, plain_tokenizer(model.files[TOKENIZER].decode()))
    encoder, head = unpack(model)
    trainer = Trainer(
        encoder, head, _SETTINGS, positive_weight=_POSITIVE_WEIGHT, pooling=model.meta["pooling"]
    )
    for _ in trainer.run(items):
        pass
    return pack(encoder, head, model.files[TOKENIZER], model.meta, dither=True)
