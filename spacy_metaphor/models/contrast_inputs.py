"""What the contrast model reads: definitions from token attributes, and sequences of pieces."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.tokens import Doc, Token
from tokenizers import Tokenizer

from .. import schema
from ..errors import MetaphorError
from ..runtime.pieces import Pieces, Splitter
from ..senses.wordnet import without_pronouns
from ..text.reading import Window, word_mask
from ..text.words import normalise

#: A word and one of its definitions, which is "" if it has none.
Entry = tuple[str, str]

_MAX_DEFINITION_PIECES = 150
_TAG_PIECES = 5
_LESK_WORDS = 25
_SCORED = "scored_words"


def score_only(doc: Doc, indices: Iterable[int]) -> None:
    """Limit the model's work on `doc` to these tokens. The others are context, and score 0."""
    schema.set_meta(doc, schema.get_meta(doc) | {_SCORED: [int(i) for i in indices]})


def scored_words(doc: Doc) -> set[int]:
    words = set(np.flatnonzero(word_mask(doc)).tolist())
    return words.intersection(schema.get_meta(doc).get(_SCORED, words))


@lru_cache(maxsize=1 << 15)
def entry_word(lang: str, lemma: str) -> str:
    """A lemma as it stands beside a definition."""
    return without_pronouns(lang, normalise(lemma.lower()))


def _candidates(value: Any, name: str) -> list[str]:
    """The definitions that an attribute's value holds."""
    if value is None:
        return []
    if isinstance(value, str):
        return [value]
    if isinstance(value, Mapping) and "definition" in value:
        return _candidates(value["definition"], name)
    if isinstance(value, list | tuple):
        return [text for item in value for text in _candidates(item, name)]
    for member in ("definition", "synsets"):
        if hasattr(value, member):
            found = getattr(value, member)
            return _candidates(found() if callable(found) else found, name)
    raise MetaphorError(
        f"token._.{name} holds {value!r:.60}, which is not a sense. Use a definition, a dict or "
        "object with a 'definition', a list of those, an object with synsets(), or None."
    )


def _best_overlap(candidates: Sequence[str], token: Token) -> str:
    near = token.doc[max(token.i - _LESK_WORDS, 0) : token.i + _LESK_WORDS]
    context = {other.lower_ for other in near if not other.is_stop} - {token.lower_}
    return max(candidates, key=lambda text: len(context & set(re.findall(r"\w+", text.lower()))))


def _definitions(doc: Doc, name: str | None, indices: list[int], in_context: bool) -> list[str]:
    if name is None:
        return [""] * len(indices)
    if not Token.has_extension(name):
        raise MetaphorError(
            f"There is no token._.{name} to read senses from. Add the component that sets it, or "
            "change basic_attribute and contextual_attribute."
        )
    if name in (annotation.name for annotation in schema.declared("token")):
        column = schema.get_column(doc, name)
        values = [column[i] for i in indices]
    else:
        values = [doc[i]._.get(name) for i in indices]
    definitions = []
    for i, value in zip(indices, values, strict=True):
        found = _candidates(value, name) or [""]
        definitions.append(_best_overlap(found, doc[i]) if in_context and found[1:] else found[0])
    return definitions


@dataclass(frozen=True)
class SenseAttributes:
    """The names of the token attributes that hold the senses. None means no definition."""

    basic: str | None = schema.BASIC_SENSE
    contextual: str | None = schema.CONTEXTUAL_SENSE

    def entries(self, doc: Doc, indices: list[int], lemmas: bool) -> dict[int, tuple[Entry, Entry]]:
        """The contextual and the basic entry of each of these tokens."""
        contextual = _definitions(doc, self.contextual, indices, in_context=True)
        basic = _definitions(doc, self.basic, indices, in_context=False)
        entries, lang = {}, doc.lang_
        for i, in_context, at_base in zip(indices, contextual, basic, strict=True):
            token = doc[i]
            word = entry_word(lang, token.lemma_ or token.text) if lemmas else normalise(token.text)
            entries[i] = (word, in_context), (word, at_base)
        return entries


@lru_cache(maxsize=1 << 15)
def _ids(tokenizer: Tokenizer, text: str) -> list[int]:
    # The space gives a word the pieces that it has inside a sentence.
    return tokenizer.encode(" " + text, add_special_tokens=False).ids if text else []


class Sequencer:
    """Builds the encoder's inputs. None is longer than `limit` pieces."""

    def __init__(self, tokenizer: Tokenizer, limit: int) -> None:
        self.tokenizer, self.limit, self._split = tokenizer, limit, Splitter(tokenizer)
        frame = tokenizer.encode("").ids
        self.opener, self.separator = frame[:1], frame[-1:]

    def fit(self, window: Window, size: int) -> Iterator[tuple[list[int], Pieces]]:
        """Token indices with their pieces. A window is halved until it is at most `size` bytes
        and leaves room for a mark and a tag."""
        if len(window.words) == 1 or len(window.text.encode()) <= size:
            pieces = self._split(window)
            if len(pieces.ids) + _TAG_PIECES + 3 <= self.limit:
                yield window.indices, pieces
                return
        for half in window.halves():
            if half.words:
                yield from self.fit(half, size)

    def marked(self, pieces: Pieces, word: int, tag: str) -> Pieces:
        """`<s> before </s> word </s> after </s> tag </s>`, pooling the word."""
        start, ids, mark = pieces.starts[word], pieces.ids.tolist(), self.separator
        end = max(start, pieces.ends[word])
        ids = ids[:start] + mark + ids[start:end] + mark + ids[end:]
        ids += _ids(self.tokenizer, tag)[:_TAG_PIECES] + mark
        return Pieces(np.array(ids), np.array([start + len(mark)]), np.array([end + len(mark)]))

    def definition(self, entry: Entry) -> Pieces:
        """`<s> word </s> definition </s>`, pooling the word and the definition."""
        limit = min(self.limit, _MAX_DEFINITION_PIECES)
        word = _ids(self.tokenizer, entry[0])[: limit // 2]
        head = self.opener + word + self.separator
        text = _ids(self.tokenizer, entry[1])[: limit - len(head) - 1]
        starts = np.array([len(self.opener), len(head)])
        ids = head + text + self.separator if text else head
        return Pieces(np.array(ids), starts, starts + [len(word), len(text)])
