"""Scores a pipeline on a labelled corpus, by every protocol that the corpus supports."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from .. import schema, scoring
from ..errors import MetaphorError
from ..runtime.heads import INSIDE
from .expressions import evaluate_expressions
from .tagged import (
    Scored,
    gold_labels,
    layer_scores,
    summarise,
    tag_own_tokens,
    tag_running_text,
    tag_texts,
)

_OWN_PROTOCOLS = {"vua18": "VUA-18", "mohx": "MOH-X"}


def _protocols(docs: Sequence[Doc], annotated: np.ndarray) -> dict[str, np.ndarray]:
    """Which tokens each protocol scores."""
    kinds = np.array([k or "" for d in docs for k in schema.get_column(d, schema.TARGET)])
    targets = annotated & (kinds != "")
    corpus = schema.get_meta(docs[0]).get("corpus", "")
    masks = {_OWN_PROTOCOLS.get(corpus, "All tokens"): annotated}
    if (kinds == "content").any():
        # A file that labels only its targets cannot give an all-tokens figure.
        masks = {**(masks if (annotated != targets).any() else {}), "All-POS": targets}
    if (kinds == "verb").any():
        masks["Verbs"] = annotated & (kinds == "verb")
    return masks


def _lemmas(docs: Sequence[Doc], by_lemma: bool) -> list[str]:
    return [(token.lemma_ if by_lemma else token.text).lower() for doc in docs for token in doc]


def _breakdowns(docs: Sequence[Doc], train: Sequence[Doc] | None) -> dict[str, np.ndarray]:
    """Each token's group, in each way of grouping that the corpus allows. "" is no group."""
    genres = [schema.get_meta(doc).get("genre") or "" for doc in docs]
    groups = {
        "genre": np.repeat(genres, list(map(len, docs))),
        "part of speech": np.array([token.pos_ for doc in docs for token in doc]),
    }
    if train:
        by_lemma = all(doc.has_annotation("LEMMA") for doc in (*docs, *train))
        labels = [v for doc in train for v in schema.get_column(doc, schema.IS_METAPHOR)]
        seen = {w for w, v in zip(_lemmas(train, by_lemma), labels, strict=True) if v is not None}
        is_seen = [word in seen for word in _lemmas(docs, by_lemma)]
        groups["lemma" if by_lemma else "word form"] = np.where(is_seen, "seen", "unseen")
    return {name: values for name, values in groups.items() if (values != "").any()}


def _sentence_keys(docs: Iterable[Doc]) -> list[tuple[str, str]]:
    metas = map(schema.get_meta, docs)
    return [(m["fragment"], m["sentence"]) for m in metas if m.get("fragment") and "sentence" in m]


def evaluate(
    nlp: Language, docs: Sequence[Doc], train: Sequence[Doc] | None = None
) -> dict[str, Any]:
    """{"own tokens" and "running text": {protocol: summary, with "by": {grouping: {group: …}}}}.

    With the `train` corpus, words are also grouped as seen or unseen, and "overlap" counts the
    sentences that both corpora hold. A corpus of expressions gives {"expressions": measures}.
    """
    docs = [doc for doc in docs if len(doc)]
    gold = np.concatenate([[], *(schema.get_numbers(d, schema.IS_METAPHOR) for d in docs)])
    has_expressions = any(not np.isnan(gold_labels(doc, INSIDE)).all() for doc in docs)
    if np.isnan(gold).all() and not has_expressions:
        raise MetaphorError("The corpus has no annotated word. `spacy-metaphor convert` makes one.")
    if (lang := schema.get_meta(docs[0]).get("lang", nlp.lang)) != nlp.lang:
        raise MetaphorError(f"The corpus is in '{lang}', but the model is for '{nlp.lang}'.")
    # A corpus of expressions labels no word as literal in the word layer.
    if has_expressions and not (gold == 0).any():
        tagged = tag_texts(nlp, docs)
        if schema.EXPRESSIONS_KEY not in tagged[0][1].spans:
            raise MetaphorError("The corpus labels expressions, but the model marks only words.")
        return {"expressions": evaluate_expressions(tagged)}
    sentences = np.repeat(np.arange(len(docs)), list(map(len, docs)))
    protocols, breakdowns = _protocols(docs, ~np.isnan(gold)), _breakdowns(docs, train)

    def report(scored: Scored, mask: np.ndarray) -> dict[str, Any]:
        def part(chosen: np.ndarray) -> dict[str, Any]:
            return summarise(gold[chosen], scored.labels[chosen], sentences[chosen])

        by = {
            name: {str(v): part(mask & (values == v)) for v in np.unique(values[mask]) if v}
            for name, values in breakdowns.items()
        }
        error = scoring.calibration_error(gold[mask], scored.scores[mask])
        return {**part(mask), "calibration_error": error, "by": by}

    results: dict[str, Any] = {}
    for text, tag in (("own tokens", tag_own_tokens), ("running text", tag_running_text)):
        scored = layer_scores(tag(nlp, docs))
        results[text] = {name: report(scored, mask) for name, mask in protocols.items()}
    if train:
        trained = set(_sentence_keys(train))
        results["overlap"] = sum(key in trained for key in _sentence_keys(docs))
    return results
