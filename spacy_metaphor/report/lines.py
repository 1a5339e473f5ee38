"""A stretch of text with its marks, as lines to show and as rows of numbers to count and search."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import isfinite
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
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, (int, float)):
        return round(float(value), 2) if isfinite(value) else ""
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
    def words(self) -> tuple[list[int], list[int]]:
        """Where each word starts and ends in the document."""
        spans = [match.span() for match in WORD.finditer(self.text)]
        return [self.offset + a for a, _ in spans], [self.offset + b for _, b in spans]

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
        line, spellings = {key: mark[key] for key in ("start", "end", "status")}, self._spellings
        for key, value in mark.items():
            if key in self._copied and value is not None:
                line[key] = spellings[key][str(value)] if key in spellings else _shown(value)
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
    ) -> Iterator[int]:
        """The rows' numbers, one row after another. The part begins at `word` and `passage`."""
        coded = [(key, self.vocabularies[key]) for key in self.keys]
        for number, line in enumerate(lines):
            first, last = part.reach(line)
            yield from (part.number, number, passage + bisect_right(edges, line["start"]) - 1)
            yield from (line["start"], line["end"], word + first, word + last)
            yield from [vocabulary[line.get(key, "")] for key, vocabulary in coded]

    def words(self, part: Part) -> Iterator[int]:
        return map(self.vocabularies["word"].__getitem__, map(fold, WORD.findall(part.text)))

    def table(self, numbers: Any) -> Iterator[tuple[str, np.ndarray]]:
        """The output of `rows` as named columns. Most have few values, and so take little room."""
        rows = np.asarray(numbers, np.int32).reshape(-1, len(self.columns))
        for name, column in zip(self.columns, rows.T, strict=True):
            size = len(self.vocabularies[name]) if name in self.keys else -(2**31)
            yield name, column.astype(np.min_scalar_type(size))
