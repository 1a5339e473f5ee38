"""Measures what `adapt` gains from more and more labels, with each of its methods."""

import random
import time
from bisect import bisect_left
from itertools import accumulate
from pathlib import Path
from typing import Any

import srsly
from spacy.vocab import Vocab

from spacy_metaphor import scoring
from spacy_metaphor.corpora.gold import count_labels, load_docs
from spacy_metaphor.evaluation.tagged import layer_scores, tag_running_text
from spacy_metaphor.runtime.folder import ExportedModel, find_model, read_model
from spacy_metaphor.schema import get_meta
from spacy_metaphor.training.adapt import adapt
from spacy_metaphor.training.export import as_pipeline

_SIZES = (500, 1000, 2000, 5000, 10_000, 20_000)


def main(train: Path, test: Path, output: Path, seed: int = 0) -> None:
    docs, held_out = (list(load_docs(path, Vocab())) for path in (train, test))
    model = read_model(find_model(get_meta(docs[0]).get("lang", "en")))
    random.Random(seed).shuffle(docs)
    totals = list(accumulate(map(len, docs)))

    def f1(candidate: ExportedModel) -> float:
        gold, _, labels = layer_scores(tag_running_text(as_pipeline(candidate), held_out))
        return scoring.prf(gold, labels)["f"]

    rows: list[dict[str, Any]] = [{"words": 0, "before": f1(model)}]
    for size in _SIZES:
        labelled = docs[: bisect_left(totals, size) + 1]
        started = time.monotonic()
        outcome = adapt(model, labelled, report=lambda message: None)
        counts = count_labels(labelled)
        row = {"words": counts["tokens"], "metaphors": counts["metaphors"], "kept": outcome.method}
        row["seconds"] = time.monotonic() - started
        rows.append(row | {method: f1(each) for method, each in outcome.models.items()})
        print(rows[-1], flush=True)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, rows)
