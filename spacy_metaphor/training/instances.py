"""The corpus reader for models that classify one word at a time."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from spacy.attrs import LEMMA, POS, TAG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import schema
from ..corpora.gold import load_docs
from ..corpora.splits import keep_labels
from ..errors import MetaphorError
from ..evaluation.running_text import paragraphs
from ..models.contrast_inputs import score_only
from ..text.reading import word_mask


def instance_examples(docs: Iterable[Doc], per_word: bool) -> Iterator[Example]:
    """An Example for each sentence with a labelled word or, with `per_word`, for each such word.

    The input has the corpus's tokens, spaced as a person would type them, with its lemmas, parts
    of speech and senses. `metaphor_contrast` scores only the labelled words of it.
    """
    for doc in docs:
        labelled = ~np.isnan(schema.get_targets(doc)) & word_mask(doc)
        if not (words := np.flatnonzero(labelled).tolist()):
            continue
        typed = next(paragraphs([doc]))
        typed.from_array([LEMMA, POS, TAG], doc.to_array([LEMMA, POS, TAG]))
        schema.set_meta(typed, schema.get_meta(doc))
        for group in [[word] for word in words] if per_word else [words]:
            predicted = keep_labels(typed, ())
            score_only(predicted, group)
            yield Example(predicted, keep_labels(typed, set(group)))


def configure_reader(
    path: Path | None, per_word: bool = False
) -> Callable[[Language], Iterator[Example]]:
    """`@readers = "spacy_metaphor.Instances.v1"`: the `instance_examples` of a DocBin."""
    if path is None:
        raise MetaphorError("The corpus has no path. Set --paths.train and --paths.dev.")
    return lambda nlp: instance_examples(load_docs(Path(path), nlp.vocab), per_word)
