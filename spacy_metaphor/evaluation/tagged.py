"""Tags a labelled corpus, and sets either layer's answers beside its labels."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from .. import schema, scoring
from ..runtime.heads import INSIDE, WORD
from ..text.reading import make_doc
from ..text.words import is_word, token_texts
from .running_text import paragraphs

#: Each gold Doc, with the tagged Doc of the same text.
Tagged = Sequence[tuple[Doc, Doc]]
#: The token attribute that holds each layer's labels, by the head that decides the layer.
GOLD = {WORD: schema.IS_METAPHOR, INSIDE: schema.INSIDE}


class Scored(NamedTuple):
    """One value for each token of the gold Docs."""

    gold: np.ndarray
    scores: np.ndarray
    labels: np.ndarray


def _unlabelled(nlp: Language, doc: Doc) -> Doc:
    """The corpus's tokens, with the lemmas, parts of speech and senses that it gives."""
    copy = Doc(nlp.vocab).from_bytes(doc.to_bytes(exclude=["user_data", "spans", "tensor"]))
    for name in (schema.BASIC_SENSE, schema.CONTEXTUAL_SENSE):
        if any(senses := schema.get_column(doc, name)):
            schema.set_column(copy, name, senses)
    return copy


def tag_own_tokens(nlp: Language, docs: Sequence[Doc]) -> Tagged:
    return list(zip(docs, nlp.pipe(_unlabelled(nlp, doc) for doc in docs), strict=True))


def tag_texts(nlp: Language, docs: Sequence[Doc]) -> Tagged:
    """Tags each Doc's text as `tag` would."""
    return list(zip(docs, nlp.pipe(make_doc(nlp, doc.text) for doc in docs), strict=True))


def tag_running_text(nlp: Language, docs: Iterable[Doc]) -> Tagged:
    """Joins a corpus's sentences into typed paragraphs, and tags those."""
    return tag_texts(nlp, list(paragraphs(docs)))


def gold_labels(doc: Doc, layer: str) -> np.ndarray:
    """1, 0 or NaN for each token. Expressions are scored on their words, without punctuation."""
    labels = schema.get_numbers(doc, GOLD[layer])
    return (
        labels if layer == WORD else np.where(list(map(is_word, token_texts(doc))), labels, np.nan)
    )


def _answers(doc: Doc, layer: str) -> np.ndarray:
    if layer == WORD:
        return np.column_stack(
            [schema.get_numbers(doc, n) for n in (schema.SCORE, schema.IS_METAPHOR)]
        )
    answers = np.zeros((len(doc), 2))
    for label, key in enumerate([schema.NEAR_MISSES_KEY, schema.EXPRESSIONS_KEY]):
        for span in doc.spans.get(key, ()):
            answers[span.start : span.end] = span._.get(schema.SCORE), label
    return answers


def layer_scores(tagged: Tagged, layer: str = WORD) -> Scored:
    """A gold token is marked if any part of it is."""
    columns: list[list[np.ndarray]] = [[np.empty(0)] * 3]
    for gold, doc in tagged:
        answers = np.nan_to_num(scoring.project(_answers(doc, layer), doc, gold))
        columns.append([gold_labels(gold, layer), *answers.T])
    return Scored(*map(np.concatenate, zip(*columns, strict=True)))


def summarise(gold: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> dict[str, Any]:
    """Counts, "p", "r" and "f", and their 95% intervals from resampling whole `groups`."""
    samples = scoring.resampled_prf(gold, labels, groups)
    return {
        "tokens": int((~np.isnan(gold)).sum()),
        "metaphors": int((gold == 1).sum()),
        **scoring.prf(gold, labels),
        **{f"{key}_interval": scoring.central_95(values) for key, values in samples.items()},
    }
