"""Checks a record that comes from a file, where anything may have been written."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import InputError
from .records import FILTERS, SPAN_GROUPS, WORDS, Mark, Record, fields, make_record

Error = Callable[[str], InputError]

_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}
_NAMES |= {list: "a list", dict: "an object"}
_NEEDED = {"text": str, "lang": str, "words": int, WORDS: list}
_OPTIONAL = dict.fromkeys(SPAN_GROUPS, list) | dict.fromkeys(FILTERS, str) | {"provenance": dict}
_PLACE = {"start": int, "end": int, "text": str}
_SENSE = {"id": str, "definition": str, "lang": str}
_PROVENANCE = {"version": str, "model": str, "checksum": str, "settings": dict}


def _check(values: Any, types: Mapping[str, type], name: str, error: Error, needed: bool) -> None:
    """Unless the keys are `needed`, a null is dropped."""
    if not isinstance(values, dict):
        raise error(f"{name} is {values!r:.40}, which is not an object")
    for key, kind in types.items():
        if (value := values.get(key)) is None:
            if needed:
                raise error(f"{name} has no {key}")
            values.pop(key, None)
        elif type(value) is not kind and (kind, type(value)) != (float, int):
            raise error(f"the {key} of {name} is {value!r:.40}, which is not {_NAMES[kind]}")
        elif (kind is int and value < 0) or (kind is float and not math.isfinite(value)):
            raise error(f"the {key} of {name} cannot be {value}")


def _check_marks(marks: list[Mark], layer: str, text: str, error: Error) -> None:
    types = fields(layer) | {"contrast": bool, "columns": dict}
    for number, mark in enumerate(marks, 1):
        name = f"item {number} of {layer}"
        _check(mark, _PLACE, name, error, needed=True)
        _check(mark, types, name, error, needed=False)
        for key in (key for key in mark if types.get(key) is dict):
            inner = dict.fromkeys(mark[key], str) if key == "columns" else _SENSE
            _check(mark[key], inner, f"the {key} of {name}", error, needed=True)
        if not mark["text"] or text[mark["start"] : mark["end"]] != mark["text"]:
            raise error(f"the offsets of {name} do not match the text")
        mark.setdefault("score", 1.0)
    marks.sort(key=lambda mark: mark["start"])


def check_record(values: dict[str, Any], id: str, error: Error) -> Record:
    """The record that `values` hold. It gets `id` if it has none."""
    if not _NEEDED.keys() <= values.keys():
        cause = "this is not output of `spacy-metaphor tag`, which has the keys"
        raise error(f"{cause} text, lang, words and metaphors")
    _check(values, _NEEDED, "the record", error, needed=True)
    if type(values.get("id")) in (int, float):
        values["id"] = str(values["id"])
    _check(values, _OPTIONAL | {"id": str, "meta": dict}, "the record", error, needed=False)
    if "provenance" in values:
        _check(values["provenance"], _PROVENANCE, "the provenance", error, needed=True)
    for layer in (WORDS, *SPAN_GROUPS):
        _check_marks(values.get(layer, []), layer, values["text"], error)
    known = {key: values.get(key) for key in _NEEDED | _OPTIONAL}
    return make_record(values.get("id", id), meta=values.get("meta", {}), **known)  # type: ignore[arg-type]
