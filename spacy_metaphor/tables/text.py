"""Turns a file's bytes into text: UTF-8, UTF-16 with its mark, or Windows-1252."""

import io
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from ..errors import InputError

#: The longest line, cell or document.
MAX_CHARS = 50_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_TEXT = "this is not text in UTF-8, UTF-16 or Windows-1252; save it again as UTF-8"
_UNDECODED = re.compile("[\udc80-\udcff]")
_BINARY = re.compile("[\0-\x08\x0e-\x19]")
_UTF8_AS_CP1252 = re.compile("Ã[¡-¿]|â€|ï»¿")


def _sample(file: BinaryIO) -> bytes:
    """The first block that tells encodings apart, read on to the end of a character."""
    while (block := file.read(1024)) and block.isascii():
        pass
    while len(block) < 1 << 20 and not block[-2:].isascii() and (more := file.read(2)):
        block += more
    file.seek(0)
    return block


def _as_text(file: BinaryIO, newline: str | None) -> TextIO:
    from charset_normalizer import from_bytes

    # Its measure of mess misjudges short texts, so any decoding that is valid may compete.
    matches = from_bytes(
        _sample(file), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    best = max(matches, key=lambda match: match.multi_byte_usage, default=None)
    encoding = best.encoding if best and best.encoding != "utf_8" else "utf_8_sig"
    return io.TextIOWrapper(file, encoding, "surrogateescape", newline)


def open_text(path: Path, newline: str | None = None) -> TextIO:
    """A stream that reads on past bad bytes. `check_decoded` finds them in a row or line."""
    return _as_text(path.open("rb"), newline)


def check_decoded(text: str, path: Path | str, place: str | None) -> None:
    if not text.isascii() and _UNDECODED.search(text):
        cause = "some bytes do not fit the file's encoding; save it again as UTF-8"
        raise InputError(path, place, cause)


def read_lines(file: TextIO, path: Path | str) -> Iterator[str]:
    """The lines of a stream from `open_text`, in bounded memory."""
    try:
        for number, line in enumerate(iter(lambda: file.readline(MAX_CHARS + 1), ""), 1):
            if len(line) > MAX_CHARS:
                raise InputError(path, f"line {number}", f"it is over {MAX_CHARS:,} characters")
            if number < 4 and len(_BINARY.findall(line[:200])) > 2 + len(line[:200]) // 20:
                raise InputError(path, None, _NOT_TEXT)
            if file.encoding == "cp1252" and _UTF8_AS_CP1252.search(line):
                cause = "the file mixes UTF-8 with other bytes; save it again as UTF-8"
                raise InputError(path, f"line {number}", cause)
            yield line
    except UnicodeError as error:
        raise InputError(path, None, _NOT_TEXT) from error


def _read_all(file: TextIO, path: Path | str) -> str:
    with file:
        lines = list(read_lines(file, path))
    for number, line in enumerate(lines, 1):
        check_decoded(line, path, f"line {number}")
    return "".join(lines)


def read_text(path: Path) -> str:
    """A whole text file, with every line end as "\\n"."""
    return _read_all(open_text(path), path)


def decode_text(data: bytes, source: str) -> str:
    """As `read_text`, for bytes that come from `source`."""
    return _read_all(_as_text(io.BytesIO(data), None), source)
