"""Wraps an encoder's ONNX graph in a loop, so that one call scores many windows.

Dynamic int8 scales activations over a whole tensor, so a batch would make a word's score depend on
other texts. In the loop each window is still alone, and no thread needs the GIL between two.

The `onnx` package takes 0.6 s to import, so the few messages needed are written here. The field
numbers are those of onnx.proto.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any

#: The ids of all windows in one row, each window's length, and what multiplies the hidden states.
IDS, LENGTHS, MATRIX = "looped.ids", "looped.lengths", "looped.matrix"

_FLOAT, _INT64, _BOOL = 1, 7, 9
_VERSION, _GRAPH, _OPSET = 1, 7, 8
_NODE, _INITIALISER, _INPUT, _OUTPUT = 1, 5, 11, 12
_Bytes = bytes | memoryview


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)


def _number(field: int, value: int) -> bytes:
    return _varint(field << 3) + _varint(value)


def _nested(field: int, *parts: _Bytes) -> list[_Bytes]:
    """Left in parts, so that the weights are copied only once."""
    return [_varint(field << 3 | 2), _varint(sum(map(len, parts))), *parts]


def _field(field: int, *parts: _Bytes) -> bytes:
    return b"".join(_nested(field, *parts))


def _fields(message: memoryview) -> Iterator[tuple[int, Any]]:
    """Each field's number, and its content: a number, or bytes."""
    at = 0

    def varint() -> int:
        nonlocal at
        at += 1
        return (byte := message[at - 1]) & 127 | (varint() << 7 if byte > 127 else 0)

    while at < len(message):
        key, value = varint(), varint()
        if key & 7 == 2:
            yield key >> 3, message[at : (at := at + value)]
        else:
            yield key >> 3, value


def _first(message: memoryview, number: int) -> Any:
    return next(content for field, content in _fields(message) if field == number)


def _copy(message: memoryview, numbers: tuple[int, ...]) -> list[_Bytes]:
    kept = ((field, content) for field, content in _fields(message) if field in numbers)
    return [part for field, content in kept for part in _nested(field, content)]


def _node(kind: str, inputs: list[str], output: str, *attribute: _Bytes) -> list[_Bytes]:
    names = [_field(1, name.encode()) for name in inputs]
    own = _nested(5, *attribute) if attribute else []
    return _nested(_NODE, *names, _field(2, output.encode()), _field(4, kind.encode()), *own)


def _value(
    role: int, name: str, element: int, *, scalar: bool = False, sequence: bool = False
) -> bytes:
    """The loop wants its own counter and flag declared as scalars. Nothing else needs a shape."""
    kind = _field(1, _number(1, element), _field(2) if scalar else b"")
    kind = _field(4, _field(1, kind)) if sequence else kind
    return _field(role, _field(1, name.encode()), _field(2, kind))


def _body(graph: memoryview) -> list[_Bytes]:
    """One turn: the next window goes through the encoder and the matrix, and joins the others."""
    hidden = str(_first(_first(graph, _OUTPUT), 1), "utf-8")
    return [
        _field(2, b"turn"),
        _value(_INPUT, "looped.turn", _INT64, scalar=True),
        _value(_INPUT, "looped.going", _BOOL, scalar=True),
        _value(_INPUT, "looped.before", _FLOAT, sequence=True),
        *_node("SequenceAt", ["looped.windows", "looped.turn"], "input_ids"),
        *_copy(graph, (_NODE, _INITIALISER)),
        *_node("MatMul", [hidden, MATRIX], "looped.own"),
        *_node("SequenceInsert", ["looped.before", "looped.own"], "looped.after"),
        *_node("Identity", ["looped.going"], "looped.on"),
        _value(_OUTPUT, "looped.on", _BOOL, scalar=True),
        _value(_OUTPUT, "looped.after", _FLOAT, sequence=True),
    ]


def looped(encoder: bytes) -> bytes:
    """A model that takes IDS, LENGTHS and MATRIX, and gives a row for each piece."""
    model = memoryview(encoder)
    axis = _field(1, b"axis") + _number(3, 1) + _number(20, 2)
    body = [_field(1, b"body"), *_nested(6, *_body(_first(model, _GRAPH))), _number(20, 5)]
    graph = [
        _field(2, b"looped"),
        *(_value(_INPUT, name, _INT64) for name in (IDS, LENGTHS)),
        _value(_INPUT, MATRIX, _FLOAT),
        *_node("SplitToSequence", [IDS, LENGTHS], "looped.windows", axis),
        *_node("SequenceLength", ["looped.windows"], "looped.count"),
        *_node("SequenceEmpty", [], "looped.none"),
        *_node("Loop", ["looped.count", "", "looped.none"], "looped.all", *body),
        *_node("ConcatFromSequence", ["looped.all"], "looped.rows", axis),
        _value(_OUTPUT, "looped.rows", _FLOAT),
    ]
    version = _number(_VERSION, _first(model, _VERSION))
    return b"".join([version, *_copy(model, (_OPSET,)), *_nested(_GRAPH, *graph)])


def hidden_width(encoder: bytes) -> int | None:
    """The size of the encoder's vectors, if its graph states that."""
    shape = reduce(_first, (_GRAPH, _OUTPUT, 2, 1, 2), memoryview(encoder))
    *_, last = (content for _, content in _fields(shape))
    return next((size for field, size in _fields(last) if field == 1), None)
