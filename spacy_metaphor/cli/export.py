from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..corpora.gold import load_docs
from ..errors import require_extra
from ..pipeline.loading import load_pipeline
from ..runtime.folder import CARD, check_destination
from ._options import Overwrite


def command(
    pipeline: Annotated[Path, typer.Argument(help="A pipeline with a transformer tagger.")],
    output: Annotated[Path, typer.Argument(help="The folder to write.")],
    dev: Annotated[
        list[Path] | None,
        typer.Option(help="A labelled DocBin to fit calibrations and thresholds on. Repeatable."),
    ] = None,
    card: Annotated[Path | None, typer.Option(help="A model card to include.")] = None,
    int8: Annotated[bool, typer.Option("--int8/--fp32", help="The weights' precision.")] = True,
    overwrite: Overwrite = False,
) -> None:
    """Export a trained tagger to ONNX, for the `metaphor` component."""
    require_extra("train", "Exporting")
    check_destination(output, overwrite)
    from ..training.export import export

    extras = {CARD: card.read_bytes()} if card else {}
    nlp = load_pipeline(pipeline)
    docs = [doc for path in dev for doc in load_docs(path, nlp.vocab)] if dev else None
    model = export(nlp, docs, int8)
    replace(model, files=model.files | extras).write(output)
    size = sum(map(len, model.files.values())) / 1e6
    thresholds = " and ".join(f"{each.threshold:.3f}" for each in model.decisions.values())
    print(f"Wrote {output}: {size:.1f} MB, threshold {thresholds}")
