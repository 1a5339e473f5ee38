"""Draws the paper's Figures 2 to 5 from the summaries of an experiment."""

import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .results import Summary

#: The bars of one condition: each one's name, and the rates and key that give its height.
_Bars = list[tuple[str, Summary, str]]


def _draw(
    path: Path,
    summaries: Sequence[Summary],
    bars: Callable[[Summary], _Bars],
    axis: str,
    label: str,
) -> None:
    """A panel for each split, and a colour for each condition."""
    splits, conditions = ([*{s[key]: 0 for s in summaries}] for key in ("split", "condition"))
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    panels = figure.subplots(1, len(splits), sharey=True, squeeze=False)[0]
    width = 0.8 / len(conditions)
    for panel, split in zip(panels, splits, strict=True):
        for number, condition in enumerate(conditions):
            own = (s for s in summaries if (s["split"], s["condition"]) == (split, condition))
            shown = [bar for summary in own for bar in bars(summary)]
            places = np.arange(len(shown)) - 0.4 + (number + 0.5) * width
            panel.bar(places, [rates[key] for _, rates, key in shown], width, label=condition)
            for place, (_, rates, key) in zip(places, shown, strict=True):
                if interval := rates.get(f"{key}_interval"):
                    panel.vlines(place, *interval, color="black", linewidth=1)
        panel.set_xticks(range(len(shown)), [name for name, _, _ in shown])
        panel.set(title=f"{split} split", ylim=(0, 1))
    panels[0].set_ylabel(axis)
    panels[-1].legend()
    figure.supxlabel(textwrap.fill(label, 150), fontsize="small", parse_math=False)
    figure.savefig(path, dpi=120)


def draw_figures(summaries: Sequence[Summary], folder: Path, label: str) -> None:
    def scores(summary: Summary) -> _Bars:
        return [(name, summary, name[0].lower()) for name in ("Precision", "Recall", "F1")]

    def groups(grouping: str, key: str) -> Callable[[Summary], _Bars]:
        return lambda summary: [(name, rates, key) for name, rates in summary[grouping].items()]

    def grid(s: Summary) -> _Bars:
        return [(f"weight {s['class_weight']:g}\nrate {s['learn_rate']:g}", s, "f")]

    best = [summary for summary in summaries if summary["best"]]
    _draw(folder / "figure2-scores.png", best, scores, "Score, with 95% interval", label)
    if any(summary["by_agreement"] for summary in best):
        bars = groups("by_agreement", "errors")
        _draw(folder / "figure3-agreement.png", best, bars, "Error rate", label)
    _draw(folder / "figure4-pos.png", best, groups("by_pos", "f"), "F1, with 95% interval", label)
    _draw(folder / "figure5-grid.png", summaries, grid, "F1, with 95% interval", label)
