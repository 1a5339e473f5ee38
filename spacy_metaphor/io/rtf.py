"""Reads the text of a Rich Text file with striprtf."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..tables import decode_text
from ..tables.archives import damage_reported
from .document import Note
from .prose import Part

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
#: Formatting that lasts until its group ends, or until it is turned off.
_UNSEEN = {"v", "deleted", "pict", "objdata", "fldinst"}
_BREAKS = {"par", "cell", "nestcell", "row"}


def _visible(source: str) -> Iterator[str]:
    """striprtf would keep hidden and deleted text, links' addresses and raised figures."""
    groups: list[frozenset[str]] = [frozenset()]
    at = 0
    while match := _TOKEN.search(source, at):
        token, word, at, active = match[0], match[1], match.end(), groups[-1]
        if token == "{":
            groups.append(active)
        elif token == "}":
            groups = groups[:-1] or groups
        elif word == "bin":
            at += abs(int(match[2] or 0))
            continue
        elif word in _UNSEEN or word == "super":
            groups[-1] = active - {word} if match[2] == "0" else active | {word}
            continue
        elif word in ("plain", "nosupersub"):
            groups[-1] = active - {"super"} - ({"v", "deleted"} if word == "plain" else set())
        elif active & _UNSEEN or ("super" in active and re.fullmatch(r"[\d\s,-]+", token)):
            continue
        elif word in _BREAKS or token in ("\\\n", "\\\r"):
            token = r"\par\par "
        elif word == "page":
            token = r"\line "
        yield f"{token} " if word and token[-1] != " " else token


def read_rtf(path: Path, data: bytes) -> Iterator[Part]:
    from striprtf.striprtf import rtf_to_text

    # Raw pictures are counted in bytes.
    source = data.decode("cp1252", "replace") if rb"\bin" in data else decode_text(data, str(path))
    if not re.match(r"\s*\{\\rtf", source):
        raise InputError(path, None, "this is not Rich Text; save it again as .rtf or .docx")
    with damage_reported(path):
        text = rtf_to_text("".join(_visible(source.lstrip())), errors="replace")
    if re.search(r"\\(footnote|shptxt)\b", source):
        cause = "its footnotes and text boxes are not read; save it as .docx to include them"
        yield Note(InputError(path, None, cause))
    # An emoji is written as its two halves.
    yield from text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split("\n\n")
