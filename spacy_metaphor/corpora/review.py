"""The review sheet: sentences worth labelling go out to a spreadsheet, and come back as gold."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from ..tables import (
    Sheet,
    is_workbook,
    open_tables,
    place,
    read_answer,
    read_records,
    unguard,
    write_table,
)
from .gold import make_gold, whole_number
from .selection import Sentence, choose_sentences

_COLUMNS = ["left", "word", "right", "guess", "metaphor", "score"]
_COLUMNS += ["document", "sentence", "start", "text", "lang", "provenance"]
_NEEDED = ["word", "metaphor", "document", "sentence", "start", "text", "lang"]
_STYLES: dict[str, dict[str, object]] = {
    "left": {"align": "right", "text_wrap": True},
    "word": {"bold": True, "align": "center"},
    "right": {"text_wrap": True},
    "metaphor": {"bg_color": "#FFF2CC", "border": 1},
}


def _rows(sentences: Iterable[Sentence], threshold: float, made: str) -> Iterator[list[object]]:
    for number, sentence in enumerate(sentences, 1):
        text = sentence.text
        for start, end, score in sentence.candidates:
            context = [text[:start].strip(), text[start:end], text[end:].strip()]
            answer = ["yes" if score >= threshold else "no", None, round(score, 2)]
            yield [*context, *answer, sentence.document, number, start, text, sentence.lang, made]


def write_review(
    docs: Iterable[Doc], path: Path, count: int, threshold: float, provenance: str = ""
) -> None:
    """Write the `count` tagged sentences most worth labelling, one row per candidate word."""
    rows = _rows(choose_sentences(docs, count, threshold), threshold, provenance)
    widths = {"left": 55, "word": 18, "right": 55}
    choices = {"metaphor": ["yes", "no"]}
    write_table(path, Sheet("Review", _COLUMNS, rows, widths, _STYLES, choices))


def _to_doc(
    vocab: Vocab, text: str, labels: dict[tuple[int, int], bool], meta: dict[str, str]
) -> Doc:
    """Tokens are the labelled words, and runs of letters or single marks between them."""
    spans = list(labels)
    for (_, start), (end, _) in pairwise([(0, 0), *sorted(labels), (len(text), 0)]):
        spans += (match.span() for match in re.compile(r"\w+|\S").finditer(text, start, end))
    spans.sort()
    words = [text[start:end] for start, end in spans]
    spaces = [text[end : end + 1].isspace() for _, end in spans]
    return make_gold(vocab, words, map(labels.get, spans), meta, spaces=spaces)


def is_review_sheet(path: Path) -> bool:
    """Whether a table is one, and no concordance."""
    with open_tables(path, names=["document"]) as tables:
        headers = (table.find_header(["document"]) or () for table in tables)
        names = {name.lower() for name in next(filter(None, headers), ())}
    return {*_NEEDED} <= names and "parts" not in names


def read_review(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc per sentence. A word whose "metaphor" cell is blank stays unannotated."""
    sentences: dict[tuple[str, str, str, str], dict[tuple[int, int], bool]] = {}
    for number, row in read_records(path, _NEEDED):
        cells = {name: row[name] if is_workbook(path) else unguard(row[name]) for name in _NEEDED}
        word, answer, document, sentence, start, text, lang = map(str.strip, cells.values())
        error = partial(InputError, path, place(path, number))
        labels = sentences.setdefault((document, sentence, text, lang), {})
        if (label := read_answer(answer, error)) is None:
            continue
        if not word or (at := whole_number(start)) is None or not text.startswith(word, at):
            raise error(f"the text has no {word!r} at {start}; change only the metaphor column")
        span = (at, at + len(word))
        clashes = (s for s in labels if s[0] < span[1] and span[0] < s[1])
        if any(other != span or labels[other] != label for other in clashes):
            raise error(f"another row disagrees about {word!r}")
        labels[span] = label
    for (document, sentence, text, lang), labels in sentences.items():
        meta = {"corpus": "review", "fragment": document, "sentence": sentence, "lang": lang}
        if text:
            yield _to_doc(vocab, text, labels, meta)
