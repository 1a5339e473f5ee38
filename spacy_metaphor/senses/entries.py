"""Finds the lexicon's entries that a word in a passage may belong to, and their cues there."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..text.wordforms import fold
from .grammar import TAGS
from .lexicon import Entry, Row, regular_forms
from .passage import Passage

_CUE_REACH = 7


class Match(NamedTuple):
    score: float
    entry: Entry
    positions: list[int]


def _fit(passage: Passage, at: int, headword: str, row: Row) -> float | None:
    """How well the word's form suits the entry, or None if it rules that out."""
    word, folded = passage.words[at], passage.readings[at][0]
    if headword == folded:
        # An accent that was written tells "marcó" from "marco".
        return 0.3 if word in (folded, row.word) else -3.0
    if folded in regular_forms(headword, row.pos, passage.lang):
        return 0.0 if passage.content[at] else None
    return None if folded in regular_forms(headword, "v", passage.lang) else -1.0 * (row.pos == "n")


def _tag_score(passage: Passage, at: int, entry: Entry) -> float:
    if (pos := entry.rows[0].pos) not in tuple(TAGS):
        return -1.5 * passage.content[at]
    tags = passage.tags(at)
    # A participle that serves as an adjective has its verb's meanings.
    participle = pos == "v" and passage.readings[at][0] not in entry.slots[0]
    return math.log(tags[pos] + 0.3 * tags["a"] * participle + 0.02)


def _word_matches(passage: Passage, at: int) -> list[Match]:
    fitting = [
        (fit - 0.1 * rank, entry)
        for headword in passage.readings[at]
        for rank, entry in enumerate(passage.lexicon.words.get(headword, ()))
        if (fit := _fit(passage, at, headword, entry.rows[0])) is not None
    ]
    return [Match(fit + _tag_score(passage, at, entry), entry, [at]) for fit, entry in fitting]


def _phrase_matches(passage: Passage, at: int, span: range) -> Iterator[Match]:
    """`span` is the expression, or empty for a word on its own."""
    for entry, found in passage.phrases(at, span):
        pos = entry.rows[0].pos
        content = sum(passage.content[i] for i in found)
        between = [i for i in range(found[0], found[-1]) if i not in found]
        parted = sum(passage.content[i] for i in between)
        inside = sum(i in span for i in found)
        if at not in found and (inside < 2 or 2 * content < sum(passage.content[i] for i in span)):
            continue
        # "Fall for" or "on edge" is often chance: "fell for months", "on the outer edge".
        if content < 2 and (inside < len(found) if span else len(between) > (pos == "v")):
            continue
        if span and inside < len(found) and len(between) > 1:
            continue
        # Verbs and idioms let other words in, but compounds do not.
        if parted > ((inside == len(found)) + (content > 1)) * (pos in "vi"):
            continue
        score = 4 + content + 0.5 * len(found) - 0.2 * len(between)
        # A slight phrase beside the head serves only if the head has no entry.
        score += 2 if at in found else -20 * (content < 2)
        yield Match(score + 0.1 * _tag_score(passage, found[0], entry), entry, found)


def find_matches(passage: Passage, at: int, span: range) -> list[Match]:
    return [*_phrase_matches(passage, at, span), *_word_matches(passage, at)]


@lru_cache(maxsize=1 << 12)
def _cues(entry: Entry, lang: str) -> dict[str, list[tuple[int, int, str]]]:
    """By form, each cue that has it: its row, its place there, and its mark (<, >, @ or none)."""
    found = defaultdict(list)
    for number, row in enumerate(entry.rows):
        for place, (mark, word) in enumerate(re.findall(r"([<>@]?)([\w']+)", fold(row.cues))):
            for form in {word} | regular_forms(word, "", lang):
                found[form].append((number, place, mark))
    return found


def _weight(mark: str, offset: int, content: bool) -> float:
    """Of a cue that stands `offset` words from the match."""
    distance = abs(offset)
    if not mark:
        return (1.5 if distance < 4 else 1) * (content or distance < 3)
    return (2.5 if distance == 1 else 1.2) * (distance < 3 and mark == "<>"[offset > 0])


def cue_scores(passage: Passage, match: Match, topic: str | None) -> list[float]:
    """For each of the entry's rows, the weight of its cues in the context."""
    scores, first, last = [0.0] * len(match.entry.rows), match.positions[0], match.positions[-1]
    if len(scores) == 1:
        return scores
    cues = _cues(match.entry, passage.lang)
    met = {cue: 1.0 for cue in cues.get(fold(topic), ()) if cue[2] == "@"} if topic else {}
    for at in passage.around(first, last, _CUE_REACH):
        for key in passage.readings[at]:
            for cue in cues[key] if key in cues and at not in match.positions else ():
                offset = at - first if at < first else max(at - last, 1)
                met[cue] = max(met.get(cue, 0), _weight(cue[2], offset, passage.content[at]))
    for (number, _, _), weight in met.items():
        scores[number] += weight
    return scores
