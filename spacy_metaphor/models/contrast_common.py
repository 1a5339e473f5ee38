"""Chooses the definitions that are worth saving with a contrast model.

They come from the wordnet and the pipeline's vectors, never from the cache, so they tell nothing
of any text. Every count here is a guess for a corpus of SemCor's size.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import islice

import numpy as np
from spacy.util import get_lang_class
from spacy.vocab import Vocab

from ..senses import basic as basic_senses
from ..senses.priors import log_prior
from ..senses.vectors import load_words
from ..senses.wordnet import Wordnet, load_wordnet, wordnet_settings
from .contrast_inputs import Entry, entry_word

_LISTED_FORMS = 200_000
#: A verb has many forms, of which only the infinitive is counted.
_VERB_FORMS = 3
#: A word alone is a shorter pass than a definition, so saving it gains less.
_ALONE = 0.2


def _form_counts(vocab: Vocab) -> dict[str, float]:
    """spaCy's vectors list their words commonest first, so Zipf's law gives their counts."""
    keys = (key for key in islice(vocab.vectors.key2row, _LISTED_FORMS) if key in vocab.strings)
    return {vocab.strings[key]: 30_000 / (100 + rank) for rank, key in enumerate(keys)}


def _headwords(wordnet: Wordnet, listed: dict[str, float]) -> Iterator[tuple[str, str, float]]:
    """Each word that heads an entry of the wordnet, with that entry and its count."""
    words = wordnet.words
    synonyms = np.log1p(wordnet.english.synset_counts[words.all_synsets])
    counts = np.bincount(words.all_entries, words.all_counts + 0.1 * (1 + synonyms))
    if wordnet.is_english:
        counts += load_words().ids(entry[:-2] for entry in words.entries) > 0
    for entry, count in zip(words.entries, counts.tolist(), strict=True):
        word, *particles, pos = entry.split(" ")
        if not particles:
            yield word, entry, count + listed.get(word, 0) * (_VERB_FORMS if pos == "v" else 1)
        elif wordnet.is_english and pos == "v" and len(particles) == 1:
            yield word, entry, count


def common_entries(vocab: Vocab, basic: str, count: int) -> list[Entry]:
    """The `count` entries that `metaphor_senses` is likeliest to give, with this `basic` method."""
    lang = str(vocab.lang)
    wordnet, choose_basic = load_wordnet(lang), basic_senses.METHODS[basic]
    expected: dict[Entry, float] = defaultdict(float)
    listed: dict[str, float] = defaultdict(float)
    for form, uses in _form_counts(vocab).items():
        word = entry_word(lang, form)
        listed[word] += uses
        if not form.islower() and not wordnet.find(word, "n"):  # A name or a number.
            expected[word, ""] += _ALONE * uses
    for word in sorted(get_lang_class(lang).Defaults.stop_words):
        expected[entry_word(lang, word), ""] += 1 + listed.get(word, 0)

    found = list(_headwords(wordnet, listed))
    participle = tuple(wordnet_settings(lang).get("participle_lemmas", ()))
    for word, uses in listed.items():
        # A Spanish participle is its own lemma, and takes the senses of its verb.
        if word.endswith(participle) and (verb := wordnet.find(word, "a")) and verb[:-2] != word:
            found.append((word, verb, uses))
    for word, entry, uses in found:
        synsets = wordnet.words.synsets(entry)
        in_context = np.exp(log_prior(wordnet, entry)) if len(synsets) > 1 else 1
        shares = np.maximum(in_context, synsets == choose_basic(wordnet, entry))
        for synset, share in zip(synsets.tolist(), shares.tolist(), strict=True):
            expected[word, wordnet.sense(synset)["definition"]] += uses * share
    return nlargest(count, expected, key=expected.__getitem__)
