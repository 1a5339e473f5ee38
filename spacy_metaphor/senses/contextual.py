"""Chooses the sense that each target word has in its Doc."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache

from spacy.tokens import Doc

from .wordnet import Entry, Wordnet

#: Token indices in rising order, each with its entry.
Targets = dict[int, Entry]
Method = Callable[[Wordnet, Doc, Targets], list[int]]

_WORD = re.compile(r"\w+")


def first_sense(wordnet: Wordnet, doc: Doc, targets: Targets) -> list[int]:
    return [int(wordnet.words.synsets(entry)[0]) for entry in targets.values()]


def _sentence_starts(doc: Doc) -> list[int]:
    if doc.has_annotation("SENT_START"):
        return [sentence.start for sentence in doc.sents]
    return [0, *(token.i + 1 for token in doc if not token.text.strip(".!?…"))]


def lesk(wordnet: Wordnet, doc: Doc, targets: Targets) -> list[int]:
    """The sense whose definition shares most words with the sentence; the earliest, in a tie."""
    edges = [*_sentence_starts(doc), len(doc)]

    @cache
    def sentence(number: int) -> set[str]:
        return set(_WORD.findall(doc[edges[number - 1] : edges[number]].text.lower()))

    @cache
    def definition(synset: int) -> set[str]:
        return set(_WORD.findall(wordnet.sense(synset)["definition"].lower()))

    def choose(context: set[str], entry: Entry) -> int:
        synsets = wordnet.words.synsets(entry).tolist()
        return max(synsets, key=lambda synset: len(context & definition(synset)))

    return [choose(sentence(bisect_right(edges, i)), entry) for i, entry in targets.items()]


METHODS: dict[str, Method] = {"glosses": first_sense, "lesk": lesk, "first": first_sense}
