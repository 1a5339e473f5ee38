"""Reads DocBin files, and writes one of any size in bounded memory."""

import struct
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Any

import srsly
import srsly.msgpack
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .. import schema
from ..errors import InputError
from .language import guess_language
from .records import FORMAT_VERSION, Record, check_version, to_record

#: spaCy reads a DocBin whole, and it unpacks to many times its size.
MAX_FILE_BYTES = 250_000_000
#: spaCy cannot read back over 2 GB of tokens, which is about this much text.
MAX_OUTPUT_CHARS = 80_000_000

_packed = srsly.msgpack.Packer(use_bin_type=True).pack


def pack(docs: Iterable[Doc]) -> bytes:
    return DocBin(docs=docs, store_user_data=True).to_bytes()


def unpack(data: bytes, vocab: Vocab) -> Iterator[Doc]:
    return DocBin().from_bytes(data).get_docs(vocab)


def describe(doc: Doc, record: Record) -> None:
    """Put on the Doc what its record holds and its tokens do not."""
    meta = {"fragment": record["id"], "columns": record["meta"], "lang": record["lang"]}
    schema.set_meta(doc, meta | {"near": record.get("near"), "format": FORMAT_VERSION})


def read_docs(path: Path) -> Iterator[tuple[Doc, str, dict[str, Any]]]:
    """Each Doc with its id and meta: those that `describe` gave it, or else a corpus's own."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(path, None, f"it is over {MAX_FILE_BYTES // 10**6} MB; split it")
    data = path.read_bytes()
    try:
        for number, doc in enumerate(unpack(data, Vocab()), 1):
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
    except (ValueError, LookupError, TypeError) as error:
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
        if saved.get("near"):
            record["near"] = saved["near"]
        yield record


def write_docbin(parts: Iterable[bytes], path: Path) -> None:
    """Join DocBins from `pack`, as `DocBin.merge` would in memory.

    A DocBin is one compressed msgpack map, whose arrays and lists each run over all Docs. Each is
    gathered in a file of its own.
    """
    empty = srsly.msgpack_loads(zlib.decompress(pack([])))
    assert isinstance(empty, dict)
    fixed = {key: empty.pop(key) for key in ("version", "attrs")}
    sizes: Counter[str] = Counter()
    with ExitStack() as stack:
        spools: dict[str, IO[bytes]] = {
            key: stack.enter_context(tempfile.TemporaryFile(dir=path.parent)) for key in empty
        }
        for part in parts:
            fields: Any = srsly.msgpack_loads(zlib.decompress(part))
            for key, spool in spools.items():
                value = fields[key]
                sizes[key] += len(value)
                spool.writelines([value] if isinstance(value, bytes) else map(_packed, value))

        def field(key: str) -> Iterator[bytes]:
            kind = 0xC6 if isinstance(empty[key], bytes) else 0xDD  # msgpack's bin 32, array 32
            yield _packed(key) + struct.pack(">BI", kind, sizes[key])
            spools[key].seek(0)
            yield from iter(lambda: spools[key].read(1 << 20), b"")

        start = struct.pack(">BH", 0xDE, len(fixed) + len(spools))  # map 16
        blocks = chain([start], map(_packed, chain(*fixed.items())), *map(field, spools))
        compressor = zlib.compressobj(3)
        with path.open("wb") as file:
            file.writelines(map(compressor.compress, blocks))
            file.write(compressor.flush())
