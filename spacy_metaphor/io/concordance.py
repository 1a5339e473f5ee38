"""Writes the concordance: a row for each word and each expression, which people may correct.

Each document has a row of its own too, with its word count, its text and what was predicted for
it, so rates stay right, and changes can be told, whatever happens to the other rows. A workbook
has a sheet for each kind of row, and a CSV file has one kind after another.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from .. import schema
from ..tables import MAX_CELL_CHARS, Sheet, is_workbook, write_table
from ..text.cleaning import plain
from .records import EXPRESSIONS, WORDS, Mark, as_text, fields

#: Format 1 has no expressions and no predictions. Its reader would take our new columns for users'.
FORMAT_VERSION = 2
CONTEXT_CHARS = 60
#: The column that holds the marked text, in the rows of each layer.
MARKED = {WORDS: "word", EXPRESSIONS: "expression"}
TITLES = {WORDS: "Concordance", EXPRESSIONS: "Expressions"}
#: The last one counts the documents, so a file that is cut short anywhere lacks it or a row.
DOCUMENT = ["words", "lang", "near", "format", "part", "parts", "text"]
DOCUMENT += ["provenance", "predicted", "documents"]
#: Goes before the name of a user's column that one of ours has too.
PREFIX = "meta."
SAME = "(the same as in context)"

_WIDTHS = {"left": 55, "right": 55, "word": 16, "expression": 30, "text": 100, "family": 22}
_WIDTHS |= {"basic_sense": 30, "contextual_sense": 30, "topic": 16, "kind": 16, "head": 14}
_STYLES: dict[str, Any] = {"left": {"align": "right"}} | dict.fromkeys(
    MARKED.values(), {"bold": True}
)

Cells = dict[str, Any]


def own_columns(layers: Iterable[str] = MARKED, documents: bool = True) -> set[str]:
    """Those of a table that has rows for these layers, and perhaps for documents."""
    names = {"id", "document", *(DOCUMENT if documents else ())}
    for layer in layers:
        names |= {"left", MARKED[layer], "right", "metaphor", *fields(layer), "start"}
    return names


def column_name(key: str, own: set[str]) -> str:
    return PREFIX + key if heading_key(key) in own or key.startswith(PREFIX) else key


def heading_key(heading: str) -> str:
    """What "Metaphor?", "metaphor (y/n)" and "Basic sense:" are headings for."""
    return "_".join(re.findall(r"\w+", re.sub(r"\(.*\)", "", heading).lower()))


def context(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands left and right of a mark, on one line and in whole words."""
    left = text[max(0, start - CONTEXT_CHARS) : start].split()
    right = text[end : end + CONTEXT_CHARS].split()
    if start > CONTEXT_CHARS and len(left) > 1:
        left[0] = "…"
    if end + CONTEXT_CHARS < len(text) and len(right) > 1:
        right[-1] = "…"
    return " ".join(left), " ".join(right)


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return f"{value['definition']} [{value['id']} {value['lang']}]"
    return as_text(value) if isinstance(value, bool | list | tuple) else value


def _line(record: Any, layer: str, mark: Mark, keys: list[str]) -> Cells:
    left, right = context(record["text"], mark["start"], mark["end"])
    cells = {"left": left, MARKED[layer]: plain(mark["text"], record["lang"]), "right": right}
    cells |= {key: _cell(mark[key]) for key in keys if key in mark}
    if mark.get("contrast") is False:
        cells["basic_sense"] = SAME
    return cells | {"metaphor": "yes", "start": mark["start"]}


def _parts(record: Any, total: int) -> Iterator[Cells]:
    """A document's own rows: several, if its text or its predictions overflow a cell."""
    others = {key: value for key, value in record.items() if key not in ("words", *DOCUMENT)}
    long = {"text": record["text"], "predicted": json.dumps(others, separators=(",", ":"))}
    starts = range(0, max(map(len, long.values())), MAX_CELL_CHARS)
    first = {"words": record["words"], "provenance": as_text(record.get("provenance", ""))}
    for part, start in enumerate(starts, 1):
        yield (
            {name: value[start : start + MAX_CELL_CHARS] for name, value in long.items()}
            | {"lang": record["lang"], "near": record.get("near"), "format": FORMAT_VERSION}
            | {"part": part, "parts": len(starts), "documents": total}
            | (first if part == 1 else {})
        )


def write_concordance(read: Callable[[], Iterable[Any]], path: Path) -> None:
    """Write CSV or a workbook. `read` gives the records, and is called up to four times."""
    own, total = own_columns(), 0
    groups: dict[str, None] = {}
    added: dict[str, None] = {}
    used = {WORDS: set(fields(WORDS))}
    for record in read():
        total += 1
        # A user's id column is our "id" already.
        meta = record["meta"].items()
        groups |= {k: None for k, v in meta if k.lower() != "id" or str(v).strip() != record["id"]}
        for layer in MARKED.keys() & record.keys():
            used.setdefault(layer, {"head", "family", "topic", "kind", "vividness", "score"})
            for mark in record[layer]:
                used[layer].update(mark)
                added |= dict.fromkeys(mark.get("columns", ()))
    keys = {layer: [key for key in fields(layer) if key in used[layer]] for layer in used}
    name = {k: column_name(k, own) for k in groups | added}

    def rows(layer: str | None) -> Iterator[Cells]:
        """The rows of a layer, or the documents' own."""
        for number, record in enumerate(read(), 1):
            meta = record["meta"].items()
            shared: Cells = {name[k]: as_text(v) for k, v in meta if k in groups and v is not None}
            shared |= {"id": record["id"], "document": number}
            if layer is None:
                yield from (shared | part for part in _parts(record, total))
            for mark in record.get(layer, ()) if layer else ():
                theirs = {name[k]: cell for k, cell in mark.get("columns", {}).items()}
                yield shared | theirs | _line(record, str(layer), mark, keys[str(layer)])

    def columns(*layers: str) -> list[str]:
        details = chain.from_iterable(keys[layer] for layer in layers)
        start = ["left", *map(MARKED.__getitem__, layers), "right", "metaphor", *details]
        return list(dict.fromkeys([*start, *described, "start", *map(name.__getitem__, added)]))

    def sheet(title: str, header: list[str], *layers: str | None) -> Sheet:
        cells = (list(map(row.get, header)) for layer in layers for row in rows(layer))
        shown = schema.shown("span").items() if layers == (EXPRESSIONS,) else ()
        choices = {key: a.labels for key, a in shown if a.labels and a.type is str}
        return Sheet(title, header, cells, _WIDTHS, _STYLES, choices | {"metaphor": ("yes", "no")})

    described = ["id", *map(name.__getitem__, groups), "document"]
    if is_workbook(path):
        lines = (sheet(TITLES[layer], columns(layer), layer) for layer in keys)
        write_table(path, *lines, sheet("Documents", described + DOCUMENT, None))
    else:
        write_table(path, sheet("Concordance", columns(*keys) + DOCUMENT, *reversed(keys), None))
