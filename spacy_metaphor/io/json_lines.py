"""Reads the objects of a JSON Lines file, or of a file that is one JSON list or object."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..tables import check_decoded, open_text, read_lines, read_text
from ..tables.text import check_whole

#: An object with its place in the file, or why it could not be read.
Item = tuple[str, dict[str, Any]] | InputError

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
#: How JSON that is not one object a line starts.
_OPENING = re.compile(r'\s*(?:\[\s*(?:[{\]"]|$)|\{$)')
#: A line of comment, or the fence around code that was copied from a chat.
_ASIDE = re.compile(r"^[ \t]*(?://|```).*", re.MULTILINE)
_LAST_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])')
# NaN is not JSON, and a DocBin holds no integer past 64 bits.
_DECODER = json.JSONDecoder(
    parse_constant=lambda name: None,
    parse_int=lambda digits: int(digits) if len(digits) < 21 and _fits(digits) else digits,
    strict=False,
)


def _fits(digits: str) -> bool:
    return -(2**63) <= int(digits) < 2**64


def _parse(text: str, path: Path, line: int, again: bool = False) -> Any:
    try:
        value = _DECODER.decode(text)
        if _ESCAPED_SURROGATE.search(text):
            # Half an emoji, as a text that was cut to length has, cannot be encoded.
            value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        if len(tidied := _LAST_COMMA.sub(r"\1", text)) < len(text) and not again:
            return _parse(tidied, path, line, again=True)
        cause = f"this is not JSON ({error.msg}, column {error.colno})"
        raise InputError(path, f"line {line + error.lineno - 1}", cause) from error
    except RecursionError as error:
        raise InputError(path, f"line {line}", "the JSON is nested too deeply") from error
    return value


def _item(value: Any, path: Path, place: str) -> Item:
    if isinstance(value, dict):
        return place, value
    return InputError(path, place, 'this is not a JSON object such as {"text": "…"}')


def list_items(values: list[Any], path: Path) -> Iterator[Item]:
    for number, value in enumerate(values, 1):
        yield _item({"text": value} if isinstance(value, str) else value, path, f"item {number}")


def _read_whole(path: Path) -> Iterator[Item]:
    check_whole(path, "write one object a line")
    value = _parse(_ASIDE.sub("", read_text(path)), path, 1)
    yield from (
        list_items(value, path) if isinstance(value, list) else [_item(value, path, "line 1")]
    )


def read_objects(path: Path) -> Iterator[Item]:
    with open_text(path) as file:
        lines = enumerate(read_lines(file, path), 1)
        filled = (
            (n, line.rstrip()) for n, line in lines if line.strip() and not _ASIDE.match(line)
        )
        for count, (number, line) in enumerate(filled):
            opens = path.suffix.lower() == ".json" and not line.endswith(("}", "},"))
            if count == 0 and (opens or _OPENING.match(line)):
                yield from _read_whole(path)
                return
            try:
                check_decoded(line, path, f"line {number}")
                yield _item(_parse(line.rstrip(","), path, number), path, f"line {number}")
            except InputError as error:
                yield error
