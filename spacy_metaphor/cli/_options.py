"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

Lang = Annotated[str | None, typer.Option(help="Language code. Default: the model's, or en.")]
Model = Annotated[
    Path | None,
    typer.Option(help="An exported model or a saved pipeline. Default: the bundled model."),
]
JsonOutput = Annotated[Path | None, typer.Option("--output", "-o", help="Also write JSON here.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a model that is there.")]
GpuId = Annotated[int, typer.Option(help="The GPU for torch models; -1 for the CPU.")]
