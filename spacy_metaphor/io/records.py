"""The record that a tagged document becomes: one line of JSON Lines.

    {"id": "007", "text": "Prices soared.", "meta": {"year": "2020"}, "lang": "en", "words": 2,
     "metaphors": [{"start": 7, "end": 13, "text": "soared", "score": 0.98}], "format": 1}

Ids are the user's own, so two records may share one.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from spacy.tokens import Doc

from .. import schema
from ..errors import InputError
from ..tables import is_workbook
from ..text.reading import word_mask

FORMAT_VERSION = 1

#: JSON allows these as they are, but they end a line for some readers or steer a terminal.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class Metaphor(TypedDict):
    """One word, at `record["text"][start:end]`. The optional keys are there when known."""

    start: int
    end: int
    text: str
    #: 1.0 for a word that a person marked.
    score: float
    lemma: NotRequired[str]
    pos: NotRequired[str]
    #: Each is {"id", "definition", "lang"}.
    basic_sense: NotRequired[dict[str, str]]
    contextual_sense: NotRequired[dict[str, str]]
    #: Whether the two senses differ, when both are known.
    contrast: NotRequired[bool]
    family: NotRequired[str]


class Record(TypedDict):
    id: str
    text: str
    #: The other columns of the document's row: strings, or any JSON value from JSON Lines.
    meta: dict[str, Any]
    lang: str
    #: The number of tokens that hold a letter or digit.
    words: int
    #: In the order of the text.
    metaphors: list[Metaphor]
    #: The topic words of `--near`, if only the metaphors near them were kept.
    near: NotRequired[str]
    format: NotRequired[int]


def make_metaphor(start: int, text: str, score: float | None, **details: Any) -> Metaphor:
    """`details` are the optional keys; the empty ones are left out."""
    known = {key: value for key, value in details.items() if value}
    if "basic_sense" in known and "contextual_sense" in known:
        known["contrast"] = known["basic_sense"]["id"] != known["contextual_sense"]["id"]
    score = 1.0 if score is None else round(score, 4)
    metaphor: Any = {"start": start, "end": start + len(text), "text": text, "score": score}
    return metaphor | known


def make_record(
    id: str,
    text: str,
    meta: dict[str, Any],
    lang: str,
    words: int,
    metaphors: list[Metaphor],
    near: str | None = None,
) -> Record:
    record = Record(id=id, text=text, meta=meta, lang=lang, words=words, metaphors=metaphors)
    if near:
        record["near"] = near
    record["format"] = FORMAT_VERSION
    return record


def count_words(doc: Doc) -> int:
    return int(word_mask(doc).sum())


def find_metaphors(doc: Doc, offset: int = 0) -> list[Metaphor]:
    """The metaphors of a tagged Doc whose text starts at `offset`."""
    labels = schema.get_column(doc, schema.IS_METAPHOR)
    return [
        make_metaphor(
            offset + token.idx,
            token.text,
            schema.get_value(token, schema.SCORE),
            lemma=token.lemma_,
            pos=token.pos_,
            basic_sense=schema.get_value(token, schema.BASIC_SENSE),
            contextual_sense=schema.get_value(token, schema.CONTEXTUAL_SENSE),
        )
        for token in (doc[i] for i, label in enumerate(labels) if label)
    ]


def to_record(doc: Doc, id: str, meta: dict[str, Any] | None = None) -> Record:
    return make_record(id, doc.text, meta or {}, doc.lang_, count_words(doc), find_metaphors(doc))


def to_line(record: Record, *, ascii_only: bool = False) -> str:
    line = json.dumps(record, ensure_ascii=ascii_only)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def check_version(version: Any, path: Path, place: str | None) -> None:
    if str(version) != str(FORMAT_VERSION):
        cause = f"its format is {version} and this release reads {FORMAT_VERSION}"
        raise InputError(path, place, f"{cause}; upgrade spacy-metaphor")


def _is_metaphor(metaphor: Any, text: str) -> bool:
    match metaphor:
        case {"start": int(start), "end": int(end), "text": str(word)}:
            score = metaphor.setdefault("score", 1.0)
            return start >= 0 and text[start:end] == word and isinstance(score, int | float)
    return False


def _read_json_lines(path: Path) -> Iterator[Record]:
    from .json_lines import read_objects

    for item in read_objects(path):
        if isinstance(item, InputError):
            raise item
        place, record = item
        check_version(record.get("format", FORMAT_VERSION), path, place)
        match record:
            case {"text": str(text), "metaphors": list(found), "lang": str(lang), "words": int(n)}:
                if not all(_is_metaphor(metaphor, text) for metaphor in found):
                    raise InputError(path, place, "a metaphor's offsets do not match the text")
                meta = record["meta"] if isinstance(record.get("meta"), dict) else {}
                found.sort(key=lambda metaphor: metaphor["start"])
                id = str(record.get("id", place))
                yield make_record(id, text, meta, lang, n, found, record.get("near"))
            case _:
                cause = "this is not output of `spacy-metaphor tag`, which has the keys"
                raise InputError(path, place, f"{cause} text, lang, words and metaphors")


def read_output(path: Path) -> Iterator[Record]:
    """The records in saved JSON Lines, a DocBin, or a concordance that may have been corrected."""
    from . import concordance, docbin

    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".ndjson"):
        return _read_json_lines(path)
    if suffix == ".spacy":
        return docbin.read_records(path)
    if suffix in (".csv", ".tsv") or is_workbook(path):
        return concordance.read_concordance(path)
    raise InputError(path, None, "saved output is a .jsonl, .spacy, .csv or .xlsx file")
