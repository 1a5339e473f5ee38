"""Sums up the saved predictions of many runs, and writes the tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from spacy_metaphor import scoring
from spacy_metaphor.corpora.flavors_instances import PAPER_POS

from .._markdown import format_table

Summary = dict[str, Any]

AGREEMENT = ("all marked it", "some marked it", "none marked it")
_SETTING = ("split", "condition", "class_weight", "learn_rate")


def _agreement(votes: dict[str, bool] | None) -> str:
    if not votes or len(votes) < 2:
        return ""
    return AGREEMENT[0 if all(votes.values()) else 1 if any(votes.values()) else 2]


def _rates(gold: np.ndarray, labels: np.ndarray, contexts: np.ndarray) -> Summary:
    """Means over seeds, with intervals from resampling both the seeds and the test sentences."""
    points = [scoring.prf(gold, row) for row in labels]
    samples = [scoring.resampled_prf(gold, row, contexts) for row in labels]
    rates: Summary = {
        "instances": len(gold),
        "metaphors": int(gold.sum()),
        "errors": float((labels != gold).mean()),
    }
    for key in "prf":
        by_seed = np.array([sample[key] for sample in samples])
        seeds = np.random.default_rng(0).integers(len(by_seed), size=by_seed.shape)
        rates[key] = float(np.mean([point[key] for point in points]))
        rates[f"{key}_interval"] = scoring.central_95(np.take_along_axis(by_seed, seeds, 0).mean(0))
    return rates


def _summarise_setting(records: Sequence[dict[str, Any]]) -> Summary:
    test = records[0]["test"]
    gold, contexts = (np.array([row[key] for row in test], float) for key in ("label", "context"))
    labels = np.array([[row["score"] >= r["threshold"] for row in r["test"]] for r in records])

    def by(groups: list[str], names: Iterable[str]) -> Summary:
        masks = {name: np.array(groups) == name for name in names if name in groups}
        return {name: _rates(gold[m], labels[:, m], contexts[m]) for name, m in masks.items()}

    return {
        **{key: records[0][key] for key in _SETTING},
        "seeds": len(records),
        "dev_f": float(np.mean([record["dev_f"] for record in records])),
        **_rates(gold, labels, contexts),
        "all_marked_f": scoring.prf(gold, np.ones_like(gold))["f"],
        "by_agreement": by([_agreement(row["votes"]) for row in test], AGREEMENT),
        "by_pos": by([row["pos"] for row in test], PAPER_POS),
    }


def summarise(records: Iterable[dict[str, Any]]) -> list[Summary]:
    """One summary per setting. For each split and condition, development F1 picks the "best"."""
    settings = defaultdict(list)
    for record in records:
        settings[tuple(record[key] for key in _SETTING)].append(record)
    summaries = [_summarise_setting(seeds) for seeds in settings.values()]
    for summary in summaries:
        rivals = [s for s in summaries if all(s[k] == summary[k] for k in ("split", "condition"))]
        summary["best"] = summary is max(rivals, key=lambda s: s["dev_f"])
    return summaries


def _interval(rates: Summary, key: str) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(rates[key], *rates[f"{key}_interval"])


def _markdown(caption: str, rows: Sequence[dict[str, Any]]) -> str:
    if not rows:
        return f"{caption}\n\nThese data have no such groups.\n"
    return f"{caption}\n\n" + format_table([[*rows[0]], *([*row.values()] for row in rows)])


def _setting_row(summary: Summary) -> dict[str, Any]:
    row = {key.replace("_", " "): summary[key] for key in (*_SETTING, "seeds")}
    row["dev F1"] = f"{summary['dev_f']:.3f}"
    return row | {name: _interval(summary, name[0].lower()) for name in ("P", "R", "F1")}


def _group_rows(summaries: Iterable[Summary], grouping: str) -> list[dict[str, Any]]:
    return [
        {"split": summary["split"], "condition": summary["condition"], "group": name}
        | {key: rates[key] for key in ("instances", "metaphors")}
        | {"error rate": f"{rates['errors']:.3f}"}
        | ({"F1": _interval(rates, "f")} if grouping == "by_pos" else {})
        for summary in summaries
        for name, rates in summary[grouping].items()
    ]


def write_tables(summaries: Sequence[Summary], folder: Path, label: str) -> None:
    """`label` says what was run. It heads every table."""
    best = [summary for summary in summaries if summary["best"]]
    tables = {
        "table2-best": ("The best setting on development data", list(map(_setting_row, best))),
        "table3-grid": ("Every setting", list(map(_setting_row, summaries))),
        "errors-agreement": ("Errors by annotator agreement", _group_rows(best, "by_agreement")),
        "errors-pos": ("Errors by part of speech", _group_rows(best, "by_pos")),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (title, rows) in tables.items():
        (folder / f"{name}.md").write_text(_markdown(f"{title}. {label}", rows), encoding="utf-8")
    srsly.write_json(folder / "results.json", {"label": label, "settings": list(summaries)})
