"""Turns a file's bytes into text: UTF-8, UTF-16 with its mark, or Windows-1252."""

import io
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO, TypeVar

from ..errors import InputError

#: The longest document, and the longest line or file that is read whole. Both fit in 2 GB.
MAX_CHARS, MAX_WHOLE = 10_000_000, 50_000_000

_Item = TypeVar("_Item")
_SAMPLE_CHARS = 5_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_TEXT = "this is not text in UTF-8, UTF-16 or Windows-1252; save it again as UTF-8"
#: Garbled text always has one of these. Other text rarely does, and ftfy is slow.
_GARBLED = re.compile("[Â-Åâðï√¬‚]")
#: Bytes that the encoding lacks, or those of UTF-16 without its mark.
_UNDECODED = re.compile(r"[\udc80-\udcff]|\0\w\0\w\0")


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

    # Its own `best()` took 44 of 1,200 short texts in UTF-8 for Windows-1252, and refused a tenth
    # of those that were.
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
    if (not text.isascii() or "\0" in text) and _UNDECODED.search(text):
        cause = "some bytes do not fit the file's encoding; save it again as UTF-8"
        raise InputError(path, place, cause)


def repair(text: str) -> str:
    """The text as it was before a program took its UTF-8 for another encoding: "tÃºnel"."""
    if text.isascii() or not _GARBLED.search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text).removeprefix("\ufeff")


def check_length(length: int, path: Path | str, place: str | None, limit: int = 0) -> None:
    if length > (limit := limit or MAX_CHARS):
        raise InputError(path, place, f"it is over {limit:,} characters; split it")


def check_whole(path: Path, advice: str = "split it") -> None:
    if path.stat().st_size > MAX_WHOLE:
        raise InputError(path, None, f"it is over {MAX_WHOLE // 10**6} MB; {advice}")


def take_sample(items: Iterator[_Item], count: int) -> list[_Item]:
    """The next `count` rows or objects, or fewer if they are very long."""
    sample, size = [], 0
    for item in islice(items, count):
        sample.append(item)
        if (size := size + len(str(item))) > _SAMPLE_CHARS and len(sample) > 2:
            break
    return sample


def read_lines(file: TextIO, path: Path | str) -> Iterator[str]:
    """The lines of a stream from `open_text`, in bounded memory."""
    try:
        for number, line in enumerate(iter(lambda: file.readline(MAX_WHOLE + 1), ""), 1):
            check_length(len(line), path, f"line {number}", MAX_WHOLE)
            yield line
    except UnicodeError as error:
        raise InputError(path, None, _NOT_TEXT) from error


def _read_all(file: TextIO, path: Path | str) -> str:
    with file:
        text = io.StringIO()
        for number, line in enumerate(read_lines(file, path), 1):
            check_decoded(line, path, f"line {number}")
            text.write(line)
    return text.getvalue()


def read_text(path: Path) -> str:
    """A whole text file, with every line end as "\\n"."""
    return _read_all(open_text(path), path)


def decode_text(data: bytes, source: str) -> str:
    """As `read_text`, for bytes that come from `source`."""
    return _read_all(_as_text(io.BytesIO(data), None), source)
