"""How common each sense of a word is, before its context is read.

English has SemCor's counts. The Spanish wordnet has none and lists senses in no useful order, so
their frequency is estimated from the English words that share their synsets.
"""

import unicodedata
from collections import Counter
from functools import lru_cache

import numpy as np

from .storage import load_bundled
from .vectors import load_glosses, unit
from .wordnet import Entry, Wordnet, Words


def _counted_shares(words: Words, entry: Entry) -> np.ndarray:
    """The wordnet's counts, smoothed so that its order of senses breaks ties."""
    counts = words.all_counts[words.span(entry)]
    smoothed = counts + 1 / np.arange(1, len(counts) + 1)
    return smoothed / smoothed.sum()


@lru_cache(maxsize=1 << 14)
def _letter_pairs(entry: Entry) -> frozenset[str]:
    letters = " " + unicodedata.normalize("NFD", entry[:-2]).encode("ascii", "ignore").decode()
    return frozenset(letters[i : i + 2] for i in range(len(letters) - 1))


def _likeness(one: Entry, other: Entry) -> float:
    """How much two words look like cognates, from 0 to 1."""
    first, second = _letter_pairs(one), _letter_pairs(other)
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def _translations(english: Words, synset: int) -> dict[Entry, float]:
    """The synset's English words, each with the share of its uses that have this sense."""
    found = {}
    for sense in english.members(synset).tolist():
        entry = english.entries[english.all_entries[sense]]
        found[entry] = _counted_shares(english, entry)[sense - english.span(entry).start]
    return found


def centrality(wordnet: Wordnet, synsets: np.ndarray) -> np.ndarray:
    """How like the word's other senses each one is."""
    vectors = load_glosses(wordnet).vectors(synsets)
    return (vectors * unit(vectors.sum(0) - vectors)).sum(1)


@lru_cache(maxsize=16)  # The prior and the basic-sense ranker ask for them in turn.
def frequency_traits(wordnet: Wordnet, entry: Entry) -> np.ndarray:
    """A row of evidence for each sense of a word that has no counts."""
    synsets = wordnet.words.synsets(entry)
    translations = [_translations(wordnet.english, synset) for synset in synsets.tolist()]
    # An English word that shares many synsets with this one is its usual translation.
    shared = Counter(word for found in translations for word in found)
    rows = []
    for synset, found in zip(synsets.tolist(), translations, strict=True):
        evidence = [(share, shared[w], _likeness(entry, w)) for w, share in found.items()]
        share, overlap, likeness = np.array(evidence or [(0.01, 1, 0)]).T
        rows.append(
            [
                np.log(share.max()),
                np.log(overlap.max()),
                np.log((share * overlap**2).max()),
                likeness.max(),
                (share * likeness).max(),
                np.log1p(len(found)),
                np.log(len(wordnet.words.members(synset))),
                wordnet.sense(synset)["lang"] == wordnet.lang,
            ]
        )
    counts = np.log1p(wordnet.english.synset_counts[synsets])
    return np.column_stack([rows, counts, wordnet.degrees[synsets], centrality(wordnet, synsets)])


@lru_cache(maxsize=1 << 15)
def log_prior(wordnet: Wordnet, entry: Entry) -> np.ndarray:
    """The log probability of each of the entry's senses."""
    if wordnet.is_english:
        return np.log(_counted_shares(wordnet.words, entry))
    scores = frequency_traits(wordnet, entry) @ load_bundled("frequency")["weights"]
    return scores - np.logaddexp.reduce(scores)
