"""Makes a document of each object in JSON Lines or a JSON list."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..tables.text import take_sample
from .columns import (
    CUT_SHORT,
    PHRASE,
    SAMPLE_ROWS,
    NoTextError,
    choose_text,
    make_document,
    wanted,
    whole_text,
    wordiness,
)
from .document import Entry, Note
from .json_lines import Item, list_items, read_objects
from .records import Record

#: Keys of our own output, which tagging it again replaces.
_RESULT_KEYS = set(Record.__annotations__)
_MAX_DEPTH = 4


def _columns(items: list[Item]) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {}
    spelling: dict[str, str] = {}
    for key, value in chain(*(item[1].items() for item in items if isinstance(item, tuple))):
        columns.setdefault(spelling.setdefault(key.lower(), key), []).append(value)
    return columns


def _lists(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, value in values.items():
        if isinstance(value, list):
            yield prefix + key, value
        elif isinstance(value, dict) and prefix.count(".") < _MAX_DEPTH:
            yield from _lists(value, f"{prefix}{key}.")


def _inner_list(
    values: dict[str, Any], path: Path, text_column: str | None
) -> tuple[str, list[Any]] | None:
    """The list of texts in a file's only object, unless that object is itself the text."""
    own = {key.lower() for key, value in values.items() if isinstance(value, str)}
    if own & set(wanted(text_column)):
        return None
    named, prose = [], []
    for name, items in _lists(values):
        sample = map(_unwrap, list_items(items[:SAMPLE_ROWS], path))
        for key, cells in _columns(list(sample)).items():
            if key.lower() in wanted(text_column) and any(isinstance(v, dict) for v in items):
                named.append((name, items))
            elif key.lower() not in own and not text_column and wordiness(cells) >= PHRASE:
                prose.append((name, items))
    if len(found := dict(named or prose)) > 1:
        cause = f"the lists {', '.join(map(repr, found))} all hold texts"
        raise InputError(path, None, f"{cause}; save the one that you want as a file of its own")
    return next(iter(found.items()), None)


def _text(value: Any) -> str | None:
    if isinstance(value, list) and any(isinstance(part, dict) for part in value):
        # Telegram keeps a message's links and styled words apart from the rest.
        parts = [part.get("text") if isinstance(part, dict) else part for part in value]
        return "".join(map(str, parts)) if all(isinstance(part, str) for part in parts) else None
    if isinstance(value, dict | list):
        return None
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _from_object(text: str, values: dict[str, Any], number: int, where: InputError) -> Entry:
    nested = values.pop("meta") if isinstance(values.get("meta"), dict) else {}
    if isinstance(values.get("metaphors"), list):
        document = make_document(text, values | nested, number, where)
        meta = {key: value for key, value in values.items() if key not in _RESULT_KEYS}
        return document._replace(id=str(values.get("id", document.id)), meta=meta | nested)
    clashes = {f"meta.{key}": nested.pop(key) for key in list(nested) if key in values}
    return make_document(text, values | nested | clashes, number, where)


def _unwrap(item: Item) -> Item:
    """Twitter and Reddit wrap each object: {"tweet": {...}}, {"kind": "t3", "data": {...}}."""
    if isinstance(item, tuple) and len(keys := item[1].keys() - {"kind"}) == 1:
        inner = item[1][key := keys.pop()]
        if isinstance(inner, dict) and key.lower() not in wanted(None):
            return item[0], inner
    return item


def read_json(path: Path, text_column: str | None) -> Iterator[Entry]:
    items = map(_unwrap, read_objects(path))
    head = take_sample(items, SAMPLE_ROWS)
    only = head[0][1] if len(head) == 1 and isinstance(head[0], tuple) else {}
    if inner := _inner_list(only, path, text_column):
        yield Note(InputError(path, None, f"the texts are taken from the list {inner[0]!r}"))
        items = map(_unwrap, list_items(inner[1], path))
        head = take_sample(items, SAMPLE_ROWS)
    if head and all(isinstance(item, InputError) for item in head):
        raise InputError(path, None, f"this is not JSON Lines, one object a line ({head[0]})")
    try:
        name = choose_text(columns, text_column) if (columns := _columns(head)) else "text"
    except NoTextError as error:
        raise InputError(path, None, str(error)) from None
    if name.lower() not in wanted(text_column):
        yield Note(InputError(path, None, f"the text is taken from the key {name!r}"))
    sources: Counter[str] = Counter()
    for number, item in enumerate(chain(head, items), 1):
        if isinstance(item, InputError):
            yield item
            continue
        place, values = item
        keys = (key for key in (name, *values) if key in values and key.lower() == name.lower())
        text, source = _text(values.pop(key)) if (key := next(keys, None)) else "", None
        if text is not None and not text_column:
            text, source = whole_text(text, values)
        if source:
            sources[source] += 1
        if text is None or not (key or source):
            cause = f"its {name!r} is not a string" if key else f"it has no {name!r}"
            yield InputError(path, place, cause)
        else:
            yield _from_object(text, values, number, InputError(path, place, ""))
    for source, count in sources.items():
        yield Note(InputError(path, None, f"{CUT_SHORT} {source!r}: {count:,}"))
