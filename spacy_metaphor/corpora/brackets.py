"""Plain text with a document on each line, and square brackets round each metaphor."""

import re
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from ..tables import read_text
from ..text.words import is_word
from .gold import make_gold

_MARK = re.compile(r"\[([^][]*\w[^][]*)\]")


def read_brackets(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc per line of a file, or of a folder's `.txt` files. Other words are literal."""
    tokenise = spacy.blank(vocab.lang or "xx").make_doc
    for file in sorted(path.glob("*.[tT][xX][tT]")) if path.is_dir() else [path]:
        for number, line in enumerate(read_text(file).splitlines(), 1):
            parts = _MARK.split(" ".join(line.split()))
            if "[" in (text := "".join(parts)) or "]" in text:
                cause = "a square bracket has no partner, or a pair holds no word"
                raise InputError(file, f"line {number}", cause)
            marked = [i % 2 for i, part in enumerate(parts) for _ in part]
            if doc := tokenise(text):
                yield make_gold(
                    vocab,
                    [token.text for token in doc],
                    [is_word(t.text) and any(marked[t.idx : t.idx + len(t)]) for t in doc],
                    {"corpus": "brackets", "fragment": f"{file.stem}:{number}"},
                    spaces=[bool(token.whitespace_) for token in doc],
                )
