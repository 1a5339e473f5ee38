"""Turns decisions into labelled Docs, for `adapt`."""

from collections import Counter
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

_MIN_CORRECTIONS = 30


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


def _only_corrected(decisions: list[Decision]) -> list[str]:
    """The layers in which people have mended many marks, but have judged no passage in full."""
    partial = [each for each in decisions if each.verdict != OPEN]
    whole = {each.layer for each in partial if each.verdict == CHECKED or each.sentence}
    counts = Counter(each.layer for each in partial if each.layer not in whole)
    return [layer for layer, count in counts.items() if count >= _MIN_CORRECTIONS]


def _left_standing(record: Any, layer: str, start: int, end: int) -> Iterator[Decision]:
    """The tagger's own answer for a passage, as if someone had checked it."""
    yield Decision("", layer, start, end, CHECKED)
    for mark in record.get(layer, ()):
        if start <= mark["start"] < end:
            yield Decision("", layer, mark["start"], mark["end"], ACCEPTED, quote=mark["text"])


def gold_docs(
    records: Iterable[Record], log: Log, heed: Callable[[Decision], bool] = lambda _: True
) -> Iterator[Doc]:
    """A Doc for each passage that holds a decision.

    Corrections alone are all mistakes, and would teach the model its own opposite. Where there is
    nothing else, the rest of each corrected passage therefore counts as it was tagged.
    """
    keys, pipeline = TextKeys(), cache(blank_pipeline)
    # Reading a concordance to its end is what puts its corrections on record.
    texts = [
        (record, list(filter(heed, log.on_text(keys.next(text), record["id"], text))))
        for record, text in [(record, record["text"]) for record in records]
    ]
    corrected = _only_corrected([each for _, decisions in texts for each in decisions])
    for record, decisions in texts:
        id, text, lang = record["id"], record["text"], record["lang"]
        for start, end in pairwise(passage_edges(text) if decisions else ()):
            own = [each for each in decisions if start <= each.start < end]
            if layers := {each.layer for each in own if each.verdict != OPEN}:
                for layer in layers.intersection(corrected):
                    own[:0] = _left_standing(record, layer, start, end)
                own = [d._replace(start=d.start - start, end=d.end - start) for d in own]
                _label(doc := make_doc(pipeline(lang), text[start:end]), own)
                schema.set_meta(doc, {"corpus": "decisions", "fragment": id, "lang": lang})
                yield doc
