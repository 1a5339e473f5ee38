"""The outputs that have a line for every token: CoNLL-U and WebAnno TSV."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from .. import schema

WEBANNO_LAYER = "webanno.custom.Metaphor"

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")
_WEBANNO_RESERVED = re.compile(r"[\\\[\]|_;*]|->")


class Word(NamedTuple):
    """A token, in a form that JSON can hold."""

    start: int
    end: int
    score: float
    lemma: str
    pos: str
    tag: str
    features: str


def _plain(text: str) -> str:
    """The text at the same length, with a space for each tab, line break and control code."""
    return _CONTROL.sub(" ", text)


def list_sentences(doc: Doc, offset: int) -> list[list[Word]]:
    """The visible tokens of each of the Doc's sentences, or of those that punctuation marks."""
    own = doc.has_annotation("SENT_START")
    starts = [token.is_sent_start for token in doc] if own else Sentencizer().predict([doc])[0]
    scores = schema.get_column(doc, schema.SCORE)
    sentences: list[list[Word]] = [[]]
    for token, starts_one, score in zip(doc, starts, scores, strict=True):
        text = token.text
        if starts_one or (not own and text.count("\n") > 1):
            sentences.append([])
        plain = text if text.isprintable() else _plain(text)
        if visible := plain.strip():
            start = offset + token.idx + plain.index(visible)
            details = token.lemma_, token.pos_, token.tag_, str(token.morph)
            sentences[-1].append(Word(start, start + len(visible), round(score or 0, 4), *details))
    return list(filter(None, sentences))


def _sentences(record: Any) -> Iterator[list[tuple[Word, Any]]]:
    """Each word of each sentence, with its entry in `record["metaphors"]` or None."""
    metaphors = iter(record["metaphors"])
    metaphor = next(metaphors, None)
    for sentence in record["sentences"]:
        pairs = []
        for word in map(Word._make, sentence):
            while metaphor and metaphor["end"] <= word.start:
                metaphor = next(metaphors, None)
            pairs.append((word, metaphor if metaphor and metaphor["start"] <= word.start else None))
        yield pairs


def _field(text: str) -> str:
    return " ".join(_plain(text).split()) or "_"


def _conllu_lines(record: Any, number: int) -> Iterator[str]:
    text = _plain(record["text"])
    for count, sentence in enumerate(_sentences(record), 1):
        if count == 1:
            yield f"# newdoc id = {_field(record['id'])}"
            for key, value in record["meta"].items():
                value = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
                yield f"# meta::{_field(key).replace('=', '_')} = {_field(value)}"
        yield f"# sent_id = {number}-{count}"
        yield f"# text = {_field(text[sentence[0][0].start : sentence[-1][0].end])}"
        for i, (word, metaphor) in enumerate(sentence, 1):
            misc = [f"Metaphor={'Yes' if metaphor else 'No'}", f"MetaphorScore={word.score}"]
            for key, name in ("basic_sense", "BasicSense"), ("contextual_sense", "ContextualSense"):
                if metaphor and key in metaphor:
                    misc.append(f"{name}={_field(metaphor[key]['id']).replace('|', '_')}")
            if text[word.end : word.end + 1].strip():
                misc.append("SpaceAfter=No")
            misc.append(f"TokenRange={word.start}:{word.end}")
            fields = [_field(field) if field else "_" for field in word[3:]]  # type: ignore[arg-type]
            form = _field(text[word.start : word.end])
            yield "\t".join([str(i), form, *fields, "_", "_", "_", "|".join(misc)])
        yield ""


def write_conllu(records: Iterable[Any], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for number, record in enumerate(records, 1):
            file.writelines(line + "\n" for line in _conllu_lines(record, number))


def _utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _webanno_lines(records: Iterable[Any]) -> Iterator[str]:
    yield from ["#FORMAT=WebAnno TSV 3.3", f"#T_SP={WEBANNO_LAYER}|label", ""]
    # The format counts UTF-16 units from the start of the file's one long text.
    number = offset = 0
    for document, record in enumerate(records, 1):
        text, at = _plain(record["text"]), 0
        for count, sentence in enumerate(_sentences(record), 1):
            number += 1
            id = re.sub(r"[^\w.:/-]", "_", record["id"])
            whole = text[sentence[0][0].start : sentence[-1][0].end].replace("\\", "\\\\")
            yield from ["", f"#Sentence.id={document}-{count}-{id}", f"#Text={whole}"]
            for i, (word, metaphor) in enumerate(sentence, 1):
                form = text[word.start : word.end]
                start = offset + _utf16_length(text[at : word.start])
                at, offset = word.end, start + _utf16_length(form)
                form = _WEBANNO_RESERVED.sub(r"\\\g<0>", form)
                label = schema.SPAN_LABEL if metaphor else "_"
                yield f"{number}-{i}\t{start}-{offset}\t{form}\t{label}\t"
            # INCEpTION puts a line break after each sentence, which needs a place of its own.
            offset += bool(text[at : at + 1].strip())
        offset += _utf16_length(text[at:]) + 2


def write_webanno(records: Iterable[Any], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in _webanno_lines(records))
