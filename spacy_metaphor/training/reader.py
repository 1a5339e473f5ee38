"""The corpus reader for transformer taggers: one Example per window of running text."""

import random
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import annotations
from ..corpora.gold import load_docs
from ..errors import MetaphorError
from ..evaluation.running_text import paragraphs
from ..scoring import project
from ..windows import DEFAULT_SIZE, split_windows

# Users tag lone sentences as well as long texts, so training sees both.
_PARAGRAPH_LENGTHS = (1, 2, 3, 5, 8, 12)


def _informal(word: str) -> str:
    """As typed in a hurry: lower case and without acute accents."""
    letters = unicodedata.normalize("NFD", word.lower()).replace("\u0301", "")
    return unicodedata.normalize("NFC", letters) or word


def _doc_examples(
    nlp: Language, gold: Doc, doc: Doc, size: int, is_informal: Callable[[], bool]
) -> Iterator[Example]:
    """Examples on the tokens of `doc`, with targets from `gold`, which has the same text."""
    columns = {}
    for name, kind in ((annotations.IS_METAPHOR, bool), (annotations.SCORE, float)):
        values = annotations.get_numbers(gold, name)
        if not np.isnan(values).all():
            values = values if doc is gold else project(values, gold, doc)
            columns[name] = [None if v != v else kind(v) for v in values.tolist()]
    for window in split_windows(doc, size):
        if all(column[i] is None for column in columns.values() for i in window.indices):
            continue
        words = list(map(_informal, window.words)) if is_informal() else window.words
        predicted, reference = (Doc(nlp.vocab, words=words, spaces=window.spaces) for _ in range(2))
        for name, column in columns.items():
            annotations.set_column(reference, name, [column[i] for i in window.indices])
        if doc is gold and (vectors := doc.user_data.get(annotations.TEACHER_VECTORS)) is not None:
            reference.user_data[annotations.TEACHER_VECTORS] = vectors[window.indices]
        yield Example(predicted, reference)


def window_examples(
    nlp: Language,
    sentences: Sequence[Doc],
    silver: Iterable[Doc] = (),
    *,
    size: int,
    passes: int = 1,
    informal: float = 0.0,
) -> Iterator[Example]:
    chance = random.Random(0)
    examples = partial(_doc_examples, size=size, is_informal=lambda: chance.random() < informal)
    lengths = iter(lambda: chance.choice(_PARAGRAPH_LENGTHS), None)
    for _ in range(passes):
        for paragraph in paragraphs(sentences, lengths):
            yield from examples(nlp, paragraph, nlp.make_doc(paragraph.text))
    for doc in silver:
        yield from examples(nlp, doc, doc)


def configure_reader(
    path: Path | None,
    silver: Path | None = None,
    silver_limit: int | None = None,
    size: int = DEFAULT_SIZE,
    passes: int = 1,
    informal: float = 0.0,
) -> Callable[[Language], Iterator[Example]]:
    """`@readers = "spacy_metaphor.Windows.v1"`.

    path: Labelled Docs. They are read `passes` times, in different paragraphs each time.
    silver: Docs that a teacher scored, read once.
    silver_limit: The most of them to read.
    size: The window size in bytes, as in the span getter.
    informal: The share of windows that lose their capitals and accents.
    """
    if path is None:
        raise MetaphorError("The corpus has no path. Set --paths.train and --paths.dev.")

    def read(nlp: Language) -> Iterator[Example]:
        gold = list(load_docs(Path(path), nlp.vocab))
        scored = islice(load_docs(Path(silver), nlp.vocab), silver_limit) if silver else ()
        return window_examples(nlp, gold, scored, size=size, passes=passes, informal=informal)

    return read
