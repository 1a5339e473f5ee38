from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer

from ..corpora.gold import load_docs
from ..evaluation.protocols import evaluate
from ..pipeline.devices import use_gpu
from ..pipeline.loading import load_tagger
from ._options import GpuId, JsonOutput, Lang, Model
from ._output import check_output, print_table, save_json, with_interval


def _row(name: str, part: dict[str, Any]) -> list[str]:
    rates = [f"{100 * part[key]:.1f}" for key in "pr"]
    return [name, f"{part['tokens']:,}", f"{part['metaphors']:,}", *rates, with_interval(part)]


def _rows(protocols: dict[str, Any]) -> Iterator[list[str]]:
    for name, result in protocols.items():
        yield _row(name, result)
        for grouping, groups in result["by"].items():
            for group, part in groups.items():
                if part["metaphors"]:
                    seen = group in ("seen", "unseen")
                    yield _row(f"  {group} {grouping}" if seen else f"  {group}", part)


def command(
    corpus: Annotated[Path, typer.Argument(help="A labelled DocBin, from `convert`.")],
    model: Model = None,
    lang: Lang = None,
    train: Annotated[
        Path | None, typer.Option(help="The training DocBin, to tell seen from unseen lemmas.")
    ] = None,
    pipeline: Annotated[
        str | None,
        typer.Option(help="A spaCy pipeline for lemmas and parts of speech that a corpus lacks."),
    ] = None,
    output: JsonOutput = None,
    gpu_id: GpuId = -1,
) -> None:
    """Report precision, recall and F1 on a labelled corpus."""
    check_output(output, corpus, train)
    use_gpu(gpu_id)
    nlp = load_tagger(lang, model)
    reader = spacy.load(pipeline, exclude=["parser", "ner"]) if pipeline else None

    def read(path: Path) -> list[Any]:
        docs = list(load_docs(path, (reader or nlp).vocab))
        if reader and not all(doc.has_annotation("LEMMA") for doc in docs):
            return list(reader.pipe(docs))
        return docs

    results = evaluate(nlp, read(corpus), read(train) if train else None)
    header = ["Protocol", "Tokens", "Metaphors", "P", "R", "F1 (95% interval)"]
    for text in ("own tokens", "running text"):
        print_table(text.capitalize(), header, _rows(results[text]))
    if overlap := results.get("overlap"):
        print(f"Not a fair test: {overlap:,} of these sentences are in the training corpus.")
    elif "VUA-18" in results["own tokens"] and not train:
        print("VUA-18 is a fair test only of a model trained on its split. Check with --train.")
    save_json(output, results)
