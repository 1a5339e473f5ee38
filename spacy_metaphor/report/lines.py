"""A stretch of text with its marks, as lines to show and as rows of numbers to count and search."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from math import isfinite
from operator import getitem
from typing import Any
from unicodedata import normalize

import numpy as np
import regex

from .. import schema
from ..decisions.judging import is_checkable, judge
from ..decisions.log import Decision
from ..io.records import EXPRESSIONS, NEAR_MISSES, WORDS, Mark, as_text
from ..jobs.families import FamilyNames
from ..lang.forms import lemma, real_lemma
from ..text.cleaning import plain
from ..text.wordforms import fold

#: A mark as the page gets it: flat, with text or a number under each key.
Line = dict[str, Any]
Judged = dict[str, list[Mark]]
#: The page's script finds words by the same pattern.
WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_WORD, _ASCII_WORD = regex.compile(f"({WORD.pattern})"), re.compile("([A-Za-z0-9]+)")
_folded = lru_cache(1 << 15)(fold)
CONTEXT_WORDS = 10
#: A line is an expression, a content word or a function word. The last two are the word layer.
EXPRESSION, CONTENT, FUNCTION = "expression", "content", "function"
UNASSIGNED = "(unassigned)"
#: The columns that say where a row is. "first" and "last" count the corpus's words.
_PLACES = ("part", "mark", "passage", "start", "end", "first", "last")
_CONTEXT_CHARS, _SPACES = 300, re.compile(r"\s+")


class Vocabulary(dict[Any, int]):
    """Gives each value a number, in the order of first use."""

    def __missing__(self, value: Any) -> int:
        return self.setdefault(value, len(self))


def _shown(value: Any) -> str | float:
    if isinstance(value, (float, int)):
        if isinstance(value, bool):
            return "yes" if value else "no"
        return round(float(value), 2) if isfinite(value) else ""
    if isinstance(value, str):
        return value
    if isinstance(value, dict) and "definition" in value:
        return str(value["definition"])
    return as_text(value)


def in_order(judged: Judged) -> list[tuple[Mark, str]]:
    """Each mark with its layer. A row's "mark" is its place in this list."""
    return [(mark, layer) for layer, marks in judged.items() for mark in marks]


class Part:
    """A few passages of one document: what is stored, and shown, at a time."""

    def __init__(self, number: int, offset: int, stored: dict[str, Any]) -> None:
        self.number, self.offset, self.stored = number, offset, stored
        self.text, self.lang = stored["text"], stored["lang"]

    @cached_property
    def split(self) -> list[str]:
        """What comes before the first word, that word, what follows it, and so on."""
        return (_ASCII_WORD if self.text.isascii() else _WORD).split(self.text)

    @cached_property
    def words(self) -> tuple[list[int], list[int]]:
        """Where each word starts and ends in the document."""
        edges = list(accumulate(map(len, self.split), initial=self.offset))
        return edges[1:-1:2], edges[2::2]

    def cut(self, start: int, end: int) -> str:
        return self.text[max(start - self.offset, 0) : end - self.offset]

    def reach(self, mark: Mark) -> tuple[int, int]:
        """The number of the mark's first word, and of the word after its last."""
        starts, ends = self.words
        return bisect_right(ends, mark["start"]), bisect_left(starts, mark["end"])

    def context(self, mark: Mark) -> dict[str, str]:
        (starts, ends), (first, last) = self.words, self.reach(mark)
        first, last = first - CONTEXT_WORDS, last + CONTEXT_WORDS
        left = self.cut(starts[first] if first > 0 else 0, mark["start"])[-_CONTEXT_CHARS:]
        end = ends[last - 1] if last < len(ends) else self.offset + len(self.text)
        right = self.cut(mark["end"], end)[:_CONTEXT_CHARS]
        return {
            "left": "… " * (first > 0) + _SPACES.sub(" ", left).lstrip(),
            "right": _SPACES.sub(" ", right).rstrip() + " …" * (last < len(ends)),
        }

    def judged(self, decisions: Sequence[Decision] = ()) -> Judged:
        """The marks of each layer, with these decisions applied."""
        stored, near = self.stored, {EXPRESSIONS: self.stored[NEAR_MISSES], WORDS: []}
        return {key: judge(stored[key], near[key], decisions, key, self.lang) for key in near}


class Codes:
    """Turns marks into lines, and lines into rows: one column of numbers for each key."""

    def __init__(self, saved: dict[str, list[Any]] | None = None, lemmas: Any = ()) -> None:
        #: Kept with the index, since the dictionary is slow to open.
        self.lemmas: dict[str, str] = dict(lemmas)
        self.annotations = schema.shown("span")
        self.keys = ["unit", "status", "text", "lemma", "codes", *self.annotations]
        self.columns = [*_PLACES, *self.keys]
        self._copied = {*self.annotations, "note", "codes", "coder", "time"}
        self.vocabularies = {key: Vocabulary() for key in (*self.keys, "word")}
        for key, values in (saved or {}).items():
            self.vocabularies[key].update((value, code) for code, value in enumerate(values))
        #: "war" and "War." are the scheme's War, and a user's own label keeps one spelling.
        self._spellings = {
            key: FamilyNames() for key, a in self.annotations.items() if a.labels and a.type is str
        }
        for key, spellings in self._spellings.items():
            for label in filter(None, (*self.annotations[key].labels, *self.vocabularies[key])):
                spellings[label]

    def values(self, key: str) -> list[Any]:
        """What each number in the column stands for. A missing value is ""."""
        return list(self.vocabularies[key])

    def _lemma(self, mark: Mark, lang: str) -> str:
        word, given = mark.get("head") or mark["text"], mark.get("lemma") or ""
        # A pipeline gives a part of speech with its lemma. A person's is taken as it was typed.
        if given and ("pos" not in mark or "lemma" in mark.get("decided", ())):
            return normalize("NFC", given).lower()
        if (key := f"{lang}\t{given}\t{word}") not in self.lemmas:
            word, given = max(plain(word, lang).split() or [""], key=len), given.lower()
            self.lemmas[key] = real_lemma(word, given, lang) if given else lemma(word, lang)
        return self.lemmas[key]

    def line(self, mark: Mark, layer: str, lang: str) -> Line:
        line: Line = {"start": mark["start"], "end": mark["end"], "status": mark["status"]}
        for key, value in mark.items():
            if key in self._copied and value is not None:
                spellings = self._spellings.get(key)
                line[key] = _shown(value) if spellings is None else spellings[str(value)]
        line["text"] = plain(mark["text"], lang) or mark["text"]
        line["lemma"] = self._lemma(mark, lang)
        if layer == EXPRESSIONS:
            line["unit"] = EXPRESSION
        else:
            line["unit"] = CONTENT if is_checkable(line, layer, lang) else FUNCTION
        if "columns" in mark:
            line |= {f"column:{name}": cell for name, cell in mark["columns"].items()}
        return line

    def rows(
        self, part: Part, lines: Iterable[Line], word: int, passage: int, edges: Sequence[int]
    ) -> list[int]:
        """The rows' numbers, one row after another. The part begins at `word` and `passage`."""
        keys, numbers, (starts, ends) = self.keys, list[int](), part.words
        vocabularies, blanks = [self.vocabularies[key] for key in keys], [""] * len(keys)
        for number, line in enumerate(lines):
            start, end = line["start"], line["end"]
            numbers += part.number, number, passage + bisect_right(edges, start) - 1, start, end
            numbers += word + bisect_right(ends, start), word + bisect_left(starts, end)
            numbers += map(getitem, vocabularies, map(line.get, keys, blanks))
        return numbers

    def words(self, part: Part) -> Iterator[int]:
        words = part.split[1::2]
        folded = map(str.lower if part.text.isascii() else _folded, words)
        return map(self.vocabularies["word"].__getitem__, folded)

    def table(self, numbers: Any) -> Iterator[tuple[str, np.ndarray]]:
        """The output of `rows` as named columns. Most have few values, and so take little room."""
        rows = np.asarray(numbers, np.int32).reshape(-1, len(self.columns))
        for name, column in zip(self.columns, rows.T, strict=True):
            size = len(self.vocabularies[name]) if name in self.keys else -(2**31)
            yield name, column.astype(np.min_scalar_type(size))
