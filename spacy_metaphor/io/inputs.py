"""Turns the files, folders and texts that a user names into one stream of documents."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import tables
from ..errors import InputError
from . import columns, docbin
from .document import Document, Entry, Note
from .word import read_docx

_TEXT = (".txt", ".text", ".md", ".markdown", "")
_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")
_JSON = (".jsonl", ".ndjson", ".json")
SUFFIXES = (*_TEXT, ".docx", *_TABLES, *_JSON, ".spacy")

#: What systems, Office and our own runs leave in a folder.
_CLUTTER = re.compile(
    r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx|icon\r|.*\.partial|.*\.problems\.log", re.I
)


def valid_text(text: str) -> str:
    """An argument or file name whose bytes the system could not decode, as UTF-8."""
    return (
        re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text)
        .encode(errors="surrogateescape")
        .decode(errors="replace")
    )


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path | InputError]:
    try:
        children = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        yield InputError(folder, None, str(error.strerror))
        return
    for path in children:
        if not _CLUTTER.fullmatch(path.name):
            yield from _expand(path, seen)


def _expand(path: Path, seen: set[Path]) -> Iterator[Path | InputError]:
    """The files at `path`, each once however many names and links lead to it."""
    if (real := Path(os.path.realpath(path))) not in seen:
        seen.add(real)
        yield from _walk(path, seen) if os.path.isdir(path) else [path]


@dataclass(frozen=True)
class Inputs:
    """Documents that can be read more than once, in the same order."""

    #: A file with its name for ids, a text that is already in memory, or an unreadable folder.
    sources: Sequence[tuple[Path, str] | Document | InputError]
    text_column: str | None = None
    sheet: str | None = None
    #: Whether each line of plain text is a document.
    lines: bool = False

    @property
    def files(self) -> list[Path]:
        return [
            source[0] for source in self.sources if not isinstance(source, Document | InputError)
        ]

    def __iter__(self) -> Iterator[Entry]:
        for entry in self._entries():
            if isinstance(entry, Document) and entry.tokens is None:
                # Tokenizers and lemmatizers do not know accents that are separate characters.
                entry = entry._replace(text=unicodedata.normalize("NFC", entry.text))
            yield entry

    def _entries(self) -> Iterator[Entry]:
        several = len(self.files) > 1
        for source in self.sources:
            if isinstance(source, InputError):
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
        except (InputError, OSError) as error:
            if isinstance(error, OSError):
                error = InputError(path, None, str(error.strerror or error))
            rest = " (the rest of the file is not read)" if rows else ""
            yield InputError(error.path, error.place, error.cause + rest)

    def _read(self, path: Path, name: str) -> Iterator[Entry]:
        suffix, size = path.suffix.lower(), path.stat().st_size
        if not path.is_file() or suffix not in SUFFIXES:
            cause = "this kind of file cannot be read; save it as .txt, .docx, .csv or .xlsx"
            raise InputError(path, None, cause)
        if suffix in _TABLES:
            yield from columns.read_table(path, self.text_column, self.sheet)
        elif suffix in _JSON:
            yield from columns.read_json(path, self.text_column)
        elif suffix == ".spacy":
            for n, (doc, id, meta) in enumerate(docbin.read_docs(path), 1):
                yield Document(id, doc.text, meta, str(path), f"Doc {n}", docbin.pack([doc]))
        elif suffix == ".docx":
            yield Document(name, read_docx(path), {}, str(path))
        elif self.lines:
            with tables.open_text(path) as file:
                yield from _by_line(enumerate(tables.read_lines(file, path), 1), str(path), name)
        else:
            check_size(size, path)
            yield Document(name, tables.read_text(path), {}, str(path))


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


def find_files(
    paths: Sequence[Path], output: Path | None = None
) -> list[tuple[Path, str] | InputError]:
    """The files in `paths`, each named by its path below the folder that they all share."""
    seen: set[Path] = set()
    if output and output.suffix.lower() not in SUFFIXES and output not in paths:
        # An earlier report in the folder is not one of the texts.
        seen.add(Path(os.path.realpath(output)))
    found: list[Path | InputError] = []
    for path in paths:
        if not os.path.exists(path):
            raise InputError(path, None, "there is no such file or folder")
        if os.path.isdir(path) and not any(True for _ in _expand(path, set())):
            found.append(InputError(path, None, "the folder holds no files"))
        found += _expand(path, seen)
    try:
        root = os.path.commonpath([os.path.abspath(p if p.is_dir() else p.parent) for p in paths])
    except ValueError:  # No paths, or paths on different drives.
        root = ""

    def name(path: Path) -> str:
        return valid_text((Path(os.path.relpath(path, root)) if root else path).as_posix())

    return [item if isinstance(item, InputError) else (item, name(item)) for item in found]
