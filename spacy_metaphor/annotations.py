"""Names, registers, reads and writes every attribute that the package puts on a Doc.

Values are plain (bools, floats, strings, lists, dicts), so that they survive `DocBin` and
`n_process`. They are read and written a column at a time, straight from `doc.user_data`, which is
many times as fast as `token._`.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc, Span, Token

IS_METAPHOR = "is_metaphor"
SCORE = "metaphor_score"
BASIC_SENSE = "basic_sense"
CONTEXTUAL_SENSE = "contextual_sense"
#: In gold data, the target list that holds the word: "verb", or "content" for other targets.
TARGET = "metaphor_target"
#: In gold data, each annotator's label: {annotator: bool}.
VOTES = "metaphor_votes"
#: In gold data, the target domains that annotators gave: a list of strings.
DOMAINS = "metaphor_domains"
TOKEN_ATTRIBUTES = (IS_METAPHOR, SCORE, BASIC_SENSE, CONTEXTUAL_SENSE, TARGET, VOTES, DOMAINS)

#: A dict on the Doc. Corpora use the keys "lang", "corpus", "fragment", "genre" and "sentence".
META = "metaphor_meta"
#: In `doc.user_data`: a teacher's `(tokens, n)` vectors, which its student learns to predict.
TEACHER_VECTORS = "metaphor_teacher_vectors"
SPANS_KEY = "metaphor"
SPAN_LABEL = "METAPHOR"
TAGGER_ASSIGNS = [f"token._.{IS_METAPHOR}", f"token._.{SCORE}", "doc.spans"]


def register() -> None:
    """Register the attributes. Importing the package does this."""
    for name in TOKEN_ATTRIBUTES:
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    if not Doc.has_extension(META):
        Doc.set_extension(META, default=None)


def _keys(doc: Doc, name: str) -> list[tuple[str, str, int, None]]:
    return [("._.", name, start, None) for start in doc.to_array(IDX).tolist()]


def get_value(token: Token, name: str) -> Any:
    """`token._.get(name)`, many times as fast."""
    return token.doc.user_data.get(("._.", name, token.idx, None))  # type: ignore[call-overload]


def get_column(doc: Doc, name: str) -> list[Any]:
    """One attribute's value for every token."""
    return list(map(doc.user_data.get, _keys(doc, name)))  # type: ignore[arg-type]


def set_column(doc: Doc, name: str, values: Iterable[Any]) -> None:
    """Set one attribute on every token."""
    doc.user_data.update(zip(_keys(doc, name), values, strict=True))  # type: ignore[arg-type]


def get_numbers(doc: Doc, name: str) -> np.ndarray:
    """The labels or scores as floats, with NaN for None."""
    return np.array(get_column(doc, name), dtype=float)


def get_targets(doc: Doc) -> np.ndarray:
    """What training aims at: the label, or else the score, or else NaN (no loss)."""
    labels = get_numbers(doc, IS_METAPHOR)
    return np.where(np.isnan(labels), get_numbers(doc, SCORE), labels)


def set_labels(doc: Doc, labels: Iterable[bool | None]) -> None:
    """Set `is_metaphor` on every token, and the spans to match."""
    labels = list(labels)
    set_column(doc, IS_METAPHOR, labels)
    doc.spans[SPANS_KEY] = [
        Span(doc, i, i + 1, SPAN_LABEL) for i, label in enumerate(labels) if label
    ]


def set_predictions(doc: Doc, scores: np.ndarray, labels: np.ndarray) -> None:
    """Set a float, a bool and the spans from a tagger's arrays."""
    set_column(doc, SCORE, scores.tolist())
    set_labels(doc, labels.tolist())


def rebuild_spans(doc: Doc) -> Doc:
    """Rebuild `doc.spans["metaphor"]` from `token._.is_metaphor`, after merging or splitting.

    A merged token keeps the attributes of its first word.
    """
    set_labels(doc, get_column(doc, IS_METAPHOR))
    return doc


def get_meta(doc: Doc) -> dict[str, Any]:
    return doc._.get(META) or {}


def set_meta(doc: Doc, meta: dict[str, Any]) -> None:
    doc._.set(META, meta)


def copy_columns(sources: Iterable[Doc], target: Doc) -> None:
    """Give `target` the token attributes of `sources`, whose tokens it repeats in order."""
    sources = list(sources)
    for name in TOKEN_ATTRIBUTES:
        values = [value for source in sources for value in get_column(source, name)]
        if name == IS_METAPHOR:
            set_labels(target, values)
        elif any(value is not None for value in values):
            set_column(target, name, values)


register()
