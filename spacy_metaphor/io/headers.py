"""Finds the header of a table as people and survey tools save it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, count

from .columns import PHRASE, PROSE, wanted, wordiness

_MAX_TITLE_ROWS = 20
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId""")


def column(rows: Iterable[list[str]], i: int) -> list[str]:
    return [row[i] for row in rows if i < len(row)]


def find_header(rows: list[tuple[int, list[str]]], text_column: str | None) -> int:
    """Which of a table's first rows is its header. Those above it are titles and comments."""
    cells = [row for _, row in rows]
    filled = [{i for i, cell in enumerate(row) if cell.strip()} for row in cells]
    counts = Counter(chain(*filled))
    body = filled[len(filled) // 2 :]
    usual = {i for i, n in Counter(chain(*body)).items() if 2 * n > len(body)}
    top = range(min(len(rows), _MAX_TITLE_ROWS))
    if len(counts) > 1:
        # A header fills the usual columns, except that an index column may have no name.
        full = (n for n in top if usual - {min(counts)} <= filled[n] and len(filled[n]) > 1)
        header = next(full, 0)
    else:
        # In one column, only a # or a gap above a short name tells a title from the header.
        header = next((n for n in top if not "".join(cells[n]).startswith("#")), 0)
        (above, _), (below, name) = rows[header], rows[min(header + 1, len(rows) - 1)]
        if len(rows) > 2 and below > above + 1 and rows[-1][0] - below < 2 * (len(rows) - 2):
            header += bool(re.fullmatch(r"\w+( \w+)?", "".join(name).strip()))
    for n in top:
        for i, cell in enumerate(cells[n]):
            # Further down, "text" may be a value, as in a column of post types.
            if cell.strip().lower() in wanted(text_column) and (
                text_column
                or n == header
                or (len(filled[n]) == len(counts) == 1 and n < 4)
                or wordiness(column(cells[n + 1 :], i)) >= PHRASE
            ):
                return n
    return header


def name_columns(header: list[str], width: int) -> list[str]:
    names: dict[str, None] = {}
    for i, cell in enumerate(header + [""] * (width - len(header)), 1):
        name = cell.strip() or f"column {i}"
        tries = chain([name], (f"{name} ({n})" for n in count(2)))
        names[next(name for name in tries if name not in names)] = None
    return list(names)


def is_data(header: list[str], text: int) -> bool:
    """Whether a would-be header is the first row of a table that has none."""
    name = header[text].strip() if text < len(header) else ""
    if name.endswith(("?", ":")):  # A survey's question.
        return False
    numbers = any(re.fullmatch(r"\d[\d\s/.:T-]*", cell.strip()) for cell in header)
    return not name or wordiness([name]) >= (2 if numbers or name[-1] in ".!" else PROSE)


def is_subheader(header: list[str], row: list[str]) -> bool:
    """Whether a row just under the header is more of it, as Qualtrics and SurveyMonkey write."""
    for name, cell in zip(header, map(str.strip, row), strict=False):
        spelt_out = " " in cell and cell.replace(" ", "").lower() == "".join(name.lower().split())
        if (
            (spelt_out and cell != name.strip())
            or cell == "Open-Ended Response"
            or _IMPORT_ID.match(cell)
        ):
            return True
    return False
