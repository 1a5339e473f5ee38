"""Chooses a word's basic sense: in MIP, the most concrete, bodily and precise one."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .priors import centrality, frequency_traits, log_prior
from .storage import load_bundled
from .vectors import load_glosses, load_words
from .wordnet import Entry, Wordnet, wordnet_settings


def _lexfiles(nouns: str, verbs: str) -> set[str]:
    return {f"noun.{name}" for name in nouns.split()} | {f"verb.{name}" for name in verbs.split()}


_PHYSICAL = _lexfiles(
    "animal artifact body food location object phenomenon plant shape substance",
    "body competition consumption contact motion perception weather",
)
_MENTAL = _lexfiles(
    "cognition communication feeling motive relation",
    "cognition communication emotion social stative",
)
_DERIVED = re.compile(r"\b(as if|metaphor|figurativ|resembl|informal|slang|extended sense)")
_TANGIBLE = re.compile(r"\b(physical|body|force|move|hand|place|object|space|direction)")


def basic_traits(wordnet: Wordnet, entry: Entry) -> np.ndarray:
    """A row of evidence for each of the entry's senses."""
    synsets, glosses = wordnet.words.synsets(entry), load_glosses(wordnet)
    definitions = wordnet.fields["en_definitions"]
    kinds = [
        (
            wordnet.lexfiles[synset] in _PHYSICAL,
            wordnet.lexfiles[synset] in _MENTAL,
            wordnet.lexfiles[synset] == "noun.person",
            _DERIVED.search(definitions[synset]) is not None,
            bool(wordnet.fields["examples"][synset]),
        )
        for synset in synsets.tolist()
    ]
    prior, order = log_prior(wordnet, entry), np.arange(len(synsets)) / len(synsets)
    if wordnet.is_english:
        # The weights are fitted on Spanish. English has real counts, and its order repeats them.
        prior, order = 2 * prior, 0 * order
    return np.column_stack(
        [
            prior,
            order,
            wordnet.degrees[synsets],
            centrality(wordnet, synsets),
            glosses.concreteness[synsets],
            glosses.vectors(synsets) @ load_words().concreteness,
            kinds,
        ]
    )


def translated_traits(wordnet: Wordnet, entry: Entry) -> np.ndarray:
    """More evidence where the wordnet is not English. Each row ends with a gloss vector."""
    synsets, fields = wordnet.words.synsets(entry), wordnet.fields
    wording = [
        (
            _TANGIBLE.search(fields["en_definitions"][synset]) is not None,
            np.log1p(len(fields["examples"][synset].split())),
        )
        for synset in synsets.tolist()
    ]
    vectors = load_glosses(wordnet).vectors(synsets)
    return np.column_stack([frequency_traits(wordnet, entry), wording, vectors])


def first_entry(wordnet: Wordnet, entry: Entry) -> int:
    return int(wordnet.words.synsets(entry)[0])


@lru_cache(maxsize=1 << 15)
def basic_scores(wordnet: Wordnet, entry: Entry) -> np.ndarray:
    """The ranker's score for each sense. A proper name is basic only if all are names."""
    synsets = wordnet.words.synsets(entry)
    if len(synsets) == 1:
        return np.zeros(1)
    traits = basic_traits(wordnet, entry)
    if not wordnet.is_english:
        traits = np.hstack([traits, translated_traits(wordnet, entry)])
    scores = traits @ load_bundled("basic")[wordnet_settings(wordnet.lang)["ranker"]]
    return scores - 1e3 * wordnet.fields["proper"][synsets]


def most_basic(wordnet: Wordnet, entry: Entry) -> int:
    return int(wordnet.words.synsets(entry)[basic_scores(wordnet, entry).argmax()])


METHODS: dict[str, Callable[[Wordnet, Entry], int]] = {"ranker": most_basic, "first": first_entry}
