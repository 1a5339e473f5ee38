"""`VUAMC.xml`: the whole corpus, in TEI."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError
from .gold import make_gold
from .vuamc import is_annotated, sentence_meta

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
# The BNC's C5 tags, by their first two letters.
_POS = {
    **dict.fromkeys(["VV"], "VERB"),
    **dict.fromkeys(["VB", "VD", "VH", "VM"], "AUX"),
    **dict.fromkeys(["AT", "DT", "DP"], "DET"),
    **dict.fromkeys(["PN", "EX"], "PRON"),
    **dict.fromkeys(["PO", "TO", "XX"], "PART"),
    **{"NN": "NOUN", "NP": "PROPN", "AJ": "ADJ", "OR": "ADJ", "AV": "ADV", "PR": "ADP"},
    **{"CJ": "CCONJ", "CR": "NUM", "IT": "INTJ", "PU": "PUNCT"},
}


def _label(unit: Any) -> bool | None:
    if unit.get("subtype") == "DFMA":
        return None
    segments = [*unit.iter("{*}seg"), *unit.iterancestors("{*}seg")]
    return any(segment.get("function") == "mrw" for segment in segments)


def _tokens(sentence: Any) -> Iterator[tuple[str, bool | None, str, str, str]]:
    """Each word with its label, lemma, tag and part of speech. "out of" gives two words."""
    for unit in sentence.iter("{*}w", "{*}c"):
        words = "".join(unit.itertext()).split()
        lemmas, tag = unit.get("lemma", "").split(), unit.get("type", "")
        for word, lemma in zip(words, lemmas if len(lemmas) == len(words) else words, strict=True):
            pos = "SCONJ" if tag.startswith(("CJS", "CJT")) else _POS.get(tag[:2], "X")
            yield word, _label(unit), lemma, tag, pos


def read_tei(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc per sentence that has a word. Every kind of `mrw` is a metaphor."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, collect_ids=False)
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(path, f"line {error.lineno}", f"this is not XML: {error.msg}") from error
    for sentence in root.iter("{*}s"):
        texts = (text.get(_XML_ID) for text in sentence.iterancestors("{*}text"))
        fragment, number = next(filter(None, texts), None), sentence.get("n")
        if fragment is None or number is None:
            cause = "a sentence needs an n attribute, inside a text with an xml:id"
            raise InputError(path, f"line {sentence.sourceline}", cause)
        if tokens := list(_tokens(sentence)):
            words, labels, lemmas, tags, pos = map(list, zip(*tokens, strict=True))
            labels = labels if is_annotated(fragment, number) else [None] * len(words)
            meta = sentence_meta("vuamc", fragment, number)
            yield make_gold(vocab, words, labels, meta, lemmas=lemmas, tags=tags, pos=pos)
