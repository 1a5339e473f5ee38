"""The lexicon of basic and figurative meanings: a sheet in the package, which users can edit."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .. import tables
from ..errors import InputError
from ..lang import is_function_word, resource
from ..text.wordforms import fold
from .wordnet import Sense

#: The sheet's parts of speech, by each name that it may give them.
PARTS_OF_SPEECH = {
    name: letter
    for letter, names in {
        "n": "noun propn",
        "v": "verb aux",
        "a": "adj adjective",
        "r": "adv adverb",
        "p": "adp preposition",
        "i": "idiom phrase",
    }.items()
    for name in (letter, *names.split())
}


class Row(NamedTuple):
    """A row of the sheet: one figurative meaning, beside the basic one that it extends."""

    word: str
    pos: str
    family: str
    basic: str
    figurative: str
    plain: str
    cues: str
    basic_id: str
    figurative_id: str


@dataclass(eq=False)
class Entry:
    """The rows of one word or phrase that share a basic meaning, likeliest first."""

    #: For each of its words, the folded headwords that may stand there.
    slots: list[list[str]]
    #: Whether a user wrote or changed it.
    own: bool
    #: The slot by which it is looked up: its longest content word, as that is likely to be rare.
    anchor: int
    rows: list[Row] = field(default_factory=list)


def words_of(text: str) -> list[str]:
    """A headword or a token in the units that are matched. Hyphens count as spaces."""
    return re.findall(r"[\w/]+", text)


def make_sense(row: Row, lang: str, *, basic: bool) -> Sense:
    """A meaning that WordNet lacks is named after its wording, so its id outlasts other edits."""
    definition, name = (row.basic, row.basic_id) if basic else (row.figurative, row.figurative_id)
    name = name or f"lexicon:{'_'.join(row.word.split())}:{zlib.crc32(definition.encode()):08x}"
    return {"id": name, "definition": definition, "lang": lang}


def _fault(row: Row) -> str | None:
    if not words_of(row.word):
        return "the word is empty"
    if not row.basic:
        return f"{row.word!r} has no basic meaning"
    if row.pos and row.pos.lower() not in PARTS_OF_SPEECH:
        return f"pos must be noun, verb, adjective, adverb, preposition or idiom, not {row.pos!r}"
    if fold(row.basic) == fold(row.figurative) or row.basic_id == row.figurative_id != "":
        return f"the basic and the figurative meaning of {row.word!r} are the same"
    if odd := next((name for name in row[-2:] if " " in name), None):
        return f"{odd!r} is not one id, such as 01119169-v"
    return None


def read_sheet(path: Path) -> Iterator[Row]:
    """The rows of a CSV file or workbook, which needs only the columns `word` and `basic`."""
    empty = True
    for line, record in tables.read_records(path, ["word", "basic"]):
        row = Row(*(" ".join(tables.unguard(record.get(name, "")).split()) for name in Row._fields))
        if any(row):
            if cause := _fault(row):
                raise InputError(path, tables.place(path, line), cause)
            empty = False
            yield row._replace(pos=PARTS_OF_SPEECH.get(row.pos.lower(), ""))
    if empty:
        raise InputError(path, None, "no row gives a word and its basic meaning")


@cache
def shipped_rows(lang: str) -> list[Row]:
    path = resource(lang, "lexicon.csv")
    return list(read_sheet(path)) if path else []


def changed_rows(path: Path, lang: str) -> list[Row]:
    """A user's rows, without the words that a copy of the package's sheet leaves as they were."""
    theirs, ours = defaultdict(list), defaultdict(list)
    for groups, rows in (theirs, read_sheet(path)), (ours, shipped_rows(lang)):
        for row in rows:
            groups[fold(row.word), row.pos].append(row)
    return [row for key, rows in theirs.items() if rows != ours[key] for row in rows]


class Lexicon:
    """A user's rows replace the package's for that word: under their `pos`, or else under all."""

    def __init__(self, lang: str, own: Iterable[Row] = ()) -> None:
        own = list(own)
        replaced = {(fold(row.word), row.pos) for row in own}
        #: The entries for single words and for phrases, by the headword of their anchor.
        self.words: dict[str, list[Entry]] = {}
        self.phrases: dict[str, list[Entry]] = {}
        entries: dict[tuple[str, str, str], Entry] = {}
        for is_own, rows in (True, own), (False, shipped_rows(lang)):
            for row in rows:
                word = fold(row.word)
                if is_own or replaced.isdisjoint([(word, row.pos), (word, "")]):
                    if (key := (word, row.pos, row.basic)) not in entries:
                        entries[key] = self._add(word, lang, is_own)
                    entries[key].rows.append(row)

    def _add(self, word: str, lang: str, own: bool) -> Entry:
        slots = [slot.split("/") for slot in words_of(word)]
        rarity = [(not is_function_word(slot[0], lang), len(slot[0])) for slot in slots]
        entry = Entry(slots, own, rarity.index(max(rarity)))
        for headword in slots[entry.anchor]:
            (self.phrases if slots[1:] else self.words).setdefault(headword, []).append(entry)
        return entry
