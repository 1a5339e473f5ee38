"""What counts as a word, and the form in which an encoder sees it."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.attrs import ORTH
from spacy.tokens import Doc

#: The encoder sees this many characters of a token.
MAX_TOKEN_CHARS = 64
_REMEMBERED = 1 << 16

_PLAIN = str.maketrans(
    {**dict.fromkeys("‘’‚‛ʼ`´", "'"), **dict.fromkeys("“”„‟«»", '"'), "…": "..."}
    | dict.fromkeys("\u00ad\u200b\ufeff")
)


def _normalise(word: str) -> str:
    if word.isascii() and word.isalpha() and not word.isupper():
        return word[:MAX_TOKEN_CHARS]
    head = word.lstrip()[:MAX_TOKEN_CHARS]
    words = unicodedata.normalize("NFC", head).translate(_PLAIN).split()
    return " ".join(w.lower() if len(w) > 1 and w.isupper() else w for w in words)


class _Forms(dict[str, str]):
    """Unlike `lru_cache`, this does not keep a huge token alive."""

    def __missing__(self, word: str) -> str:
        if len(self) > _REMEMBERED:
            self.clear()
        form = _normalise(word)
        if len(word) <= MAX_TOKEN_CHARS:
            self[word] = form
        return form


#: A token as the encoder sees it: straight quotes, no shouting, and "" if it is invisible.
normalise = _Forms().__getitem__


def is_word(text: str) -> bool:
    """Whether a token can be a metaphor: it holds a letter or digit."""
    return text.isalnum() or any(map(str.isalnum, text))


def are_words(texts: Sequence[str]) -> np.ndarray:
    """`is_word` for each."""
    found = np.fromiter(map(str.isalnum, texts), bool, len(texts))
    others = np.flatnonzero(~found).tolist()
    found[[i for i in others if texts[i][1:] and is_word(texts[i])]] = True
    return found


def token_texts(doc: Doc) -> Iterator[str]:
    """Each token's text, without the cost of making Token objects."""
    strings: Any = doc.vocab.strings
    return map(strings.__getitem__, doc.to_array(ORTH).tolist())
