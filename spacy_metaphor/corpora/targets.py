"""Corpora with one target word a row: the TSV of MelBERT and ContrastWSD, and MOH-X."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import schema
from ..errors import InputError
from ..tables import is_workbook, read_records, read_rows, read_text
from .gold import make_gold, read_label, universal_pos, unquote, whole_number
from .vuamc import is_annotated, sentence_meta


def word_position(cell: str, words: list[str], path: Path, line: int) -> int:
    if (position := whole_number(cell)) is None or position >= len(words):
        cause = f"{cell!r} is not a position, from 0, in a sentence of {len(words)} words"
        raise InputError(path, f"line {line}", cause)
    return position


@dataclass
class _Sentence:
    """The rows of one sentence, by word position."""

    labels: dict[int, bool] = field(default_factory=dict)
    tags: dict[int, str] = field(default_factory=dict)
    contextual: dict[int, str] = field(default_factory=dict)
    basic: dict[int, str] = field(default_factory=dict)

    def to_doc(self, vocab: Vocab, name: str, text: str) -> Doc:
        fragment, _, number = name.partition(" ")
        words = text.split()
        places = range(len(words))
        labels = self.labels if is_annotated(fragment, number) else {}
        meta = sentence_meta("melbert", fragment, number)
        tags = [self.tags.get(i, "") for i in places]
        doc = make_gold(vocab, words, map(labels.get, places), meta, pos=tags)
        for attribute, definitions in (
            (schema.CONTEXTUAL_SENSE, self.contextual),
            (schema.BASIC_SENSE, self.basic),
        ):
            given = {i: {"id": None, "definition": d, "lang": "en"} for i, d in definitions.items()}
            if given:
                schema.set_column(doc, attribute, map(given.get, places))
        return doc


def _target_rows(path: Path) -> Iterator[tuple[int, list[str], dict[str, int]]]:
    """Each row with the header's column numbers. The published header has spaces for tabs."""
    # Between tabs, quotes are the sentence's own unless they wrap a whole cell.
    text = "" if is_workbook(path) else read_text(path)
    lines = enumerate(text.split("\n"), 1)
    split = ((n, list(map(unquote, line.split("\t")))) for n, line in lines if line.strip())
    rows = split if "\t" in text else read_rows(path)
    for _, row in rows:
        header = {name: i for i, name in enumerate(" ".join(row).lower().split())}
        if {"index", "label", "sentence", "pos", "w_index"} <= set(header):
            return ((line, cells, header) for line, cells in rows)
    raise InputError(path, None, "found no header with index, label, sentence, POS and w_index")


def read_melbert(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc per sentence. Words that no row names are unannotated."""
    sentences: dict[tuple[str, str], _Sentence] = {}
    for line, row, header in _target_rows(path):
        if len(row) < len(header):
            raise InputError(path, f"line {line}", f"{len(row)} cells under {len(header)} columns")
        text = row[header["sentence"]]
        sentence = sentences.setdefault((" ".join(row[header["index"]].split()), text), _Sentence())
        i = word_position(row[header["w_index"]], text.split(), path, line)
        label = read_label(row[header["label"]], path, line)
        if sentence.labels.setdefault(i, label) != label:
            raise InputError(path, f"line {line}", "an earlier row gives this word the other label")
        sentence.tags[i] = universal_pos(row[header["pos"]])
        if len(row) == header["w_index"] + 4:
            for definitions, cell in ((sentence.contextual, row[-2]), (sentence.basic, row[-1])):
                if cell.strip():
                    definitions[i] = cell.strip()
    for (name, text), sentence in sentences.items():
        yield sentence.to_doc(vocab, name, text)


def read_mohx(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc per row, in which only the verb is annotated."""
    for line, row in read_records(path, ["verb", "sentence", "verb_idx", "label"]):
        words = row["sentence"].split()
        verb = word_position(row["verb_idx"], words, path, line)
        labels: list[bool | None] = [None] * len(words)
        labels[verb] = read_label(row["label"], path, line)
        tags = ["VERB" if i == verb else "" for i in range(len(words))]
        yield make_gold(vocab, words, labels, {"corpus": "mohx"}, pos=tags)
