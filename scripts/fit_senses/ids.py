"""Ties the lexicon's meanings to WordNet's synsets, where one fits clearly best."""

from collections import defaultdict

import numpy as np

from spacy_metaphor.lang import is_function_word
from spacy_metaphor.lang.forms import lemma
from spacy_metaphor.senses.basic import basic_scores
from spacy_metaphor.senses.contextual import word_meaning
from spacy_metaphor.senses.lexicon import Row
from spacy_metaphor.senses.vectors import load_glosses, load_words, tokenise, unit
from spacy_metaphor.senses.wordnet import Entry, Wordnet, spellings

#: A synset needs this score, and this lead over the word's next synset.
_LEAST, _LEAD = 0.5, 0.05


def _content(text: str, lang: str) -> list[str]:
    words = (word for word in tokenise(text) if word.isalpha() and not is_function_word(word, lang))
    return [lemma(word, lang) for word in words]


def _scores(wordnet: Wordnet, entry: Entry, meaning: str) -> np.ndarray:
    """Each synset's likeness to the meaning, and more for the words that they share."""
    content, words, own = _content(meaning, wordnet.lang), load_words(), wordnet.words
    if wordnet.is_english:
        vector = words.weighted(words.ids(content)).sum(0)
    else:
        vector = sum((word_meaning(wordnet, word, "") for word in content), 0 * words.concreteness)
    shared = []
    for synset in own.synsets(entry).tolist():
        members = (own.entries[n][:-2] for n in own.all_entries[own.members(synset)])
        known = {*_content(wordnet.sense(synset)["definition"], wordnet.lang), *members}
        shared.append(min(2, len(known.intersection(content) - {entry[:-2]})))
    return load_glosses(wordnet).vectors(own.synsets(entry)) @ unit(vector) + 0.1 * np.array(shared)


def _tie(wordnet: Wordnet, entry: Entry, rows: list[Row]) -> list[Row]:
    ranker = basic_scores(wordnet, entry)
    basicness = 0.1 * np.exp(ranker - np.logaddexp.reduce(ranker))
    fits = {row.basic: _scores(wordnet, entry, row.basic) + basicness for row in rows}
    for row in (row for row in rows if row.figurative):
        fits[row.figurative] = _scores(wordnet, entry, f"{row.figurative} {row.plain}") - basicness
    table, ids = np.array(list(fits.values())), defaultdict[str, str](str)
    for meaning, scores in fits.items():
        best = int(scores.argmax())
        # The rivals are the word's other synsets, and its other meanings.
        rivals = [*np.sort(scores)[:-1], *np.sort(table[:, best])[:-1]]
        if scores[best] >= max(_LEAST, max(rivals, default=0) + _LEAD):
            ids[meaning] = wordnet.ids[wordnet.words.synsets(entry)[best]]
    return [
        row._replace(basic_id=ids[row.basic], figurative_id=ids[row.figurative]) for row in rows
    ]


def tie_ids(wordnet: Wordnet, rows: list[Row]) -> list[Row]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.word, row.pos].append(row._replace(basic_id="", figurative_id=""))
    tied = []
    for (word, pos), group in groups.items():
        entries = (f"{each} {pos}" for each in spellings(wordnet.lang, word.partition("/")[0]))
        entry = next((entry for entry in entries if entry in wordnet.words.numbers), None)
        tied += (
            _tie(wordnet, entry, group) if entry and ("/" not in word or " " not in word) else group
        )
    return tied
