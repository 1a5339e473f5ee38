"""Sorts metaphors into source families, such as War and Journey, by a sheet that users can edit."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .. import schema, tables
from ..errors import InputError
from ..io.records import SPAN_GROUPS, WORDS
from ..lang import is_function_word, languages, resource
from ..lang.forms import inflections
from ..senses.lookup import basic_sense_lineage, is_installed, sense_ids
from ..text.cleaning import plain
from ..text.wordforms import fold

#: As a family, this keeps a word out of every family.
NO_FAMILY = "none"
COLUMNS = ("lemma", "family", "pos", "forms")
_PARTS_OF_SPEECH = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_PARTS_OF_SPEECH |= {name.lower(): name for name in _PARTS_OF_SPEECH.values()}
_PARTS_OF_SPEECH |= {"adjective": "ADJ", "adverb": "ADV", "": ""}
#: WordNet's most general nouns have the ids up to this. Animal, plant and food are among them.
_LAST_TOP_NOUN = "00034213-n"
_TOP_SOURCES = ("00015388-n", "00017222-n", "00021265-n")


def _is_too_general(sense: str) -> bool:
    """Whether it is a sense such as "person", which would give "soul" every human being."""
    return sense.endswith("-n") and sense <= _LAST_TOP_NOUN and sense not in _TOP_SOURCES


@dataclass(frozen=True)
class Entry:
    """A row of the sheet. `pos` is "" for any part of speech, and `forms` are irregular ones."""

    lemma: str
    family: str
    pos: str = ""
    forms: str = ""

    @property
    def says(self) -> tuple[str, str, str]:
        return fold(self.lemma), self.pos, self.family


class FamilyNames(dict[str, str]):
    """Gives one spelling to "War", "war" and "War.": the scheme's, or the first that it meets."""

    def __init__(self) -> None:
        super().__init__()
        self._first = {NO_FAMILY: "", "": ""} | {fold(name): name for name in schema.FAMILIES}

    def __missing__(self, typed: str) -> str:
        name = unicodedata.normalize("NFC", " ".join(typed.split()))
        return self.setdefault(typed, self._first.setdefault(fold(name).rstrip("."), name))


def _read_sheet(path: Path) -> list[Entry]:
    entries: dict[tuple[str, str], tuple[int, Entry]] = {}
    names = FamilyNames()
    for line, row in tables.read_records(path, COLUMNS[:2]):
        cells = (tables.unguard(row.get(name, "")) for name in COLUMNS)
        lemma, family, pos, forms = (" ".join(cell.split()) for cell in cells)
        if not family:
            continue
        if not fold(lemma):
            raise InputError(path, tables.place(path, line), f"the family {family!r} has no lemma")
        if pos.lower() not in _PARTS_OF_SPEECH:
            cause = f"pos must be NOUN, VERB, ADJ, ADV or empty, not {pos!r}"
            raise InputError(path, tables.place(path, line), cause)
        family = names[family] or NO_FAMILY
        entry = Entry(lemma, family, _PARTS_OF_SPEECH[pos.lower()], forms)
        first_line, first = entries.setdefault((fold(lemma), entry.pos), (line, entry))
        if first.family != family:
            earlier = f"{first.family!r} in {tables.place(path, first_line)}"
            cause = f"{lemma!r} is in {family!r} here, but in {earlier}"
            raise InputError(path, tables.place(path, line), cause)
    if not entries:
        raise InputError(path, None, "no row gives both a lemma and a family")
    return [entry for _, entry in entries.values()]


def _shipped(lang: str) -> list[Entry]:
    return _read_sheet(path) if (path := resource(lang, "families.csv")) else []


def sheet_families(sheet: Path) -> list[str]:
    return [entry.family for entry in _read_sheet(sheet) if entry.family != NO_FAMILY]


class Families:
    """Finds a word's family: in the sheet, as a form of a word there, or through WordNet."""

    def __init__(self, lang: str, entries: Iterable[Entry], irregular: Iterable[Entry] = ()):
        """`irregular` lends its forms to the entries for the same lemmas."""
        self.lang, self.entries = lang, list(entries)
        self.uses_wordnet = is_installed(lang)
        self._lemmas: dict[str, list[Entry]] = {}
        for entry in sorted(self.entries, key=lambda entry: not entry.pos):
            self._lemmas.setdefault(fold(entry.lemma), []).append(entry)
        self._forms: dict[str, str] = {}
        for entry in [*self.entries, *irregular]:
            if fold(entry.lemma) in self._lemmas:
                for form in re.findall(r"[^\s,;]+", fold(entry.forms)):
                    self._forms.setdefault(form, fold(entry.lemma))
        # A plural wins over another word's verb form: "bases" is not from "basar".
        for only_plurals in (True, False):
            for lemma, listed in self._lemmas.items():
                for entry in listed:
                    for form in inflections(lemma, lang, "NOUN" if only_plurals else entry.pos):
                        self._forms.setdefault(form, lemma)
        #: The rows that a user added or changed, which override a model's families too.
        self._own: set[Entry] = set()
        self._related: dict[tuple[str, str | None], str | None] = {}
        self._found: dict[tuple[str, str | None, str | None], str | None] = {}
        self._senses: dict[str, str | None] = {}

    @classmethod
    def load(cls, lang: str, sheet: Path | None = None) -> "Families":
        """The families in `sheet` (CSV or workbook), or else the model-labelled ones for `lang`."""
        if not sheet:
            return cls(lang, _shipped(lang))
        families = cls(lang, _read_sheet(Path(sheet)), _shipped(lang))
        # A sheet that was saved for a corpus in two languages holds the rows of both.
        shipped = {entry.says for code in languages() for entry in _shipped(code)}
        families._own = {entry for entry in families.entries if entry.says not in shipped}
        return families

    def _entry(self, word: str, lemma: str | None, pos: str | None) -> Entry | None:
        found = self._listed(fold(word), pos) or self._listed(fold(lemma or ""), pos)
        if found or is_function_word(word, self.lang):
            return found
        return self._listed(self._forms.get(fold(word), ""), pos)

    def family(self, word: str, lemma: str | None = None, pos: str | None = None) -> str | None:
        """The family of a word as it was written, with its lemma and universal POS if known."""
        word, lemma = plain(word, self.lang), lemma and plain(lemma, self.lang)
        if entry := self._entry(word, lemma, pos):
            return None if entry.family == NO_FAMILY else entry.family
        if is_function_word(word, self.lang):
            return None
        return self._through_wordnet((lemma or word).lower(), pos or None)

    def assign(self, record: Any) -> Any:
        """Give each of the record's words its family, and apply a user's rows to expressions."""
        for word in record[WORDS]:
            word.pop("family", None)
            key = word["text"], word.get("lemma"), word.get("pos")
            if key not in self._found:
                self._found[key] = self.family(*key)
            if family := self._found[key]:
                word["family"] = family
        words = {word["start"]: word for word in record[WORDS]} if self._own else {}
        for expression in (e for key in SPAN_GROUPS if self._own for e in record.get(key, ())):
            head = expression.get("head") or expression["text"]
            word = words.get(expression["start"] + max(0, expression["text"].find(head)), {})
            entry = self._entry(plain(head, self.lang), word.get("lemma"), word.get("pos"))
            if entry and entry in self._own:
                expression["family"] = "Other" if entry.family == NO_FAMILY else entry.family
        return record

    def _listed(self, lemma: str, pos: str | None) -> Entry | None:
        entries = self._lemmas.get(lemma, [])
        if not pos:
            return entries[-1] if entries else None
        return next((entry for entry in entries if entry.pos in ("", pos)), None)

    def _through_wordnet(self, lemma: str, pos: str | None) -> str | None:
        if not self.uses_wordnet:
            return None
        if (lemma, pos) not in self._related:
            lineage = basic_sense_lineage(self.lang, lemma, pos)
            # Verbs soon climb to "act" or "move", which say nothing about their source.
            lineage = [s for i, s in enumerate(lineage) if i < 2 or s.endswith("-n")]
            self._related[lemma, pos] = next(filter(None, map(self._of_sense, lineage)), None)
        return self._related[lemma, pos]

    @cached_property
    def _holders(self) -> dict[str, list[Entry]]:
        """The listed words that have each sense. Finding which is basic waits until it matters."""
        holders: dict[str, list[Entry]] = {}
        for entry in self.entries:
            if entry.family != NO_FAMILY:
                for sense in sense_ids(self.lang, entry.lemma, entry.pos or None):
                    holders.setdefault(sense, []).append(entry)
        return holders

    def _of_sense(self, sense: str) -> str | None:
        """The family of the listed words whose basic sense this is, if they agree."""
        if sense not in self._senses:
            names = {
                entry.family
                for entry in ([] if _is_too_general(sense) else self._holders.get(sense, []))
                if basic_sense_lineage(self.lang, entry.lemma, entry.pos or None)[0] == sense
            }
            self._senses[sense] = names.pop() if len(names) == 1 else None
        return self._senses[sense]


def write_sheet(path: Path, entries: Iterable[Entry], unassigned: Iterable[str]) -> None:
    """A sheet to edit: the `unassigned` words, with their family left empty, and then `entries`."""
    rows = [*([word, None, None, None] for word in unassigned), *map(astuple, entries)]
    widths = {"lemma": 20, "family": 26, "forms": 30}
    tables.write_table(path, tables.Sheet("Families", COLUMNS, rows, widths))
