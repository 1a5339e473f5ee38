"""`python -m scripts NAME` runs the `main` of NAME.py, or of NAME/main.py."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import typer

from spacy_metaphor.errors import MetaphorError


def main(args: list[str]) -> None:
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    modules = {m.name: m.name + ".main" * m.ispkg for m in found if m.name[0] != "_"}
    if not args or args[0] not in modules:
        sys.exit(f"Usage: python -m scripts NAME [--help], with one of: {', '.join(modules)}")
    app = script = import_module(f"scripts.{modules[args[0]]}").main
    if not isinstance(script, typer.Typer):
        app = typer.Typer(add_completion=False)
        app.command()(script)
    try:
        typer.main.get_command(app)(args[1:], prog_name=f"python -m scripts {args[0]}")
    except (MetaphorError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
