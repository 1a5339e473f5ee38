"""The "VUA-18" split of Gao et al. (2018): one sentence a row, with lists of labels and tags."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from ..tables import read_records
from .gold import make_gold, read_label, universal_pos
from .vuamc import is_annotated, sentence_meta


def _repaired(word: str) -> str:
    """The published files hold some UTF-8 that was read as Latin-1 and saved again."""
    try:
        return word.encode("latin-1").decode()
    except UnicodeError:
        return word


def read_vua18(path: Path, vocab: Vocab) -> Iterator[Doc]:
    columns = ["txt_id", "sen_ix", "sentence", "label_seq", "pos_seq"]
    for line, row in read_records(path, columns):
        fragment, sentence = row["txt_id"].strip(), row["sen_ix"].strip()
        words = [_repaired(word) for word in row["sentence"].split(" ") if word]
        marks, tags = (re.findall(r"[^][,'\s]+", row[name]) for name in ("label_seq", "pos_seq"))
        if not len(words) == len(marks) == len(tags):
            cause = f"{len(words)} words have {len(marks)} labels and {len(tags)} parts of speech"
            raise InputError(path, f"line {line}", cause)
        if not words:
            raise InputError(path, f"line {line}", "the sentence is empty")
        labels = [read_label(mark, path, line) for mark in marks]
        yield make_gold(
            vocab,
            words,
            labels if is_annotated(fragment, sentence) else [None] * len(words),
            sentence_meta("vua18", fragment, sentence),
            pos=list(map(universal_pos, tags)),
        )
