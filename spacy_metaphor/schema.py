"""Declares every annotation once, and is the only code that registers, reads and writes them.

Records, concordances, CoNLL-U, WebAnno and the report show whatever `shown` lists. Values are plain
(bools, floats, strings, lists, dicts), so that they survive `DocBin` and `n_process`. They are read
and written straight from `doc.user_data`, which is many times as fast as `token._`.
"""

import struct
import weakref
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress, count, repeat
from typing import Any, Literal

import numpy as np
import srsly
from spacy.attrs import IDX
from spacy.tokens import Doc, Span, SpanGroup, Token

Level = Literal["token", "span", "doc"]
#: An expression as plain data: "start", "end" and "text", and a value for each span annotation.
Expression = dict[str, Any]


@dataclass(frozen=True)
class Annotation:
    #: Its name after `._.`, or LABEL for the span's own label.
    name: str
    #: bool, float, str, list, or dict for a sense: {"id", "definition", "lang"}.
    type: type
    level: Level
    #: Its key in records, which is also its column, and the name of a model's head for it.
    #: Without a key it stays on the Doc.
    key: str | None = None
    #: Its heading, for people.
    title: str = ""
    #: The values that our own scheme gives it. A user's may differ.
    labels: tuple[str, ...] = ()


_declared: dict[tuple[Level, str], Annotation] = {}
_shown: dict[Level, dict[str, Annotation]] = {}
_OWNERS: dict[Level, Any] = {"token": Token, "span": Span, "doc": Doc}
LABEL = "label_"


def declare(annotation: Annotation) -> str:
    """Register its spaCy extension, put it in every output if it has a key, and return its name."""
    _declared[annotation.level, annotation.name] = annotation
    _shown[annotation.level] = {each.key: each for each in declared(annotation.level) if each.key}
    owner = _OWNERS[annotation.level]
    if annotation.name != LABEL and not owner.has_extension(annotation.name):
        owner.set_extension(annotation.name, default=None)
    return annotation.name


def declared(level: Level) -> list[Annotation]:
    return [annotation for annotation in _declared.values() if annotation.level == level]


def shown(level: Level) -> Mapping[str, Annotation]:
    """The annotations that outputs carry, by key, in the order in which to show them."""
    return _shown[level]


FAMILIES = (
    *("War", "Journey", "Movement", "Up and down", "Water", "Weather and earth"),
    *("Fire and temperature", "Light and dark", "Plants", "Animals", "Body and health"),
    *("Seeing and sensing", "Food", "People", "Crime and captivity", "Religion and magic"),
    *("Sport and games", "Stage and story", "Money", "Building", "Machines and tools"),
    *("Containers and barriers", "Cloth and ties", "Weight and force", "Holding and giving"),
    *("Damage", "Size and shape", "Other"),
)
TOPICS = (
    *("Illness", "Death", "Emotion", "Mind", "Communication", "Relationships", "People", "Life"),
    *("Work", "Economy", "Politics", "Violence", "Migration", "Society", "Nature", "Technology"),
    *("Art", "Sport", "Time", "Things", "Other"),
)
KINDS = ("metaphor", "simile", "personification", "idiom")

# The word layer.
IS_METAPHOR = declare(Annotation("is_metaphor", bool, "token"))
SCORE = declare(Annotation("metaphor_score", float, "token", "score", "Score"))
BASIC_SENSE = declare(Annotation("basic_sense", dict, "token", "basic_sense", "Basic meaning"))
CONTEXTUAL_SENSE = declare(
    Annotation("contextual_sense", dict, "token", "contextual_sense", "Meaning here")
)

# The expression layer.
HEAD = declare(Annotation("metaphor_head", str, "span", "head", "Head word"))
declare(Annotation(LABEL, str, "span", "family", "Family", FAMILIES))
declare(Annotation("metaphor_topic", str, "span", "topic", "Topic", TOPICS))
declare(Annotation("metaphor_kind", str, "span", "kind", "Kind", KINDS))
declare(Annotation("metaphor_vividness", float, "span", "vividness", "Vividness", ("1", "2", "3")))
declare(Annotation(SCORE, float, "span", "score", "Score"))
declare(Annotation(BASIC_SENSE, dict, "span", "basic_sense", "Basic meaning"))
declare(Annotation(CONTEXTUAL_SENSE, dict, "span", "contextual_sense", "Meaning here"))
declare(Annotation("metaphor_paraphrase", str, "span", "paraphrase", "In plain words"))

# Only in labelled data.
#: The target list that holds the word: "verb", or "content" for other targets.
TARGET = declare(Annotation("metaphor_target", str, "token"))
#: Each annotator's label: {annotator: bool}.
VOTES = declare(Annotation("metaphor_votes", dict, "token"))
#: The target domains that annotators gave.
DOMAINS = declare(Annotation("metaphor_domains", list, "token"))
#: Whether the word is part of an expression; None if that was not judged.
INSIDE = declare(Annotation("metaphor_inside", bool, "token"))

#: Corpora use the keys "lang", "corpus", "fragment", "genre" and "sentence".
META = declare(Annotation("metaphor_meta", dict, "doc"))
#: In `doc.user_data`: a teacher's `(tokens, n)` vectors, which its student learns to predict.
TEACHER_VECTORS = "metaphor_teacher_vectors"
#: In `doc.user_data`: a teacher's `(tokens, n)` probabilities, by the name of each head.
TEACHER_SCORES = "metaphor_teacher_scores"

SPANS_KEY, SPAN_LABEL = "metaphor", "METAPHOR"
EXPRESSIONS_KEY = "metaphor_expressions"
#: Would-be expressions that score just under the threshold, for people to review.
NEAR_MISSES_KEY = "metaphor_near_misses"
TAGGER_ASSIGNS = [f"token._.{IS_METAPHOR}", f"token._.{SCORE}", "doc.spans"]


class _Following(SpanGroup):
    """Spans that stay on their words when tokens are merged or split, which spaCy's own do not."""

    def __init__(self, doc: Doc, name: str, spans: list[Span]) -> None:
        super().__init__(doc, name=name, spans=spans)
        self._doc, self._tokens = weakref.ref(doc), len(doc)

    def _current(self) -> Any:
        plain: Any = super()
        if (doc := self._doc()) is not None and len(doc) != self._tokens:
            self._tokens = len(doc)
            spans = _moved(doc, self.name, plain.to_bytes())
            plain.from_bytes(
                SpanGroup(doc, name=self.name, attrs=self.attrs, spans=spans).to_bytes()
            )
        return plain

    def __len__(self) -> int:
        return self._current().__len__()

    def __getitem__(self, i: int) -> Span:
        return self._current().__getitem__(i)

    def __iter__(self) -> Iterator[Span]:
        plain = self._current()
        return map(plain.__getitem__, range(plain.__len__()))

    def to_bytes(self) -> bytes:
        return self._current().to_bytes()

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        return self._current().copy(doc)


def _word_spans(doc: Doc, labels: Iterable[bool | None]) -> list[Span]:
    name = doc.vocab.strings.add(SPAN_LABEL)
    return [Span(doc, i, i + 1, name) for i in compress(count(), labels)]


def _moved(doc: Doc, key: str, stale: bytes) -> list[Span]:
    """A group's spans on the Doc's present tokens.

    Their character offsets still hold, but only the group's serialised form gives them out.
    """
    if key == SPANS_KEY:
        return _word_spans(doc, get_column(doc, IS_METAPHOR))
    saved: Any = srsly.msgpack_loads(stale)
    fields = (struct.unpack(">QQQllll", span) for span in saved["spans"])
    places = ((start, end, doc.vocab.strings[label]) for _, _, label, _, _, start, end in fields)
    return _expression_spans(doc, [_values(doc, *place) for place in places])


def _keys(doc: Doc, name: str) -> Iterable[tuple[str, str, int, None]]:
    return zip(repeat("._."), repeat(name), doc.to_array(IDX).tolist(), repeat(None))


def get_marked(doc: Doc) -> Iterator[tuple[Token, dict[str, Any]]]:
    """Each token that is a metaphor, with those of its shown values that are not None, by key."""
    data: Any = doc.user_data
    names = [(key, annotation.name) for key, annotation in shown("token").items()]
    for token in map(doc.__getitem__, compress(count(), get_column(doc, IS_METAPHOR))):
        start, values = token.idx, {}
        for key, name in names:
            if (value := data.get(("._.", name, start, None))) is not None:
                values[key] = value
        yield token, values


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
    doc.spans[SPANS_KEY] = _Following(doc, SPANS_KEY, _word_spans(doc, labels))


def set_predictions(doc: Doc, scores: np.ndarray, labels: np.ndarray) -> None:
    """Set a float, a bool and the spans from a tagger's arrays."""
    set_column(doc, SCORE, scores.tolist())
    set_labels(doc, labels.tolist())


def _values(doc: Doc, start: int, end: int, label: str) -> Expression:
    data: Any = doc.user_data
    values = {
        key: label or None if a.name == LABEL else data.get(("._.", a.name, start, end))
        for key, a in shown("span").items()
    }
    return {key: v for key, v in ({"start": start, "end": end} | values).items() if v is not None}


def get_expressions(doc: Doc, key: str = EXPRESSIONS_KEY) -> list[Expression]:
    """The Doc's expressions in order, without the values that are None."""
    places = ((s.text, s.start_char, s.end_char, s.label_) for s in doc.spans.get(key, ()))
    return [{"start": 0, "end": 0, "text": text} | _values(doc, *place) for text, *place in places]


def find_head(span: Span) -> Token | None:
    """The token of an expression that holds its head word, if it names one."""
    if not (head := span._.get(HEAD)):
        return None
    near = (token for token in span if head in token.text or token.text in head)
    return next((token for token in span if token.text == head), None) or next(near, None)


def set_span_values(span: Span, values: Expression) -> None:
    """Set the span annotations whose keys are in `values`, other than the label."""
    data: Any = span.doc.user_data
    for key, annotation in shown("span").items():
        if key in values and annotation.name != LABEL:
            data["._.", annotation.name, span.start_char, span.end_char] = values[key]


def _expression_spans(doc: Doc, expressions: Iterable[Expression]) -> list[Span]:
    spans: list[Span] = []
    for each in expressions:
        label = each.get("family") or ""
        span = doc.char_span(each["start"], each["end"], label, alignment_mode="expand")
        # Two expressions can fall inside one of a user's tokens, which holds only the first.
        if span and not (spans and span.end <= spans[-1].end):
            if spans and span.start < spans[-1].end:
                span = Span(doc, spans[-1].end, span.end, label)
            set_span_values(span, dict.fromkeys(shown("span")) | each)
            spans.append(span)
    return spans


def set_expressions(
    doc: Doc, expressions: Iterable[Expression], key: str = EXPRESSIONS_KEY
) -> None:
    """Make a span of the tokens that hold each expression. They must come in order."""
    doc.spans[key] = _Following(doc, key, _expression_spans(doc, expressions))


def rebuild_spans(doc: Doc) -> Doc:
    """Put the spans back on their words, after merging or splitting tokens of a loaded Doc.

    A Doc that comes straight from a tagger needs no such call. A merged token keeps the attributes
    of its first word.
    """
    set_labels(doc, get_column(doc, IS_METAPHOR))
    for key in {EXPRESSIONS_KEY, NEAR_MISSES_KEY} & doc.spans.keys():
        doc.spans[key] = _Following(doc, key, _moved(doc, key, doc.spans[key].to_bytes()))
    return doc


def get_meta(doc: Doc) -> dict[str, Any]:
    return doc._.get(META) or {}


def set_meta(doc: Doc, meta: dict[str, Any]) -> None:
    doc._.set(META, meta)


def cut(doc: Doc, bounds: Iterable[tuple[int, int]]) -> Iterator[Doc]:
    """A Doc for each range of tokens, with their annotations."""
    columns = {
        annotation.name: get_column(doc, annotation.name) for annotation in declared("token")
    }
    expressions = get_expressions(doc)
    for start, end in bounds:
        part, first, last = doc[start:end].as_doc(), doc[start].idx, doc[start:end].end_char
        for name, column in columns.items():
            set_column(part, name, column[start:end])
        own = (e for e in expressions if first <= e["start"] and e["end"] <= last)
        set_expressions(
            part, (e | {"start": e["start"] - first, "end": e["end"] - first} for e in own)
        )
        yield part


def copy_annotations(sources: Iterable[Doc], target: Doc) -> None:
    """Give `target` the annotations of `sources`, whose tokens it repeats in order."""
    sources = list(sources)
    for name in (annotation.name for annotation in declared("token")):
        column = [value for source in sources for value in get_column(source, name)]
        if name == IS_METAPHOR:
            set_labels(target, column)
        elif any(value is not None for value in column):
            set_column(target, name, column)
    expressions, first = [], 0
    for source in sources:
        spans = source.spans.get(EXPRESSIONS_KEY, ())
        for span, values in zip(spans, get_expressions(source), strict=True):
            twin = target[first + span.start : first + span.end]
            expressions.append(values | {"start": twin.start_char, "end": twin.end_char})
        first += len(source)
    if expressions:
        set_expressions(target, expressions)
