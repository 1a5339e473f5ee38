"""Reads saved output back as records."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from ..errors import InputError
from ..tables import is_workbook
from . import docbin
from .checking import check_record
from .corrections import read_corrections
from .json_lines import read_objects
from .records import FORMAT_VERSION, Record, check_version


def is_concordance(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv") or is_workbook(path)


def distinct(paths: Iterable[Path]) -> list[Path]:
    """A file that is named twice would count twice, and narrow every interval."""
    return list({path.resolve(strict=True): path for path in paths}.values())


def _read_json_lines(path: Path) -> Iterator[Record]:
    for item in read_objects(path):
        if isinstance(item, InputError):
            raise item
        place, values = item
        check_version(values.get("format", FORMAT_VERSION), path, place)
        yield check_record(values, place, partial(InputError, path, place))


def read_output(path: Path) -> Iterator[Record]:
    """The records in saved JSON Lines, a DocBin, or a concordance that may have been corrected."""
    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".ndjson"):
        return _read_json_lines(path)
    if suffix == ".spacy":
        return docbin.read_records(path)
    if is_concordance(path):
        return (corrected.record for corrected in read_corrections(path))
    raise InputError(path, None, "saved output is a .jsonl, .spacy, .csv or .xlsx file")
