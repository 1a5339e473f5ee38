"""The encoded definitions that are saved with a contrast model, so that it starts warm.

They are chosen from the wordnet, never from the cache, so they tell nothing of any text.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import srsly
from spacy.vocab import Vocab
from thinc.api import deserialize_attr, serialize_attr

from ..senses import basic as basic_senses
from ..senses.priors import log_prior
from ..senses.vectors import load_words
from ..senses.wordnet import Wordnet, load_wordnet
from .contrast_inputs import Entry

_FORMAT = 1


def entry_key(entry: Entry) -> bytes:
    """A hash, so that a saved pipeline does not pass on the wordnet's text, which has a licence."""
    return hashlib.blake2b("\0".join(entry).encode(), digest_size=12).digest()


@dataclass(frozen=True)
class SavedDefinitions:
    """Each key's row of the float16 `vectors`, for the encoder that has this `fingerprint`."""

    fingerprint: bytes = b""
    rows: dict[bytes, int] = field(default_factory=dict)
    vectors: np.ndarray = field(default_factory=lambda: np.empty(0, "float16"))

    def find(self, entries: Iterable[Entry]) -> dict[Entry, int]:
        """The rows of those entries that are here."""
        return {e: row for e in entries if (row := self.rows.get(entry_key(e))) is not None}


@serialize_attr.register(SavedDefinitions)
def _to_bytes(_: Any, saved: SavedDefinitions, name: str, model: Any) -> bytes:
    fields = {"fingerprint": saved.fingerprint, "keys": list(saved.rows)}
    return srsly.msgpack_dumps({"format": _FORMAT, **fields, "vectors": saved.vectors})


@deserialize_attr.register(SavedDefinitions)
def _from_bytes(_: Any, data: bytes, name: str, model: Any) -> SavedDefinitions:
    saved: Any = srsly.msgpack_loads(data)
    if saved["format"] != _FORMAT:  # The model gives its scores without them, only more slowly.
        return SavedDefinitions()
    rows = {key: row for row, key in enumerate(saved["keys"])}
    return SavedDefinitions(saved["fingerprint"], rows, saved["vectors"])


def _word_frequencies(wordnet: Wordnet, vocab: Vocab) -> np.ndarray:
    """For each headword, a guess at its count in a corpus of SemCor's size."""
    words = wordnet.words
    headwords = [entry[:-2] for entry in words.entries]
    synonyms = np.log1p(wordnet.english.synset_counts[words.all_synsets])
    counts = np.bincount(words.all_entries, words.all_counts + 0.1 * (1 + synonyms))
    if wordnet.lang == "en":
        return counts + (load_words().ids(headwords) > 0)
    # Other wordnets have no counts, but spaCy's vectors list their words commonest first.
    ranks = {key: rank for rank, key in enumerate(vocab.vectors.key2row)}
    return counts + [30_000 / (100 + ranks.get(vocab.strings[w], np.inf)) for w in headwords]


def common_entries(vocab: Vocab, basic: str, count: int) -> list[Entry]:
    """The `count` entries that `metaphor_senses` is likeliest to give, with this `basic` method."""
    wordnet = load_wordnet(str(vocab.lang))
    words, choose_basic = wordnet.words, basic_senses.METHODS[basic]
    shares = np.zeros(len(words.all_synsets))
    for entry in words.entries:
        if " " not in entry[:-2]:
            synsets = words.synsets(entry)
            in_context = np.exp(log_prior(wordnet, entry)) if len(synsets) > 1 else 1
            shares[words.span(entry)] = np.maximum(
                in_context, synsets == choose_basic(wordnet, entry)
            )
    expected = shares * _word_frequencies(wordnet, vocab)[words.all_entries]
    entries: dict[Entry, None] = {}
    for sense in np.argsort(-expected, kind="stable")[: np.count_nonzero(expected)]:
        if len(entries) >= count:
            break
        word = words.entries[words.all_entries[sense]][:-2]
        entries[word, wordnet.sense(words.all_synsets[sense])["definition"]] = None
    return list(entries)
