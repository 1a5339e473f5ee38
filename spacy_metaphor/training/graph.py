"""Writes a BERT-style encoder as an ONNX graph of ONNX Runtime's fused operators.

The graph is built from the weights rather than traced, so attention is always fused and every
initialiser is named after its parameter. It reads one unpadded window.
"""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from .layout import Block, blocks, first_position

#: Without VNNI, a CPU adds pairs of byte products in 16 bits. 2 * 255 * 63 cannot overflow that.
_MATRIX_LIMIT = 63
_TABLE_LIMIT = 127
_FUSED = "com.microsoft"


class _Builder:
    def __init__(self, encoder: Any, quantise: bool, dither: bool) -> None:
        self.noise = np.random.default_rng(0) if dither else None
        self.config, self.quantise = encoder.config, quantise
        self.weights = {k: v.detach().cpu().float().numpy() for k, v in encoder.named_parameters()}
        self.epsilon = getattr(self.config, "layer_norm_eps", 1e-12)
        self.nodes: list[Any] = []
        self.initialisers: list[Any] = []
        self.parameters: dict[str, dict[str, Any]] = {}

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: Any, name: str | None = None) -> str:
        name = name or f"constant_{len(self.initialisers)}"
        self.initialisers.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def parameter(self, name: str, limit: int | None = None, transposed: bool = False) -> str:
        """Store a parameter. With a `limit`, each of its rows is rounded to whole numbers."""
        value, scale_name = self.weights[name], None
        if limit and self.quantise:
            scale = np.maximum(np.abs(value).max(axis=1), 1e-12) / limit
            noise = self.noise.uniform(-0.5, 0.5, value.shape) if self.noise else 0
            value = np.rint(value / scale[:, None] + noise).clip(-limit, limit).astype("int8")
            scale_name = self.constant(scale, f"{name}.scale")
        self.parameters[name] = {"parameter": name, "scale": scale_name, "transposed": transposed}
        return self.constant(value.T if transposed else value, name)

    def _linear(self, name: str) -> tuple[str, str]:
        weight = self.parameter(f"{name}.weight", _MATRIX_LIMIT, transposed=True)
        return weight, self.parameter(f"{name}.bias")

    def attention(self, x: str, names: tuple[str, ...], heads: int) -> str:
        # The runtime joins the queries', keys' and values' weights once, when it loads the graph.
        weights, biases = zip(*map(self._linear, names), strict=True)
        weight, bias = self.node("Concat", *weights, axis=1), self.node("Concat", *biases, axis=0)
        if not self.quantise:
            return self.node("Attention", x, weight, bias, domain=_FUSED, num_heads=heads)
        scales = self.node("Concat", *(f"{name}.scale" for name in weights), axis=0)
        rounded, scale, zero = outputs = [f"{x}.{part}" for part in ("rounded", "scale", "zero")]
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [x], outputs))
        inputs = (rounded, weight, bias, scale, scales, "", zero)
        return self.node("QAttention", *inputs, domain=_FUSED, num_heads=heads)

    def dense(self, x: str, name: str) -> str:
        weight, bias = self._linear(name)
        if not self.quantise:
            return self.node("Add", self.node("MatMul", x, weight), bias)
        inputs = (x, weight, f"{weight}.scale", "", bias)
        return self.node("DynamicQuantizeMatMul", *inputs, domain=_FUSED)

    def add_and_norm(self, x: str, other: str, name: str) -> str:
        gain, bias = self.parameter(f"{name}.weight"), self.parameter(f"{name}.bias")
        # The runtime's fused SkipLayerNormalization is several times slower than these two.
        total = self.node("Add", x, other)
        return self.node("LayerNormalization", total, gain, bias, epsilon=self.epsilon)

    def embeddings(self, ids: str) -> str:
        # Whatever does not depend on the ids comes first, so that the runtime does it only once.
        table = self.parameter("embeddings.word_embeddings.weight", _TABLE_LIMIT)
        words = self.node("Gather", table, ids)
        if self.quantise:
            scales = self.node("Unsqueeze", f"{table}.scale", self.constant([-1]))
            words = self.node("Cast", words, to=TensorProto.FLOAT)
            words = self.node("Mul", words, self.node("Gather", scales, ids))
        places = self.parameter("embeddings.position_embeddings.weight")
        if (types := "embeddings.token_type_embeddings.weight") in self.weights:
            first_type = self.node("Gather", self.parameter(types), self.constant(0))
            places = self.node("Add", places, first_type)
        first, last = first_position(self.config), self.config.max_position_embeddings
        places = self.node("Slice", places, self.constant([first]), self.constant([last]))
        places = self.node("Slice", places, self.constant([0]), self.node("Shape", ids, start=1))
        return self.add_and_norm(words, places, "embeddings.LayerNorm")

    def _drop_dead_units(self, block: Block) -> int:
        """Leave out the heads or neurons that pruning zeroed. Returns how many remain."""
        output = self.weights[f"{block.output}.weight"]
        alive = output.any(axis=0).reshape(-1, block.unit).any(axis=1)
        rows = alive.repeat(block.unit)
        for name, axis in block.sliced_parameters():
            self.weights[name] = self.weights[name].compress(rows, axis)
        return int(alive.sum())

    def block(self, x: str, block: Block) -> str:
        units = self._drop_dead_units(block)
        if block.is_attention:
            inner = self.attention(x, block.inputs, units)
        else:
            # FastGelu is within 0.0005 of Gelu, which is far less than a step of int8.
            gelu = "FastGelu" if self.quantise else "Gelu"
            inner = self.node(gelu, self.dense(x, *block.inputs), domain=_FUSED)
        return self.add_and_norm(self.dense(inner, block.output), x, block.norm)


def build_graph(
    encoder: Any, quantise: bool, dither: bool = False
) -> tuple[bytes, dict[str, dict[str, Any]]]:
    """The ONNX file, and a map from its initialisers to the encoder's parameters.

    `dither` is for weights that were quantised before: plain rounding would undo small updates.
    """
    builder = _Builder(encoder, quantise, dither)
    x = builder.embeddings("input_ids")
    for block in blocks(encoder.config):
        x = builder.block(x, block)
    shape = [1, "pieces", encoder.config.hidden_size]
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, shape[:2])],
        [helper.make_tensor_value_info(x, TensorProto.FLOAT, shape)],
        builder.initialisers,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
    return model.SerializeToString(), builder.parameters


def read_weights(graph: bytes, parameters: dict[str, dict[str, Any]]) -> dict[str, np.ndarray]:
    """The encoder's parameters, as floats, from what `build_graph` returned."""
    initialisers = onnx.load_from_string(graph).graph.initializer
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in initialisers}
    weights = {}
    for name, entry in parameters.items():
        value = (stored[name].T if entry["transposed"] else stored[name]).astype("float32")
        scale = stored[entry["scale"]][:, None] if entry["scale"] else 1
        weights[entry["parameter"]] = value * scale
    return weights
