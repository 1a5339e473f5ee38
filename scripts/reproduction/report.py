"""Writes our figures beside the paper's, as Markdown, JSON and a plot."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from spacy_metaphor import scoring
from spacy_metaphor.errors import MetaphorError

from .._markdown import format_table
from .runs import Runs


def _columns(result: dict[str, Any]) -> list[np.ndarray]:
    return [np.array(result[key]) for key in ("gold", "labels", "sentences")]


def _summarise(results: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Means over the seeds, in per cent, with bootstrap samples of the mean F1."""
    rates = [scoring.prf(*_columns(result)[:2]) for result in results]
    samples = np.mean([scoring.resampled_prf(*_columns(r))["f"] for r in results], axis=0)
    return {
        **{key: 100 * float(np.mean([rate[key] for rate in rates])) for key in "prf"},
        "f_by_seed": [100 * rate["f"] for rate in rates],
        "samples": 100 * samples,
    }


def collect(runs: Runs, seeds: int, numbers: Sequence[int] = ()) -> dict[str, Any]:
    """Every figure of the tables in `numbers`, or of all. Runs whatever has not been run."""
    known = [1, *runs.plan["tables"]]
    if unknown := set(numbers) - set(known):
        raise MetaphorError(f"There is no table {min(unknown)}. Choose from {known}.")
    numbers = numbers or known
    figures: dict[str, Any] = {"format": 1, "seeds": seeds, "vectors": runs.vectors, "tables": []}
    summaries: dict[str, Any] = {}
    papers: dict[str, Any] = {}
    for number, table in runs.plan["tables"].items():
        if number not in numbers:
            continue
        rows = []
        for row in table["rows"]:
            paper = dict(zip("frp", np.atleast_1d(row["paper"]).tolist()[::-1], strict=False))
            rows.append({"label": row["label"], "paper": paper})
            if name := row.get("model"):
                if name not in summaries:
                    summaries[name] = _summarise([runs.result(name, s) for s in range(seeds)])
                if name not in papers or len(paper) > len(papers[name]):
                    papers[name] = paper
                ours = dict(summaries[name])
                rows[-1]["ours"] = ours | {"f_interval": scoring.central_95(ours["samples"])}
                del rows[-1]["ours"]["samples"]
        figures["tables"].append({"number": number, "title": table["title"], "rows": rows})
    figures["findings"] = [
        {
            "label": label,
            "paper": papers[new]["f"] - papers[old]["f"],
            "ours": summaries[new]["f"] - summaries[old]["f"],
            "interval": scoring.central_95(summaries[new]["samples"] - summaries[old]["samples"]),
        }
        for label, old, new in runs.plan["findings"]
        if old in summaries and new in summaries
    ]
    if 1 in numbers:
        figures["concreteness"] = {"paper": runs.plan["concreteness"], "ours": runs.count_ratings()}
    return figures


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return f"### {title}\n\n{format_table([header, *rows])}"


def _cells(row: dict[str, Any], keys: str) -> list[str]:
    cells = [row["label"], *(str(row["paper"].get(key, "")) for key in keys)]
    if "ours" not in row:
        return cells + [""] * (len(keys) + 1)
    ours = row["ours"]
    cells += [f"{ours[key]:.1f}" for key in keys]
    if len(ours["f_by_seed"]) > 1:
        cells[-1] += f" ± {np.std(ours['f_by_seed'], ddof=1):.1f}"
    return [*cells, "{:.1f} to {:.1f}".format(*ours["f_interval"])]


def markdown(figures: dict[str, Any]) -> str:
    seeds = "One seed."
    if figures["seeds"] > 1:
        seeds = f"Means of {figures['seeds']} seeds, ± their standard deviation."
    parts = [
        f"Vectors: `{figures['vectors']}`. {seeds} Intervals come from resampling test sentences.\n"
    ]
    if counts := figures.get("concreteness"):
        bands = enumerate(zip(counts["paper"], counts["ours"], strict=True), 1)
        rows = [[f"{low} to {low + 1}", f"{a:,}", f"{b:,}"] for low, (a, b) in bands]
        parts.append(_table("Table 1: Tokens by concreteness", ["Rating", "Paper", "Ours"], rows))
    for table in figures["tables"]:
        keys = "prf" if any("p" in row["paper"] for row in table["rows"]) else "f"
        names = ["P", "R", "F1"][-len(keys) :]
        header = ["Model", *(f"Paper {name}" for name in names), *names, "95% interval"]
        rows = [_cells(row, keys) for row in table["rows"]]
        parts.append(_table(f"Table {table['number']}: {table['title']}", header, rows))
    if rows := [
        [f["label"], f"{f['paper']:+.1f}", f"{f['ours']:+.1f}"]
        + ["{:+.1f} to {:+.1f}".format(*f["interval"])]
        for f in figures["findings"]
    ]:
        parts.append(_table("Changes in F1", ["Change", "Paper", "Ours", "95% interval"], rows))
    return "\n".join(parts)


def plot(tables: Sequence[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    groups = [[row for row in table["rows"] if "ours" in row] for table in tables]
    heights = [len(rows) for rows in groups]
    figure = Figure(figsize=(8, 1 + 0.2 * sum(heights) + 0.4 * len(tables)), layout="constrained")
    panels = figure.subplots(len(tables), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, table, rows in zip(panels, tables, groups, strict=True):
        places = range(len(rows))
        axes.plot([row["paper"]["f"] for row in rows], places, "x", color="#555", label="Paper")
        axes.hlines(places, *np.transpose([row["ours"]["f_interval"] for row in rows]))
        axes.plot([row["ours"]["f"] for row in rows], places, "o", label="Ours, 95% interval")
        axes.set_yticks(places, [row["label"] for row in rows], fontsize=8)
        axes.set_ylim(len(rows) - 0.4, -0.6)
        axes.set_title(f"Table {table['number']}: {table['title']}", loc="left", fontsize=10)
        axes.grid(axis="x", alpha=0.3)
    panels[-1].set_xlabel("All-POS F1")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    figure.savefig(path, dpi=100)


def write_report(figures: dict[str, Any], path: Path) -> None:
    """Write the Markdown to `path`, and the JSON and the plot beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(path.with_suffix(".json"), figures)
    text = markdown(figures)
    if figures["tables"]:
        plot(figures["tables"], picture := path.with_suffix(".png"))
        text += f"\n![Our F1 beside the paper's]({picture.name})\n"
    path.write_text(text, encoding="utf8")
