"""Writes CSV and xlsx as a stream, so that text stays text and no row is lost."""

import csv
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from .saving import replacing
from .workbooks import MAX_SHEET_COLUMNS, MAX_SHEET_ROWS, is_workbook

#: Text of this length always fits a cell, which holds 32,767 UTF-16 units.
MAX_CELL_CHARS = 16_000

_CHOICES = "Choices"
_CUT = " […cut: too long for a cell]"
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")


@dataclass(frozen=True)
class Sheet:
    """A table to write. Cells are strings, numbers, bools or None; `rows` is read once."""

    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    #: The rest is for workbooks, by column name: the width in characters,
    widths: Mapping[str, float] = field(default_factory=dict)
    #: XlsxWriter's format properties, such as {"bold": True},
    styles: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: and the values of a drop-down list.
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)


def _guard(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, so an apostrophe goes first."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def unguard(cell: str) -> str:
    """A cell of a CSV file from `write_table`, without the apostrophe that kept it text."""
    return cell[1:] if cell.startswith("'") and _guard(cell[1:]) == cell else cell


def _write_csv(draft: Path, sheet: Sheet) -> None:
    # Excel needs the mark to read UTF-8, and the quotes where it expects semicolons.
    with draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_guard, sheet.columns))
        writer.writerows(map(_guard, row) for row in sheet.rows)


def _write_row(page: Any, number: int, row: Sequence[Any], style: Any = None) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, bool):
            page.write_boolean(number, column, cell)
        elif isinstance(cell, int | float) and math.isfinite(cell):
            page.write_number(number, column, cell)
        elif cell is not None and (text := str(cell)):
            if len(text) > MAX_CELL_CHARS and len(text.encode("utf-16-le")) > 2 * 32_767:
                text = text[:MAX_CELL_CHARS] + _CUT
            page.write_string(number, column, text, style)


def _source(book: Any, choices: Sequence[str]) -> list[str] | str:
    """A drop-down list holds 255 characters, so a longer one is read from a hidden sheet."""
    if len(",".join(choices)) <= 255:
        return list(choices)
    page = book.get_worksheet_by_name(_CHOICES) or book.add_worksheet(_CHOICES)
    page.hide()
    row = 0 if page.dim_rowmax is None else page.dim_rowmax + 1
    for number, choice in enumerate(choices, row):
        page.write_string(number, 0, choice)
    return f"={_CHOICES}!$A${row + 1}:$A${row + len(choices)}"


def _add_page(book: Any, sheet: Sheet) -> Any:
    stem = re.sub(r"[\[\]:*?/\\'\0-\x1f]", " ", sheet.name)[:26].strip() or "Sheet"
    taken = {page.name.lower() for page in book.worksheets()}
    names = [stem] + [f"{stem} {n}" for n in range(2, len(taken) + 2)]
    page = book.add_worksheet(next(name for name in names if name.lower() not in taken))
    page.freeze_panes(1, 0)
    for column, name in enumerate(sheet.columns):
        style = book.add_format(dict(sheet.styles[name])) if name in sheet.styles else None
        page.set_column(column, column, sheet.widths.get(name, min(len(name) + 5, 40)), style)
        if name in sheet.choices:
            source = _source(book, sheet.choices[name])
            rule = {"validate": "list", "source": source, "error_type": "warning"}
            page.data_validation(1, column, MAX_SHEET_ROWS - 1, column, rule)
    _write_row(page, 0, sheet.columns, book.add_format({"bold": True}))
    return page


def _write_workbook(draft: Path, sheets: Sequence[Sheet]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    book = Workbook(draft, {"constant_memory": True, "tmpdir": draft.parent, "use_zip64": True})
    for sheet in sheets:
        page, number = _add_page(book, sheet), 0
        for row in sheet.rows:
            if number == MAX_SHEET_ROWS - 1:
                page.autofilter(0, 0, number, len(sheet.columns) - 1)
                page, number = _add_page(book, sheet), 0
            number += 1
            _write_row(page, number, row)
        page.autofilter(0, 0, number, len(sheet.columns) - 1)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from error


def write_table(path: Path, *sheets: Sheet) -> None:
    """Write a workbook, or one sheet as CSV, by the suffix. `path` appears whole or not at all.

    Rows past a worksheet's limit go on to "NAME 2", under the same header. Text too long for a
    cell ends with a note that it was cut.
    """
    if is_workbook(path) and any(len(sheet.columns) > MAX_SHEET_COLUMNS for sheet in sheets):
        raise InputError(path, None, f"a sheet holds {MAX_SHEET_COLUMNS:,} columns; write CSV")
    if not is_workbook(path) and len(sheets) != 1:
        raise InputError(path, None, f"CSV holds one table, not {len(sheets)}; write .xlsx")
    with replacing(path) as draft:
        if is_workbook(path):
            _write_workbook(draft, sheets)
        else:
            _write_csv(draft, sheets[0])
