"""Questions about a lemma that need no pipeline."""

from . import basic
from .wordnet import load_wordnet, wordnet_path, wordnet_settings


def is_installed(lang: str) -> bool:
    """Whether `spacy-metaphor setup LANG` has installed a wordnet."""
    return bool(wordnet_settings(lang)) and wordnet_path(lang).is_file()


def sense_ids(lang: str, lemma: str, pos: str | None = None) -> list[str]:
    """The ids of the senses among which `basic_sense_lineage` chooses."""
    wordnet = load_wordnet(lang)
    entry = wordnet.find(lemma, pos)
    return [wordnet.ids[row] for row in wordnet.words.synsets(entry).tolist()] if entry else []


def basic_sense_lineage(lang: str, lemma: str, pos: str | None = None) -> list[str]:
    """The ids of the lemma's basic sense and its hypernyms, nearest first; empty if unknown.

    `pos` is universal ("VERB") or WordNet's ("v"). Without it, the lemma's commonest one is used.
    """
    wordnet = load_wordnet(lang)
    if (entry := wordnet.find(lemma, pos)) is None:
        return []
    return [wordnet.ids[row] for row in wordnet.lineage(basic.most_basic(wordnet, entry))]
