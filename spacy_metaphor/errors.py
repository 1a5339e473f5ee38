"""Errors that a user can act on, which the command line prints without a traceback, and notes."""

import sys
from importlib.util import find_spec
from pathlib import Path

_EXTRA_MODULES = {
    "train": ("torch", "spacy_transformers", "onnx"),
    "senses": ("wn", "nltk"),
    "cluster": ("distributed",),
}


class MetaphorError(ValueError):
    """Bad input or a bad setting, with a message that says what to do."""


class InputError(MetaphorError):
    """A fault in a file, at a place such as "line 3" or "row 7"."""

    def __init__(self, path: Path | str, place: str | None, cause: str) -> None:
        super().__init__(str(path), place, cause)
        self.path, self.place, self.cause = str(path), place, cause

    def __str__(self) -> str:
        where = f"{self.path}, {self.place}" if self.place else self.path
        return f"{where}: {self.cause}"


class MissingExtraError(MetaphorError, ImportError):
    """An optional dependency is not installed."""


def printable(text: str) -> str:
    """The text with escape codes and other control characters spelled out."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def say(message: str) -> None:
    """Tell the user something that they must not miss, although the work goes on."""
    print(printable(message), file=sys.stderr, flush=True)


def install_advice(extra: str) -> str:
    return f'Install it with: pip install "spacy-metaphor[{extra}]"'


def require_extra(extra: str, purpose: str) -> None:
    """Name the install command if `purpose` needs an extra that is missing."""
    if any(find_spec(module) is None for module in _EXTRA_MODULES[extra]):
        raise MissingExtraError(f"{purpose} needs the '{extra}' extra. {install_advice(extra)}")
