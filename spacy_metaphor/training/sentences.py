"""The corpus reader for vector taggers: one Example per sentence, on the corpus's own tokens."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import schema
from ..corpora.gold import load_docs
from ..errors import InputError, MetaphorError
from ..text.sentences import split_sentences


def _sentence_examples(gold: Doc, targets_only: bool) -> Iterator[Example]:
    columns = {name: schema.get_column(gold, name) for name in (schema.IS_METAPHOR, schema.SCORE)}
    if targets_only:
        kinds = schema.get_column(gold, schema.TARGET)
        for name, column in columns.items():
            columns[name] = [v if kind else None for v, kind in zip(column, kinds, strict=True)]
    for sentence in split_sentences(gold):
        own = {name: [column[i] for i in sentence.indices] for name, column in columns.items()}
        own = {name: part for name, part in own.items() if part.count(None) < len(part)}
        if own:
            predicted, reference = (
                Doc(gold.vocab, words=sentence.words, spaces=sentence.spaces) for _ in range(2)
            )
            for name, part in own.items():
                schema.set_column(reference, name, part)
            yield Example(predicted, reference)


def read_sentences(
    nlp: Language, *, path: Path, targets_only: bool, min_sentences: int
) -> list[Example]:
    """The sentences that have an annotated word."""
    docs = load_docs(path, nlp.vocab)
    examples = [example for doc in docs for example in _sentence_examples(doc, targets_only)]
    if not examples:
        cause = "it has no annotated word; make it with `spacy-metaphor convert`"
        if targets_only:
            cause = "it has no annotated word from a target list; set targets_only = false"
        raise InputError(path, None, cause)
    return examples * max(math.ceil(min_sentences / len(examples)), 1)


def configure_reader(
    path: Path | None, targets_only: bool = False, min_sentences: int = 0
) -> Callable[[Language], list[Example]]:
    """`@readers = "spacy_metaphor.Sentences.v1"`. The file is read once, not at each evaluation.

    path: Labelled Docs of any length.
    targets_only: Treat words outside the shared task's All-POS list as unannotated.
    min_sentences: A smaller corpus is repeated to this size. Otherwise its epochs could all end
        before the first evaluation, and the best model would be the untrained one.
    """
    if path is None:
        raise MetaphorError("The corpus has no path. Set --paths.train and --paths.dev.")
    read = partial(
        read_sentences, path=Path(path), targets_only=targets_only, min_sentences=min_sentences
    )
    return lru_cache(maxsize=1)(read)
