"""Counts the parts of speech that a spaCy pipeline gives the words around expressions' heads."""

import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from spacy_metaphor.corpora.expressions import read_json_lines
from spacy_metaphor.senses.grammar import TAGS, clues
from spacy_metaphor.senses.lemmatizer import load_lemmatizer
from spacy_metaphor.senses.wordnet import WORDNET_POS
from spacy_metaphor.text.wordforms import fold

_REACH = 4


def count_tags(lang: str, paths: Iterable[Path], heads: int) -> dict[str, np.ndarray | list[str]]:
    windows = []
    for _, passage in (row for path in paths for row in read_json_lines(path)):
        for start, _ in (expression["head"] for expression in passage["expressions"]):
            text = passage["text"]
            before, after = text[:start].split(" ")[-_REACH - 1 :], text[start:].split()
            windows.append(" ".join(before) + " ".join(after[: _REACH + 1]))
    random.Random(0).shuffle(windows)
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(TAGS), "uint16"))
    for doc in load_lemmatizer(lang).pipe(windows[:heads]):
        words = [fold(token.text) for token in doc]
        # The tagger sees too little of the words at a window's edges.
        for token in doc[1:-1]:
            if token.pos_ in WORDNET_POS and token.pos_ != "PROPN":
                for clue in clues(*words[token.i - 1 : token.i + 2]):
                    counts[clue][TAGS.index(WORDNET_POS[token.pos_])] += 1
    kept = sorted(clue for clue, row in counts.items() if row.sum() > 1)
    return {"clues": kept, "counts": np.array([counts[clue] for clue in kept])}
