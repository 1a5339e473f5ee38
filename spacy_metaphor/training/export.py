"""Turns a trained transformer tagger into an exported model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc

from .. import schema, scoring
from ..errors import MetaphorError
from ..evaluation.tagged import layer_scores, tag_running_text, tag_texts
from ..matching import is_fully_judged, judge_candidates
from ..pipeline.loading import blank_pipeline
from ..pipeline.metaphor import Metaphor
from ..runtime import folder
from ..runtime.expressions import Decision
from ..runtime.folder import ExportedModel
from ..runtime.heads import INSIDE, WORD
from ..runtime.hints import Hints
from ..senses.lexicon import load_lexicon
from .graph import build_graph, read_weights
from .layout import max_pieces
from .parts import find_parts

#: The threshold under which calibration looks at would-be expressions.
_LOWEST_CANDIDATE = 0.2
#: In development text, a model must find from one to this many expressions for each true one.
_MOST_FOUND = 1.1


def pack(
    encoder: Any, model: ExportedModel, quantise: bool = True, dither: bool = False, **changes: Any
) -> ExportedModel:
    """`model` with a `transformers` encoder in place of its own, and `changes` made."""
    graph, parameters = build_graph(encoder, quantise, dither)
    config = {key: value for key, value in encoder.config.to_dict().items() if key[0] != "_"}
    return replace(model, files=model.files | {folder.ENCODER: graph}).changed(
        max_pieces=max_pieces(encoder.config),
        encoder_config=config,
        initialisers=parameters,
        **changes,
    )


def unpack(model: ExportedModel, padded: bool = False) -> Any:
    """A trainable encoder. If `padded`, zeros stand for pruned units, so that it can be saved."""
    from transformers import AutoConfig, AutoModel

    encoder = AutoModel.from_config(AutoConfig.for_model(**model.meta["encoder_config"]))
    weights = read_weights(model.files[folder.ENCODER], model.meta["initialisers"])
    for name, value in weights.items():
        parameter = encoder.get_parameter(name)
        if padded:
            value = np.pad(value, [(0, n) for n in np.subtract(parameter.shape, value.shape)])
        # A pruned layer is smaller than its config says, so this is not `load_state_dict`.
        parameter.data = torch.tensor(value).contiguous()
    return encoder


def calibrated_weights(model: ExportedModel) -> np.ndarray:
    """The heads' weights, with the word head's calibration folded in."""
    weights = model.weights.copy()
    if decision := model.decisions.get(WORD):
        weights[model.heads.columns[WORD]] *= decision.scale
        weights[model.heads.columns[WORD], -1] += decision.shift
    return weights


def as_pipeline(model: ExportedModel, expression_threshold: float | None = None) -> Language:
    """A blank pipeline that tags with a model that need not be on disk."""
    nlp = blank_pipeline(model.meta["lang"])
    config = {"model_path": model.source, "expression_threshold": expression_threshold}
    component = nlp.add_pipe("metaphor", config=config)
    assert isinstance(component, Metaphor)
    component.use(model)
    return nlp


def calibrate(
    model: ExportedModel, head: str, gold: np.ndarray, scores: np.ndarray
) -> ExportedModel:
    """The model with a head's calibration and threshold fitted to its scores on held-out text."""
    (scale, shift, threshold), old = scoring.fit_decision(gold, scores), model.decisions[head]
    fitted = Decision(old.scale * scale, old.shift * scale + shift, threshold)
    return model.changed(decisions=model.decisions | {head: fitted})


def _calibrate_expressions(model: ExportedModel, passages: Sequence[Doc]) -> ExportedModel:
    """Counts are what users publish, so the threshold may not distort them for the sake of F1."""

    def judged(docs: Sequence[Doc]) -> tuple[np.ndarray, np.ndarray]:
        return judge_candidates(tag_texts(as_pipeline(model, _LOWEST_CANDIDATE), docs))

    # Passages that were picked for their words are richer in metaphor than ordinary text.
    ordinary = [doc for doc in passages if schema.get_meta(doc).get("pick") != "keyword"]
    model = calibrate(model, INSIDE, *judged(ordinary or passages))
    gold, scores = judged(passages)
    ranked, true = np.append(np.sort(scores)[::-1], 0), int(gold.sum())
    low, high = ranked[min(int(_MOST_FOUND * true), len(scores))], ranked[true - 1]
    fitted = float(np.clip(model.decisions[INSIDE].threshold, low, high or 1))
    # Recall is lower in unfamiliar text, so the lowest threshold allowed wins if it costs nothing.
    threshold = max(float(low) or fitted, fitted, key=lambda t: scoring.prf(gold, scores >= t)["f"])
    decision = replace(model.decisions[INSIDE], threshold=threshold)
    return model.changed(decisions=model.decisions | {INSIDE: decision})


def calibrate_layers(model: ExportedModel, dev: Sequence[Doc]) -> ExportedModel:
    """Calibrate each layer that `dev` has labels for."""
    start = model
    words = [
        doc for doc in dev if any(v is not None for v in schema.get_column(doc, schema.IS_METAPHOR))
    ]
    if WORD in model.heads and words:
        gold, scores, _ = layer_scores(tag_running_text(as_pipeline(model), words))
        scoring.check_both_classes(gold, "The development data")
        model = calibrate(model, WORD, gold, scores)
    if INSIDE in model.heads and (passages := list(filter(is_fully_judged, dev))):
        model = _calibrate_expressions(model, passages)
    if model is start:
        raise MetaphorError("The development data has no labels of the kind that the model gives.")
    return model


def with_hints(model: ExportedModel) -> ExportedModel:
    """The model with the families that its language's lexicon gives each word."""
    labels = model.heads.labels.get("family", [])
    found = load_lexicon(model.meta["lang"]).families() if labels else {}
    places = {
        word: [n for n, name in enumerate(labels) if name in own] for word, own in found.items()
    }
    hints = {folder.HINTS: Hints.encode(places)} if places else {}
    return replace(model, files=model.files | hints).changed()


def export(nlp: Language, dev: Sequence[Doc] | None = None, quantise: bool = True) -> ExportedModel:
    """The pipeline's tagger. Without `dev`, it keeps its own scores and thresholds."""
    parts = find_parts(nlp)
    model = pack(
        parts.encoder,
        ExportedModel({folder.TOKENIZER: parts.tokenizer.to_str().encode()}),
        quantise,
        weights=parts.weights,
        decisions=parts.tagger.decisions,
        lang=nlp.lang,
        window=parts.window,
        pooling=parts.pooling,
        heads=parts.tagger.heads.labels,
    )
    model = with_hints(model)
    return model if dev is None else calibrate_layers(model, dev)
