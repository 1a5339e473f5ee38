"""A wordnet as `setup` compiled it: read-only lists and arrays that threads can share.

A synset is a row number. Every language uses the synsets of WordNet 3.0, and adds its own words
and, where it has them, its own definitions. It has senses if its defaults have a "wordnet":

lexicon            What `setup` downloads, such as "omw-es:2.0".
ranker             The language whose weights choose basic senses.
pronouns           Words that spaCy's lemmatiser puts after a verb, as in "hundir él".
spellings          [pattern, replacement]: other headwords to try for a lemma.
participles        The same, from a participle to its verb.
participle_lemmas  The endings of the participles that are their own lemmas.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import MetaphorError
from ..lang import defaults, languages
from .storage import data_folder, load_arrays

#: The language of WordNet 3.0 itself, on which the other wordnets build.
ENGLISH = "en"
#: WordNet's part of speech for each universal one that it covers.
WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_SYNSET_ID = re.compile(r"(?<!\d)(\d{8})-([nvasr])\b")

#: The kinds of link in the "links" array, whose rows are (synset, neighbour, kind).
PARENT, CHILD, RELATIVE = range(3)

#: `{"id", "definition", "lang"}`
Sense = dict[str, str]
#: A headword and its WordNet part of speech, such as "attack v".
Entry = str


def synset_ids(text: str) -> list[str]:
    """Every id like "01119169-v" in `text`. Satellite adjectives (-s) are written -a."""
    return [f"{offset}-{pos.replace('s', 'a')}" for offset, pos in _SYNSET_ID.findall(text)]


def headword(lemma: str) -> str:
    """A lemma as wordnets are indexed: lower case, with single spaces between its words."""
    return " ".join(unicodedata.normalize("NFC", lemma).lower().replace("_", " ").split())


@cache
def wordnet_settings(lang: str) -> dict[str, Any]:
    return defaults(lang).get("wordnet", {})


def wordnet_languages() -> list[str]:
    return list(filter(wordnet_settings, languages()))


def _rewritten(lang: str, rules: str, word: str) -> list[str]:
    pairs = wordnet_settings(lang).get(rules, ())
    return [re.sub(old, new, word) for old, new in pairs if re.search(old, word)]


def without_pronouns(lang: str, lemma: str) -> str:
    """spaCy lemmatises Spanish "hundirse" as "hundir él". This gives "hundir"."""
    verb, *rest = lemma.split(" ")
    pronouns = wordnet_settings(lang).get("pronouns", ())
    return verb if all(word in pronouns for word in rest) else lemma


def spellings(lang: str, lemma: str) -> list[str]:
    """The headwords to try for a lemma."""
    word = without_pronouns(lang, headword(lemma))
    return [word, *_rewritten(lang, "spellings", word)]


class Words:
    """One language's entries. Each has its synsets, in the wordnet's order, and their counts."""

    def __init__(self, fields: dict[str, Any], lang: str) -> None:
        self.entries: list[Entry] = fields[f"{lang}_entries"]
        self.starts: np.ndarray = fields[f"{lang}_starts"]
        self.all_synsets: np.ndarray = fields[f"{lang}_synsets"]
        self.all_counts: np.ndarray = fields[f"{lang}_counts"]
        self.size = len(fields["ids"])

    @cached_property
    def all_entries(self) -> np.ndarray:
        """The number of each sense's entry."""
        return np.repeat(np.arange(len(self.entries)), np.diff(self.starts))

    @cached_property
    def synset_counts(self) -> np.ndarray:
        """Each synset's count, over all its words."""
        return np.bincount(self.all_synsets, self.all_counts, self.size)

    @cached_property
    def _by_synset(self) -> tuple[np.ndarray, np.ndarray]:
        order = self.all_synsets.argsort(kind="stable")
        return order, self.all_synsets[order].searchsorted(np.arange(self.size + 1))

    def members(self, synset: int) -> np.ndarray:
        """Where the synset's senses lie in the `all_` arrays."""
        order, starts = self._by_synset
        return order[starts[synset] : starts[synset + 1]]

    @cached_property
    def numbers(self) -> dict[Entry, int]:
        return dict(zip(self.entries, range(len(self.entries)), strict=True))

    def span(self, entry: Entry) -> slice:
        """Where the entry's senses lie in the `all_` arrays."""
        number = self.numbers[entry]
        return slice(int(self.starts[number]), int(self.starts[number + 1]))

    def synsets(self, entry: Entry) -> np.ndarray:
        return self.all_synsets[self.span(entry)]


class Wordnet:
    """The synsets of WordNet 3.0, with the English words and those of `lang`."""

    def __init__(self, lang: str, fields: dict[str, Any]) -> None:
        self.lang, self.fields = lang, fields
        self.ids: list[str] = fields["ids"]
        self.lexfiles: list[str] = fields["lexfiles"]
        self.hypernyms: np.ndarray = fields["hypernyms"]
        self.english = Words(fields, ENGLISH)
        self.is_english = lang == ENGLISH
        self.words = self.english if self.is_english else Words(fields, lang)

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each synset by its id, and by its name such as "attack.v.01"."""
        return {key: row for keys in (self.fields["names"], self.ids)
                for row, key in enumerate(keys) if key}  # fmt: skip

    @cached_property
    def degrees(self) -> np.ndarray:
        """The logarithm of each synset's number of links."""
        return np.log1p(np.bincount(self.fields["links"][:, 0], minlength=len(self.ids)))

    def sense(self, synset: int) -> Sense:
        """The synset, defined in the wordnet's language if possible and else in English."""
        lang = self.lang if self.fields[f"{self.lang}_definitions"][synset] else ENGLISH
        definition = self.fields[f"{lang}_definitions"][synset]
        return {"id": self.ids[synset], "definition": definition, "lang": lang}

    def lineage(self, synset: int) -> list[int]:
        """The synset and its hypernyms, nearest first. Of two parents it follows the first."""
        line: list[int] = []
        while synset >= 0 and synset not in line:
            line.append(synset)
            synset = int(self.hypernyms[synset])
        return line

    def find(self, lemma: str, pos: str | None, text: str = "") -> Entry | None:
        """The entry for a word. `pos` is a universal or WordNet part of speech, or None for any.

        Lemmatisers and taggers make mistakes, so a lemma that has no entry under `pos` is tried
        as it was written (`text`), as a participle, and then under the other parts of speech.
        """
        wanted = WORDNET_POS.get(pos or "", pos or "")
        if wanted not in ("", "n", "v", "a", "r"):
            return None
        return next(
            (e for e in self._guesses(lemma, wanted, text) if e in self.words.numbers), None
        )

    def _guesses(self, lemma: str, pos: str, text: str) -> Iterator[Entry]:
        words = spellings(self.lang, lemma)
        if pos:
            yield from (f"{word} {pos}" for word in [*words, headword(text)])
            if pos in "av":
                yield from (f"{verb} v" for verb in _rewritten(self.lang, "participles", words[0]))
        for word in words:
            known = [
                entry for other in "nvar" if (entry := f"{word} {other}") in self.words.numbers
            ]
            yield from sorted(known, key=self._commonness, reverse=True)

    def _commonness(self, entry: Entry) -> int:
        return int((self.words.all_counts[self.words.span(entry)] + 1).sum())


def wordnet_path(lang: str) -> Path:
    return data_folder() / f"wordnet-{lang}.npz"


def setup_advice(lang: str) -> str:
    return f"Run: spacy-metaphor setup {lang}"


def check_language(lang: str) -> None:
    if not wordnet_settings(lang):
        known = " and ".join(wordnet_languages())
        raise MetaphorError(f"Senses exist for the languages {known}, not {lang!r}.")


def require_wordnet(lang: str) -> Path:
    """The compiled file, or an error that names the command that makes it."""
    check_language(lang)
    if not (path := wordnet_path(lang)).is_file():
        raise MetaphorError(
            f"No {lang!r} wordnet is installed in {path.parent}. {setup_advice(lang)}"
        )
    return path


def load_wordnet(lang: str) -> Wordnet:
    """The installed wordnet. It is read once per process, and again after a new `setup`."""
    path = require_wordnet(lang)
    status = path.stat()
    return _read(path, lang, (status.st_ino, status.st_mtime_ns))


@lru_cache(maxsize=4)
def _read(path: Path, lang: str, version: tuple[int, int]) -> Wordnet:
    return Wordnet(lang, load_arrays(path, setup_advice(lang)))
