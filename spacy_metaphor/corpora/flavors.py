"""FLAVORS-AECC as it is given out: one `.conllup` file per post and annotator."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import schema
from ..errors import InputError
from ..tables import read_text
from ..text.words import is_word
from .gold import make_gold

#: The key, in a Doc's meta, of the tokens that were marked only as part of several words.
MULTIWORD = "multiword"

_COLUMNS = ("ID", "FORM", "AECC:ANNOTATOR", "AECC:METAPHOR", "AECC:TGT_DOMAIN", "AECC:MWE")


@dataclass
class _Row:
    line: int
    word: str
    marked: bool
    multiword: bool
    domains: list[str]


@dataclass
class _Sentence:
    name: str = ""
    text: str = ""
    rows: list[_Row] = field(default_factory=list)


def _unescape(text: str) -> str:
    return text.replace("\\n", "\n")


def _read_cells(path: Path, number: int, line: str, header: list[str]) -> dict[str, str]:
    cells = line.split("\t")
    if len(cells) != len(header):
        cause = f"{len(cells)} tab-separated cells under {len(header)} columns"
        raise InputError(path, f"line {number}", cause)
    row = {name: cell.strip() or cell for name, cell in zip(header, cells, strict=True)}
    for column in ("AECC:METAPHOR", "AECC:MWE"):
        row[column] = row[column].upper()
        if row[column] not in ("B", "I", "O"):
            raise InputError(path, f"line {number}", f"{column} is {row[column]!r}, not B, I or O")
    if not row["FORM"]:
        raise InputError(path, f"line {number}", "FORM is empty")
    return row


def _read_file(path: Path) -> tuple[str, list[_Sentence]]:
    """The annotator's name and sentences. The senses are left out: only marked words have them."""
    header: list[str] = []
    sentences, annotator, previous = [_Sentence()], None, None
    for number, line in enumerate(read_text(path).split("\n"), 1):
        line, sentence = line.rstrip("\r"), sentences[-1]
        if not header:
            names = line.upper().rpartition("=")[2].split()
            header = names if set(_COLUMNS) <= set(names) else []
        elif not line.strip() or line.startswith("#"):
            if sentence.rows:
                sentences.append(sentence := _Sentence())
            key, _, value = map(str.strip, line[1:].partition("="))
            if key == "sent_id":
                sentence.name = value
            elif key == "text":
                sentence.text = _unescape(value)
        else:
            cells = _read_cells(path, number, line, header)
            if cells["ID"] != str(len(sentence.rows) + 1):
                cause = f"ID is {cells['ID']!r}, but this is word {len(sentence.rows) + 1}"
                raise InputError(path, f"line {number}", cause)
            annotator = annotator or cells["AECC:ANNOTATOR"]
            if cells["AECC:ANNOTATOR"] != annotator:
                cause = f"the annotator changes from {annotator!r} to {cells['AECC:ANNOTATOR']!r}"
                raise InputError(path, f"line {number}", cause)
            tag, word = cells["AECC:METAPHOR"], _unescape(cells["FORM"])
            if tag == "I" and previous and previous.marked:
                previous.multiword = True
            domains = [d.strip() for d in cells["AECC:TGT_DOMAIN"].split("|") if d.strip("_ ")]
            multiword = tag == "I" or cells["AECC:MWE"] != "O"
            previous = _Row(number, word, tag != "O" and is_word(word), multiword, domains)
            sentence.rows.append(previous)
    if not header:
        raise InputError(path, None, f"found no header with the columns {' '.join(_COLUMNS)}")
    if annotator is None:
        raise InputError(path, None, "it holds no words")
    return annotator, [sentence for sentence in sentences if sentence.rows]


def _spaces(words: Sequence[str], text: str) -> list[bool] | None:
    """Which words a space follows in `text`, or None if they do not spell it."""
    spaces, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(word)
        spaces.append(text[end : end + 1] == " ")
    return spaces


def _check_same_words(files: Sequence[tuple[Path, list[_Sentence]]]) -> None:
    def words(sentences: list[_Sentence]) -> Iterator[tuple[int, tuple[int, str]]]:
        return ((row.line, (i, row.word)) for s in sentences for i, row in enumerate(s.rows))

    first_path, first = files[0]
    for path, sentences in files[1:]:
        for ours, theirs in zip_longest(words(first), words(sentences)):
            if ours is None or theirs is None or ours[1] != theirs[1]:
                where = f"line {ours[0]}" if ours else "its end"
                cause = f"the words of this post differ from those of {first_path} at {where}"
                raise InputError(path, f"line {theirs[0]}" if theirs else "at its end", cause)


def _merge(vocab: Vocab, post: str, number: int, versions: dict[str, _Sentence]) -> Doc:
    first = next(iter(versions.values()))
    words = [row.word for row in first.rows]
    tokens = list(zip(*(version.rows for version in versions.values()), strict=True))
    multiword = [
        i
        for i, rows in enumerate(tokens)
        if any(r.multiword for r in rows) and not any(r.marked and not r.multiword for r in rows)
    ]
    meta = {"corpus": "flavors", "fragment": post, "sentence": first.name or str(number)}
    labels = [any(row.marked for row in rows) for rows in tokens]
    spaces = _spaces(words, first.text)
    doc = make_gold(vocab, words, labels, meta | {MULTIWORD: multiword}, spaces=spaces)
    votes = [dict(zip(versions, [row.marked for row in rows], strict=True)) for rows in tokens]
    domains = [list(dict.fromkeys(d for row in rows for d in row.domains)) for rows in tokens]
    schema.set_column(doc, schema.VOTES, votes)
    schema.set_column(doc, schema.DOMAINS, [found or None for found in domains])
    return doc


def read_flavors(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc per sentence of the `.conllup` files under a folder, with the annotators merged.

    A word is a metaphor if any annotator marked it. `token._.metaphor_votes` keeps each label, and
    `token._.metaphor_domains` the target domains. A post's files differ only by the annotator's
    name, as in `post_0006_annot1.conllup`.
    """
    files = [path]
    if path.is_dir():
        found = (file for file in path.rglob("*") if file.suffix.lower() == ".conllup")
        files = sorted(file for file in found if not file.name.startswith("."))
    if not files:
        raise InputError(path, None, "this folder holds no .conllup file")
    posts: dict[str, dict[str, tuple[Path, list[_Sentence]]]] = {}
    for file in files:
        annotator, sentences = _read_file(file)
        suffix = rf"[-_. ]*(?:{re.escape(annotator)}|annot\d+)$"
        post = re.sub(suffix, "", file.stem, flags=re.IGNORECASE).lower()
        other, _ = posts.setdefault(post, {}).setdefault(annotator, (file, sentences))
        if other != file:
            raise InputError(file, None, f"{other} already holds {annotator}'s labels of this post")
    for post, versions in posts.items():
        _check_same_words(list(versions.values()))
        aligned = zip(*(sentences for _, sentences in versions.values()), strict=True)
        for number, same in enumerate(aligned, 1):
            yield _merge(vocab, post, number, dict(zip(versions, same, strict=True)))
