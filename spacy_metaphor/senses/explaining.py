"""Chooses a metaphor's meanings from the lexicon, with what the tagger found out about it."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..schema import Expression
from ..text.wordforms import fold
from .lexicon import Entry, Row, make_sense, regular_forms
from .passage import Passage
from .wordnet import Sense

#: From this vividness on, a dictionary's figurative meaning is unlikely to be the one meant.
_CREATIVE = 2.5
_CUE_REACH = 7


class Explanation(NamedTuple):
    basic_sense: Sense | None = None
    contextual_sense: Sense | None = None
    paraphrase: str | None = None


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
    tags, pos = passage.tags(at), entry.rows[0].pos
    if pos not in tags:
        return -1.5 * passage.content[at]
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
    return [
        Match(fit + _tag_score(passage, at, entry) if fitting[1:] else 0, entry, [at])
        for fit, entry in fitting
    ]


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


def find_match(passage: Passage, at: int, span: range, family: str | None) -> Match | None:
    """The entry for the word at `at`: a user's own, a phrase, or the one in the family found."""
    matches = [*_phrase_matches(passage, at, span), *_word_matches(passage, at)]
    if len(matches) < 2:
        return next(iter(matches), None)

    def rank(match: Match) -> tuple[bool, float]:
        return match.entry.own, match.score + 1.8 * (match.entry.rows[0].family == family)

    return max(matches, key=rank)


@lru_cache(maxsize=1 << 14)
def _cues(cues: str, lang: str) -> list[tuple[str, set[str]]]:
    """Each cue's mark ("<", ">", "@" or none) and forms."""
    found = re.findall(r"([<>@]?)([\w']+)", fold(cues))
    return [(mark, {word} | regular_forms(word, "", lang)) for mark, word in found]


def choose_row(passage: Passage, match: Match, topic: str | None) -> Row:
    """The meaning with most cues in the context. The first needs none, and wins a tie."""
    rows, first, last = match.entry.rows, match.positions[0], match.positions[-1]
    if len(rows) == 1:
        return rows[0]
    weights: dict[str, dict[str, float]] = {"": {}, "<": {}, ">": {}, "@": {fold(topic or ""): 1}}
    for at in passage.around(first, last, _CUE_REACH):
        if at not in match.positions:
            distance = max(first - at, at - last, 1)
            for key in passage.readings[at]:
                if passage.content[at] or distance < 3:
                    weights[""][key] = max(weights[""].get(key, 0), 1.5 if distance < 4 else 1)
                if distance < 3:
                    weights["<" if at < first else ">"][key] = 2.5 if distance == 1 else 1.2

    def score(row: Row) -> float:
        return 0.5 * (row is rows[0]) + sum(
            max(map(weights[mark].__getitem__, weights[mark].keys() & forms), default=0)
            for mark, forms in _cues(row.cues, passage.lang)
        )

    return max(rows, key=score)


def is_creative(expression: Expression) -> bool:
    return (expression.get("vividness") or 0) >= _CREATIVE


def is_idiom(expression: Expression) -> bool:
    return expression.get("kind") == "idiom" and " " in expression["text"]


def _knows_meaning(passage: Passage, match: Match, expression: Expression) -> bool:
    """One word's figurative meaning is not that of a new image, and rarely that of an idiom."""
    if match.entry.own or match.positions[1:]:
        return True
    # A word with one meaning and few phrases, such as "rut", has that meaning in its idiom too.
    phrases = passage.lexicon.phrases.get(match.entry.slots[0][0], [])
    simple = len(match.entry.rows) == 1 and len(phrases) < 3
    return not is_creative(expression) and (simple or not is_idiom(expression))


def explain(passage: Passage, match: Match, expression: Expression) -> Explanation:
    """`expression` is the one that holds the word, or empty."""
    row = choose_row(passage, match, expression.get("topic"))
    basic = make_sense(row, passage.lang, basic=True)
    if not (row.figurative and _knows_meaning(passage, match, expression)):
        return Explanation(basic)
    return Explanation(
        basic, make_sense(row, passage.lang, basic=False), _plain(passage, match, row)
    )


def _plain(passage: Passage, match: Match, row: Row) -> str | None:
    slot, pos = -1 if row.pos == "n" else 0, row.pos
    at, headwords = match.positions[slot], match.entry.slots[slot]
    # An idiom that starts with an inflected verb has a verb for its plain equivalent.
    if pos == "i" and passage.readings[at][0] not in regular_forms(headwords[0], "n", passage.lang):
        kinds = {entry.rows[0].pos for entry in passage.lexicon.words.get(headwords[0], ())}
        pos = "v" if "v" in kinds and "a" not in kinds else pos
    return passage.inflect(row.plain, pos, at, headwords) if row.plain else None
