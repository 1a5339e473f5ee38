"""Tells English from Spanish by their commonest words, to catch text meant for the other model."""

import re

NAMES = {"en": "English", "es": "Spanish"}

# Words that both languages have (a, me, no, he, has, son, sin, con...) are in neither list.
_COMMON = {
    "en": """the of and to in is it that was for you with on as are be this have not but at they
        his her she we from or by had an my i your were been will would there their what which when
        who can if all about up out so just like do does did our its them him than then into how
        because after very some these those could should am""",
    "es": """el la los las de del que y en un una es por para se su sus al lo le les como pero mi
        mis tu te nos ya muy esta este esto ese esa eso estoy fue ser hay tengo tiene porque cuando
        todo todos toda nada entre sobre desde hasta contra donde ella ellos yo si ni hace cada
        otra otro mucho siempre ahora bien gracias somos eres nuestra nuestro han hemos""",
}
_LANGUAGE_OF = {word: lang for lang, words in _COMMON.items() for word in words.split()}
#: Links, addresses and compounds are one match, so their parts count for nothing.
_WORD = re.compile(r"[.!?¿¡\n]|\w+(?:[-./:@]+\w+)*")
_SPANISH_LETTER = re.compile("[áíóúñ¿¡]")
_SAMPLE_CHARS = 20_000


def guess_language(text: str) -> str | None:
    """The code en or es, or None if the text is too short or too mixed to tell."""
    sample = text[:_SAMPLE_CHARS]
    counts = dict.fromkeys(NAMES, 0)
    seen: dict[str, set[str]] = {lang: set() for lang in NAMES}
    previous = "."
    for word in _WORD.findall(sample.lower() if sample.isupper() else sample):
        # A capital inside a sentence marks a name: Los Angeles, The Times.
        key = word.lower() if previous in ".!?¿¡\n" or word == "I" else word
        lang = _LANGUAGE_OF.get(key)
        if lang is None and not word.isascii() and not word.istitle():
            lang = "es" if _SPANISH_LETTER.search(word) else None
        if lang:
            counts[lang] += 1
            seen[lang].add(key)
        previous = word
    less, more = sorted(counts, key=counts.__getitem__)
    return more if len(seen[more]) > 1 and counts[more] > 2 * counts[less] else None
