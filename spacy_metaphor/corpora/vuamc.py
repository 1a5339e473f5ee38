"""Facts about the VU Amsterdam Metaphor Corpus that its files do not all state."""

import re
from typing import Any

from .gold import whole_number

# Each BNC text that VUAMC samples belongs to one genre. Texts a1e to al5 are otherwise news.
_ACADEMIC = "a6u acj alp amm as6 b17 b1g clp clw crs cty ea7 ecv ew1 fef".split()  # noqa: SIM905
_FICTION = "ab9 ac2 bmw bpa c8t cb5 ccw cdb faj fet fpb g0l".split()  # noqa: SIM905
_TEST = (
    "a1j-33 a1u-04 a31-03 a36-07 a3e-02 a3m-02 a5e-06 a7t-01 a7w-01 aa3-08 ahc-61 ahd-06 ahe-03 "
    "al2-16 b17-02 bmw-09 ccw-04 clw-01 cty-03 ecv-05 faj-17 kb7-31 kb7-45 kb7-48 kbd-21 kbh-04 "
    "kbw-09 "
)
#: The fragments of the shared task's test set.
TEST_FRAGMENTS = frozenset(_TEST.replace("-", "-fragment").split())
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
