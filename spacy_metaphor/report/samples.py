"""Chooses the concordance lines and whole texts that the page holds. The counts use no sample."""

import heapq
import random
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..io.concordance import context
from ..io.records import Mark as Metaphor
from ..io.records import Record
from .groupings import Grouping
from .spool import Document, Word, cells_of

MAX_CONTENT_LINES, MAX_FUNCTION_LINES, MAX_FIRST_LINES = 20_000, 3_000, 10_000
#: The size of all sampled texts together, and of the start of a text that is shown, in characters.
TEXTS_SIZE, MAX_TEXT_CHARS = 2_000_000, 150_000
_COLUMNS_SHOWN = 12


class Line(NamedTuple):
    document: int
    start: int
    left: str
    text: str
    right: str
    score: float
    word: Word


class _Reservoir:
    """A seeded random sample of a stream, whose items' sizes add up to at most `size`."""

    def __init__(self, size: int) -> None:
        self.seen, self._room, self._floor = 0, size, 0.0
        self._heap: list[tuple[float, int, int, Any]] = []
        self._random = random.Random(0).random

    def offer(self, make: Callable[..., Any], *args: Any, size: int = 1) -> None:
        self.seen += 1
        if (priority := self._random()) >= self._floor:
            heapq.heappush(self._heap, (priority, self.seen, size, make(*args)))
            self._room -= size
            while self._room < 0:
                self._floor, _, freed, _ = heapq.heappop(self._heap)
                self._room += freed

    def __len__(self) -> int:
        return len(self._heap)

    def items(self) -> list[Any]:
        return [item for *_, item in sorted(self._heap, key=lambda entry: entry[1])]


def _line(number: int, text: str, metaphor: Metaphor, word: Word) -> Line:
    start, end = metaphor["start"], metaphor["end"]
    left, right = context(text, start, end)
    left += " " * text[max(0, start - 1) : start].isspace()
    right = " " * text[end : end + 1].isspace() + right
    return Line(number, start, left, text[start:end], right, round(metaphor["score"], 2), word)


def _meanings(metaphor: Metaphor) -> list[str]:
    senses = metaphor.get("basic_sense", {}), metaphor.get("contextual_sense", {})
    basic, here = (sense.get("definition", "") for sense in senses)
    # Two equal senses explain nothing: the contrast that the tagger saw was not found.
    return ["", here] if basic == here else [basic, here]


def _text(number: int, record: Record, words: list[Word]) -> dict[str, Any]:
    """The text in parts, because JavaScript counts characters differently from Python."""
    text, done = record["text"][:MAX_TEXT_CHARS], 0
    parts: list[Any] = []
    for metaphor, word in zip(record["metaphors"], words, strict=True):
        start, end = metaphor["start"], metaphor["end"]
        if done <= start and end <= len(text):
            mark = [
                start,
                text[start:end],
                round(metaphor["score"], 2),
                *word,
                *_meanings(metaphor),
            ]
            parts += [text[done:start], mark]
            done = end
    return {
        "document": number,
        "parts": [*parts, text[done:]],
        "cells": [(name, cell) for name, cell in cells_of(record).items() if cell][:_COLUMNS_SHOWN],
        "cut": len(record["text"]) - len(text),
    }


class Samples:
    def __init__(self) -> None:
        self.content, self.function = _Reservoir(MAX_CONTENT_LINES), _Reservoir(MAX_FUNCTION_LINES)
        self.texts = _Reservoir(TEXTS_SIZE)
        #: So that a search finds even a word that the random sample missed.
        self._firsts: dict[Word, Line] = {}

    def add(self, number: int, record: Record, words: list[Word]) -> None:
        text, shown = record["text"], 0
        for metaphor, word in zip(record["metaphors"], words, strict=True):
            reservoir = self.function if word.is_function else self.content
            reservoir.offer(_line, number, text, metaphor, word)
            if word not in self._firsts and len(self._firsts) < MAX_FIRST_LINES:
                self._firsts[word] = _line(number, text, metaphor, word)
            if metaphor["end"] <= MAX_TEXT_CHARS:
                shown += 150 if metaphor.get("basic_sense") else 40
        size = min(200 + min(len(text), MAX_TEXT_CHARS) + shown, TEXTS_SIZE // 4)
        self.texts.offer(_text, number, record, words, size=size)

    def for_page(self, documents: Iterable[Document], groupings: list[Grouping]) -> dict[str, Any]:
        """The data that the page's script reads."""
        lines = [*self.content.items(), *self.function.items()]
        sampled = {line.word for line in lines}
        lines += [line for word, line in self._firsts.items() if word not in sampled]
        lines.sort(key=lambda line: line[:2])
        texts = self.texts.items()
        wanted = {line.document for line in lines} | {text["document"] for text in texts}
        described = {
            number: [document.id, *(grouping.label(document).name for grouping in groupings)]
            for number, document in enumerate(documents)
            if number in wanted
        }
        rows = [[*line[:-1], *line.word] for line in lines]
        return {"lines": rows, "texts": texts, "documents": described}
