"""Builds, saves and loads labelled Docs."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .. import schema
from ..errors import InputError
from ..tables import replacing


def whole_number(cell: str) -> int | None:
    """The cell's value if it is 0, 1, 2…, however a spreadsheet wrote it ("2.0")."""
    try:
        value = float(cell)
    except ValueError:
        return None
    return int(value) if value.is_integer() and value >= 0 else None


def unquote(cell: str) -> str:
    """A cell without the quotes that a spreadsheet added. A quote that is a token stays."""
    quoted = re.fullmatch(r'"(?! )((?:[^"]|"")+)"', cell)
    return quoted[1].replace('""', '"') if quoted else cell


def read_label(cell: str, path: Path, line: int) -> bool:
    if (value := whole_number(cell)) not in (0, 1):
        raise InputError(path, f"line {line}", f"the label {cell!r} is not 0 or 1")
    return value == 1


def universal_pos(tag: str) -> str:
    """The tag if spaCy accepts it as a part of speech, or else "X"."""
    return tag.strip().upper() if tag.strip().upper() in POS_IDS else "X"


def make_gold(
    vocab: Vocab,
    words: Sequence[str],
    labels: Iterable[bool | None],
    meta: dict[str, Any],
    **token_fields: Any,
) -> Doc:
    """One labelled sentence. `token_fields` are arguments of `Doc`, such as `lemmas` or `pos`."""
    starts = [i == 0 for i in range(len(words))]
    doc = Doc(vocab, words=list(words), sent_starts=starts, **token_fields)  # type: ignore[arg-type]
    schema.set_labels(doc, labels)
    schema.set_meta(doc, {"lang": vocab.lang, **meta} if vocab.lang else meta)
    return doc


def save_docs(docs: Iterable[Doc], path: Path) -> None:
    """Write a DocBin with its labels. The file appears only once it is whole."""
    with replacing(path) as draft:
        DocBin(docs=docs, store_user_data=True).to_disk(draft)


def load_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """The Docs of a DocBin file, or of every `.spacy` file under a folder."""
    for file in sorted(path.rglob("*.spacy")) if path.is_dir() else [path]:
        try:
            docbin = DocBin(store_user_data=True).from_bytes(file.read_bytes())
        except (ValueError, KeyError, zlib.error) as error:
            cause = "this is not a DocBin; make one with `spacy-metaphor convert`"
            raise InputError(file, None, cause) from error
        yield from docbin.get_docs(vocab)


def count_labels(docs: Sequence[Doc]) -> dict[str, int]:
    """The counts by which a conversion can be checked against a corpus's documentation."""
    labels = [v for doc in docs for v in schema.get_column(doc, schema.IS_METAPHOR)]
    targets = [v for doc in docs for v in schema.get_column(doc, schema.TARGET)]
    counts = {
        "sentences": len(docs),
        "tokens": len(labels),
        "metaphors": labels.count(True),
        "unannotated tokens": labels.count(None),
    }
    if expressions := sum(len(doc.spans.get(schema.EXPRESSIONS_KEY, ())) for doc in docs):
        counts["expressions"] = expressions
    for name, kinds in (("All-POS", ("content", "verb")), ("verb", ("verb",))):
        if chosen := [label for label, kind in zip(labels, targets, strict=True) if kind in kinds]:
            counts[f"{name} targets"] = len(chosen)
            counts[f"{name} metaphors"] = chosen.count(True)
    return counts
