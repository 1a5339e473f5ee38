"""Finds and sorts lines. Every figure is the count of a query, so it leads to exactly its lines.

A query is the parameters of the page's address. templates/offline.js answers the same queries
where there is no server, and a test holds the two together.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import regex

from ..decisions.judging import NEAR
from ..decisions.log import ACCEPTED, OPEN, REJECTED
from ..text.wordforms import fold
from .corpus import Corpus, Rows
from .lines import CONTENT, CONTEXT_WORDS, EXPRESSION, FUNCTION, UNASSIGNED, WORD, Line

Query = Mapping[str, str]
#: The values that each choice under "unit" and "status" admits.
CHOICES = {
    "unit": {
        EXPRESSION: [EXPRESSION],
        CONTENT: [CONTENT],
        FUNCTION: [FUNCTION],
        "word": [CONTENT, FUNCTION],
    },
    "status": {"": [OPEN, ACCEPTED]} | {name: [name] for name in (OPEN, ACCEPTED, REJECTED, NEAR)},
}
_TERM = regex.compile(WORD.pattern + r"\*?")


def level(value: Any) -> str:
    """The label nearest to a value on a scale such as vividness."""
    return str(int(value + 0.5)) if isinstance(value, float) else UNASSIGNED


def _test(key: str, wanted: str, is_number: bool, is_scale: bool) -> Callable[[Any], bool]:
    if key in CHOICES:
        return CHOICES[key].get(wanted, []).__contains__
    if key == "codes":
        return lambda codes: fold(wanted) in map(fold, codes.split(","))
    if is_scale:
        return lambda value: level(value) in wanted.split(",")
    if is_number:
        least = float(wanted) if regex.fullmatch(r"-?\d*\.?\d+", wanted) else np.inf
        return lambda value: isinstance(value, float) and value >= least
    return lambda value: (value or UNASSIGNED) == wanted


def _where(corpus: Corpus, key: str, test: Callable[[Any], bool]) -> np.ndarray:
    return np.fromiter(map(test, corpus.codes.vocabularies[key]), bool)


def _fits(term: str) -> Callable[[str], bool]:
    return (lambda word: word.startswith(term[:-1])) if term[-1] == "*" else term.__eq__


def _in_view(corpus: Corpus, rows: Rows, found: np.ndarray, reach: int) -> list[np.ndarray]:
    """The words from `reach` before each line's mark to `reach` after it, within its part."""
    part = rows["part"][found]
    return [
        np.maximum(rows["first"][found] - reach, corpus.part_words[part]),
        np.minimum(rows["last"][found] + reach, corpus.part_words[part + 1]),
    ]


_folded = lru_cache(maxsize=1 << 17)(fold)


def select(corpus: Corpus, rows: Rows, query: Query) -> np.ndarray:
    """The numbers of the rows that answer the query."""
    asked = {"unit": corpus.unit, "status": ""} | {k: v for k, v in query.items() if v}
    mask = np.ones(len(rows["part"]), bool)
    for key in asked.keys() & corpus.codes.keys:
        annotation = corpus.codes.annotations.get(key)
        is_number = bool(annotation and annotation.type in (int, float))
        test = _test(
            key, asked[key], is_number, is_number and bool(annotation and annotation.labels)
        )
        mask &= _where(corpus, key, test).take(rows[key])
    for number, split in enumerate(corpus.splits, 1):
        if wanted := asked.get(f"g{number}"):
            groups = np.array([name == wanted for name in split.names])
            mask &= groups[split.of][corpus.part_documents].take(rows["part"])
    found = np.flatnonzero(mask)
    for key, reach in ("word", 0), ("context", CONTEXT_WORDS):
        for fits in map(_fits, _TERM.findall(fold(asked.get(key, "")))):
            places = np.flatnonzero(_where(corpus, "word", fits).take(corpus.words))
            first, last = (
                np.searchsorted(places, at) for at in _in_view(corpus, rows, found, reach)
            )
            hits = first < last
            if key == "word":
                lemmas = np.fromiter(map(fits, map(_folded, corpus.codes.values("lemma"))), bool)
                hits |= lemmas[rows["lemma"][found]]
            found = found[hits]
    return found


def _ranks(values: list[Any], codes: np.ndarray) -> np.ndarray:
    """Each code's place in the order of the values. A missing value comes first."""
    used = np.flatnonzero(np.bincount(codes)).tolist()
    keys = [(0, _folded(v)) if isinstance(v := values[code], str) else (1, v) for code in used]
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    ranks = np.zeros(len(values), np.int64)
    ranks[used] = [places[key] for key in keys]
    return ranks[codes]


def ordered(corpus: Corpus, query: Query, limit: int | None = None) -> tuple[int, np.ndarray]:
    """How many rows answer the query, and the first of them in the order that it asks for."""
    rows, sort = corpus.rows, query.get("sort", "")
    found = select(corpus, rows, query)
    key, rank = sort.removeprefix("-"), rows["part"][found].astype(np.int64)
    if key in ("left", "right") and len(corpus.words):
        first, last = _in_view(corpus, rows, found, 1)
        at, there = (first, first < rows["first"][found])
        if key == "right":
            at, there = last - 1, last > rows["last"][found]
        rank = there * (1 + _ranks(corpus.codes.values("word"), corpus.words[at * there]))
    elif key in corpus.codes.keys:
        rank = _ranks(corpus.codes.values(key), rows[key][found])
    rank = rank.max(initial=0) - rank if sort.startswith("-") else rank
    # Ties keep the order of the texts.
    rank = (rank << 32) + rows["first"][found]
    head = np.arange(len(rank))
    if limit is not None and limit < len(rank):
        head = np.argpartition(rank, limit)[:limit]
    return len(found), found[head[np.lexsort((rows["start"][found[head]], rank[head]))]]


def lines_at(corpus: Corpus, found: np.ndarray) -> Iterator[Line]:
    """The lines of these rows, each with its context and its document's columns."""

    @lru_cache(maxsize=2000)
    def read(number: int) -> tuple[Any, ...]:
        part = corpus.index.part(number)
        return part, corpus.marks(part), corpus.described(number) | {"seen": corpus.seen}

    for number, mark in zip(
        *(corpus.rows[key][found].tolist() for key in ("part", "mark")), strict=True
    ):
        part, marks, about = read(number)
        line = corpus.codes.line(marks[mark][0], marks[mark][1], part.lang)
        yield line | part.context(line) | about
