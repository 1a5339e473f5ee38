"""Geometry for the page's charts. Widths are percentages, so a chart fits any screen."""

from collections.abc import Iterable, Sequence
from math import ceil, floor, log10

from .findings import Figure, Group


def axis_top(figures: Iterable[Figure]) -> float:
    """A round number above the rates. One very wide interval does not flatten all the rest."""
    rates = [rate for each in figures for rate in (each.rate, each.corrected) if rate]
    highest = max((rate.value for rate in rates), default=0)
    top = min(max((rate.high or rate.value for rate in rates), default=0), 1.8 * highest) or 1
    step = 10 ** floor(log10(top))
    step *= 0.2 if top < 2 * step else 1
    return ceil(top / step) * step


def scaled(value: float, top: float, length: float = 100) -> float:
    return round(min(value / top, 1) * length, 2)


def places(periods: Sequence[Group]) -> list[float]:
    """Where periods lie along a chart. Periods without texts leave a gap."""
    positions = [period.position or 0 for period in periods]
    span = positions[-1] - positions[0]
    return [round(12 + 84 * (position - positions[0]) / span, 2) for position in positions]


def ticks(periods: Sequence[Group], letters: int) -> list[tuple[float, str]]:
    """The places and names of the periods that fit along an axis of so many letters."""
    (*others, last), room = zip(places(periods), periods, strict=True), 100 / letters
    room *= 1.5 * len(periods[0].name) + 1
    found: list[tuple[float, str]] = []
    for x, period in others:
        if not found or x - found[-1][0] >= room and last[0] - x >= room:
            found.append((x, period.name))
    return [*found, (last[0], last[1].name)]
