"""Writes the manual's tables and its plot from docs/figures.yml."""

import json
import re
from pathlib import Path
from typing import Any

import srsly

from ._markdown import Table, format_table

ROOT = Path(__file__).parents[1]
_DATA = ROOT / "docs/figures.yml"
_PLACE = re.compile(r"^(<!-- figures: (\S+) -->\n)(?:\|.*\n)*", re.MULTILINE)


def read_figures() -> dict[str, Table]:
    return srsly.read_yaml(_DATA)  # type: ignore[return-value]


def update_figures(tables: dict[str, Table]) -> None:
    """Put newly measured tables in the data file, in place of their namesakes, and on the pages."""
    text = _DATA.read_text("utf-8")
    for name, table in tables.items():
        rows = "".join(f"  - {json.dumps(list(row), ensure_ascii=False)}\n" for row in table)
        old = re.search(rf"^{name}:\n(?:  .*\n)*", text, re.MULTILINE)
        text = text.replace(old[0], f"{name}:\n{rows}") if old else f"{text}\n{name}:\n{rows}"
        print(format_table(table))
    _DATA.write_text(text, "utf-8")
    main()


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def fill(page: str, figures: dict[str, Table]) -> str:
    """The page, with the current table under each marker."""
    return _PLACE.sub(lambda place: place[1] + format_table(figures[place[2]]), page)


def plot(table: Table) -> Any:
    """All-POS F1 against speed. A model that was not timed is a line."""
    from matplotlib.figure import Figure

    axes = Figure(figsize=(8, 5), layout="constrained").subplots()
    axes.set(xscale="log", xlabel="Words per second on two CPU cores", ylabel="All-POS F1")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.margins(x=0.15, y=0.08)
    for row in (dict(zip(table[0], cells, strict=True)) for cells in table[1:]):
        name, score, speed = row["Model"].strip("*`"), row["All-POS"], row["Words/s"]
        score = score[0] if isinstance(score, list) else score
        if score and speed:
            axes.plot(speed, score, "o", color="#1f5fa8")
            axes.annotate(name, (speed, score), (0, 6), textcoords="offset points", ha="center")
        elif score:
            axes.axhline(score, color="0.6", linestyle=":", linewidth=1)
            place = axes.get_yaxis_transform()
            axes.text(0.5, score, name, transform=place, color="0.4", ha="center", va="bottom")
    return axes.figure


def main() -> None:
    figures = read_figures()
    for page in pages():
        page.write_text(fill(page.read_text("utf-8"), figures), "utf-8")
    # The image names its data, so that it is drawn again only when they change.
    image, data = ROOT / "docs/images/results.png", srsly.json_dumps(figures["english"])
    if data.encode() not in image.read_bytes():
        plot(figures["english"]).savefig(image, dpi=110, metadata={"Description": data})
