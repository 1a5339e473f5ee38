"""The lexicon of basic and figurative meanings: a sheet in the package, which users can edit."""

import csv
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from .. import tables
from ..errors import InputError, MetaphorError
from ..lang import function_words, is_function_word, resource
from ..lang.forms import inflections, lemma
from ..text.wordforms import fold
from .wordnet import Sense

_PACKAGE = Path(__file__).parents[1]
_NAMES = {
    "n": ["noun", "propn"],
    "v": ["verb", "aux"],
    "a": ["adjective", "adj"],
    "r": ["adverb", "adv"],
    "p": ["preposition", "adp"],
    "i": ["idiom", "phrase"],
    "": [""],
}
#: The parts of speech, by each name that a sheet or a tagger may give them.
PARTS_OF_SPEECH = {name: pos for pos, names in _NAMES.items() for name in (pos, *names)}
_INFLECTED = {"n": "NOUN", "v": "VERB", "a": "ADJ", "": ""}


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
    #: The headwords of the next likeliest slot to be rare. Most phrases fail for want of these.
    partner: list[str]
    rows: list[Row] = field(default_factory=list)

    @cached_property
    def keys(self) -> list[int]:
        return list(map(meaning_key, self.rows))

    @cached_property
    def headwords(self) -> list[str]:
        return [word for slot in self.slots for word in slot]


def meaning_key(row: Row) -> int:
    """What names a row in the examples and labelled uses. It changes with the meaning's wording."""
    return zlib.crc32(f"{row.word}|{row.pos}|{row.figurative}".encode())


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
    if row.pos.lower() not in PARTS_OF_SPEECH:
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
            yield row._replace(pos=PARTS_OF_SPEECH[row.pos.lower()])
    if empty:
        raise InputError(path, None, "no row gives a word and its basic meaning")


@cache
def shipped_rows(lang: str) -> list[Row]:
    if not (path := resource(lang, "lexicon.csv")):
        return []
    if not path.is_relative_to(_PACKAGE):
        return list(read_sheet(path))
    # The tests check the package's own sheets, which would take a quarter of a second here.
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = islice(csv.reader(file), 1, None)
        return [
            Row(word, PARTS_OF_SPEECH[pos], family, basic, here, plain, tables.unguard(cues), a, b)
            for word, pos, family, basic, here, plain, cues, a, b in lines
        ]


def lexicon_path(lang: str) -> Path:
    if not (path := resource(lang, "lexicon.csv")):
        raise MetaphorError(f"There is no lexicon for the language {lang!r}.")
    return path


def write_sheet(path: Path, rows: Iterable[Row]) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(path, None, "a lexicon is saved as .xlsx or .csv")
    named = (row._replace(pos=_NAMES[row.pos][0]) for row in rows)
    widths = {"word": 22, "family": 22, "basic": 50, "figurative": 55, "plain": 18, "cues": 40}
    tables.write_table(path, tables.Sheet("Lexicon", Row._fields, named, widths))


def _by_word(rows: Iterable[Row]) -> dict[tuple[str, str], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[fold(row.word), row.pos].append(row)
    return groups


def changed_rows(path: Path, lang: str) -> list[Row]:
    """A user's rows, without the words that a copy of the package's sheet leaves as they were."""
    theirs, ours = _by_word(read_sheet(path)), _by_word(shipped_rows(lang))
    return [row for key, rows in theirs.items() if rows != ours.get(key) for row in rows]


class Lexicon:
    """A user's rows replace the package's for that word: under their `pos`, or else under all."""

    def __init__(self, lang: str, own: Iterable[Row] = ()) -> None:
        self.lang, self._own = lang, list(own)
        #: The entries for single words and for phrases, by the headword of their anchor.
        self.words: dict[str, list[Entry]] = {}
        self.phrases: dict[str, list[Entry]] = {}
        #: By first letter, the headwords that have yet to be inflected, with their parts of speech.
        self._waiting: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._forms = _irregular_forms(lang)
        self._lock = Lock()
        replaced = {(fold(row.word), row.pos) for row in self._own}
        entries: dict[tuple[str, str, str], Entry] = {}
        for is_own, rows in (True, self._own), (False, shipped_rows(lang)):
            for row in rows:
                word = fold(row.word)
                if is_own or not replaced or replaced.isdisjoint([(word, row.pos), (word, "")]):
                    if (key := (word, row.pos, row.basic)) not in entries:
                        entries[key] = self._add(word, row.pos, is_own)
                    entries[key].rows.append(row)

    def _add(self, word: str, pos: str, own: bool) -> Entry:
        if word.isalpha():  # Most are, and need none of what follows.
            self.words.setdefault(word, []).append(entry := Entry([[word]], own, 0, [word]))
            if pos in _INFLECTED and (pos == "v" or word not in function_words(self.lang)):
                self._waiting[word[0]].add((word, _INFLECTED[pos]))
            return entry
        slots = [slot.split("/") for slot in words_of(word)]
        rarity = [(not is_function_word(slot[0], self.lang), len(slot[0])) for slot in slots]
        order = sorted(range(len(slots)), key=rarity.__getitem__, reverse=True)
        entry = Entry(slots, own, order[0], slots[order[:2][-1]])
        for headword in slots[entry.anchor]:
            (self.phrases if slots[1:] else self.words).setdefault(headword, []).append(entry)
        for i, slot in enumerate(slots):
            kind = pos if not slots[1:] else "v" if i == 0 and pos in "vi" else "a"
            for headword in slot if kind in _INFLECTED and (rarity[i][0] or pos == "v") else ():
                self._waiting[headword[:1]].add((headword, _INFLECTED[kind]))
        return entry

    def headwords(self, word: str) -> tuple[str, ...]:
        """The folded word, and then the headwords that it may be a form of."""
        folded = fold(word)
        # Inflecting every headword at the start would slow the tagging of a short text.
        with self._lock:
            for headword, pos in sorted(self._waiting.pop(folded[:1], ())):
                for form in inflections(headword, self.lang, pos):
                    if headword not in (known := self._forms.get(form, ())):
                        self._forms[form] = (*known, headword)
        # The list of irregular forms knows only the package's words.
        own = [fold(lemma(word, self.lang))] if self._own else []
        return tuple(dict.fromkeys([folded, *self._forms.get(folded, ()), *own]))

    def families(self) -> dict[str, set[str]]:
        """For every form of each single word, the families of its basic meanings."""
        found, irregular = defaultdict(set), defaultdict(list)
        for form, headwords in _irregular_forms(self.lang).items():
            for headword in headwords:
                irregular[headword].append(form)
        for headword, entries in self.words.items():
            for row in (entry.rows[0] for entry in entries):
                regular = regular_forms(headword, row.pos, self.lang)
                for form in (headword, *regular, *irregular[headword]):
                    found[form].add(row.family)
        return found


def _irregular_forms(lang: str) -> dict[str, tuple[str, ...]]:
    path, forms = resource(lang, "irregular.txt"), dict[str, tuple[str, ...]]()
    for headword, *listed in map(str.split, path.read_text("utf-8").splitlines() if path else []):
        forms |= {form: (*forms.get(form, ()), headword) for form in listed}
    return forms


@lru_cache(maxsize=1 << 12)
def regular_forms(headword: str, pos: str, lang: str) -> set[str]:
    return inflections(headword, lang, _INFLECTED[pos]) if pos in _INFLECTED else set()


@lru_cache(maxsize=4)
def load_lexicon(lang: str, own: tuple[Row, ...] = ()) -> Lexicon:
    return Lexicon(lang, own)
