"""Passages labelled under the expression scheme, as JSON Lines, and other corpora of expressions.

Each judges something else, and what it does not judge stays None.
"""

import gzip
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import schema
from ..errors import InputError
from ..tables import read_records, read_text
from ..text.reading import make_doc
from ..text.words import is_word
from .gold import make_gold
from .vuamc import sentence_meta

#: The vividness that stands for a judgement of "creative" or not.
CREATIVE, CONVENTIONAL = 2.6, 1.2
#: Sentences with no word this novel teach nothing that the other corpora do not.
_NOVEL = 0.4
_SCORED = re.compile(r"(.+)_(-?[\d.]+)")


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    text = gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else read_text(path)
    for number, line in enumerate(text.split("\n"), 1):
        try:
            yield from [(number, json.loads(line))] if line.strip() else []
        except ValueError as error:
            raise InputError(path, f"line {number}", f"this is not JSON ({error})") from error


def _each(path: Path, rows: Iterable[tuple[int, Any]], make: Callable[[Any], Doc]) -> Iterator[Doc]:
    for number, row in rows:
        try:
            yield make(row)
        except (LookupError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise InputError(path, f"line {number}", cause) from error


def _tokeniser(vocab: Vocab) -> Callable[..., Doc]:
    nlp = spacy.blank(vocab.lang or "xx", vocab=vocab)

    def tokenise(text: str, corpus: str, fragment: str, **meta: Any) -> Doc:
        doc = make_doc(nlp, text)
        schema.set_meta(doc, {"lang": nlp.lang, "corpus": corpus, "fragment": fragment, **meta})
        return doc

    return tokenise


def _tokens(doc: Doc, start: int, end: int) -> range:
    if not 0 <= start < end or not (span := doc.char_span(start, end, alignment_mode="expand")):
        raise ValueError(f"the offsets {start} to {end} are not a stretch of its text")
    return range(span.start, span.end)


def _judge_all(doc: Doc, expressions: list[schema.Expression]) -> Doc:
    inside = {i for each in expressions for i in _tokens(doc, each["start"], each["end"])}
    schema.set_column(doc, schema.INSIDE, (i in inside for i in range(len(doc))))
    schema.set_expressions(doc, sorted(expressions, key=lambda e: (e["start"], -e["end"])))
    return doc


def _judge_one(doc: Doc, start: int, end: int, inside: bool) -> Doc:
    judged = [i for i in _tokens(doc, start, end) if is_word(doc[i].text)]
    schema.set_column(
        doc, schema.INSIDE, (inside if i in judged else None for i in range(len(doc)))
    )
    return doc


def read_expressions(path: Path, vocab: Vocab, mark_heads: bool = False) -> Iterator[Doc]:
    """One Doc per passage. One without "expressions" is unlabelled.

    `mark_heads` also makes each head, other than a simile's, a metaphor of the word layer. No word
    is made literal there, because MIPVU marks much that the scheme leaves out.
    """
    tokenise = _tokeniser(vocab)

    def make(row: Any) -> Doc:
        text, source = row["text"], row.get("source", path.stem)
        fragment = f"{source}:{row['doc']}" if "doc" in row else ""
        doc = tokenise(text, "expressions", fragment, genre=source, pick=row.get("pick"))
        if "expressions" in row:
            _judge_all(doc, [e | {"head": text[slice(*e["head"])]} for e in row["expressions"]])
        if mark_heads:
            plain = (e for e in row.get("expressions", ()) if e["kind"] != "simile")
            heads = {i for each in plain for i in _tokens(doc, *each["head"])}
            schema.set_labels(doc, (i in heads or None for i in range(len(doc))))
        return doc

    return _each(path, read_json_lines(path), make)


def read_reviews(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """The film reviews of Fuoli et al., one Doc each. Of nested phrases, the outer one is kept."""
    tokenise = _tokeniser(vocab)

    def make(row: Any) -> Doc:
        spans = [
            {
                "start": s["start"],
                "end": s["end"],
                "vividness": CREATIVE if s["creative"] else CONVENTIONAL,
            }
            for s in row["expressions"]
            if row["text"][s["start"] : s["end"]].strip()
        ]
        return _judge_all(tokenise(row["text"], "reviews", row["id"]), spans)

    return _each(path, read_json_lines(path), make)


def read_lcc(path: Path, vocab: Vocab, context: int | None = None) -> Iterator[Doc]:
    """LCC's CSV of judged words, or its JSON Lines of families. Only that word is annotated.

    `context` keeps that many words to each side, which makes a label much cheaper to learn.
    """
    tokenise = _tokeniser(vocab)

    def judged(left: str, word: str, right: str, inside: bool, family: str | None = None) -> Doc:
        if context is not None:
            left, right = (
                " ".join(left.split(" ")[-context - 1 :]),
                " ".join(right.split(" ")[: context + 1]),
            )
        start, end = len(left), len(left + word)
        doc = _judge_one(tokenise(left + word + right, "lcc", ""), start, end, inside)
        schema.set_expressions(
            doc, [{"start": start, "end": end, "family": family}] if family else []
        )
        return doc

    def with_family(row: Any) -> Doc:
        text, start, end = row["text"], row["start"], row["end"]
        return judged(text[:start], text[start:end], text[end:], True, row["family"])

    def with_label(row: dict[str, str]) -> Doc:
        words, (first, last) = row["text"].split(), json.loads(row["span1"])
        if (label := row["label"].strip().lower()) not in ("metaphor", "non-metaphor"):
            raise ValueError(f"the label {row['label']!r} is not Metaphor or Non-metaphor")
        parts = [*words[:first], ""], words[first:last], ["", *words[last:]]
        left, word, right = map(" ".join, parts)
        return judged(left, word, right, label == "metaphor")

    if path.suffix.lower() == ".jsonl":
        return _each(path, read_json_lines(path), with_family)
    return _each(path, read_records(path, ["text", "span1", "label"]), with_label)


def read_novelty(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """VUAMC's sentences that hold a novel metaphor. Novelty, from -1 to 1, becomes vividness."""
    for _, row in read_records(path, ["txt_id", "sentence_id", "sentence_txt"]):
        tokens = row["sentence_txt"].split()
        scored = {i: match for i, t in enumerate(tokens) if (match := _SCORED.fullmatch(t))}
        novelty = {i: float(match[2]) for i, match in scored.items()}
        if max(novelty.values(), default=0) >= _NOVEL:
            words = [scored[i][1] if i in scored else token for i, token in enumerate(tokens)]
            meta = sentence_meta("novelty", row["txt_id"], row["sentence_id"])
            doc = make_gold(vocab, words, [None] * len(words), meta)
            spans = ((doc[i : i + 1], min(max(1 + 2.5 * n, 1.0), 3.0)) for i, n in novelty.items())
            found = [{"start": s.start_char, "end": s.end_char, "vividness": v} for s, v in spans]
            schema.set_expressions(doc, found)
            yield doc
