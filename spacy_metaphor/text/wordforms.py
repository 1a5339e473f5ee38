"""Matches the words of a text to the words of a user's list, without a lemmatiser.

The list is inflected instead of the text being lemmatised. The rules also make forms that do not
exist, which is harmless: no text has them.
"""

import re
import unicodedata

_ACCENTS = re.compile("(?<!n)\u0303|[\u0300-\u0302\u0304-\u036f]")
_SHORT_VOWEL = re.compile(r"(^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_SHARED_ENDINGS = "o es e emos en imos ia ias iamos ian i iste io ieron iera ieran a as amos an"
_ENDINGS = {
    "ar": "o as a amos ais an aba abas abamos aban e aste aron es emos eis en ara aran ase",
    "er": _SHARED_ENDINGS + " eis",
    "ir": _SHARED_ENDINGS + " is",
}
_FUTURE = ["e", "as", "a", "emos", "an", "ia", "ias", "iamos", "ian"]
_CLITICS = ["", "me", "te", "se", "nos", "lo", "la", "le", "los", "las", "les"]
#: How the end of a stem may be spelled before an ending: atacar, ataque; crecer, crezca.
_RESPELLINGS = {
    "ar": {"c": "qu", "g": "gu", "z": "c"},
    "er": {"c": "zc", "g": "j"},
    "ir": {"c": "zc", "g": "j", "u": "uy"},
}


def fold(word: str) -> str:
    """A word in lower case and without accents, which forum posts often drop. It keeps ñ."""
    if word.isascii():
        return word.strip().lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word.strip().casefold()))
    return unicodedata.normalize("NFC", bare)


def plurals(word: str, lang: str) -> set[str]:
    """The regular plurals of a folded word."""
    if lang == "es":
        return {word + "s" if word[-1] in "aeiou" else re.sub("z$", "c", word) + "es"}
    if re.search("[^aeiou]y$", word):
        return {word[:-1] + "ies"}
    return {word + "s", word + "es"} if re.search("([sxzo]|[cs]h)$", word) else {word + "s"}


def inflections(word: str, lang: str, pos: str = "") -> set[str]:
    """The regular forms of a folded lemma. Without `pos`, it may be any part of speech."""
    forms = plurals(word, lang)
    if lang == "es":
        infinitive = re.fullmatch("(.{2,})([aei]r)(?:se)?", word)
        if infinitive and pos in ("", "VERB"):
            forms |= _conjugate(*infinitive.groups())
        elif pos in ("", "ADJ") and word.endswith(("o", "dor")):
            forms |= {word.removesuffix("o") + ending for ending in ("a", "as")}
    elif pos in ("", "VERB"):
        forms |= _english_verb_forms(word)
    return forms


def _english_verb_forms(word: str) -> set[str]:
    if word.endswith("e"):
        return {word + "d", word + "ing", re.sub("i$", "y", word[:-1]) + "ing"}
    if re.search("[^aeiou]y$", word):
        return {word[:-1] + "ied", word + "ing"}
    stems = {word}
    if _SHORT_VOWEL.search(word):
        # One syllable always doubles its consonant: "scarred" is a form of "scar", "scared" is not.
        one_syllable = len(re.findall("[aeiou]+", word)) == 1
        stems = {word + word[-1]} if one_syllable else {word, word + word[-1]}
    return {stem + ending for stem in stems for ending in ("ed", "ing")}


def _conjugate(stem: str, kind: str) -> set[str]:
    changes = [("e", "ie"), ("o", "ue"), *([("e", "i"), ("o", "u")] if kind == "ir" else [])]
    stems = {stem} | {re.sub(f"{old}([^aeiou]+)$", rf"{new}\1", stem) for old, new in changes}
    stems |= {s[:-1] + _RESPELLINGS[kind].get(s[-1], s[-1]) for s in stems}
    gerund, participle = ("ando", "ad") if kind == "ar" else ("iendo", "id")
    endings = _ENDINGS[kind].split() + [gerund + clitic for clitic in _CLITICS]
    if stem[-1] in "aeou":
        endings += ["yendo", "yo", "yeron"]
    forms = {s + ending for s in stems for ending in endings}
    forms |= {stem + participle + ending for ending in ("o", "a", "os", "as")}
    return forms | {stem + kind + ending for ending in _FUTURE + _CLITICS}
