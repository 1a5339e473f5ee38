"""Plots F1 against speed from a page's first table, so that the two cannot disagree.

python -m scripts.plot PAGE.md OUTPUT.png
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

import typer

from spacy_metaphor.errors import require_extra
from spacy_metaphor.tables import read_text


def _number(cell: str) -> float | None:
    found = re.search(r"\d[\d,.]*", cell)
    return float(found[0].replace(",", "")) if found else None


def read_points(page: str) -> Iterator[tuple[str, float, float | None]]:
    """Each model that has an All-POS score, with its words per second if it was timed."""
    lines = dropwhile(lambda line: not line.startswith("|"), page.splitlines())
    table = takewhile(lambda line: line.startswith("|"), lines)
    header, _, *rows = ([cell.strip(" *") for cell in line.split("|")] for line in table)
    for row in (dict(zip(header, cells, strict=True)) for cells in rows):
        if score := _number(row["All-POS"]):
            yield row["Model"].replace("`", ""), score, _number(row["Words/s"])


def main(page: Path, output: Path) -> None:
    require_extra("train", "Plotting")
    from matplotlib.figure import Figure

    axes = Figure(figsize=(8, 5), layout="constrained").subplots()
    axes.set(xscale="log", xlabel="Words per second on two CPU cores", ylabel="All-POS F1")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.margins(x=0.15, y=0.08)
    for name, score, speed in read_points(read_text(page)):
        if speed:
            axes.plot(speed, score, "o", color="#1f5fa8")
            axes.annotate(name, (speed, score), (0, 6), textcoords="offset points", ha="center")
        else:
            axes.axhline(score, color="0.6", linestyle=":", linewidth=1)
            place = axes.get_yaxis_transform()
            axes.text(0.5, score, name, transform=place, color="0.4", ha="center", va="bottom")
    axes.figure.savefig(output, dpi=110)  # type: ignore[union-attr]


if __name__ == "__main__":
    typer.run(main)
