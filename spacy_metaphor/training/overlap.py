"""Keeps development and test sentences out of the text that a student learns from."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from spacy.vocab import Vocab

from ..corpora.gold import load_docs

_SHARED_WORDS = 8
_SHORTEST_SENTENCE = 4
#: A string or a Doc.
_Text = TypeVar("_Text")


def read_sentences(paths: Iterable[Path]) -> Iterator[str]:
    """The texts of DocBins, folders of them, and XML files of <sentence>s."""
    for path in paths:
        if path.suffix.lower() == ".xml":
            from lxml import etree

            yield from (" ".join(node.itertext()) for node in etree.parse(path).iter("sentence"))
        else:
            yield from (doc.text for doc in load_docs(path, Vocab()))


def _words(text: str) -> tuple[str, ...]:
    """The same for tokenised and typed text: "Ca n't" gives what "can't" does."""
    return tuple(re.findall(r"\w+", re.sub(r" (?=n['’]t\b)", "", text.lower())))


def _runs(words: tuple[str, ...], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(length)), strict=False)


def drop_overlaps(texts: Iterable[_Text], held_out: Iterable[str]) -> Iterator[_Text]:
    """The texts that share no 8 words in a row with a held-out one, nor all of a shorter one."""
    banned: set[tuple[str, ...]] = set()
    for words in map(_words, held_out):
        if len(words) >= _SHORTEST_SENTENCE:
            banned.update(_runs(words, min(len(words), _SHARED_WORDS)))
    lengths = set(map(len, banned))
    for text in texts:
        words = _words(str(text))
        if all(banned.isdisjoint(_runs(words, length)) for length in lengths):
            yield text
