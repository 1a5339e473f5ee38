"""Reads the objects of a JSON Lines file, or of a JSON list."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..tables import MAX_CHARS, check_decoded, open_text, read_lines, read_text

#: An object with its place in the file, or why it could not be read.
Item = tuple[str, dict[str, Any]] | InputError

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# NaN is not JSON, and a DocBin holds no integer past 64 bits.
_DECODER = json.JSONDecoder(
    parse_constant=lambda name: None,
    parse_int=lambda digits: int(digits) if len(digits) < 21 and _fits(digits) else digits,
    strict=False,
)


def _fits(digits: str) -> bool:
    return -(2**63) <= int(digits) < 2**64


def _parse(text: str, path: Path, line: int) -> Any:
    try:
        value = _DECODER.decode(text)
        if _ESCAPED_SURROGATE.search(text):
            # Half an emoji, as a text that was cut to length has, cannot be encoded.
            value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        cause = f"this is not JSON ({error.msg}, column {error.colno})"
        raise InputError(path, f"line {line + error.lineno - 1}", cause) from error
    except RecursionError as error:
        raise InputError(path, f"line {line}", "the JSON is nested too deeply") from error
    return value


def _item(value: Any, path: Path, place: str) -> Item:
    if isinstance(value, dict):
        return place, value
    return InputError(path, place, 'this is not a JSON object such as {"text": "…"}')


def _read_list(path: Path) -> Iterator[Item]:
    if path.stat().st_size > MAX_CHARS:
        cause = f"a JSON list may be {MAX_CHARS // 10**6} MB at most; write one object a line"
        raise InputError(path, None, cause)
    for number, value in enumerate(_parse(read_text(path), path, 1), 1):
        yield _item(value, path, f"item {number}")


def read_objects(path: Path) -> Iterator[Item]:
    with open_text(path) as file:
        lines = ((n, line) for n, line in enumerate(read_lines(file, path), 1) if line.strip())
        for count, (number, line) in enumerate(lines):
            if count == 0 and re.match(r"\s*\[\s*(\{|\]|$)", line):
                yield from _read_list(path)
                return
            try:
                check_decoded(line, path, f"line {number}")
                yield _item(_parse(line.rstrip(), path, number), path, f"line {number}")
            except InputError as error:
                yield error
