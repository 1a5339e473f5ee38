"""Turns decisions into labelled Docs, for `adapt`. What nobody has judged stays None."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc

from .. import schema
from ..io.records import EXPRESSIONS, WORDS, Record
from ..pipeline.loading import blank_pipeline
from ..text.reading import make_doc
from .judging import is_checkable, standing
from .log import ACCEPTED, CHECKED, OPEN, Decision, Log, TextKeys
from .passages import passage_edges


def _labels(doc: Doc, decisions: list[Decision], layer: str) -> list[bool | None]:
    """A check judges every word of its passage; any other decision only its own."""
    labels: list[bool | None] = [None] * len(doc)
    checks = [each for each in decisions if each.verdict == CHECKED]
    for token in doc:
        if any(each.start <= token.idx < each.end for each in checks):
            labels[token.i] = (
                False if is_checkable({"text": token.text}, layer, doc.lang_) else None
            )
    for each in standing(decisions, doc.lang_):
        for token in doc if each.verdict != OPEN else ():
            if each.overlaps(token.idx, token.idx + len(token)):
                labels[token.i] = each.verdict == ACCEPTED
    return labels


def _label(doc: Doc, decisions: list[Decision]) -> None:
    words, spans = ([d for d in decisions if d.layer == layer] for layer in (WORDS, EXPRESSIONS))
    schema.set_labels(doc, _labels(doc, words, WORDS))
    if spans:
        schema.set_column(doc, schema.INSIDE, _labels(doc, spans, EXPRESSIONS))
        accepted = (each for each in standing(spans, doc.lang_) if each.verdict == ACCEPTED)
        expressions: list[dict[str, Any]] = [
            each.values | {"start": each.start, "end": min(each.end, len(doc.text)), "score": None}
            for each in sorted(accepted, key=lambda each: each.start)
        ]
        schema.set_expressions(doc, expressions)


def gold_docs(
    records: Iterable[Record], log: Log, heed: Callable[[Decision], bool] = lambda _: True
) -> Iterator[Doc]:
    """A Doc for each passage that holds a decision. The model's own predictions teach nothing."""
    keys, pipeline = TextKeys(), cache(blank_pipeline)
    # Reading a concordance to its end is what puts its corrections on record.
    for id, text, lang in [(record["id"], record["text"], record["lang"]) for record in records]:
        key = keys.next(text)
        decisions = list(filter(heed, log.on_text(key, id, text)))
        for start, end in pairwise(passage_edges(text) if decisions else ()):
            own = [
                each._replace(start=each.start - start, end=each.end - start)
                for each in decisions
                if start <= each.start < end
            ]
            if any(each.verdict != OPEN for each in own):
                _label(doc := make_doc(pipeline(lang), text[start:end]), own)
                schema.set_meta(doc, {"corpus": "decisions", "fragment": id, "lang": lang})
                yield doc
