from pathlib import Path
from typing import Annotated

import typer

from ..errors import require_extra
from ._options import GpuId


def command(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A spaCy config with a fast_training block.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline folder to write.")],
    gpu_id: GpuId = -1,
    start: Annotated[Path | None, typer.Option(help="A trained pipeline to go on from.")] = None,
    encoder_from: Annotated[
        Path | None, typer.Option(help="A pipeline or exported model whose encoder is the start.")
    ] = None,
) -> None:
    """Train a transformer tagger quickly. Takes overrides such as --paths.train FILE."""
    require_extra("train", "Training a transformer")
    from spacy.cli._util import parse_config_overrides

    from ..training.fast import train_fast

    train_fast(config, output, parse_config_overrides(context.args), gpu_id, start, encoder_from)
