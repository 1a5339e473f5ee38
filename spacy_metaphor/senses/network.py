"""The network that scores English senses in context. Fitting and tagging share this code.

A sense's score is the sum of its log prior, the match of its gloss vector with the topic at three
ranges, the match of its gloss vector and embedding with a query made from the nearest words, and
a weight for each of its collocations.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .vectors import load_glosses, load_words, unit
from .wordnet import Wordnet

#: How many tokens on each side make up each topic.
RANGES = (3, 15, 150)
REACH = RANGES[-1]
#: The query reads this many tokens on each side, in this many vectors.
NEAR, SLOTS = 5, 9
#: A collocation is the word at one offset from the target, or the words at two.
_COLLOCATIONS = NEAR + np.array(
    [(0, 0), (-1, -1), (1, 1), (2, 2), (-2, -2), (1, 2), (-1, -2), (-1, 1)]
)
#: numpy arrays when tagging, torch tensors when fitting.
Array = Any


class Choices(NamedTuple):
    """The candidate senses of several targets, end to end. `owners` numbers their targets."""

    synsets: np.ndarray
    priors: np.ndarray
    owners: np.ndarray

    @classmethod
    def join(cls, synsets: Sequence[np.ndarray], priors: Sequence[np.ndarray]) -> "Choices":
        owners = np.repeat(np.arange(len(synsets)), list(map(len, synsets)))
        return cls(np.concatenate(synsets), np.concatenate(priors).astype("float32"), owners)

    def best(self, scores: np.ndarray) -> np.ndarray:
        """Where each target's highest score lies; the earliest, in a tie."""
        return np.lexsort((-scores, self.owners))[np.diff(self.owners, prepend=-1) > 0]


class Contexts(NamedTuple):
    """For each target, the ids of the nearest words, and a unit vector for each of `RANGES`."""

    windows: np.ndarray
    topics: np.ndarray


class Batch(NamedTuple):
    inputs: Array
    topics: Array
    # The rest have a row for each candidate sense.
    owners: Array
    glosses: Array
    traits: Array
    lexfiles: Array
    embeddings: Array
    collocations: Array


def read_topics(vectors: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The direction of the tokens around each position, leaving out its own."""
    sums = np.zeros((len(vectors) + 1, vectors.shape[1]), "float32")
    np.cumsum(vectors, axis=0, out=sums[1:])
    centres, ranges = positions[:, None], np.array(RANGES)
    after = sums[np.minimum(centres + ranges + 1, len(vectors))] - sums[centres + 1]
    return unit(after + (sums[centres] - sums[np.maximum(centres - ranges, 0)]))


def read_contexts(ids: np.ndarray, positions: np.ndarray) -> Contexts:
    windows = np.pad(ids, NEAR)[positions[:, None] + np.arange(2 * NEAR + 1)]
    return Contexts(windows, read_topics(load_words().weighted(ids), positions))


@lru_cache(maxsize=4)
def _codes(wordnet: Wordnet) -> np.ndarray:
    """A number for each synset that does not depend on its row, and -1 for the row -1."""
    return np.array([*(int(name[:8]) * 4 + "nvar".index(name[-1]) for name in wordnet.ids), -1])


def families(wordnet: Wordnet, synsets: np.ndarray) -> np.ndarray:
    """The codes of each synset, its parent and its grandparent."""
    parents = wordnet.hypernyms[synsets]
    grandparents = np.where(parents < 0, -1, wordnet.hypernyms[parents])
    return _codes(wordnet)[np.stack([synsets, parents, grandparents], 1)]


@lru_cache(maxsize=4)
def _lexfile_rows(wordnet: Wordnet, names: tuple[str, ...]) -> np.ndarray:
    rows = {name: row for row, name in enumerate(names)}
    return np.array([rows.get(name, 0) for name in wordnet.lexfiles])


def make_batch(
    wordnet: Wordnet, weights: Mapping[str, Array], contexts: Contexts, choices: Choices
) -> Batch:
    words, windows, topics = load_words(), contexts.windows, contexts.topics.astype("float32")
    weighted = words.weighted(windows)
    sides = unit(np.stack([weighted[:, :NEAR].sum(1), weighted[:, NEAR + 1 :].sum(1)], 1))
    nearest = words.vectors[windows[:, NEAR - 2 : NEAR + 3]]
    codes, known = families(wordnet, choices.synsets), weights["codes"]
    rows = known.searchsorted(codes).clip(max=len(known) - 1)
    pairs = windows[:, _COLLOCATIONS].astype("int64") @ [100003, 1]
    keys = (pairs * len(_COLLOCATIONS) + np.arange(len(_COLLOCATIONS)))[choices.owners]
    hashes = (keys * 1000003 + codes[:, :1] * 7919777) * 2654435761 >> 24
    return Batch(
        inputs=np.concatenate([nearest, sides, topics[:, 1:]], 1) * 4,
        topics=topics,
        owners=choices.owners,
        glosses=load_glosses(wordnet).vectors(choices.synsets),
        traits=np.stack([choices.priors, wordnet.degrees[choices.synsets].astype("float32")], 1),
        lexfiles=_lexfile_rows(wordnet, tuple(weights["lexfile_names"]))[choices.synsets],
        embeddings=rows * (known[rows] == codes),
        collocations=hashes % len(weights["collocations"]),
    )


def look_up(weights: Mapping[str, Array], batch: Batch) -> tuple[Array, Array]:
    """Each candidate's embedding, and the total weight of its collocations."""
    embedded = weights["lexfiles"][batch.lexfiles] + weights["embeddings"][batch.embeddings].sum(1)
    return embedded, weights["collocations"][batch.collocations].sum((1, 2))


def topic_query(weights: Mapping[str, Array], topics: Array) -> Array:
    return 10 * (topics * weights["ranges"][:, None]).sum(1)


def scores(
    weights: Mapping[str, Array], batch: Batch, embedded: Array, collocated: Array, keep: Array = 1
) -> Array:
    """The score of each candidate. `keep` is the dropout mask of the hidden layer."""
    hidden = batch.inputs.reshape(len(batch.inputs), -1) @ weights["hidden"] + weights["bias"]
    query, width = (hidden.clip(0) * keep) @ weights["query"], batch.glosses.shape[1]
    for_glosses = 3 * query[:, :width] + topic_query(weights, batch.topics)
    return (
        (for_glosses[batch.owners] * batch.glosses).sum(1)
        + (query[:, width:][batch.owners] * embedded).sum(1)
        + batch.traits @ weights["traits"]
        + collocated
    )
