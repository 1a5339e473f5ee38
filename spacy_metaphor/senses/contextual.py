"""Chooses the sense that each target word has in its Doc."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import groupby

import numpy as np
from spacy.tokens import Doc, Token

from ..text.sentences import split_sentences
from ..text.words import normalise
from . import network
from .priors import log_prior
from .storage import load_bundled
from .vectors import load_glosses, load_words
from .wordnet import WORDNET_POS, Entry, Wordnet

#: Token indices in rising order, each with its entry.
Targets = dict[int, Entry]
Method = Callable[[Wordnet, Doc, Targets], list[int]]

#: Tokens whose targets are scored at once. It bounds the memory that a long Doc takes.
_STRETCH = 1024
_WORD = re.compile(r"\w+")


def first_sense(wordnet: Wordnet, doc: Doc, targets: Targets) -> list[int]:
    return [int(wordnet.words.synsets(entry)[0]) for entry in targets.values()]


def _sentence_starts(doc: Doc) -> list[int]:
    if doc.has_annotation("SENT_START"):
        return [sentence.start for sentence in doc.sents]
    return [0, *(sentence.indices[0] for sentence in split_sentences(doc))]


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


@lru_cache(maxsize=1 << 14)
def word_meaning(wordnet: Wordnet, lemma: str, pos: str) -> np.ndarray:
    """A word of any language in the space of glosses: the mean of its senses, by their counts."""
    glosses = load_glosses(wordnet)
    if (entry := wordnet.find(lemma, pos)) is None:
        return np.zeros(glosses.width, "float32")
    synsets = wordnet.words.synsets(entry)
    counts = wordnet.english.synset_counts[synsets] + 1
    return (counts / counts.sum() @ glosses.vectors(synsets)).astype("float32")


def _scores(
    wordnet: Wordnet, tokens: list[Token], positions: np.ndarray, choices: network.Choices
) -> np.ndarray:
    weights = load_bundled("network")
    if wordnet.is_english:
        ids = load_words().ids(normalise(token.text).lower() for token in tokens)
        batch = network.make_batch(wordnet, weights, network.read_contexts(ids, positions), choices)
        return network.scores(weights, batch, *network.look_up(weights, batch))
    # The network reads English, so other languages get only its comparison of topic and gloss.
    glosses = load_glosses(wordnet)
    vectors = np.zeros((len(tokens), glosses.width), "float32")
    for i, token in enumerate(tokens):
        if token.pos_ in WORDNET_POS:
            vectors[i] = word_meaning(wordnet, token.lemma_, token.pos_)
    topic = network.topic_query(weights, network.read_topics(vectors, positions))
    return choices.priors + (topic[choices.owners] * glosses.vectors(choices.synsets)).sum(1)


def gloss_scores(wordnet: Wordnet, doc: Doc, targets: Targets) -> dict[int, np.ndarray]:
    """How well each sense fits the words around it, given how common it is, as a log weight."""
    scores = dict.fromkeys(targets, np.zeros(1))
    unsure = [i for i, entry in targets.items() if len(wordnet.words.synsets(entry)) > 1]
    visible = [t.i for t in doc if t.i in targets or normalise(t.text)] if unsure else []
    for _, stretch in groupby(unsure, key=lambda i: i // _STRETCH):
        indices = list(stretch)
        positions = np.array([bisect_left(visible, i) for i in indices])
        start = max(0, positions[0] - network.REACH)
        tokens = [doc[i] for i in visible[start : positions[-1] + network.REACH + 1]]
        choices = network.Choices.join(
            [wordnet.words.synsets(targets[i]) for i in indices],
            [log_prior(wordnet, targets[i]) for i in indices],
        )
        joined = _scores(wordnet, tokens, positions - start, choices)
        parts = np.split(joined, np.flatnonzero(np.diff(choices.owners)) + 1)
        scores.update(zip(indices, parts, strict=True))
    return scores


def best_gloss(wordnet: Wordnet, doc: Doc, targets: Targets) -> list[int]:
    scores = gloss_scores(wordnet, doc, targets)
    return [int(wordnet.words.synsets(entry)[scores[i].argmax()]) for i, entry in targets.items()]


METHODS: dict[str, Method] = {"glosses": best_gloss, "lesk": lesk, "first": first_sense}
