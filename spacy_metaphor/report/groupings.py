"""Turns the names given to `--by` into ways to sort documents into groups."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from ..errors import MetaphorError
from ..text.wordforms import fold
from .dates import ORDERS, PERIODS, DateColumn, readings

BLANK, NO_DATE = "(blank)", "(no date)"
_DATE_NAME = re.compile("(^|[^a-z])(date|fecha|time|created|posted|published|year|año)")


#: Of a grouping's groups, this many are counted apart. Smaller ones are counted together.
MAX_GROUPS = 5000
#: Longer cells are prose, which makes no group and needs no keeping.
_MAX_CELL_CHARS = 300


class By(NamedTuple):
    """The options that say how to group."""

    names: Sequence[str] = ()
    date_column: str | None = None
    date_order: str | None = None


class Document(NamedTuple):
    id: str
    meta: dict[str, str]


def cells_of(meta: Mapping[str, Any]) -> dict[str, str]:
    return {
        str(name): "" if value is None else " ".join(str(value)[:_MAX_CELL_CHARS].split())
        for name, value in meta.items()
    }


class Label(NamedTuple):
    """A group's name and, if it is a period, its place in time."""

    name: str
    position: int | None = None


@dataclass(frozen=True)
class Grouping:
    name: str
    label: Callable[[Document], Label]
    notes: tuple[str, ...] = ()


class _Columns:
    """The documents' columns. Names that differ only in case or accents are the same column."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = documents
        self.spellings: dict[str, list[str]] = {}
        for name in dict.fromkeys(name for document in documents for name in document.meta):
            self.spellings.setdefault(fold(name), []).append(name)

    def __contains__(self, name: str) -> bool:
        return fold(name) in self.spellings

    def cell(self, name: str) -> Callable[[Document], str]:
        if name not in self:
            raise MetaphorError(f"There is no column {name!r}. {self.listing()}")
        names = sorted(self.spellings[fold(name)], key=lambda other: other != name)
        return lambda document: next((document.meta[n] for n in names if n in document.meta), "")

    def listing(self) -> str:
        names = ", ".join(repr(names[0]) for names in islice(self.spellings.values(), 50))
        return f"The columns are: {names}." if names else "These texts have no other columns."

    def holds_dates(self, name: str) -> bool:
        """Whether most cells give a day, or all give a month or year.

        Bare numbers count only under a name such as "date" or "createdAt".
        """
        named = bool(_DATE_NAME.search(fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))))
        found = [
            readings(cell) if named or not re.fullmatch(r"\d+([.,]\d+)?", cell) else {}
            for cell in islice(filter(None, map(self.cell(name), self.documents)), 500)
        ]
        days = sum(any(date.day for date in dates.values()) for dates in found)
        return bool(found) and (all(found) or 2 * days > len(found))

    def only_date_column(self, purpose: str) -> str:
        found = [names[0] for names in self.spellings.values() if self.holds_dates(names[0])]
        found = [name for name in found if fold(name) in ("date", "fecha")] or found
        if len(found) == 1:
            return found[0]
        problem = f"{' and '.join(map(repr, found))} hold dates" if found else "none was found"
        raise MetaphorError(
            f"Grouping by {purpose} needs one column of dates, but {problem}. "
            f"Name it with --date-column. {self.listing()}"
        )


def _by_date(columns: _Columns, column: str, period: str | None, order: str | None) -> Grouping:
    cell = columns.cell(column)
    dates = DateColumn(column, ((doc.id, cell(doc)) for doc in columns.documents), order)
    name = period or dates.fitting_period()

    def label(document: Document) -> Label:
        return Label(*dates.period(document.id, cell(document), name) or [NO_DATE])

    notes = [f"Dates come from the column “{column}”."]
    if len(dates.proofs) == 1:
        notes += [f"They have the {ORDERS[o]}, as “{c}” shows." for o, c in dates.proofs.items()]
    if dates.unread:
        notes.append(
            f"{dates.unread:,} could not be read, such as “{dates.unread_example[:40]}”; "
            f"those texts are under {NO_DATE}."
        )
    title = name if period or fold(column) == name else f"{column} ({name})"
    return Grouping(title, label, tuple(notes))


def _by_cell(columns: _Columns, name: str) -> Grouping:
    """Values that differ only in letter case are one group, under the commonest spelling."""
    cell = columns.cell(name)
    first: dict[str, str] = {}
    labels = {
        value: first.setdefault(normalize("NFKC", value).casefold(), value)
        for value, _ in Counter(map(cell, columns.documents)).most_common()
    }
    merged = (
        f"“{value}” counts as “{label}”." for value, label in labels.items() if value != label
    )
    notes = tuple(f"Letter case is ignored: {example}" for example in islice(merged, 1))
    return Grouping(name, lambda document: Label(labels[cell(document)] or BLANK), notes)


def _grouping(name: str, columns: _Columns, date_column: str | None, order: str | None) -> Grouping:
    key = fold(name)
    period = key if key in PERIODS else None
    if (period or key == "date") and (date_column or name not in columns):
        return _by_date(columns, date_column or columns.only_date_column(key), period, order)
    if name in columns and (fold(date_column or "") == key or columns.holds_dates(name)):
        return _by_date(columns, name, period, order)
    if key == "id" and name not in columns:
        return Grouping("id", lambda document: Label(" ".join(document.id.split()) or BLANK))
    return _by_cell(columns, name)


def find_groupings(
    documents: Iterable[Document],
    by: Sequence[str],
    date_column: str | None = None,
    date_order: str | None = None,
) -> list[Grouping]:
    """A grouping for each name, and one that crosses them all. `documents` is read repeatedly."""
    if date_order not in (None, *ORDERS):
        raise MetaphorError(f"--date-order must be dmy, mdy or ymd, not {date_order!r}.")
    columns = _Columns(documents)
    # Families and topics cross with every grouping, so they matter only as columns' names.
    names = [
        name
        for name in dict.fromkeys(by)
        if fold(name) not in ("family", "topic") or name in columns
    ]
    single = [_grouping(name, columns, date_column, date_order) for name in names]
    if len(single) < 2:
        return single

    def label(document: Document) -> Label:
        return Label(" × ".join(grouping.label(document).name for grouping in single))

    return [*single, Grouping(" × ".join(grouping.name for grouping in single), label)]


@dataclass
class Split:
    """The groups of one grouping in order, and the number of each document's group."""

    name: str
    names: list[str]
    #: For periods, their places in time.
    positions: list[int | None]
    notes: list[str]
    of: Any

    def __post_init__(self) -> None:
        self.of = np.asarray(self.of)


def _natural_order(label: Label) -> tuple[bool, int, list[tuple[int, str]]]:
    parts = re.findall(r"([0-9]{1,18})|([^0-9]+)", label.name.casefold())
    words = [(int(digits) if digits else 10**18, letters) for digits, letters in parts]
    return label.name.startswith("("), label.position or 0, words


def make_splits(documents: Iterable[Document], words: Iterable[int], by: By) -> Iterator[Split]:
    for grouping in find_groupings(documents, *by):
        labels, sizes = list(map(grouping.label, documents)), Counter[Label]()
        for label, count in zip(labels, words, strict=True):
            sizes[label] += count
        groups = sorted((label for label, _ in sizes.most_common(MAX_GROUPS)), key=_natural_order)
        numbers, notes = {label: n for n, label in enumerate(groups)}, [*grouping.notes]
        if len(sizes) > MAX_GROUPS:
            groups.append(Label(f"({len(sizes) - MAX_GROUPS:,} smaller groups)"))
            notes.append(f"Groups past the largest {MAX_GROUPS:,} are counted together.")
        of = [numbers.get(label, MAX_GROUPS) for label in labels]
        yield Split(
            grouping.name, [g.name for g in groups], [g.position for g in groups], notes, of
        )
