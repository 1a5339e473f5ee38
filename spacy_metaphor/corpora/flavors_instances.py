"""Chooses the words that the FLAVORS-AECC experiments classify."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np
from spacy.attrs import LEMMA, POS
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError, MetaphorError
from ..schema import get_meta
from ..senses.table import read_vocabulary
from .flavors import MULTIWORD
from .splits import Place, keep_words, labelled_words, lemma_key

PAPER_INSTANCES, PAPER_METAPHOR_SHARE = 5239, 0.18
#: The paper's parts of speech, with their shares of its instances.
PAPER_POS = {"VERB": 0.64, "NOUN": 0.24, "ADJ": 0.12}


def add_lemmas(docs: Sequence[Doc], lemmatizer: Language) -> None:
    """Give the corpus's own tokens the lemmas and parts of speech that they lack."""
    plain = (
        Doc(lemmatizer.vocab, [t.text for t in doc], [bool(t.whitespace_) for t in doc])
        for doc in docs
    )
    for doc, tagged in zip(docs, lemmatizer.pipe(plain), strict=True):
        for token in tagged:
            doc.vocab.strings.add(token.lemma_)
        given = doc.to_array([LEMMA, POS])
        doc.from_array([LEMMA, POS], np.where(given, given, tagged.to_array([LEMMA, POS])))


def read_lemmas(path: Path) -> set[str]:
    """The lemmas to which the curated vocabulary gives a basic meaning."""
    lemmas = set(map(lemma_key, read_vocabulary(path)))
    if not lemmas:
        raise InputError(path, None, "no lemma in it has a basic meaning")
    return lemmas


def lemma_at(docs: Sequence[Doc], place: Place) -> str:
    return lemma_key(docs[place[0]][place[1]].lemma_)


def single_words(docs: Sequence[Doc]) -> dict[Place, bool]:
    return {
        (d, i): label
        for (d, i), label in labelled_words(docs).items()
        if docs[d][i].pos_ in PAPER_POS and i not in get_meta(docs[d]).get(MULTIWORD, ())
    }


def paper_filter(docs: Sequence[Doc], lemmas: Collection[str]) -> list[Doc]:
    """Keep the labels of single verbs, nouns and adjectives that have one of these lemmas."""
    if not (places := [place for place in single_words(docs) if lemma_at(docs, place) in lemmas]):
        raise MetaphorError("No labelled verb, noun or adjective has a lemma of the vocabulary.")
    return keep_words(docs, places)


def _describe(count: int, metaphors: float, pos: Iterable[float]) -> str:
    shares = ", ".join(f"{share:.0%} {name}" for name, share in zip(PAPER_POS, pos, strict=True))
    return f"{count:,} instances, {metaphors:.0%} metaphors; {shares}"


def compare_with_paper(docs: Sequence[Doc]) -> str:
    """Two lines: the counts of the labelled words, and the paper's."""
    words = labelled_words(docs)
    tags, count = Counter(docs[d][i].pos_ for d, i in words), max(len(words), 1)
    ours = _describe(len(words), sum(words.values()) / count, (tags[t] / count for t in PAPER_POS))
    theirs = _describe(PAPER_INSTANCES, PAPER_METAPHOR_SHARE, PAPER_POS.values())
    return f"These data: {ours}\nThe paper, on the full corpus: {theirs}"
