"""Writes CoNLL-U, with the marks in the MISC column."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from unicodedata import normalize

from .. import schema
from ..text.cleaning import plain
from .records import HISTORY, Mark, as_text, write_lines
from .tokens import marked_sentences, one_line


def _field(text: str) -> str:
    """The format wants composed accents throughout."""
    return normalize("NFC", " ".join(one_line(text).split())) or "_"


def _attributes(mark: Mark, keys: Iterable[str], prefix: str = "") -> Iterator[str]:
    for key in (key for key in keys if key in mark):
        value = mark[key]["id"] if isinstance(mark[key], dict) else as_text(mark[key])
        yield f"{prefix}{key.title().replace('_', '')}={_field(value).replace('|', '_')}"


def _lines(record: Any, number: int) -> Iterator[str]:
    text, previous = one_line(record["text"]), None
    word_keys = [key for key in schema.shown("token") if key != "score"]
    for count, sentence in enumerate(marked_sentences(record), 1):
        if count == 1:
            yield f"# newdoc id = {_field(record['id'])}"
            for key, value in record["meta"].items():
                yield f"# meta::{_field(key).replace('=', '_')} = {_field(as_text(value))}"
            yield from (f"# {k} = {_field(as_text(record[k]))}" for k in HISTORY if k in record)
        rows, whole = [], []
        for i, (word, metaphor, expression) in enumerate(sentence, 1):
            misc = [f"Metaphor={'Yes' if metaphor else 'No'}", f"MetaphorScore={word.score}"]
            misc += _attributes(metaphor or {}, word_keys)
            if expression:
                misc.append(f"Expression={'I' if expression is previous else 'B'}")
                if expression is not previous:
                    misc += _attributes(expression, schema.shown("span"), "Expression")
            if glued := text[word.end : word.end + 1].strip():
                misc.append("SpaceAfter=No")
            misc.append(f"TokenRange={word.start}:{word.end}")
            form = record["text"][word.start : word.end]
            form = _field(form if form.isprintable() else plain(form, record["lang"]) or form)
            details = [_field(field) if field else "_" for field in word[3:]]  # type: ignore[arg-type]
            rows.append("\t".join([str(i), form, *details, "_", "_", "_", "|".join(misc)]))
            whole.append(form if glued else form + " ")
            previous = expression
        yield from [
            f"# sent_id = {number}-{count}",
            f"# text = {''.join(whole).rstrip()}",
            *rows,
            "",
        ]


def write_conllu(records: Iterable[Any], path: Path) -> None:
    numbered = enumerate(records, 1)
    write_lines((line + "\n" for n, record in numbered for line in _lines(record, n)), path)
