"""Enough grammar to use the lexicon without a part-of-speech tagger. A language may have:

tags.npz        How often each of `clues` went with each of `TAGS`.
agreement.json  How a plain equivalent takes the form of the word that it replaces. The first item
                whose `pos` and `word` pattern fit gives its `irregular` form, or applies the first
                of its `rules` to match.
"""

import json
import re
from functools import cache, lru_cache

from ..lang import resource
from .storage import load_arrays

TAGS = "nvar"


def clues(before: str, word: str, after: str) -> list[str]:
    """From the vaguest about the word itself to the most exact, and then its neighbours."""
    return ["-", f"-{word[-1:]}", f"-{word[-3:]}", f"={word}", f"<{before}", f">{after}"]


@cache
def _counts(lang: str) -> dict[str, list[int]]:
    if not (path := resource(lang, "tags.npz")):
        return {}
    fields = load_arrays(path, "Reinstall spacy-metaphor.")
    return dict(zip(fields["clues"], fields["counts"].tolist(), strict=True))


@lru_cache(maxsize=1 << 16)
def _shares(lang: str, *clues: str) -> list[float]:
    """Each tag's share under the last clue, smoothed by those before it."""
    vaguer = _shares(lang, *clues[:-1]) if clues[1:] else [1 / len(TAGS)] * len(TAGS)
    if not (counts := _counts(lang).get(clues[-1])):
        return vaguer
    total = sum(counts) + 2
    return [(count + 2 * share) / total for count, share in zip(counts, vaguer, strict=True)]


def guess_tags(lang: str, before: str, word: str, after: str) -> dict[str, float]:
    """The probability of each of `TAGS` for a folded word, by naive Bayes."""
    none, *own, left, right = clues(before, word, after)
    each = _shares(lang, none, *own), _shares(lang, none, left), _shares(lang, none, right)
    shares = [a * b * c / any**2 for a, b, c, any in zip(*each, _shares(lang, none), strict=True)]
    return dict(zip(TAGS, map((1 / sum(shares)).__mul__, shares), strict=True))


@cache
def _agreement(lang: str) -> list[dict]:
    path = resource(lang, "agreement.json")
    return [
        form | {"irregular": dict(pair.split(":") for pair in form.get("irregular", "").split())}
        for form in (json.loads(path.read_bytes()) if path else [])
    ]


def inflect(lang: str, plain: str, pos: str, text: str) -> str:
    """`plain` in the form of the last word of `text`, which is an inflected one."""
    words = plain.split()
    at = 0 if pos == "v" else -1
    for form in _agreement(lang):
        if form["pos"] == pos and re.search(form["word"], text):
            old, new = next(rule for rule in form["rules"] if re.search(rule[0], words[at]))
            words[at] = form["irregular"].get(words[at]) or re.sub(old, new, words[at], count=1)
            break
    return " ".join(words)
