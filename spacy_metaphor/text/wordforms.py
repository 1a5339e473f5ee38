"""The form in which words are compared."""

import re
import unicodedata

_ACCENTS = re.compile("(?<!n)\u0303|[\u0300-\u0302\u0304-\u036f]")


def fold(word: str) -> str:
    """A word in lower case and without accents, which forum posts often drop. It keeps ñ."""
    if word.isascii():
        return word.strip().lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word.strip().casefold()))
    return unicodedata.normalize("NFC", bare)
