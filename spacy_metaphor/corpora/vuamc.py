"""Facts about the VU Amsterdam Metaphor Corpus that its files do not all state."""

import re
from typing import Any

from .gold import whole_number

# Each BNC text that VUAMC samples belongs to one genre. Texts a1e to al5 are otherwise news.
_ACADEMIC = "a6u acj alp amm as6 b17 b1g clp clw crs cty ea7 ecv ew1 fef".split()  # noqa: SIM905
_FICTION = "ab9 ac2 bmw bpa c8t cb5 ccw cdb faj fet fpb g0l".split()  # noqa: SIM905
_FRAGMENT = re.compile(r"([a-z][a-z0-9]{2})-fragment\d+")


def genre(fragment: str) -> str | None:
    match = _FRAGMENT.fullmatch(fragment)
    if match is None:
        return None
    text = match[1]
    if text in _ACADEMIC:
        return "academic"
    if text in _FICTION:
        return "fiction"
    return {"a": "news", "k": "conversation"}.get(text[0])


def is_annotated(fragment: str, sentence: str) -> bool:
    """Most of b1g-fragment02 was never annotated, though every file shows it as literal."""
    digits = re.match(r"\d+", sentence)
    if fragment != "b1g-fragment02" or digits is None:
        return True
    number = whole_number(sentence) or int(digits[0])
    return number <= 765 or number >= 1485 or number in (1012, 1299, 1401)


def sentence_meta(corpus: str, fragment: str, sentence: str) -> dict[str, Any]:
    return {"corpus": corpus, "fragment": fragment, "genre": genre(fragment), "sentence": sentence}
