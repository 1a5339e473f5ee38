"""Chooses which column of a table, or key of a JSON object, holds the text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from ..errors import InputError
from .document import Document

SAMPLE_ROWS = 200
#: Mean words a cell: names and labels stay under the first, and prose is usually over the second.
PHRASE, PROSE = 2.5, 4.0
CUT_SHORT = "texts that were cut short are taken from"

_TEXT_NAMES = ("text", "texto")
_LETTER = re.compile(r"[^\W\d_]")
_FULL = re.compile(r"(extended_tweet\.)?full[ _]?text|note_tweet\.text", re.IGNORECASE)
#: How an export ends a text that it has cut short, and how it starts a retweet.
_CUT = re.compile(r"(?:…|\.\.\.)\s*(?:https?://\S*\s*)?$")
_RETWEET = re.compile(r"RT @\w+: ")


class NoTextError(Exception):
    """No column is plainly the text. `prose` is whether some column could be."""

    def __init__(self, cause: str, prose: bool) -> None:
        super().__init__(cause)
        self.prose = prose


def wordiness(cells: Iterable[Any]) -> float:
    texts = [cell[:400].split() for cell in cells if isinstance(cell, str) and cell.strip()]
    return fmean([sum(bool(_LETTER.search(word)) for word in text) for text in texts] or [0])


def wanted(text_column: str | None) -> Sequence[str]:
    return [text_column.strip().lower()] if text_column else _TEXT_NAMES


def choose_text(columns: Mapping[str, list[Any]], text_column: str | None) -> str:
    """The name of the text column, given a sample of each column's cells."""
    if text_column in columns:
        return str(text_column)
    listed = f"the columns are {', '.join(map(repr, columns))}; name one with --text-column"
    named = [name for name in columns if name.lower().removesuffix(" (2)") in wanted(text_column)]
    if len(named) == 1:
        return named[0]
    means = {name: wordiness(cells) for name, cells in columns.items()}
    best, second, *_ = sorted([*means.values(), 0, 0], reverse=True)
    if text_column and not named:
        raise NoTextError(f"there is no column {text_column!r}; {listed}", prose=False)
    if best < PHRASE and len(columns) > 1 and not named:
        raise NoTextError(f"no column is plainly the text; {listed}", prose=False)
    if named or second >= min(PROSE, max(PHRASE, best / 2)):
        raise NoTextError(f"more than one column could be the text; {listed}", prose=True)
    return max(means, key=means.__getitem__)


def _strings(values: Mapping[str, Any], depth: int, prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if isinstance(value, str):
            yield prefix + key, value
        elif isinstance(value, dict) and depth:
            yield from _strings(value, depth - 1, f"{prefix}{key}.")


def whole_text(text: str, meta: dict[str, Any]) -> tuple[str, str | None]:
    """The text, or the longest copy that another field has of it, and then that field's name."""
    cut = _CUT.search(text, max(len(text) - 200, 0)) if "…" in text or "..." in text else None
    retweet = _RETWEET.match(text)
    stem = text[retweet.end() if retweet else 0 : cut.start() if cut else None].strip()
    longer = [
        (value, key)
        for key, value in _strings(meta, 3)
        if len(value) > len(stem) and not text.startswith(value) and not value.isspace()
        if _FULL.fullmatch(key) or (cut and " " in stem and value.startswith(stem[:40]))
    ]
    if not longer:
        return text, None
    text, key = max(longer, key=lambda pair: len(pair[0]))
    meta.pop(key, None)
    return text, key


def make_document(text: str, meta: dict[str, Any], number: int, where: InputError) -> Document:
    ids = (value for key, value in meta.items() if key.lower() == "id" and value is not None)
    id = str(next(ids, "")).strip() or f"{Path(where.path).name}:{number}"
    return Document(id, text, meta, where.path, where.place)
