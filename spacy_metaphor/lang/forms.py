"""A word's lemma, and a lemma's forms, without a spaCy pipeline.

A language may have these files:

lemmas.txt        Corrections of simplemma: on each line a lemma, then forms or wrong lemmas of it.
inflections.json  For "plural" and each part of speech, steps that rewrite a folded lemma. In a step
                  the first `[pattern, replacements]` that matches gives the words for the next.
"""

import json
import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache

from . import resource

_Step = list[tuple[re.Pattern[str], list[str]]]


@cache
def _corrections(lang: str) -> dict[str, str]:
    path = resource(lang, "lemmas.txt")
    lines = map(str.split, path.read_text("utf-8").splitlines() if path else [])
    return {form: words[0] for words in lines for form in words}


@lru_cache(maxsize=1 << 16)
def lemma(word: str, lang: str) -> str:
    """The dictionary form in lower case, or else the word. A dropped accent does not matter."""
    from simplemma import is_known, lemmatize

    word, fixes = unicodedata.normalize("NFC", word.strip().lower()), _corrections(lang)
    if word in fixes or len(word) > 40:
        return fixes.get(word, word)
    accented = (
        unicodedata.normalize("NFC", f"{word[: vowel.end()]}\u0301{word[vowel.end() :]}")
        for vowel in reversed(list(re.finditer("[aeiou]", word)))
    )
    try:
        known = (w for w in (word, *accented) if is_known(w, lang, low_memory=True))
        found = lemmatize(next(known, word), lang, low_memory=True).lower()
    except ValueError:  # It has no dictionary of this language, or the word is empty.
        return word
    return fixes.get(found, found)


def real_lemma(word: str, guess: str, lang: str) -> str:
    """A pipeline's lemma, which saw the sentence, unless it is no word, like "duermar"."""
    from simplemma import is_known

    guess = guess if " " in word else guess.partition(" ")[0]
    guess = _corrections(lang).get(guess, guess)
    with suppress(ValueError):  # It has no dictionary of this language.
        if not is_known(guess, lang, low_memory=True):
            return lemma(word, lang)
    return guess


@cache
def _rules(lang: str) -> dict[str, list[_Step]]:
    path = resource(lang, "inflections.json")
    return {
        name: [[(re.compile(old), new.split(" ")) for old, new in step] for step in steps]
        for name, steps in (json.loads(path.read_bytes()) if path else {}).items()
    }


def _rewrite(word: str, step: _Step) -> list[str]:
    for pattern, replacements in step:
        if match := pattern.search(word):
            stem = word[: match.start()]
            return [stem + (match.expand(new) if "\\" in new else new) for new in replacements]
    return []


def inflections(word: str, lang: str, pos: str = "") -> set[str]:
    """The regular forms of a folded lemma, and some that do not exist. "NOUN" gives its plurals."""
    # Lemmatising the text instead loses the family of 3% of English and 10% of accentless Spanish
    # metaphors: simplemma gives a word one reading, so "toca" never reaches "tocar".
    forms = set()
    for name, steps in _rules(lang).items():
        if name == "plural" or pos in ("", name):
            words = [word]
            for step in steps:
                words = [new for old in words for new in _rewrite(old, step)]
            forms.update(words)
    return forms
