"""A curated table of basic senses: the FLAVORS-AECC vocabulary, or a user's own."""

from collections import Counter, defaultdict
from pathlib import Path

from spacy.parts_of_speech import IDS

from ..errors import InputError
from ..tables import place, read_records, read_rows
from .wordnet import WORDNET_POS, Sense, Wordnet, headword, spellings, synset_ids

#: Senses by "headword pos". The part of speech is empty in a row that holds for all of them.
Table = dict[str, Sense]

_FLAVORS_LANGUAGE = "es"
_POS = {
    **{name.lower(): name for name in IDS if name},
    **{name.lower(): letter for name, letter in WORDNET_POS.items()},
    **{letter: letter for letter in WORDNET_POS.values()},
    **{"s": "a", "adjective": "a", "adverb": "r", "": ""},
}


def _key(path: Path, line: int, lang: str, record: dict[str, str]) -> str:
    pos = record.get("pos", "").strip()
    if pos.lower() not in _POS:
        cause = f"{pos!r} is not a part of speech such as NOUN, VERB, ADJ or ADV"
        raise InputError(path, place(path, line), cause)
    if not headword(record["lemma"]):
        raise InputError(path, place(path, line), "the lemma is empty")
    return f"{spellings(lang, record['lemma'])[0]} {_POS[pos.lower()]}"


def read_vocabulary(path: Path) -> dict[str, list[str]]:
    """The ids of the basic meanings that FLAVORS gives each "headword pos", most used first."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for line, record in read_records(path, ["lemma", "pos", "bm"]):
        if ids := synset_ids(record["bm"]):
            votes[_key(path, line, _FLAVORS_LANGUAGE, record)].update(ids)
    return {key: [name for name, _ in counts.most_common()] for key, counts in votes.items()}


def _read_sense(path: Path, line: int, wordnet: Wordnet, record: dict[str, str]) -> Sense | None:
    name, definition = (record.get(column, "").strip() for column in ("sense", "definition"))
    own = {"definition": definition, "lang": wordnet.lang} if definition else {}
    if not name:
        return {"id": f"table:{headword(record['lemma'])}", **own} if own else None
    ids = synset_ids(name.lower()) or [name.lower()]
    if len(ids) > 1 or ids[0] not in wordnet.rows:
        cause = f"{name!r} is not one WordNet 3.0 sense, written like 01119169-v or attack.v.01"
        raise InputError(path, place(path, line), cause)
    return wordnet.sense(wordnet.rows[ids[0]]) | own


def read_table(path: Path, wordnet: Wordnet) -> Table:
    """A table with the columns `lemma`, `sense` or `definition` (or both), and perhaps `pos`."""
    headers = ({cell.strip().lower() for cell in row} for _, row in read_rows(path))
    header = next((cells for cells in headers if "lemma" in cells), set())
    table: Table = {}
    if "bm" in header:
        for key, ids in read_vocabulary(path).items():
            if known := [wordnet.rows[name] for name in ids if name in wordnet.rows]:
                table[key] = wordnet.sense(known[0])
    else:
        column = "definition" if "definition" in header else "sense"
        for line, record in read_records(path, ["lemma", column]):
            sense = _read_sense(path, line, wordnet, record)
            if sense and table.setdefault(_key(path, line, wordnet.lang, record), sense) != sense:
                cause = f"an earlier row gives {record['lemma']!r} another basic sense"
                raise InputError(path, place(path, line), cause)
    if not table:
        raise InputError(path, None, "no row gives a basic sense")
    return table


def look_up(table: Table, lang: str, lemma: str, pos: str) -> Sense | None:
    """The row for a lemma and universal part of speech, or else the lemma's row for all."""
    tags = [WORDNET_POS[pos], ""] if pos in WORDNET_POS else [pos, ""]
    keys = (f"{word} {tag}" for word in spellings(lang, lemma) for tag in tags)
    return next((table[key] for key in keys if key in table), None)
