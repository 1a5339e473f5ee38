"""Chooses a metaphor's meanings from the lexicon, with what the tagger found out about it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..schema import Expression
from ..text.wordforms import fold
from .lexicon import Entry, Lexicon, Row, make_sense
from .passage import Passage
from .wordnet import Sense

#: From this vividness on, a dictionary's figurative meaning is unlikely to be the one meant.
CREATIVE = 2.5
_CUE_REACH = 7


class Explanation(NamedTuple):
    basic_sense: Sense | None = None
    contextual_sense: Sense | None = None
    paraphrase: str | None = None


class Match(NamedTuple):
    score: float
    entry: Entry
    positions: list[int]


def _word_matches(lexicon: Lexicon, passage: Passage, at: int) -> Iterator[Match]:
    for key, (tags, sure) in passage.readings[at].items():
        for rank, entry in enumerate(lexicon.words.get(key, ())):
            pos = entry.rows[0].pos
            if not tags or pos in tags or pos in "ip":
                exact = key == fold(passage.words[at])
                score = passage.pos_evidence(at, pos) + 0.7 * sure + 0.3 * exact - 0.3 * rank
                yield Match(score, entry, [at])


def _phrase_matches(lexicon: Lexicon, passage: Passage, at: int, span: range) -> Iterator[Match]:
    """`span` is the expression, or empty for a word on its own."""
    for entry, found in passage.phrases(lexicon, at, span):
        content = sum(passage.content[i] for i in found)
        between = [i for i in range(found[0], found[-1]) if i not in found]
        parted = sum(passage.content[i] for i in between)
        inside = sum(i in span for i in found)
        if at not in found and inside < max(2, len(span) / 2):
            continue
        # "Fall for" or "on edge" is often chance: "fell for months", "on the outer edge".
        if content < 2 and (inside < len(found) if span else len(between) > 1):
            continue
        if parted > (1 if inside == len(found) else 0) + (content > 1):
            continue
        score = 4 + content + 0.5 * len(found) - 0.2 * len(between) + 2 * (at in found)
        yield Match(score + 0.1 * passage.pos_evidence(found[0], entry.rows[0].pos), entry, found)


def find_match(
    lexicon: Lexicon, passage: Passage, at: int, span: range, family: str | None
) -> Match | None:
    """The entry for the word at `at`: a user's own, a phrase, or the one in the family found."""
    matches = [*_phrase_matches(lexicon, passage, at, span), *_word_matches(lexicon, passage, at)]
    if len(matches) < 2:
        return next(iter(matches), None)

    def rank(match: Match) -> tuple[bool, float]:
        return match.entry.own, match.score + 1.2 * (match.entry.rows[0].family == family)

    return max(matches, key=rank)


@lru_cache(maxsize=1 << 14)
def _cues(cues: str) -> frozenset[str]:
    return frozenset(fold(cues).replace(",", " ").split())


def choose_row(passage: Passage, match: Match, topic: str | None) -> Row:
    """The meaning with most cues in the context. The first needs none, and wins a tie."""
    rows, first, last = match.entry.rows, match.positions[0], match.positions[-1]
    if len(rows) == 1:
        return rows[0]
    weights = {f"@{fold(topic or '')}": 1.0}
    for at in passage.around(first, last, _CUE_REACH):
        if at not in match.positions:
            distance = max(first - at, at - last, 1)
            for key in passage.readings[at]:
                if passage.content[at] or distance < 3:
                    weights[key] = max(weights.get(key, 0), 1.5 if distance < 4 else 1.0)
                if distance < 3:
                    weights[("<" if at < first else ">") + key] = 2.5 if distance == 1 else 1.2

    def score(row: Row) -> float:
        return sum(weights[cue] for cue in _cues(row.cues) & weights.keys()) + 0.5 * (
            row is rows[0]
        )

    return max(rows, key=score)


def is_creative(expression: Expression) -> bool:
    return (expression.get("vividness") or 0) >= CREATIVE


def explain(passage: Passage, match: Match, expression: Expression) -> Explanation:
    """`expression` is the one that holds the word, or empty."""
    row = choose_row(passage, match, expression.get("topic"))
    basic = make_sense(row, passage.lang, basic=True)
    # The meaning of one word is not that of a new image, nor of an idiom that the lexicon lacks.
    unknown = (
        is_creative(expression) or expression.get("kind") == "idiom" and " " in expression["text"]
    )
    if not row.figurative or (unknown and len(match.positions) == 1 and not match.entry.own):
        return Explanation(basic)
    return Explanation(
        basic, make_sense(row, passage.lang, basic=False), _plain(passage, match, row)
    )


def _plain(passage: Passage, match: Match, row: Row) -> str | None:
    slot = -1 if row.pos == "n" else 0
    at = match.positions[slot]
    if not row.plain or fold(passage.words[at]) in match.entry.slots[slot]:
        return row.plain or None
    return passage.grammar.inflect(
        row.plain, row.pos, " ".join(passage.words[max(0, at - 2) : at + 1])
    )
