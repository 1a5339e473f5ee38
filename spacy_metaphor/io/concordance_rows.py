"""Finds the rows of a concordance, however a person has rearranged it, and reads their cells."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from .. import schema
from ..errors import InputError
from ..tables import Table, open_tables, unguard
from .concordance import MARKED, PREFIX, heading_key, own_columns

#: What format 1 called its own. A column such as "topic" was the user's there.
_FORMAT_1 = {
    *("left", "word", "right", "metaphor", "lemma", "pos", "score", "basic_sense"),
    *("contextual_sense", "family", "id", "document", "start", "words", "lang", "near"),
    *("format", "part", "parts", "text"),
}
#: A table with most of these holds lines.
_LINE = {"left", "right", "metaphor", "start", "document"}
_TITLE_ROWS = 50
_SENSE = re.compile(r"(.*) \[(\S+) (\w+)\]", re.DOTALL)
_NUMBER = re.compile(r"-?\d+([.,]\d+)?([eE][-+]?\d\d?)?")


class Layout:
    """Which of a table's columns are ours, and which the user's."""

    def __init__(self, table: Table, header: list[str], names: set[str]) -> None:
        keys = names & set(map(heading_key, header))
        layers = (layer for layer, column in MARKED.items() if column in keys)
        names = names & own_columns(layers, "parts" in keys)
        self.table, self.header = table, header
        self.labels = {key: each.labels for key, each in schema.shown("span").items()}
        self.own = {name: i for i, cell in enumerate(header) if (name := cell.lower()) in names}
        for i, cell in enumerate(header):
            if (name := heading_key(cell)) in names:
                self.own.setdefault(name, i)
        others = ((i, cell) for i, cell in enumerate(header) if i not in self.own.values())
        self.theirs = {cell.removeprefix(PREFIX): i for i, cell in others if cell}


class Row(NamedTuple):
    layout: Layout
    number: int
    cells: tuple[str, ...]

    def raw(self, column: str) -> str:
        return self.cells[self.layout.own[column]] if column in self.layout.own else ""

    def get(self, column: str) -> str:
        return self.raw(column).strip()

    def theirs(self) -> dict[str, str]:
        return {name: self.cells[i] for name, i in self.layout.theirs.items() if self.cells[i]}

    def error(self, cause: str) -> InputError:
        return self.layout.table.error(self.number, cause)

    def numeric(self, column: str) -> float | None:
        if (cell := self.get(column)) and not _NUMBER.fullmatch(cell):
            raise self.error(f"{column} is {cell!r}, which is not a number")
        return float(cell.replace(",", ".")) if cell else None

    def whole(self, column: str) -> int:
        value = self.numeric(column)
        if value is None or value % 1 or value < 0:
            raise self.error(f"the column {column} needs a whole number")
        return int(value)

    def value(self, column: str, kind: type, lang: str) -> Any:
        """A detail of the row's mark, or None."""
        if not (cell := self.get(column)):
            return None
        labels = self.layout.labels.get(column, ())
        if kind is float:
            # A spreadsheet in some languages takes 1.234 for a thousand and more.
            number = self.numeric(column) or 0.0
            if labels and not float(labels[0]) <= number <= float(labels[-1]):
                raise self.error(f"{column} is {cell!r}; it runs from {labels[0]} to {labels[-1]}")
            return number
        if kind is dict:
            sense = _SENSE.fullmatch(cell)
            definition, id, lang = sense.groups() if sense else (cell, cell, lang)
            return {"id": id, "definition": definition, "lang": lang}
        if kind is str:
            return next((label for label in labels if label.lower() == cell.lower()), cell)
        try:
            if type(value := json.loads(cell.lower() if kind is bool else cell)) is kind:
                return value
        except ValueError:
            pass
        raise self.error(f"{column} is {cell!r}, which is not a {kind.__name__}")


def _find_layout(table: Table, names: set[str], wanted: set[str]) -> Layout | None:
    """None for a table with none of the `wanted` columns, such as a user's pivot table."""
    for number, cells in islice(table.good_rows(), _TITLE_ROWS):
        layout = Layout(table, [cell.strip() for cell in cells], names)
        own, headings = layout.own.keys(), [cell.lower() for cell in layout.header]
        if "document" in own and own & {"parts", *MARKED.values()}:
            if twice := [name for name in own if headings.count(name) > 1]:
                raise table.error(number, f"two columns are called {twice[0]}; rename one")
            return layout if own & wanted else None
        if "parts" not in wanted and len(_LINE & set(map(heading_key, cells))) > 2:
            cause = "this table needs the columns document, and word or expression"
            raise table.error(number, f"{cause}; give them back their headings")
    return None


def read_rows(path: Path, version: int, documents: bool, found: list[Layout]) -> Iterator[Row]:
    """The documents' own rows, or else the others. Their tables' layouts are added to `found`."""
    names = _FORMAT_1 if version == 1 else own_columns()
    wanted = {"parts"} if documents else set(MARKED.values())
    shared: dict[str, str] = {}
    with open_tables(path, names=["document"]) as tables:
        for table in tables:
            if not (layout := _find_layout(table, names, wanted)):
                continue
            found.append(layout)
            places = [str(i) if cell else "" for i, cell in enumerate(layout.header)]
            for number, values in table.records(places):
                cells = [values[place] if place else "" for place in places]
                if table.sheet is None:
                    cells = list(map(unguard, cells))
                if not documents:  # Hundreds of thousands are held, and most of their cells recur.
                    cells = [shared.setdefault(c, c) if len(c) < 30 else c for c in cells]
                if bool((row := Row(layout, number, tuple(cells))).get("parts")) == documents:
                    yield row
    if not found:
        cause = "this is not a whole concordance from `spacy-metaphor tag`: no table has"
        raise InputError(path, None, f"{cause} the columns document and {max(wanted)}")
