"""Turns a trained transformer tagger into an exported model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc

from .. import scoring
from ..evaluation.protocols import score_running_text
from ..pipeline.loading import blank_pipeline
from ..pipeline.metaphor import Metaphor
from ..runtime import folder
from ..runtime.folder import ExportedModel
from .graph import build_graph, read_weights
from .layout import max_pieces
from .parts import find_parts


def pack(
    encoder: Any,
    head: Any,
    tokenizer: bytes,
    meta: dict[str, Any],
    quantise: bool = True,
    dither: bool = False,
) -> ExportedModel:
    """An uncalibrated model from a `transformers` encoder and a `torch.nn.Linear` head."""
    graph, parameters = build_graph(encoder, quantise, dither)
    config = encoder.config.to_dict()
    meta = {
        **meta,
        "format_version": folder.FORMAT_VERSION,
        "max_pieces": max_pieces(encoder.config),
        "calibration": {"scale": 1.0, "shift": 0.0},
        "encoder_config": {key: value for key, value in config.items() if key[0] != "_"},
        "initialisers": parameters,
    }
    model = ExportedModel({folder.ENCODER: graph, folder.TOKENIZER: tokenizer})
    weights = {"weight": head.weight[0].tolist(), "bias": head.bias.item()}
    return model.with_json(folder.HEAD, weights).with_json(folder.META, meta)


def unpack(model: ExportedModel) -> tuple[Any, Any]:
    """A trainable encoder and head, with the calibration folded into the head."""
    from transformers import AutoConfig, AutoModel

    encoder = AutoModel.from_config(AutoConfig.for_model(**model.meta["encoder_config"]))
    weights = read_weights(model.files[folder.ENCODER], model.meta["initialisers"])
    for name, value in weights.items():
        # A pruned layer is smaller than its config says, so this is not `load_state_dict`.
        encoder.get_parameter(name).data = torch.tensor(value).contiguous()
    scale, shift = (model.meta["calibration"][key] for key in ("scale", "shift"))
    head = torch.nn.Linear(len(model.head["weight"]), 1)
    head.weight.data = torch.tensor([model.head["weight"]]) * scale
    head.bias.data = torch.tensor([model.head["bias"] * scale + shift])
    return encoder, head


def as_pipeline(model: ExportedModel) -> Language:
    """A blank pipeline that tags with a model that need not be on disk."""
    nlp = blank_pipeline(model.meta["lang"])
    component = nlp.add_pipe("metaphor", config={"model_path": model.source})
    assert isinstance(component, Metaphor)
    component.use(model)
    return nlp


def calibrate(model: ExportedModel, gold: np.ndarray, scores: np.ndarray) -> ExportedModel:
    """The model with its calibration and threshold fitted to its `scores` on held-out words."""
    scoring.check_both_classes(gold, "The development data")
    scale, shift, threshold = scoring.fit_decision(gold, scores)
    old = model.meta["calibration"]
    fitted = {
        "calibration": {"scale": old["scale"] * scale, "shift": old["shift"] * scale + shift},
        "threshold": threshold,
    }
    return model.with_json(folder.META, {**model.meta, **fitted})


def export(nlp: Language, dev: Sequence[Doc] | None = None, quantise: bool = True) -> ExportedModel:
    """The pipeline's tagger. Without `dev`, it keeps its own scores and threshold."""
    parts = find_parts(nlp)
    meta = {
        "lang": nlp.lang,
        "window": parts.window,
        "pooling": parts.pooling,
        "threshold": parts.tagger.threshold,
    }
    tokenizer = parts.tokenizer.to_str().encode()
    model = pack(parts.encoder, parts.torch_head(), tokenizer, meta, quantise)
    if dev is None:
        return model
    gold, scores, _ = score_running_text(as_pipeline(model), dev)
    return calibrate(model, gold, scores)
