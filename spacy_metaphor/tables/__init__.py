"""The only code that reads and writes CSV and xlsx, and that turns a file's bytes into text."""

from .delimited import Row
from .reading import Table, open_tables, place, read_answer, read_records, read_rows
from .saving import is_untouched, move_into_place, private_folder, replacing
from .text import MAX_CHARS, check_decoded, decode_text, open_text, read_lines, read_text
from .workbooks import is_workbook
from .writing import (
    MAX_CELL_CHARS,
    Sheet,
    unguard,
    write_table,
)

__all__ = [
    "MAX_CELL_CHARS",
    "MAX_CHARS",
    "Row",
    "Sheet",
    "Table",
    "check_decoded",
    "decode_text",
    "is_untouched",
    "is_workbook",
    "move_into_place",
    "open_tables",
    "open_text",
    "place",
    "private_folder",
    "read_answer",
    "read_lines",
    "read_records",
    "read_rows",
    "read_text",
    "replacing",
    "unguard",
    "write_table",
]
