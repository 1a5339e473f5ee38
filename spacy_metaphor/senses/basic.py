"""Chooses a word's basic sense."""

from .wordnet import Entry, Wordnet


def first_entry(wordnet: Wordnet, entry: Entry) -> int:
    return int(wordnet.words.synsets(entry)[0])


METHODS = {"ranker": first_entry, "first": first_entry}
