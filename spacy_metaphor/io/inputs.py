"""Turns the files, folders and texts that a user names into one stream of documents."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import tables
from ..errors import InputError
from ..tables.text import check_whole, repair
from . import docbin
from .document import Document, Entry, Note
from .files import valid_text
from .json_texts import read_json
from .open_document import read_odt
from .pdf import read_pdf
from .prose import Part, join_parts
from .rtf import read_rtf
from .spreadsheets import read_table
from .subtitles import read_subtitles
from .web_page import read_page
from .word import read_docx

_TEXT = (".txt", ".text", ".md", ".markdown", "")
_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")
_JSON = (".jsonl", ".ndjson", ".json")
_PAGES = (".html", ".htm", ".xhtml")
_SUBTITLES = (".vtt", ".srt")
#: Readers that take a file a part at a time.
_DOCUMENTS: dict[str, Callable[[Path], Iterator[Part]]]
_DOCUMENTS = {".docx": read_docx, ".docm": read_docx, ".odt": read_odt, ".pdf": read_pdf}
SUFFIXES = (*_TEXT, *_DOCUMENTS, ".rtf", *_PAGES, *_SUBTITLES, *_TABLES, *_JSON, ".spacy")


@dataclass(frozen=True)
class Inputs:
    """Documents that can be read more than once, in the same order."""

    #: A file with its name for ids, a text that is already in memory, or what is left out.
    sources: Sequence[tuple[Path, str] | Entry]
    text_column: str | None = None
    sheet: str | None = None
    #: Whether each line of plain text, and each speaker's turn, is a document.
    lines: bool = False
    #: Columns that an option names, which are read even if they are hidden.
    columns: Sequence[str] = ()

    @property
    def files(self) -> list[Path]:
        return [source[0] for source in self.sources if not isinstance(source, Entry)]

    def __iter__(self) -> Iterator[Entry]:
        noted = None
        for entry in self._entries():
            if not isinstance(entry, Document) or entry.tokens is not None:
                yield entry
                continue
            meta = {k: repair(v) if isinstance(v, str) else v for k, v in entry.meta.items()}
            text = repair(entry.text)
            if _has_lost_letters(text):
                cause = (
                    "a wrong encoding has turned its accents into \ufffd; export it again as UTF-8"
                )
                yield entry.problem(cause)
                continue
            if (text, meta) != (entry.text, entry.meta) and noted != entry.path:
                cause, noted = "its accents were garbled by a wrong encoding", entry.path
                yield Note(InputError(entry.path, None, f"{cause}, and are repaired"))
            # Tokenizers and lemmatizers do not know accents that are separate characters.
            yield entry._replace(text=unicodedata.normalize("NFC", text), meta=meta)

    def _entries(self) -> Iterator[Entry]:
        several = len(self.files) > 1
        for source in self.sources:
            if isinstance(source, InputError | Note):
                yield source
            elif isinstance(source, Document):
                lines = enumerate(source.text.split("\n"), 1)
                yield from _by_line(lines, source.path, source.id) if self.lines else [source]
            else:
                yield from self._read_file(*source, several)

    def _read_file(self, path: Path, name: str, several: bool) -> Iterator[Entry]:
        folder = name.rpartition("/")[0]
        origin = {"file": name} | ({"folder": folder} if folder else {}) if several else {}
        rows = 0
        try:
            for entry in self._read(path, name):
                rows += not isinstance(entry, Note)
                if isinstance(entry, Document):
                    entry = entry._replace(id=valid_text(entry.id), meta=origin | entry.meta)
                    if len(entry.text) > tables.MAX_CHARS:
                        entry = entry.problem(f"it is over {tables.MAX_CHARS:,} characters")
                yield entry
            if not rows:
                yield InputError(path, None, "it holds no documents")
        except (InputError, OSError, MemoryError) as error:
            if isinstance(error, MemoryError):
                error = InputError(path, None, "there is not enough memory to read it; split it")
            elif isinstance(error, OSError):
                error = InputError(path, None, str(error.strerror or error))
            rest = " (the rest of the file is not read)" if rows else ""
            yield InputError(error.path, error.place, error.cause + rest)

    def _read(self, path: Path, name: str) -> Iterator[Entry]:
        suffix, size = path.suffix.lower(), path.stat().st_size
        if not path.is_file() or suffix not in SUFFIXES:
            cause = "this kind of file cannot be read; save it as .txt, .docx, .csv or .xlsx"
            raise InputError(path, None, cause)
        if suffix in _TABLES:
            yield from read_table(path, self.text_column, self.sheet, self.columns)
        elif suffix in _JSON:
            yield from read_json(path, self.text_column)
        elif suffix == ".spacy":
            for n, (doc, id, meta) in enumerate(docbin.read_docs(path), 1):
                yield Document(id, doc.text, meta, str(path), f"Doc {n}", docbin.pack([doc]))
        elif suffix in _DOCUMENTS:
            yield from join_parts(_DOCUMENTS[suffix](path), path, name)
        elif suffix not in _TEXT:
            check_whole(path)
            if suffix in _SUBTITLES:
                yield from read_subtitles(path, name, self.lines)
            elif suffix in _PAGES:
                yield from join_parts(read_page(path, tables.read_text(path)), path, name)
            else:
                yield from join_parts(read_rtf(path, path.read_bytes()), path, name)
        elif self.lines:
            with tables.open_text(path) as file:
                yield from _by_line(enumerate(tables.read_lines(file, path), 1), str(path), name)
        else:
            check_size(size, path)
            yield Document(name, tables.read_text(path), {}, str(path))


def _has_lost_letters(text: str) -> bool:
    """Whether many words have a hole in them. One here and there costs less than the text."""
    return "\ufffd" in text and len(re.findall(r"\w\ufffd+\w", text)) > 1 + len(text) // 200


def check_size(size: int, path: Path | str) -> None:
    if size > tables.MAX_CHARS:
        cause = f"one text may be {tables.MAX_CHARS // 10**6} MB at most"
        raise InputError(path, None, f"{cause}; split it, or read it from a file with --lines")


def _by_line(lines: Iterator[tuple[int, str]], path: str, name: str) -> Iterator[Entry]:
    for number, line in lines:
        try:
            tables.check_decoded(line, path, f"line {number}")
        except InputError as error:
            yield error
            continue
        if line.strip():
            yield Document(f"{name}:{number}", line.rstrip("\n"), {}, path, f"line {number}")
