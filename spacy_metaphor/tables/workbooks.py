"""Reads the sheets of an .xlsx workbook as rows of text."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, datetime, time
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import InputError, MetaphorError
from .delimited import Row

MAX_UNPACKED_BYTES = 1_000_000_000

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def check_archive(path: Path) -> None:
    """Refuse an Office file that is not one, or that unpacks to more than the limit."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile as error:
        cause = f"it is damaged, has a password or is not a {path.suffix} file; save it again"
        raise InputError(path, None, cause) from error
    if size > MAX_UNPACKED_BYTES:
        cause = f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6:,} MB; split it"
        raise InputError(path, None, cause)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """openpyxl warns of styles that it drops, and a damaged file can raise anything."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (MetaphorError, MemoryError):
        raise
    except Exception as error:
        raise InputError(path, None, f"the workbook is damaged ({error}); save it again") from error


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        if "_x" not in value:
            return value
        value = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() != time():
        return value.isoformat(" ", "seconds")
    if isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, int | float) and value % 1 == 0:
        # The format 000 shows the number 7 as 007.
        zeros = cell.number_format
        return str(int(value)).zfill(0 if zeros.strip("0") else len(zeros))
    return str(value)


def _cells(book: Any, name: str) -> Iterator[tuple[int, Any]]:
    sheet = book[name]
    # Some programs record too small a size, and the rows past it would be dropped.
    sheet.reset_dimensions()
    return enumerate(sheet.iter_rows(), 1)


def _rows(path: Path, name: str, load: Callable[[bool], Any]) -> Iterator[Row]:
    rows, results = _cells(load(False), name), None
    while True:
        with _reading(path):
            number, cells = next(rows, (0, ()))
            if any(cell.data_type == "f" for cell in cells):
                # A formula gives its saved result. One that was never calculated gives itself.
                results = results or _cells(load(True), name)
                saved = next(row for at, row in results if at == number)
                cells = [
                    cell if result.value is None and result.data_type == "n" else result
                    for cell, result in zip(cells, saved, strict=True)
                ]
            row = list(map(_text, cells))
        if not number:
            return
        if "".join(row).strip():
            while not row[-1]:
                row.pop()
            yield number, row


@contextmanager
def open_sheets(path: Path) -> Iterator[list[tuple[str, bool, Iterator[Row]]]]:
    """Each sheet's name, whether it is hidden, and its rows."""
    from openpyxl import load_workbook

    check_archive(path)
    with ExitStack() as files:

        @cache
        def load(results: bool) -> Any:
            file = files.enter_context(path.open("rb"))
            with _reading(path):
                return load_workbook(file, read_only=True, data_only=results, keep_links=False)

        yield [
            (sheet.title, sheet.sheet_state != "visible", _rows(path, sheet.title, load))
            for sheet in load(False).worksheets
        ]
