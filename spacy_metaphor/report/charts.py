"""Geometry for the page's charts. Coordinates are percentages, so a chart fits any screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from .findings import Group
from .rates import Rate

_MAX_DATE_LABELS = 5


def axis_top(rates: Sequence[Rate]) -> float:
    """A round number above the rates. One very wide interval does not flatten all the rest."""
    highest = max((rate.value for rate in rates), default=0)
    top = min(max((rate.high or rate.value for rate in rates), default=0), 1.6 * highest) or 1
    step = 10 ** floor(log10(top))
    step *= 0.2 if top < 2 * step else 1
    return ceil(top / step) * step


def percent(value: float | None, top: float) -> float:
    return round(min(100 * (value or 0) / top, 100), 2)


@dataclass(frozen=True)
class Timeline:
    """Where periods lie along a chart. Periods without texts leave a gap."""

    groups: Sequence[Group]

    @property
    def xs(self) -> list[float]:
        positions = [group.position or 0 for group in self.groups]
        span = positions[-1] - positions[0]
        return [round(4 + 92 * (position - positions[0]) / span, 2) for position in positions]

    def labels(self) -> list[tuple[float, str]]:
        labels: list[tuple[float, str]] = []
        room = 88 / (_MAX_DATE_LABELS - 1) * min(1, len(self.groups[0].name) / 7)
        for x, group in zip(self.xs, self.groups, strict=True):
            if not labels or x - labels[-1][0] >= room:
                labels.append((x, group.name))
        return labels

    def paths(self, rates: Sequence[Rate], top: float) -> dict[str, str]:
        """SVG path data for the line, its points and their intervals."""

        def y(value: float | None) -> str:
            return f"{100 - percent(value, top):.1f}"

        points = list(zip(self.xs, rates, strict=True))
        return {
            "spans": "".join(f"M{x} {y(r.low)}V{y(r.high)}" for x, r in points if r.high),
            "line": "M" + "L".join(f"{x} {y(rate.value)}" for x, rate in points),
            "dots": "".join(f"M{x} {y(rate.value)}h0" for x, rate in points),
        }
