"""Reads dates as people spell them, and never guesses their order.

A language's `dates.json` has its folded "months", "weekdays" and the "fillers" between them.
"""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

from ..errors import MetaphorError
from ..lang import languages, resource
from ..text.wordforms import fold

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
PERIODS = ("year", "quarter", "month", "week", "day")
_TIME = re.compile(
    r"t?(?<!\d)\d\d?:\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?\s?m\b\.?|h\b)?"
    r"\s*(z\b|utc|[a-z]{1,3}[sdem]t\b)?\s*([+-]\d\d(:?\d\d)?)?"
)


class Day(NamedTuple):
    """A date. Its day, or its month and day, are 0 if the cell did not give them."""

    year: int
    month: int = 0
    day: int = 0

    @property
    def start(self) -> date:
        return date(self.year, self.month or 1, self.day or 1)

    def period(self, name: str) -> tuple[str, int] | None:
        """The label and serial number of the period that holds it, if it is precise enough."""
        if name == "year":
            return str(self.year), self.year
        if name == "quarter" and self.month:
            quarter = (self.month + 2) // 3
            return f"{self.year} Q{quarter}", self.year * 4 + quarter
        if name == "month" and self.month:
            return f"{self.year}-{self.month:02}", self.year * 12 + self.month
        if name == "week" and self.day:
            year, week, _ = self.start.isocalendar()
            return f"{year}-W{week:02}", (self.start.toordinal() - 1) // 7
        return (self.start.isoformat(), self.start.toordinal()) if self.day else None


def _shortened(names: str) -> list[str]:
    return [name[:length] for name in re.split("[ /]", names) for length in (3, 4, 5, None)]


@cache
def _words() -> tuple[dict[str, int], set[str]]:
    """Each month's number, and the words to skip. A table's dates may be in any language."""
    months, skipped = dict[str, int](), set[str]()
    for path in filter(None, (resource(lang, "dates.json") for lang in languages())):
        data = json.loads(path.read_bytes())
        for number, names in enumerate(data["months"].split(), 1):
            months |= dict.fromkeys(_shortened(names), number)
        skipped.update(_shortened(data["weekdays"]), data["fillers"].split())
    return months, skipped


def _parse(text: str, *formats: str) -> Day | None:
    # Told that the day comes first, dateutil and dateparser still read 03/25/2024 as March, and
    # the slip "32 May 21" as a day in 2032. Only strict formats can prove or refuse an order.
    for each in formats:
        with suppress(ValueError):
            found = datetime.strptime(text, each)
            return Day(*found.timetuple()[: each.count("%")]) if found.year >= 1000 else None
    return None


def _from_number(digits: str) -> Day | None:
    if len(digits) == 4:
        return Day(int(digits)) if 1500 <= int(digits) <= 2100 else None
    if len(digits) == 5:  # Excel's
        return Day(*(date(1899, 12, 30) + timedelta(days=int(digits))).timetuple()[:3])
    if len(digits) in (10, 13):  # Unix's
        return Day(*(date(1970, 1, 1) + timedelta(seconds=int(digits[:10]))).timetuple()[:3])
    return _parse(digits[:8], "%Y%m%d") if len(digits) in (8, 14) else None


def _candidates(text: str) -> dict[str, Day | None]:
    if number := re.fullmatch(r"([0-9]{4}|[0-9]{5,})(?:[.,]0+|(?<=[0-9]{5})[.,][0-9]+)?", text):
        return {"": _from_number(number[1])}
    months, skipped = _words()
    numbers = " ".join(re.findall("[0-9]+", text))
    names = [
        name for name in re.findall(r"[^\W\d_]+", text) if name in months or name not in skipped
    ]
    if names[1:] and names[0] in skipped:  # A weekday that looks like a month, as "mar" does.
        del names[0]
    if names[1:] or (names and names[0] not in months):
        return {}
    if names:
        return {
            "": _parse(f"{months[names[0]]} {numbers}", "%m %Y", "%m %Y %d", "%m %d %Y", "%m %d %y")
        }
    if day := _parse(numbers, "%Y %m %d", "%Y %m", "%m %Y"):
        return {"": day}
    formats = {order: "%" + " %".join(order) for order in ORDERS}
    return {order: _parse(numbers, f, f.replace("y", "Y")) for order, f in formats.items()}


@lru_cache(maxsize=1 << 13)
def _readings(text: str) -> dict[str, Day]:
    return {order: day for order, day in _candidates(text).items() if day}


def readings(cell: str) -> dict[str, Day]:
    """What a cell can mean, by order ("" if its spelling fixes the order). Empty if no date."""
    return _readings(_TIME.sub(" ", fold(cell)).strip()) if len(cell) < 80 else {}


class DateColumn:
    """A column of dates, whose order is the one given or else the one that its cells prove."""

    def __init__(self, name: str, cells: Iterable[tuple[str, str]], order: str | None) -> None:
        """`cells` holds each document's id and cell."""
        self.name, self.unread, self.unread_example = name, 0, ""
        self._given = order
        #: For each order, a cell that can be read in no other.
        self.proofs: dict[str, str] = {}
        #: The most parts (year, month, day) that a cell has.
        self.precision = 0
        self._may_start_with_year = True
        first, last = date.max, date.min
        for id_, cell in cells:
            if found := self._readings(cell):
                if "" not in found:
                    self._learn_order(id_, cell, found)
                day = found.get(order or "") or next(iter(found.values()))
                first, last = min(first, day.start), max(last, day.start)
                self.precision = max(self.precision, sum(map(bool, day)))
            elif cell:
                self.unread, self.unread_example = self.unread + 1, self.unread_example or cell
        if not self.precision:
            example = f", such as {self.unread_example[:40]!r}," if self.unread else ""
            raise MetaphorError(
                f"The values in the column {name!r}{example} are not dates. Name the column "
                "of dates with --date-column, or write them like 2024-03-31."
            )
        self._days_covered = (last - first).days
        self._orders = set(self.proofs) or {"dmy", "mdy"}
        self._orders |= {"ymd"} if self._may_start_with_year else set()
        self._orders = {order} if order else self._orders

    def _readings(self, cell: str) -> dict[str, Day]:
        found = readings(cell)
        return {} if list(found) == ["ymd"] and self._given in ("dmy", "mdy") else found

    def _learn_order(self, id_: str, cell: str, found: dict[str, Day]) -> None:
        if self._given and self._given not in found:
            raise MetaphorError(
                f"{self._where(id_, cell)} is not a date with the {ORDERS[self._given]}. "
                "Correct it, or change --date-order."
            )
        year_last = [order for order in found if order != "ymd"]
        # This proves nothing: a slip such as 31/02/21 is a date with the year first, too.
        if not year_last and not self._given:
            raise MetaphorError(
                f"{self._where(id_, cell)} is a date only if the year comes first. "
                "Say what the order is with --date-order dmy, mdy or ymd."
            )
        if len(year_last) == 1 and not self._given:
            self.proofs.setdefault(year_last[0], cell)
        # People write the year first in 21-03-04, but hardly in 21/03/04.
        self._may_start_with_year &= "ymd" in found and "-" in cell[:3]

    def _where(self, id_: str, cell: str) -> str:
        return f"In the column {self.name!r} of the text {id_!r}, {cell!r}"

    def fitting_period(self) -> str:
        """The period that gives a readable number of points."""
        if self.precision < 3:
            return "year" if self.precision == 1 else "month"
        if self._days_covered > 4 * 365:
            return "year"
        if self._days_covered > 2 * 365:
            return "quarter"
        return "month" if self._days_covered > 60 else "day"

    def period(self, id_: str, cell: str, name: str) -> tuple[str, int] | None:
        """The period that holds a cell's date. It is an error if the order would change that."""
        found = self._readings(cell)
        possible = {order: day for order, day in found.items() if order in self._orders} or found
        periods = {day.period(name) for day in possible.values()}
        if len(periods) <= 1:
            return periods.pop() if periods else None
        meanings = " or ".join(f"{day.start.day} {day.start:%B %Y}" for day in possible.values())
        advice = " or ".join(f"--date-order {order} ({ORDERS[order]})" for order in possible)
        advice = f"Say which with {advice}."
        if len(self.proofs) > 1:
            both = " and ".join(map(repr, self.proofs.values()))
            advice = f"The column mixes orders, as in {both}. Write the dates like 2024-03-31."
        raise MetaphorError(f"{self._where(id_, cell)} could be {meanings}. {advice}")
