from pathlib import Path
from typing import Annotated

import typer

from ..pipeline.loading import load_tagger
from ..training.wheels import build_wheel, describe
from ._options import Lang, Model, Overwrite


def command(
    name: Annotated[str, typer.Argument(help="The package's name, after its language code.")],
    scores: Annotated[Path, typer.Option(help="The model's JSON from `evaluate`.")],
    terms: Annotated[Path, typer.Option(help="A text that states the model's terms of use.")],
    model: Model = None,
    lang: Lang = None,
    version: Annotated[str, typer.Option(help="The package's version.")] = "0.1.0",
    output: Annotated[Path, typer.Option("--output", "-o", help="The wheel's folder.")] = Path(
        "packages"
    ),
    overwrite: Overwrite = False,
) -> None:
    """Build a model into a wheel that `spacy.load` opens by name."""
    meta = describe(name, version, scores, terms)
    print(f"Wrote {build_wheel(load_tagger(lang, model), meta, output, overwrite)}")
