"""Writes WebAnno TSV 3.3, for INCEpTION: a span layer for words, and one for expressions."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any
from unicodedata import normalize

from .. import schema
from .records import EXPRESSIONS, FILTERS, as_text, write_lines
from .tokens import marked_sentences, one_line

WORD_LAYER, EXPRESSION_LAYER = "webanno.custom.Metaphor", "webanno.custom.MetaphorExpression"

_RESERVED = re.compile(r"[\\\[\]|_;*]|->")


def _utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _escaped(value: Any) -> str:
    text = value["id"] if isinstance(value, dict) else as_text(value)
    return _RESERVED.sub(r"\\\g<0>", one_line(text))


def _history(record: Any) -> str:
    """How the marks were made. The format has no comments, so this goes into a sentence's id."""
    facts = record.get("provenance", {}) | {key: record[key] for key in FILTERS if key in record}
    facts |= facts.pop("settings", {})
    return "".join(f"{key}:{value}/" for key, value in facts.items())


def _lines(records: Iterable[Any], keys: list[str]) -> Iterator[str]:
    yield from ["#FORMAT=WebAnno TSV 3.3", f"#T_SP={WORD_LAYER}|label"]
    if keys:
        yield "|".join([f"#T_SP={EXPRESSION_LAYER}", *keys])
    yield ""
    # The format counts UTF-16 units from the start of the file's one long text.
    number = offset = 0
    spans, previous, none = count(1), None, ["_"] * len(keys)
    features = none
    for document, record in enumerate(records, 1):
        text, at = one_line(record["text"]), 0
        for within, sentence in enumerate(marked_sentences(record), 1):
            number += 1
            id = normalize("NFC", (_history(record) if number == 1 else "") + record["id"])
            id = re.sub(r"[^\w.:/-]", "_", id)
            whole = text[sentence[0][0].start : sentence[-1][0].end].replace("\\", "\\\\")
            yield from ["", f"#Sentence.id={document}-{within}-{id}", f"#Text={whole}"]
            for i, (word, metaphor, expression) in enumerate(sentence, 1):
                if expression and expression is not previous:
                    values = (_escaped(expression[k]) if k in expression else "*" for k in keys)
                    span, previous = next(spans), expression
                    features = [f"{value}[{span}]" for value in values]
                form = text[word.start : word.end]
                start = offset + _utf16_length(text[at : word.start])
                at, offset = word.end, start + _utf16_length(form)
                labels = [
                    schema.SPAN_LABEL if metaphor else "_",
                    *(features if expression else none),
                ]
                yield "\t".join([f"{number}-{i}", f"{start}-{offset}", _escaped(form), *labels, ""])
            # INCEpTION puts a line break after each sentence, which needs a place of its own.
            offset += bool(text[at : at + 1].strip())
        offset += _utf16_length(text[at:]) + 2


def write_webanno(records: Iterable[Any], path: Path) -> None:
    first = next(records := iter(records))
    keys = list(schema.shown("span")) if EXPRESSIONS in first else []
    write_lines((line + "\n" for line in _lines(chain([first], records), keys)), path)
