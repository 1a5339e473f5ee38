"""Measures what `adapt` gains from more and more labels, beside fitting the threshold alone.

python -m spacy_metaphor.training.learning_curve TRAIN.spacy TEST.spacy OUTPUT.json
"""

import random
import time
from bisect import bisect_left
from itertools import accumulate
from pathlib import Path

import srsly
import typer
from spacy.vocab import Vocab

from .. import scoring
from ..annotations import get_meta
from ..corpora.gold import load_docs
from ..evaluation.protocols import score_running_text
from ..runtime.folder import ExportedModel, find_model, read_model
from .adapt import adapt
from .export import as_pipeline, calibrate

_SIZES = (500, 1000, 2000, 5000, 10_000, 20_000)


def main(train: Path, test: Path, output: Path, seed: int = 0) -> None:
    docs, held_out = (list(load_docs(path, Vocab())) for path in (train, test))
    model = read_model(find_model(get_meta(docs[0]).get("lang", "en")))
    random.Random(seed).shuffle(docs)
    totals = list(accumulate(map(len, docs)))

    def f1(candidate: ExportedModel) -> float:
        gold, _, labels = score_running_text(as_pipeline(candidate), held_out)
        return scoring.prf(gold, labels)["f"]

    rows = [{"words": 0, "before": f1(model)}]
    for size in _SIZES:
        labelled = docs[: bisect_left(totals, size) + 1]
        gold, scores, _ = score_running_text(as_pipeline(model), labelled)
        started = time.monotonic()
        adapted = adapt(model, labelled, report=lambda message: None).model
        row = {"words": len(gold), "metaphors": (gold == 1).sum().item()}
        row |= {"seconds": time.monotonic() - started, "adapted": f1(adapted)}
        rows.append(row | {"threshold only": f1(calibrate(model, gold, scores))})
        print(rows[-1], flush=True)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, rows)


if __name__ == "__main__":
    typer.run(main)
