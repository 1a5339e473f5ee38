"""Finds the encoder, tokenizer and head inside a trained transformer `metaphor_tagger`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from thinc.api import to_numpy
from tokenizers import Tokenizer

from ..errors import MetaphorError
from ..pipeline.tagger import MetaphorTagger
from ..runtime.pieces import POOLINGS, plain_tokenizer
from ..text.windows import DEFAULT_SIZE, WindowSpans
from .layout import MODEL_TYPES, activation


@dataclass(frozen=True)
class Parts:
    tagger: MetaphorTagger
    encoder: Any
    tokenizer: Tokenizer
    pooling: str
    window: int

    @property
    def weights(self) -> np.ndarray:
        """A row for each of the heads' columns: its weights, and then its bias."""
        layer = self.tagger.model.get_ref("head")
        return np.column_stack([to_numpy(layer.get_param(name)) for name in "Wb"])

    def store(self, weights: np.ndarray) -> None:
        layer = self.tagger.model.get_ref("head")
        layer.set_param("W", layer.ops.asarray2f(weights[:, :-1].copy()))
        layer.set_param("b", layer.ops.asarray1f(weights[:, -1].copy()))


def _obstacles(section: str, model: dict[str, Any]) -> list[str]:
    """The config lines that a plain transformer tagger would not have."""
    wanted: list[tuple[str, str, Any, tuple[str, ...]]] = []
    wanted.append((section, "@architectures", model, ("spacy_metaphor.Tagger.v1",)))
    if encoder := model.get("tok2vec"):
        kinds = ["Tok2VecTransformer.v3", "TransformerListener.v1"]
        kinds += ["Tok2VecTransformer.v1", "Tok2VecTransformer.v2"]
        allowed = tuple(f"spacy-transformers.{kind}" for kind in kinds)
        wanted.append((f"{section}.tok2vec", "@architectures", encoder, allowed))
        if pooling := encoder.get("pooling"):
            allowed = tuple(f"reduce_{name}.v1" for name in POOLINGS)
            wanted.append((f"{section}.tok2vec.pooling", "@layers", pooling, allowed))
    return [
        f'[{name}] {key} = "{block.get(key)}" (use "{allowed[0]}" or "{allowed[1]}")'
        if allowed[1:]
        else f'[{name}] {key} = "{block.get(key)}" (use "{allowed[0]}")'
        for name, key, block, allowed in wanted
        if block.get(key) not in allowed
    ]


def find_parts(nlp: Language) -> Parts:
    """The parts of the pipeline's tagger, or an error that names the config lines in the way."""
    taggers = [(name, pipe) for name, pipe in nlp.pipeline if isinstance(pipe, MetaphorTagger)]
    if not taggers:
        raise MetaphorError(f"[nlp] pipeline = {nlp.pipe_names} has no metaphor_tagger.")
    name, tagger = taggers[-1]
    config = nlp.config.interpolate()["components"][name]["model"]
    obstacles = _obstacles(f"components.{name}.model", config)
    if not obstacles:
        section, layers = f"components.{name}.model.tok2vec", list(tagger.model.walk())
        for upstream, pipe in nlp.components:
            if name in getattr(pipe, "listening_components", []):
                section, layers = f"components.{upstream}.model", [pipe.model]  # type: ignore[attr-defined]
        transformer: Any = next(layer for layer in layers if layer.name == "transformer")
        model_type = transformer.transformer.config.model_type
        if model_type not in MODEL_TYPES:
            obstacles.append(
                f'[{section}] name = "{transformer.attrs["name"]}" is of type {model_type} '
                f"(use one of {', '.join(MODEL_TYPES)})"
            )
        elif (function := activation(transformer.transformer.config)) != "gelu":
            obstacles.append(
                f'[{section}.transformer_config] hidden_act = "{function}" (use "gelu")'
            )
    if obstacles:
        raise MetaphorError(
            "This needs a linear head on a transformer. These config lines prevent it:\n  "
            + "\n  ".join(obstacles)
        )
    spans = transformer.attrs["get_spans"]
    return Parts(
        tagger,
        transformer.transformer,
        plain_tokenizer(transformer.tokenizer.backend_tokenizer.to_str()),
        config["tok2vec"]["pooling"]["@layers"].removeprefix("reduce_").removesuffix(".v1"),
        spans.size if isinstance(spans, WindowSpans) else DEFAULT_SIZE,
    )
