"""Enough grammar to find a word in the lexicon without a part-of-speech tagger.

A language's `grammar.json` has:

endings      [pattern, replacement, parts of speech]: how a folded form leads back to its headword.
before       By part of speech, the words that suggest it when they come just before a word;
after        and those that do so just after it.
inflections  How to give a plain equivalent the form of the word that it replaces. The first whose
             `pos` and `word` pattern fit applies: its `irregular` form, or its first rule to match.
"""

import json
import re
from collections import defaultdict
from functools import cache, lru_cache

from ..lang import is_function_word, resource
from ..lang.forms import lemma
from ..text.wordforms import fold

#: Folded headwords that a word may be a form of. Each has the parts of speech that this would take
#: (none for any), and whether it is more than a guess from the ending.
Readings = dict[str, tuple[frozenset[str], bool]]


def _hints(lists: dict[str, str]) -> dict[str, set[str]]:
    hints = defaultdict(set)
    for tags, words in lists.items():
        for word in words.split():
            hints[word].update(tags.split())
    return dict(hints)


class Grammar:
    def __init__(self, lang: str) -> None:
        path = resource(lang, "grammar.json")
        data = json.loads(path.read_bytes()) if path else {}
        self.lang, self._inflections = lang, data.get("inflections", [])
        self._endings = [(re.compile(a), b, pos.split()) for a, b, pos in data.get("endings", [])]
        self.before, self.after = _hints(data.get("before", {})), _hints(data.get("after", {}))
        self.readings = lru_cache(maxsize=1 << 16)(self._readings)

    def _readings(self, word: str) -> Readings:
        folded, base = fold(word), fold(lemma(word, self.lang))
        guesses = defaultdict(set)
        if not is_function_word(word, self.lang):
            for pattern, replacement, tags in self._endings:
                if pattern.search(folded):
                    guesses[pattern.sub(replacement, folded, count=1)].update(tags)
        found = {base: (frozenset[str](), True)}
        found |= {key: (frozenset(tags), key == base) for key, tags in guesses.items()}
        return found | {folded: (frozenset(), True)}

    def inflect(self, plain: str, pos: str, text: str) -> str:
        """`plain` in the form of the last word of `text`, which is an inflected one."""
        words = plain.split()
        at = 0 if pos == "v" or "of" in words else -1
        for form in self._inflections:
            if form["pos"] == pos and re.search(form["word"], text):
                irregular = dict(pair.split(":") for pair in form.get("irregular", "").split())
                rule = next(rule for rule in form["rules"] if re.search(rule[0], words[at]))
                words[at] = irregular.get(words[at]) or re.sub(rule[0], rule[1], words[at], count=1)
                break
        return " ".join(words)


load_grammar = cache(Grammar)
