"""The labelled formats, by the names that `--format` takes."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import InputError, MetaphorError
from .brackets import read_brackets
from .cometa import read_cometa, read_meta4xnli
from .expressions import read_expressions, read_lcc, read_novelty, read_reviews
from .flavors import read_flavors
from .flavors_table import read_flavors_table
from .gold import load_docs
from .review import read_review
from .shared_task import read_shared_task
from .targets import read_melbert, read_mohx
from .tei import read_tei
from .vua18 import read_vua18

#: Each format's reader and usual language, if it has one.
FORMATS: dict[str, tuple[Callable[..., Iterator[Doc]], str]] = {
    "vuamc": (read_shared_task, "en"),
    "tei": (read_tei, "en"),
    "vua18": (read_vua18, "en"),
    "melbert": (read_melbert, "en"),
    "contrastwsd": (read_melbert, "en"),
    "mohx": (read_mohx, "en"),
    "flavors": (read_flavors, "es"),
    "flavors-table": (read_flavors_table, "es"),
    "cometa": (read_cometa, "es"),
    "meta4xnli": (read_meta4xnli, "es"),
    "expressions": (read_expressions, ""),
    "reviews": (read_reviews, "en"),
    "lcc": (read_lcc, ""),
    "novelty": (read_novelty, "en"),
    "brackets": (read_brackets, ""),
    "review": (read_review, "en"),
    "docbin": (load_docs, "en"),
}


def find_format(name: str) -> tuple[Callable[..., Iterator[Doc]], str]:
    if name.lower() not in FORMATS:
        raise MetaphorError(f"There is no format '{name}'. Choose one of {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def usual_language(name: str) -> str:
    if not (lang := find_format(name)[1]):
        raise MetaphorError(f"The format '{name}' can hold any language, so it needs --lang.")
    return lang


def read_corpus(name: str, path: Path, vocab: Vocab, **options: object) -> list[Doc]:
    """Every Doc of a labelled corpus."""
    docs = list(find_format(name)[0](path, vocab, **options))
    if not docs:
        raise InputError(path, None, f"found no sentence in the format '{name}'")
    return docs
