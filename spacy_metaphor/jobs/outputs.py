"""Writes a finished run in the format that the output's suffix names."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..errors import InputError
from ..io.concordance import write_concordance
from ..io.conllu import write_conllu
from ..io.docbin import write_docbin
from ..io.records import Record, to_line, write_lines
from ..io.webanno import write_webanno
from .tagging import Keep

#: What a run must keep for each suffix.
NEEDS: dict[str, Keep] = dict.fromkeys([".jsonl", ".ndjson", ".csv", ".xlsx", ".html"], "records")
NEEDS |= {".spacy": "docs", ".conllu": "sentences", ".tsv": "sentences"}


def needs(path: Path) -> Keep:
    if path.suffix.lower() not in NEEDS or path.is_dir():
        raise InputError(path, None, f"name a file that ends in {', '.join(NEEDS)}")
    return NEEDS[path.suffix.lower()]


def write_output(
    path: Path, records: Callable[[], Iterable[Record]], docs: Iterable[bytes] = ()
) -> None:
    """Anything but a report. `records` may be called more than once."""
    match path.suffix.lower():
        case ".spacy":
            write_docbin(records(), docs, path)
        case ".conllu":
            write_conllu(records(), path)
        case ".tsv":
            write_webanno(records(), path)
        case ".csv" | ".xlsx":
            write_concordance(records, path)
        case _:
            write_lines(map(to_line, records()), path)
