"""Trains a spaCy config's transformer tagger with the torch loop, and saves the pipeline."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from spacy.training.initialize import init_nlp
from spacy.util import load_config, resolve_dot_names

from .. import scoring
from ..errors import InputError, MetaphorError
from ..pipeline.devices import torch_device
from ..pipeline.loading import load_pipeline
from .items import read_items
from .loop import Settings, Trainer
from .parts import Parts, find_parts

_REPORTS = 12


def _copy_encoder(pipeline: Path, parts: Parts) -> None:
    source = find_parts(load_pipeline(pipeline))
    shapes = [[p.shape for p in each.encoder.parameters()] for each in (source, parts)]
    if shapes[0] != shapes[1] or source.tokenizer.get_vocab() != parts.tokenizer.get_vocab():
        raise InputError(pipeline, None, "it was trained from another encoder than the config's")
    parts.encoder.load_state_dict(source.encoder.state_dict())


def train_fast(
    config_path: Path,
    output: Path,
    overrides: dict[str, Any],
    gpu_id: int = -1,
    start: Path | None = None,
    encoder_from: Path | None = None,
    report: Callable[[str], None] = print,
) -> None:
    """Run the whole schedule, fit the threshold on the development corpus and save to `output`.

    `start` is a trained pipeline to go on from, in place of the config's new one. The result is
    the mean of its weights before and after, so that a short run forgets little.
    `encoder_from` is a trained pipeline, in any language, that gives only the encoder's weights.
    """
    config = load_config(config_path, overrides=overrides)
    if "fast_training" not in config:
        raise InputError(config_path, None, "it has no [fast_training] block")
    device = torch_device(gpu_id)
    nlp = init_nlp(config)
    config = nlp.config.interpolate()
    settings = Settings(**config["fast_training"])
    if start is not None:
        if settings.keep < 1:
            raise MetaphorError("--start averages weights, so it needs fast_training.keep = 1.0.")
        nlp = load_pipeline(start)
    parts = find_parts(nlp)
    if encoder_from is not None:
        _copy_encoder(encoder_from, parts)
    training = config["training"]
    corpora = resolve_dot_names(config, [training["train_corpus"], training["dev_corpus"]])
    train, dev = (read_items(corpus, nlp, parts.tokenizer, parts.window) for corpus in corpora)
    if not dev:
        raise MetaphorError("The development corpus has no annotated word.")
    report(f"{len(train):,} windows, {sum(len(item.pieces.ids) for item in train):,} pieces")

    parts.encoder.to(device)
    head = parts.torch_head()
    weights = [*parts.encoder.parameters(), *head.parameters()]
    before = [(weight, weight.detach().clone()) for weight in weights] if start else []
    trainer = Trainer(
        parts.encoder,
        head,
        settings,
        positive_weight=parts.tagger.positive_weight,
        pooling=parts.pooling,
    )
    started, losses = time.monotonic(), []
    for step, steps, loss in trainer.run(train, training["seed"]):
        losses.append(loss)
        if step * _REPORTS % steps < _REPORTS:
            seconds = time.monotonic() - started
            report(f"step {step}/{steps}  {seconds:.0f} s  loss {np.mean(losses):.4f}")
            losses.clear()

    for weight, old in before:
        weight.data.lerp_(old, 0.5)
    trainer.refresh_worker()
    gold, logits = trainer.predict(dev)
    scores = scoring.sigmoid(logits)
    threshold = scoring.fit_threshold(gold, scores)
    result = scoring.prf(gold, scores >= threshold)
    report(f"development F1 {100 * result['f']:.1f} at threshold {threshold:.2f}")
    parts.encoder.cpu()
    parts.store_head(head)
    parts.tagger.cfg["fitted_threshold"] = threshold
    nlp.meta["performance"] = {f"metaphor_{key}": value for key, value in result.items()}
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
