"""Reads and writes DocBin files."""

import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .. import schema
from ..errors import InputError
from ..tables import replacing
from ..text.words import is_word, token_texts
from .language import guess_language
from .records import FORMAT_VERSION, HISTORY, SPAN_GROUPS, WORDS, Record, check_version, to_record

#: spaCy unpacks a DocBin whole, and builds one whole. Each takes so many bytes for a unit.
MAX_UNPACKED_BYTES, _READING_BYTES = 2_000_000_000, 4
MAX_OUTPUT_CHARS, _WRITING_BYTES = 40_000_000, 75
#: What Python, spaCy and a model take before any text.
_BASE_BYTES = 1_000_000_000


def _fitting(limit: int, cost: int) -> int:
    """The limit, or less if the process has a cap on its memory."""
    if sys.platform == "win32":
        return limit
    import resource

    cap, _ = resource.getrlimit(resource.RLIMIT_AS)
    return limit if cap < 0 else min(limit, max(cap - _BASE_BYTES, cap // 10) // cost)


def check_output_size(path: Path, characters: int) -> None:
    if characters > (limit := _fitting(MAX_OUTPUT_CHARS, _WRITING_BYTES)):
        cause = f"a DocBin holds {limit:,} characters of text at most"
        raise InputError(path, None, f"{cause}; write .jsonl, or split the input")


def _check_unpacked(path: Path) -> None:
    limit, size, unpacker = _fitting(MAX_UNPACKED_BYTES, _READING_BYTES), 0, zlib.decompressobj()
    with path.open("rb") as file:
        while block := file.read(1 << 14):
            size += len(unpacker.decompress(block))
            if max(size, file.tell()) > limit:
                raise InputError(path, None, f"it unpacks to over {limit // 10**6:,} MB; split it")


def pack(docs: Iterable[Doc]) -> bytes:
    return DocBin(docs=docs, store_user_data=True).to_bytes()


def unpack(data: bytes, vocab: Vocab) -> Iterator[Doc]:
    return DocBin().from_bytes(data).get_docs(vocab)


def read_docs(path: Path) -> Iterator[tuple[Doc, str, dict[str, Any]]]:
    """Each Doc with its id and meta: those that `describe` gave it, or else a corpus's own."""
    try:
        _check_unpacked(path)
        for number, doc in enumerate(unpack(path.read_bytes(), Vocab()), 1):
            meta = schema.get_meta(doc)
            if "columns" in meta:
                check_version(meta.get("format"), path, f"Doc {number}")
                yield doc, meta["fragment"], meta["columns"]
            else:
                own = doc.user_data.items()
                plain = {k: v for k, v in own if isinstance(k, str) and isinstance(v, str | int)}
                yield doc, str(plain.get("id", f"{path.name}:{number}")), plain | meta
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, zlib.error) as error:
        raise InputError(path, None, "it is damaged or is not a DocBin") from error


def read_records(path: Path) -> Iterator[Record]:
    for number, (doc, id, meta) in enumerate(read_docs(path), 1):
        if len(doc) and all(v is None for v in schema.get_column(doc, schema.IS_METAPHOR)):
            if schema.SPANS_KEY not in doc.spans:
                cause = "it has not been tagged; run `spacy-metaphor tag` on the file first"
                raise InputError(path, f"Doc {number}", cause)
            # A DocBin without user data keeps only the spans.
            marked = {span.start for span in doc.spans[schema.SPANS_KEY]}
            schema.set_labels(doc, (i in marked for i in range(len(doc))))
        record, saved = to_record(doc, id, meta), schema.get_meta(doc)
        record["lang"] = saved.get("lang") or guess_language(record["text"])
        # A DocBin has no language, without which its text cannot be read as `tag` read it.
        record["words"] = saved.get("words", sum(map(is_word, token_texts(doc))))
        yield record | {key: saved[key] for key in HISTORY if saved.get(key)}  # type: ignore[misc]


def _annotated(doc: Doc, record: Any) -> Doc:
    """The Doc with the record's marks, and with what the record holds and its tokens do not."""
    marked = {word["start"] for word in record[WORDS]}
    if len(marked) != len(doc.spans.get(schema.SPANS_KEY, ())):
        schema.set_labels(doc, (token.idx in marked for token in doc))
    for layer in SPAN_GROUPS.keys() & record.keys():
        schema.set_expressions(doc, record[layer], SPAN_GROUPS[layer])
    meta = {"fragment": record["id"], "columns": record["meta"], "format": FORMAT_VERSION}
    schema.set_meta(doc, meta | {key: record.get(key) for key in ("lang", "words", *HISTORY)})
    return doc


def annotate(records: Iterable[Record], parts: Iterable[bytes], vocab: Vocab) -> Iterator[Doc]:
    """`parts` come from `pack`, and hold a Doc for each record."""
    return map(_annotated, (doc for part in parts for doc in unpack(part, vocab)), records)


def write_docbin(records: Iterable[Record], parts: Iterable[bytes], path: Path) -> None:
    parts = list(parts)
    used: set[Any] = set()
    # Most attributes are empty, and each would take eight bytes of memory for every token.
    for part in (DocBin().from_bytes(data) for data in parts):
        for tokens in part.tokens:
            used.update(part.attrs[i] for i in np.flatnonzero(tokens.any(axis=0)))
    whole = DocBin(used, store_user_data=True, docs=annotate(records, parts, Vocab()))
    with replacing(path) as draft:
        whole.to_disk(draft)
