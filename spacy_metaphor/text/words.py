"""What counts as a word, and the form in which an encoder sees it."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from spacy.attrs import ORTH
from spacy.tokens import Doc

#: The encoder sees this many characters of a token.
MAX_TOKEN_CHARS = 64

_PLAIN = str.maketrans(
    {**dict.fromkeys("‘’‚‛ʼ`´", "'"), **dict.fromkeys("“”„‟«»", '"'), "…": "..."}
    | dict.fromkeys("\u00ad\u200b\ufeff")
)


@lru_cache(maxsize=1 << 15)
def _normalise_head(head: str) -> str:
    words = unicodedata.normalize("NFC", head).translate(_PLAIN).split()
    return " ".join(w.lower() if len(w) > 1 and w.isupper() else w for w in words)


def normalise(word: str) -> str:
    """A token as the encoder sees it: straight quotes, no shouting, and "" if it is invisible."""
    if word.isascii() and word.isalpha() and not word.isupper() and len(word) <= MAX_TOKEN_CHARS:
        return word  # Most words, and quicker than the cache.
    return _normalise_head(word.lstrip()[:MAX_TOKEN_CHARS])


def is_word(text: str) -> bool:
    """Whether a token can be a metaphor: it holds a letter or digit."""
    return text.isalnum() or any(map(str.isalnum, text))


def token_texts(doc: Doc) -> Iterator[str]:
    """Each token's text, without the cost of making Token objects."""
    strings: Any = doc.vocab.strings
    return map(strings.__getitem__, doc.to_array(ORTH).tolist())
