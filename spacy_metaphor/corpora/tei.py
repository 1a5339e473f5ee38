"""The whole of VUAMC in TEI: `VUAMC.xml`, or the zip archive that it is published in."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import schema
from ..errors import InputError
from .gold import make_gold
from .vuamc import is_annotated, sentence_meta

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
#: The corpus has 17 MB.
_MAX_BYTES = 100_000_000
# The BNC's C5 tags, by their first two letters.
_POS = {
    **dict.fromkeys(["VB", "VD", "VH", "VM"], "AUX"),
    **dict.fromkeys(["AT", "DT", "DP"], "DET"),
    **dict.fromkeys(["PN", "EX"], "PRON"),
    **dict.fromkeys(["PO", "TO", "XX"], "PART"),
    **{"VV": "VERB", "NN": "NOUN", "NP": "PROPN", "AJ": "ADJ", "OR": "ADJ", "AV": "ADV"},
    **{"PR": "ADP", "CJ": "CCONJ", "CR": "NUM", "IT": "INTJ", "PU": "PUNCT"},
}
#: Over one letter a word: "d" is direct, "s" a signal, "b" both, "p" a personification, and "." a
#: function word, which the corpus leaves unmarked inside a direct metaphor: "like a cat in rain".
_EXPRESSION = re.compile(r"(?:s[.s]{0,20})?[db](?:[.s]*[db])*|p+")


class _Word(NamedTuple):
    text: str
    label: bool | None
    lemma: str
    tag: str
    pos: str
    role: str
    signal: str


def _parts(unit: Any) -> list[list[tuple[str, Any]]]:
    """The pieces of each word in a unit, with their elements. "out of" has two words."""
    # An empty `seg` marks its whole unit.
    whole = next((seg for seg in unit.iter("{*}seg") if not seg.text), unit)
    pieces = [(unit.text, whole)]
    for child in unit.iterchildren("*"):
        # A `note` is an editor's comment.
        pieces += [] if child.tag.endswith("note") else [("".join(child.itertext()), child)]
        pieces.append((child.tail, whole))
    parts = [(part, owner) for text, owner in pieces for part in re.findall(r"\S+|\s+", text or "")]
    # The file is indented between the pieces of a word too, so only the lemma tells it is one.
    if len(unit.get("lemma", "").split()) == 1:
        parts = [part for part in parts if not part[0].isspace()]
    return [list(word) for gap, word in groupby(parts, lambda part: part[0].isspace()) if not gap]


def _words(unit: Any) -> Iterator[_Word]:
    words, lemmas, tag = _parts(unit), unit.get("lemma", "").split(), unit.get("type", "")
    pos = "SCONJ" if tag.startswith(("CJS", "CJT")) else _POS.get(tag[:2], "X")
    for i, pieces in enumerate(words):
        text = "".join(piece for piece, _ in pieces)
        marks = [owner for _, owner in pieces if owner.get("function") == "mrw"]
        signal = "".join(piece for piece, owner in pieces if owner.get("function") == "mFlag")
        if any(mark.get("type") == "lit" for mark in marks):
            role = "b" if signal else "d"
        elif any(mark.get("subtype") == "PP" for mark in marks):
            role = "p"
        else:
            role = "s" if signal else "x" if pos in ("NOUN", "PROPN", "VERB", "ADJ") else "."
        label = None if unit.get("subtype") == "DFMA" else bool(marks)
        lemma = lemmas[i] if len(lemmas) == len(words) else text
        yield _Word(text, label, lemma, tag, pos, role, signal.strip("-").lower())


def _set_expressions(doc: Doc, words: list[_Word]) -> None:
    expressions = []
    inside: list[bool | None] = [None] * len(doc)
    for found in _EXPRESSION.finditer("".join(word.role for word in words)):
        span, kind = doc[found.start() : found.end()], "personification"
        if "p" not in found[0]:
            inside[span.start : span.end] = [True] * len(span)
            signals = [word.signal for word in words[span.start : span.end] if word.signal]
            kind = "simile" if "like" in signals or signals[:1] == ["as"] else "metaphor"
        expressions.append({"start": span.start_char, "end": span.end_char, "kind": kind})
    if expressions:
        schema.set_expressions(doc, expressions)
    if any(inside):
        schema.set_column(doc, schema.INSIDE, inside)


def _xml(path: Path) -> bytes:
    if not zipfile.is_zipfile(path):
        with path.open("rb") as file:
            return file.read(_MAX_BYTES + 1)
    try:
        with zipfile.ZipFile(path) as archive:
            # The published archive also has the catalogue's record, as a smaller XML file.
            files = [each for each in archive.infolist() if each.filename.lower().endswith(".xml")]
            if not files:
                raise InputError(path, None, "this archive holds no XML file")
            with archive.open(max(files, key=lambda each: each.file_size)) as member:
                return member.read(_MAX_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(path, None, f"this archive cannot be unpacked: {error}") from error


def read_tei(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc per sentence that has a word. Every kind of `mrw` is a metaphor."""
    from lxml import etree

    if len(data := _xml(path)) > _MAX_BYTES:
        raise InputError(path, None, f"it has over {_MAX_BYTES // 10**6} MB of XML")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, collect_ids=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(path, f"line {error.lineno}", f"this is not XML: {error.msg}") from error
    for sentence in root.iter("{*}s"):
        texts = (text.get(_XML_ID) for text in sentence.iterancestors("{*}text"))
        fragment, number = next(filter(None, texts), None), sentence.get("n")
        if fragment is None or number is None:
            cause = "a sentence needs an n attribute, inside a text with an xml:id"
            raise InputError(path, f"line {sentence.sourceline}", cause)
        if words := [word for unit in sentence.iter("{*}w", "{*}c") for word in _words(unit)]:
            tokens, labels, lemmas, tags, pos, *_ = map(list, zip(*words, strict=True))
            labels = labels if is_annotated(fragment, number) else [None] * len(words)
            meta = sentence_meta("vuamc", fragment, number)
            doc = make_gold(vocab, tokens, labels, meta, lemmas=lemmas, tags=tags, pos=pos)
            _set_expressions(doc, words)
            yield doc
