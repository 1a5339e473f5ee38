from pathlib import Path
from typing import Annotated

import typer

from ..training.assets import check_assets


def command(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Assets or their folders. Default: all but extras.")
    ] = None,
    project: Annotated[Path, typer.Option(help="The folder with project.yml.")] = Path(),
) -> None:
    """Download a project's missing assets, and fail if any is absent or corrupt."""
    print(f"Assets ready: {check_assets(project, paths or ())}")
