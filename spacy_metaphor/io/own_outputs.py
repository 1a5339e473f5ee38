"""Recognises what this package has written, by its content, so that it is not counted as text."""

from contextlib import suppress
from pathlib import Path

from .. import schema
from ..errors import InputError
from ..tables import is_workbook, open_tables
from ..tables.delimited import column_key
from ..tables.text import take_sample
from . import docbin
from .json_lines import read_objects

_HEAD_BYTES = 1 << 16
#: What stands near the start of a file. The first release's reports have only the second.
_SIGNS = [
    ("a report", ".html .htm", b'<meta name="generator" content="spacy-metaphor'),
    ("a report", ".html .htm", b"'none'; style-src 'unsafe-inline'; script-src 'sha256-"),
    ("an output", ".conllu", b"|MetaphorScore="),
    ("an output", ".tsv", b"\n#T_SP=webanno.custom.Metaphor"),
]
#: Columns that stay in a table when a person edits it, and whether it holds texts to tag again.
_HEADERS = [
    ("a concordance or review sheet", {"left", "right", "document", "start"}, True),
    ("a concordance", {"document", "lang", "format", "parts", "text"}, True),
    ("a report's tables", {"grouping", "group", "95%_low", "95%_high"}, False),
    ("a report's lines", {"left", "right", "unit", "status", "start"}, False),
    ("a sheet of families", {"lemma", "family", "forms"}, False),
    ("a lexicon", {"word", "basic", "figurative"}, False),
]


def _table(path: Path, named: bool) -> str | None:
    with open_tables(path, names=["document", "lemma"]) as tables:
        for row in (row for table in tables for row in take_sample(table.rows, 5)):
            names = set(map(column_key, row[1])) if isinstance(row, tuple) else set()
            for kind, columns, has_texts in _HEADERS:
                if columns <= names and not (named and has_texts):
                    return kind
    return None


def _is_record(path: Path) -> bool:
    match next(read_objects(path), None):
        case (_, {"metaphors": list(), "words": int(), "lang": str(), "format": int()}):
            return True
    return False


def _is_docbin(path: Path) -> bool:
    first = next(docbin.read_docs(path), None)
    return first is not None and {"columns", "format"} <= set(schema.get_meta(first[0]))


def own_output(path: Path, named: bool) -> str | None:
    """What kind of output the file is. If the user `named` it, one that holds texts is none."""
    suffix = path.suffix.lower()
    # The file's reader will report what is wrong with it.
    with suppress(InputError, OSError, MemoryError):
        if not path.is_file():
            return None
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        for kind, suffixes, sign in _SIGNS:
            if suffix in suffixes.split() and sign in head:
                return kind
        if suffix in (".csv", ".tsv") or is_workbook(path):
            return _table(path, named)
        if not named and suffix == ".spacy" and _is_docbin(path):
            return "an output"
        # What --jsonl prints may be saved under any name, and by PowerShell as UTF-16.
        if not named and b'{"' in head[:8].replace(b"\0", b"") and _is_record(path):
            return "an output"
    return None
