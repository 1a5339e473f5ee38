"""The record that a tagged document becomes: one line of JSON Lines.

    {"id": "007", "text": "Prices soared.", "meta": {"year": "2020"}, "lang": "en", "words": 2,
     "metaphors": [{"start": 7, "end": 13, "text": "soared", "score": 0.98}], "format": 1}

Ids are the user's own, so two records may share one.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from spacy.tokens import Doc

from .. import schema
from ..errors import InputError
from ..tables import replacing
from ..text.reading import word_mask

FORMAT_VERSION = 1
#: The lists of marks in a record. Only a model with expression heads gives the last two.
WORDS, EXPRESSIONS, NEAR_MISSES = "metaphors", "expressions", "near_misses"
SPAN_GROUPS = {EXPRESSIONS: schema.EXPRESSIONS_KEY, NEAR_MISSES: schema.NEAR_MISSES_KEY}
#: The keys that say how a record's marks were filtered, and all that say how they were made.
FILTERS = ("near", "topic", "family")
HISTORY = (*FILTERS, "provenance")

#: JSON allows these as they are, but they end a line for some readers or steer a terminal.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

#: A word or an expression, at `record["text"][start:end]`. It has "start", "end", "text" and a
#: "score", which is 1.0 if a person marked it, and those of its `fields` that are known.
#: "columns" holds the cells that a user added to its line of a concordance. With both senses, a
#: word has "contrast": whether they differ.
Mark = dict[str, Any]


class Record(TypedDict):
    id: str
    text: str
    #: The other columns of the document's row: strings, or any JSON value from JSON Lines.
    meta: dict[str, Any]
    lang: str
    #: The number of words that a person would read.
    words: int
    #: Each list is in the order of the text.
    metaphors: list[Mark]
    expressions: NotRequired[list[Mark]]
    near_misses: NotRequired[list[Mark]]
    #: The values of `--near`, `--topic` and `--family`, if only some marks were kept.
    near: NotRequired[str]
    topic: NotRequired[str]
    family: NotRequired[str]
    #: {"version", "model", "checksum", "settings"} of the tagger.
    provenance: NotRequired[dict[str, Any]]
    format: NotRequired[int]


def fields(layer: str) -> dict[str, type]:
    """The type of each detail that a mark in that list can have, in the order of their columns."""
    shown = schema.shown("token" if layer == WORDS else "span")
    types = {key: annotation.type for key, annotation in shown.items()}
    return {"lemma": str, "pos": str, **types, "family": str} if layer == WORDS else types


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def make_mark(start: int, text: str, score: float | None, details: dict[str, Any]) -> Mark:
    """Empty details are left out."""
    mark = {"start": start, "end": start + len(text), "text": text}
    for key, value in (details | {"score": 1.0 if score is None else score}).items():
        if value is not None and value != "" and key not in mark:
            mark[key] = round(value, 4) if isinstance(value, float) else value
    return mark


def make_metaphor(start: int, text: str, score: float | None = None, **details: Any) -> Mark:
    word = make_mark(start, text, score, details)
    if "basic_sense" in word and "contextual_sense" in word:
        word["contrast"] = word["basic_sense"]["id"] != word["contextual_sense"]["id"]
    return word


def make_record(
    id: str,
    text: str,
    meta: dict[str, Any],
    lang: str,
    words: int,
    metaphors: list[Mark],
    **optional: Any,
) -> Record:
    """`optional` are its other keys; those that are None are left out."""
    record: Any = Record(id=id, text=text, meta=meta, lang=lang, words=words, metaphors=metaphors)
    known = {key: value for key, value in optional.items() if value is not None}
    return record | known | {"format": FORMAT_VERSION}


def add_doc(record: Any, doc: Doc, offset: int = 0, scored: bool = False) -> None:
    """Add the words and marks of a tagged Doc, whose text starts at `offset` in the record's.

    If the `metaphor` component has just `scored` it, the words are the tokens whose score is not 0.
    That saves reading the Doc again, which would add 5% to the time of a run.
    """
    words = schema.get_column(doc, schema.SCORE) if scored else word_mask(doc).tolist()
    record["words"] += len(words) - words.count(0)
    for token, values in schema.get_marked(doc):
        if token.lemma or token.pos:
            values |= {"lemma": token.lemma_, "pos": token.pos_}
        record[WORDS].append(make_metaphor(offset + token.idx, token.text, **values))
    for layer, key in SPAN_GROUPS.items():
        if key in doc.spans:
            record.setdefault(layer, []).extend(
                make_mark(offset + found["start"], found["text"], found.get("score"), found)
                for found in schema.get_expressions(doc, key)
            )


def to_record(doc: Doc, id: str, meta: dict[str, Any] | None = None) -> Record:
    add_doc(record := make_record(id, doc.text, meta or {}, doc.lang_, 0, []), doc)
    return record


def to_line(record: Record, *, ascii_only: bool = False) -> str:
    line = json.dumps(record, ensure_ascii=ascii_only)
    if not line.isascii() or "\x7f" in line:
        line = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    return line + "\n"


def write_lines(lines: Iterable[str], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(lines)


def check_version(
    version: Any, path: Path, place: str | None, newest: int = FORMAT_VERSION
) -> None:
    if str(version) not in map(str, range(1, newest + 1)):
        cause = f"its format is {version} and this release reads {newest}"
        raise InputError(path, place, f"{cause}; upgrade spacy-metaphor")
