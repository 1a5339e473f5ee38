import sys

import typer

from spacy_metaphor.errors import MetaphorError

from .experiment import command

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(command)

if __name__ == "__main__":
    try:
        app()
    except (MetaphorError, OSError) as error:
        sys.exit(f"Error: {error}")
