"""FLAVORS-AECC with one instance a row, as in Table 1 of Pitarch, Bernad and Bel-Enguix."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import schema
from ..errors import InputError
from ..tables import read_records
from .cometa import detach_punctuation
from .gold import make_gold, read_label, universal_pos
from .targets import word_position

_COLUMNS = ["id", "w_index", "pos", "lemma", "sentence", "agree", "label"]
_POS = {"N": "NOUN", "V": "VERB", "A": "ADJ"}
_SENSE_COLUMNS = {
    schema.BASIC_SENSE: re.compile(r"basic|bm\b"),
    schema.CONTEXTUAL_SENSE: re.compile(r"contextual|cm\b"),
}


def _read_instance(path: Path, line: int, row: dict[str, str]) -> dict[str, Any]:
    label, agree, pos = read_label(row["label"], path, line), row["agree"].strip(), row["pos"]
    if agree not in ("1", "2"):
        raise InputError(path, f"line {line}", f"agree is {agree!r}, not 1 or 2 annotators")
    instance = {
        "label": label,
        "lemma": row["lemma"].strip(),
        "pos": universal_pos(_POS.get(pos.strip().upper(), pos)),
        # The table counts the annotators who gave the label, and does not name them.
        schema.VOTES: {"first": label, "second": label == (agree == "2")},
    }
    for attribute, pattern in _SENSE_COLUMNS.items():
        if text := next((cell.strip() for name, cell in row.items() if pattern.match(name)), ""):
            instance[attribute] = {"id": None, "definition": text, "lang": None}
    return instance


def read_flavors_table(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc per sentence. Words that no row names are unannotated."""
    sentences: dict[tuple[str, str], dict[int, dict[str, Any]]] = {}
    for line, row in read_records(path, _COLUMNS):
        name = re.sub(r"_w\d+$", "", row["id"].strip(), flags=re.IGNORECASE)
        position = word_position(row["w_index"], row["sentence"].split(), path, line)
        instance = _read_instance(path, line, row)
        known = sentences.setdefault((name, row["sentence"]), {}).setdefault(position, instance)
        if known != instance:
            raise InputError(path, f"line {line}", "an earlier row describes this word differently")
    for (name, text), instances in sentences.items():
        words, spaces, places = detach_punctuation(text.split())
        found = {places[position]: instance for position, instance in instances.items()}
        tokens = [found.get(i, {}) for i in range(len(words))]
        post, _, sentence = name.rpartition("_")
        doc = make_gold(
            vocab,
            words,
            [token.get("label") for token in tokens],
            {"corpus": "flavors", "fragment": post, "sentence": sentence},
            spaces=spaces,
            lemmas=[token.get("lemma", "") for token in tokens],
            pos=[token.get("pos", "") for token in tokens],
        )
        for attribute in (schema.VOTES, *_SENSE_COLUMNS):
            schema.set_column(doc, attribute, [token.get(attribute) for token in tokens])
        yield doc
