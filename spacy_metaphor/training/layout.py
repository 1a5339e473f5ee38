"""Where the encoders that can be exported keep their parameters."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# A layer's prefix, then the input layers, output layer and norm of each of its two blocks.
_BERT = (
    "encoder.layer",
    "attention.self.query attention.self.key attention.self.value"
    " attention.output.dense attention.output.LayerNorm",
    "intermediate.dense output.dense output.LayerNorm",
)
_DISTILBERT = (
    "transformer.layer",
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm",
    "ffn.lin1 ffn.lin2 output_layer_norm",
)
_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
MODEL_TYPES = {"bert": _BERT, **dict.fromkeys(_ROBERTAS, _BERT), "distilbert": _DISTILBERT}


@dataclass(frozen=True)
class Block:
    """Half a layer: attention, whose units are heads, or feed-forward, whose units are neurons."""

    inputs: tuple[str, ...]
    output: str
    norm: str
    #: How many of the inputs' rows make one unit.
    unit: int

    @property
    def is_attention(self) -> bool:
        return len(self.inputs) > 1

    def sliced_parameters(self) -> list[tuple[str, int]]:
        """The parameters that shrink when a unit goes, and along which axis."""
        rows = [(f"{name}.{kind}", 0) for name in self.inputs for kind in ("weight", "bias")]
        return [*rows, (f"{self.output}.weight", 1)]


def blocks(config: Any) -> Iterator[Block]:
    prefix, *halves = MODEL_TYPES[config.model_type]
    units = (config.hidden_size // config.num_attention_heads, 1)
    for layer in range(config.num_hidden_layers):
        for names, unit in zip(halves, units, strict=True):
            *inputs, output, norm = (f"{prefix}.{layer}.{name}" for name in names.split())
            yield Block(tuple(inputs), output, norm, unit)


def activation(config: Any) -> str:
    return getattr(config, "hidden_act", None) or config.activation


def first_position(config: Any) -> int:
    return config.pad_token_id + 1 if config.model_type in _ROBERTAS else 0


def max_pieces(config: Any) -> int:
    return config.max_position_embeddings - first_position(config)
