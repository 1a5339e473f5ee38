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

_HEADER = ["Tokens", "Metaphors", "P", "R", "F1 (95% interval)"]


def _row(name: str, part: dict[str, Any]) -> list[str]:
    rates = [f"{100 * part[key]:.1f}" for key in "pr"]
    tokens = f"{part['tokens']:,}" if "tokens" in part else ""
    return [name, tokens, f"{part['metaphors']:,}", *rates, with_interval(part)]


def _rows(protocols: dict[str, Any]) -> Iterator[list[str]]:
    for name, result in protocols.items():
        yield _row(name, result)
        for grouping, groups in result["by"].items():
            for group, part in groups.items():
                if part["metaphors"]:
                    seen = group in ("seen", "unseen")
                    yield _row(f"  {group} {grouping}" if seen else f"  {group}", part)


def _print_expressions(results: dict[str, Any]) -> None:
    parts = {"Words inside one": results.get("words"), "Whole expressions": results.get("found")}
    for groups in results.get("by", {}).values():
        parts |= {f"  {name}": part for name, part in groups.items()}
    if rows := [_row(name, part) for name, part in parts.items() if part]:
        print_table("Expressions", ["Unit", *_HEADER], rows)
    shares = {
        name: part for name, part in results.items() if isinstance(part, dict) and "share" in part
    }
    if rows := [
        [k.capitalize(), f"{v['count']:,}", with_interval(v, "share")] for k, v in shares.items()
    ]:
        print_table("Right, in percent", ["Measure", "Expressions", "Share (95% interval)"], rows)
    if counts := results.get("family counts"):
        print_table("Counts", ["Family", "True", "Found"], ([k, *v] for k, v in counts.items()))
    for key, name in (
        ("vividness_auc", "Vividness, as AUC"),
        ("calibration_error", "Calibration error"),
    ):
        if key in results:
            print(f"{name}: {results[key]:.3f}")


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
    save_json(output, results)
    if "expressions" in results:
        return _print_expressions(results["expressions"])
    for text in ("own tokens", "running text"):
        print_table(text.capitalize(), ["Protocol", *_HEADER], _rows(results[text]))
    if overlap := results.get("overlap"):
        print(f"Not a fair test: {overlap:,} of these sentences are in the training corpus.")
    elif "VUA-18" in results["own tokens"] and not train:
        print("VUA-18 is a fair test only of a model trained on its split. Check with --train.")
