"""Scores a pipeline on a labelled corpus, by every protocol that the corpus supports."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from .. import schema, scoring
from ..errors import MetaphorError
from .running_text import paragraphs

_OWN_PROTOCOLS = {"vua18": "VUA-18", "mohx": "MOH-X"}


class Scored(NamedTuple):
    """One value for each token of the gold Docs."""

    gold: np.ndarray
    scores: np.ndarray
    labels: np.ndarray


def _score(nlp: Language, docs: Iterable[Doc], make_input: Callable[[Doc], Doc]) -> Scored:
    columns: list[list[np.ndarray]] = [[np.empty(0)] * 3]
    docs = list(docs)
    for gold, tagged in zip(docs, nlp.pipe(map(make_input, docs)), strict=True):
        names = (schema.SCORE, schema.IS_METAPHOR)
        values = np.column_stack([schema.get_numbers(tagged, name) for name in names])
        truth = schema.get_numbers(gold, schema.IS_METAPHOR)
        columns.append([truth, *np.nan_to_num(scoring.project(values, tagged, gold)).T])
    return Scored(*map(np.concatenate, zip(*columns, strict=True)))


def _unlabelled(nlp: Language, doc: Doc) -> Doc:
    """The corpus's tokens, with the lemmas, parts of speech and senses that it gives."""
    copy = Doc(nlp.vocab).from_bytes(doc.to_bytes(exclude=["user_data", "spans", "tensor"]))
    for name in (schema.BASIC_SENSE, schema.CONTEXTUAL_SENSE):
        if any(senses := schema.get_column(doc, name)):
            schema.set_column(copy, name, senses)
    return copy


def score_own_tokens(nlp: Language, docs: Iterable[Doc]) -> Scored:
    return _score(nlp, docs, lambda doc: _unlabelled(nlp, doc))


def score_running_text(nlp: Language, docs: Iterable[Doc]) -> Scored:
    """Tags paragraphs that spaCy tokenises. A gold token is marked if any part of it is."""
    return _score(nlp, paragraphs(docs), lambda doc: nlp.make_doc(doc.text))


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


def summarise(gold: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> dict[str, Any]:
    """Counts, "p", "r" and "f", and their 95% intervals from resampling whole `groups`."""
    samples = scoring.resampled_prf(gold, labels, groups)
    return {
        "tokens": int((~np.isnan(gold)).sum()),
        "metaphors": int((gold == 1).sum()),
        **scoring.prf(gold, labels),
        **{f"{key}_interval": scoring.central_95(values) for key, values in samples.items()},
    }


def _sentence_keys(docs: Iterable[Doc]) -> list[tuple[str, str]]:
    metas = map(schema.get_meta, docs)
    return [(m["fragment"], m["sentence"]) for m in metas if m.get("fragment") and "sentence" in m]


def evaluate(
    nlp: Language, docs: Sequence[Doc], train: Sequence[Doc] | None = None
) -> dict[str, Any]:
    """{"own tokens" and "running text": {protocol: summary, with "by": {grouping: {group: …}}}}.

    With the `train` corpus, words are also grouped as seen or unseen, and "overlap" counts the
    sentences that both corpora hold.
    """
    docs = [doc for doc in docs if len(doc)]
    gold = np.concatenate([[], *(schema.get_numbers(d, schema.IS_METAPHOR) for d in docs)])
    if np.isnan(gold).all():
        raise MetaphorError("The corpus has no annotated word. `spacy-metaphor convert` makes one.")
    if (lang := schema.get_meta(docs[0]).get("lang", nlp.lang)) != nlp.lang:
        raise MetaphorError(f"The corpus is in '{lang}', but the model is for '{nlp.lang}'.")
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
    for text, score in (("own tokens", score_own_tokens), ("running text", score_running_text)):
        scored = score(nlp, docs)
        results[text] = {name: report(scored, mask) for name, mask in protocols.items()}
    if train:
        trained = set(_sentence_keys(train))
        results["overlap"] = sum(key in trained for key in _sentence_keys(docs))
    return results
