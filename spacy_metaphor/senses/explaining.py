"""A metaphor's meanings from the lexicon, chosen with what the tagger found out about it."""

from typing import NamedTuple

from ..schema import Expression
from .choosing import choose, options
from .entries import Match, cue_scores, find_matches
from .lexicon import Row, make_sense, regular_forms
from .passage import Passage
from .wordnet import Sense

#: From this vividness on, a dictionary's figurative meaning is unlikely to be the one meant.
_CREATIVE = 2.5


class Explanation(NamedTuple):
    basic_sense: Sense | None = None
    contextual_sense: Sense | None = None
    paraphrase: str | None = None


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


def _by_rule(passage: Passage, matches: list[Match], expression: Expression) -> tuple[Match, Row]:
    """A user's own entry, a phrase, or the one in the family found; then the row with most cues."""
    family = expression.get("family")
    match = max(
        matches, key=lambda m: (m.entry.own, m.score + 1.8 * (m.entry.rows[0].family == family))
    )
    scores = cue_scores(passage, match, expression.get("topic"))
    scores[0] += 0.5
    return match, match.entry.rows[scores.index(max(scores))]


def explain(passage: Passage, at: int, span: range, expression: Expression) -> Explanation | None:
    """Of the word at `at`, if it has an entry. `span` and `expression` hold it, or are empty."""
    if not (matches := find_matches(passage, at, span)):
        return None
    # No labelled use tells of a user's own rows, nor of a function word on its own.
    if passage.uses and (span or passage.content[at]) and not any(m.entry.own for m in matches):
        found = options(passage, matches, expression, passage.uses, passage.vector(at))
        if not (chosen := choose(found, passage.uses)):
            return Explanation()
        (match, row, _), likely = chosen
    else:
        (match, row), likely = _by_rule(passage, matches, expression), True
    basic = make_sense(row, passage.lang, basic=True)
    if not (row.figurative and likely and _knows_meaning(passage, match, expression)):
        return Explanation(basic)
    here = make_sense(row, passage.lang, basic=False)
    return Explanation(basic, here, _plain(passage, match, row))


def _plain(passage: Passage, match: Match, row: Row) -> str | None:
    slot, pos = -1 if row.pos == "n" else 0, row.pos
    at, headwords = match.positions[slot], match.entry.slots[slot]
    # An idiom that starts with an inflected verb has a verb for its plain equivalent.
    if pos == "i" and passage.readings[at][0] not in regular_forms(headwords[0], "n", passage.lang):
        kinds = {entry.rows[0].pos for entry in passage.lexicon.words.get(headwords[0], ())}
        pos = "v" if "v" in kinds and "a" not in kinds else pos
    return passage.inflect(row.plain, pos, at, headwords) if row.plain else None
