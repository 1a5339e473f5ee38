"""The `spacy-metaphor` command. Each module here holds one subcommand, named after it."""

import pkgutil
import sys
from importlib import import_module

import typer

from ..errors import MetaphorError, printable
from ..jobs.process import tune_process

#: For subcommands that pass `--section.key value` overrides on to a config.
_TAKES_OVERRIDES = {"train"}


def make_app(wanted: str | None = None) -> typer.Typer:
    """The application. If `wanted` names a subcommand, only that one is imported."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help="Metaphor detection.")(lambda: None)
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    for name in [wanted] if wanted in names else names:
        loose = name in _TAKES_OVERRIDES
        settings = {"allow_extra_args": loose, "ignore_unknown_options": loose}
        app.command(name, context_settings=settings)(import_module(f"{__name__}.{name}").command)
    return app


def main(args: list[str] | None = None) -> None:
    """Run a subcommand. Errors that a user can act on are printed without a traceback."""
    own_process, args = args is None, sys.argv[1:] if args is None else args
    try:
        app = make_app(args[0] if args else None)
        if own_process:
            tune_process()
        app(args, prog_name="spacy-metaphor")
    except MemoryError:
        sys.exit("Error: there is not enough memory. Split the input, or use --processes 1.")
    except (MetaphorError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        sys.exit(f"Error: {printable(message)}")
