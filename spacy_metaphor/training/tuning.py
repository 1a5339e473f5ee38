"""Two ways to train an exported model further on a few labels. Neither calibrates the result."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from spacy.tokens import Doc

from .. import schema
from ..pipeline.loading import blank_pipeline
from ..pipeline.targets import teaching_targets, weighted_loss
from ..runtime.engine import Engine
from ..runtime.expressions import Decision
from ..runtime.folder import TOKENIZER, ExportedModel
from ..runtime.heads import WORD, Heads
from ..runtime.pieces import plain_tokenizer
from .export import pack, unpack
from .items import make_items, word_targets
from .loop import Settings, Trainer
from .reader import Passage, gold_passages

#: How hard the heads' weights, and their biases, are pulled towards the old ones.
_PULL, _BIAS_PULL = 10.0, 0.01
_SETTINGS = Settings(epochs=4, learn_rate=2e-4, batch_pieces=384, first_trained=1)
_POSITIVE_WEIGHT = 3.0
#: A new label starts as unlikely, until its examples say otherwise.
_NEW_BIAS = -5.0


def with_own_labels(model: ExportedModel, docs: Sequence[Doc]) -> ExportedModel:
    """The model with room for the families and topics of `docs` that its scheme lacks."""
    old, expressions = model.heads, [e for doc in docs for e in schema.get_expressions(doc)]
    labels = dict(old.labels)
    for name in old.attributes:
        given = [e[name] for e in expressions if isinstance(e.get(name), str)]
        labels[name] = list(dict.fromkeys(labels[name] + given))
    new = Heads(labels)
    weights = np.zeros((new.width, model.weights.shape[1]))
    weights[:, -1] = _NEW_BIAS
    for name, columns in old.columns.items():
        weights[new.columns[name]][: columns.stop - columns.start] = model.weights[columns]
    return model.changed(weights=weights, heads=new.labels) if new.width > old.width else model


def _passages(model: ExportedModel, docs: Sequence[Doc]) -> list[Passage]:
    nlp = blank_pipeline(model.meta["lang"])
    return list(gold_passages(nlp, docs, model.meta["window"], model.heads))


def refit_heads(model: ExportedModel, docs: Sequence[Doc]) -> ExportedModel:
    """Logistic regression on the vectors of the unchanged encoder, for each head with labels."""
    engine, passages = Engine(model), _passages(model, docs)
    targets = np.concatenate(list(map(word_targets, passages)))
    known = ~np.isnan(targets).all(1)
    vectors = np.concatenate([engine.encode(passage.window) for passage in passages])[known]
    features, targets = np.c_[vectors, np.ones(len(vectors))], targets[known]
    pulls = np.append(np.full(vectors.shape[1], _PULL), _BIAS_PULL) / len(features)
    change = torch.zeros(model.weights.shape, dtype=torch.float64)
    # The heads have to outweigh a hint that the user's labels contradict.
    hinted = np.zeros((len(known), model.heads.width))
    if "family" in model.heads:
        words = [word for passage in passages for word in passage.window.words]
        model.heads.hints.add_to(hinted[:, model.heads.columns["family"]], words)
    hinted = hinted[known]

    def loss() -> float:
        logits = features @ (model.weights + change.numpy()).T + hinted
        value, gradient = weighted_loss(logits, targets, model.heads, 1.0)
        change.grad = torch.as_tensor(gradient.T @ features + pulls * change.numpy())
        return value + float((pulls * change.numpy() ** 2).sum()) / 2

    torch.optim.LBFGS([change], max_iter=200, line_search_fn="strong_wolfe").step(loss)
    relearnt = WORD in model.heads and not np.isnan(targets[:, model.heads.columns[WORD]]).all()
    decisions = model.decisions | ({WORD: Decision()} if relearnt else {})
    return model.changed(weights=model.weights + change.numpy(), decisions=decisions)


def tune(model: ExportedModel, docs: Sequence[Doc]) -> ExportedModel:
    """Trains the encoder too. Refit the heads first, or their errors will distort the encoder.

    A head with no label at all learns what the model says now, so that it is not forgotten.
    """
    engine, heads, passages = Engine(model), model.heads, _passages(model, docs)
    unlabelled = np.all([np.isnan(passage.targets).all(0) for passage in passages], axis=0)

    def anchored(passage: Passage) -> Passage:
        logits = engine.encode(passage.window) @ model.weights[:, :-1].T + model.weights[:, -1]
        own = teaching_targets(logits, heads)
        return replace(passage, targets=np.where(unlabelled, own, passage.targets))

    tokenizer = plain_tokenizer(model.files[TOKENIZER].decode())
    items = make_items(map(anchored, passages) if unlabelled.any() else passages, tokenizer)
    weight = 1.0 if WORD in heads and unlabelled[heads.columns[WORD].start] else _POSITIVE_WEIGHT
    encoder, pooling = unpack(model), model.meta["pooling"]
    trainer = Trainer(
        encoder, model.weights, heads, _SETTINGS, positive_weight=weight, pooling=pooling
    )
    for _ in trainer.run(items):
        pass
    return pack(encoder, model, dither=True, weights=trainer.weights)
