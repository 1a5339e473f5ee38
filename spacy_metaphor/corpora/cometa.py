"""CoMeta and Meta4XNLI: a token and a tag on each line, and a blank line after each sentence."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from ..tables import read_text
from .gold import make_gold, unquote

_TAGS = {"O": False, "B-METAPHOR": True, "I-METAPHOR": True}
_ROW = re.compile(rf'(.*)[\s,;]"?({"|".join(_TAGS)})"?', re.IGNORECASE)
_CONTRACTIONS = {"del": ["de", "el"], "al": ["a", "el"]}
_CLITICS = frozenset(["me", "te", "se", "nos", "os", "le", "les", "lo", "los", "la", "las"])
_WORD = re.compile(r"\w(?:.*\w)?")


def _sentences(path: Path) -> Iterator[tuple[list[str], list[bool]]]:
    words: list[str] = []
    labels: list[bool] = []
    for number, line in enumerate([*read_text(path).split("\n"), ""], 1):
        if line.strip(" \t,;"):
            if not (row := _ROW.fullmatch(line.rstrip())):
                cause = f"expected a token, a tab and one of {', '.join(_TAGS)}, not {line!r:.80}"
                raise InputError(path, f"line {number}", cause)
            if "\t" in (word := unquote(row[1].strip())):
                raise InputError(path, f"line {number}", "more than two columns")
            # The published counts include one token that is blank.
            words.append(word or " ")
            labels.append(_TAGS[row[2].upper()])
        elif words:
            yield words, labels
            words, labels = [], []


def _bare(word: str) -> str:
    return unicodedata.normalize("NFD", word.lower()).replace("\u0301", "")


def _copies(words: Sequence[str]) -> int:
    """How many of the following words only spell out the first: `del de el`, `verlo ver lo`."""
    whole, *rest = map(_bare, words)
    if _CONTRACTIONS.get(whole) == rest[:2]:
        return 2
    for count in range(2, len(rest) + 1):
        verb, clitics = rest[0], rest[1:count]
        # A verb can lose its last letter before a clitic: vamos nos, vámonos.
        forms = (verb + "".join(clitics), verb[:-1] + "".join(clitics))
        if len(verb) > 1 and _CLITICS.issuperset(clitics) and whole in forms:
            return count
    return 0


def read_cometa(path: Path, vocab: Vocab, natural: bool = False) -> Iterator[Doc]:
    """One Doc per sentence, with the published tokens.

    `natural` gives the text as it was written, for training: a contraction or a verb with clitics
    stands once, and is a metaphor if any of its copies is.
    """
    for number, (words, labels) in enumerate(_sentences(path), 1):
        if natural:
            kept, i = [], 0
            while i < len(words):
                end = i + 1 + _copies(words[i : i + 5])
                if words[i].strip():
                    kept.append((words[i], any(labels[i:end])))
                i = end
            words, labels = [word for word, _ in kept], [label for _, label in kept]
        yield make_gold(vocab, words, labels, {"corpus": "cometa", "sentence": str(number)})


def detach_punctuation(chunks: Iterable[str]) -> tuple[list[str], list[bool], list[int]]:
    """Tokens and their spaces for text that was split at spaces, and where each chunk's word is."""
    words: list[str] = []
    spaces: list[bool] = []
    places = []
    for chunk in chunks:
        start, end = match.span() if (match := _WORD.search(chunk)) else (0, len(chunk))
        parts = [part for part in (chunk[:start], chunk[start:end], chunk[end:]) if part]
        places.append(len(words) + bool(start))
        words += parts
        spaces += [False] * (len(parts) - 1) + [True]
    return words, spaces, places


def read_meta4xnli(path: Path, vocab: Vocab, natural: bool = False) -> Iterator[Doc]:
    """One Doc per sentence, with the published tokens. `natural` detaches their punctuation."""
    for number, (words, labels) in enumerate(_sentences(path), 1):
        spaces = None
        if natural:
            words, spaces, places = detach_punctuation(words)
            marked = {place for place, label in zip(places, labels, strict=True) if label}
            labels = [i in marked for i in range(len(words))]
        meta = {"corpus": "meta4xnli", "sentence": str(number)}
        yield make_gold(vocab, words, labels, meta, spaces=spaces)
