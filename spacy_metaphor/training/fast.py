"""Trains a spaCy config's transformer tagger with the torch loop, and saves the pipeline."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.util import load_config, resolve_dot_names
from thinc.api import Config

from .. import scoring
from ..errors import InputError, MetaphorError
from ..pipeline.devices import torch_device
from ..pipeline.loading import load_pipeline
from ..runtime.folder import TOKENIZER, read_model
from ..runtime.heads import INSIDE, WORD
from ..runtime.pieces import plain_tokenizer
from ..tables.saving import replacing_files
from .export import calibrated_weights, unpack
from .items import Item, read_items
from .loop import Settings, Trainer
from .parts import Parts, find_parts

_REPORTS = 12


def _start_pipeline(config: Config, encoder_from: Path | None) -> Language:
    """The config's new pipeline. An exported model lends it its encoder and like-named heads."""
    if encoder_from is None or (encoder_from / "config.cfg").exists():
        return init_nlp(config)
    from transformers import PreTrainedTokenizerFast

    model = read_model(encoder_from)
    encoder, tokenizer = (
        unpack(model, padded=True),
        plain_tokenizer(model.files[TOKENIZER].decode()),
    )
    with tempfile.TemporaryDirectory() as folder:
        encoder.save_pretrained(folder)
        PreTrainedTokenizerFast(
            tokenizer_object=tokenizer,
            pad_token=tokenizer.id_to_token(encoder.config.pad_token_id),
            model_max_length=model.meta["max_pieces"],
            model_input_names=["input_ids", "attention_mask"],
        ).save_pretrained(folder)
        nlp = init_nlp(config.merge({"vars": {"encoder": folder}}))
    parts = find_parts(nlp)
    weights, lent, heads = parts.weights, calibrated_weights(model), parts.tagger.heads
    for name, columns in heads.columns.items():
        if model.heads.labels.get(name) == heads.labels[name]:
            weights[columns] = lent[model.heads.columns[name]]
    parts.store(weights)
    return nlp


def _copy_encoder(pipeline: Path, parts: Parts) -> None:
    source = find_parts(load_pipeline(pipeline))
    shapes = [[p.shape for p in each.encoder.parameters()] for each in (source, parts)]
    if shapes[0] != shapes[1] or source.tokenizer.get_vocab() != parts.tokenizer.get_vocab():
        raise InputError(pipeline, None, "it was trained from another encoder than the config's")
    parts.encoder.load_state_dict(source.encoder.state_dict())


def _fit_thresholds(nlp: Language, trainer: Trainer, dev: list[Item], report: Callable) -> None:
    """From each word's own score. `export --dev` fits a better one to whole expressions."""
    (targets, logits), heads = trainer.predict(dev), trainer.heads
    layers = {
        WORD: ("metaphor", "fitted_threshold"),
        INSIDE: ("inside", "fitted_expression_threshold"),
    }
    nlp.meta["performance"] = {}
    for name, (prefix, key) in layers.items():
        if name in heads and not np.isnan(gold := targets[:, heads.columns[name].stop - 1]).all():
            gold, scores = gold.astype(float).clip(0, 1), scoring.sigmoid(heads.odds(logits, name))
            find_parts(nlp).tagger.cfg[key] = threshold = scoring.fit_threshold(gold, scores)
            result = scoring.prf(gold, scores >= threshold)
            report(f"development F1 {100 * result['f']:.1f} at threshold {threshold:.2f} ({name})")
            nlp.meta["performance"] |= {f"{prefix}_{k}": value for k, value in result.items()}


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
    `encoder_from` is a trained pipeline, in any language, that gives only the encoder's weights;
    or an exported model, which takes the place of `vars.encoder` and gives its heads too.
    """
    config = load_config(config_path, overrides=overrides)
    if "fast_training" not in config:
        raise InputError(config_path, None, "it has no [fast_training] block")
    device = torch_device(gpu_id)
    nlp = _start_pipeline(config, encoder_from)
    config = nlp.config.interpolate()
    settings = Settings(**config["fast_training"])
    if start is not None:
        if settings.keep < 1:
            raise MetaphorError("--start averages weights, so it needs fast_training.keep = 1.0.")
        nlp = load_pipeline(start)
    parts = find_parts(nlp)
    if encoder_from is not None and (encoder_from / "config.cfg").exists():
        _copy_encoder(encoder_from, parts)
    training = config["training"]
    corpora = resolve_dot_names(config, [training["train_corpus"], training["dev_corpus"]])
    train, dev = (read_items(corpus, nlp, parts.tokenizer, parts.window) for corpus in corpora)
    if not dev:
        raise MetaphorError("The development corpus has no annotated word.")
    report(f"{len(train):,} windows, {sum(len(item.pieces.ids) for item in train):,} pieces")

    parts.encoder.to(device)
    trainer = Trainer(
        parts.encoder,
        parts.weights,
        parts.tagger.heads,
        settings,
        positive_weight=parts.tagger.positive_weight,
        pooling=parts.pooling,
    )
    weights = [*parts.encoder.parameters(), *trainer.head.parameters()]
    before = [(weight, weight.detach().clone()) for weight in weights] if start else []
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
    _fit_thresholds(nlp, trainer, dev, report)
    parts.encoder.cpu()
    parts.store(trainer.weights)
    with replacing_files(output) as draft:
        nlp.to_disk(draft)
