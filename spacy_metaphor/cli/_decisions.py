"""What `report`, `review` and `adapt` share: their inputs, and the record of decisions."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..corpora.formats import read_corpus
from ..decisions.gold import gold_docs
from ..decisions.intake import Intake
from ..decisions.log import FILE_NAME, Log, default_coder
from ..errors import InputError, say
from ..io.files import expand_wildcards

if TYPE_CHECKING:
    from ..report.corpus import Corpus

Saved = Annotated[
    list[Path],
    typer.Argument(
        help="Output of `tag`: JSON Lines, DocBin or a concordance. Beside it you may name "
        "corrected spreadsheets, and other coders' records of decisions."
    ),
]
Decisions = Annotated[
    Path | None,
    typer.Option(help=f"The record of decisions. Default: {FILE_NAME} beside the first input."),
]
Coder = Annotated[
    str | None, typer.Option(help="Your name, for the record. Default: your login name.")
]


def open_intake(inputs: list[Path], decisions: Path | None, coder: str | None) -> Intake:
    inputs = expand_wildcards(inputs)
    path: Path | None = decisions or inputs[0].parent / FILE_NAME
    if path and not decisions and not path.exists() and not os.access(path.parent, os.W_OK):
        inputs[0].stat()
        say(f"Note: {path.parent} is read-only, so no decisions are kept; see --decisions.")
        path = None
    if decisions and not decisions.exists():
        say(f"Note: there is no {decisions} yet, so no earlier decision applies.")
    return Intake(inputs, Log(path), " ".join((coder or "").split()) or default_coder())


def decided_docs(intake: Intake) -> list[Doc]:
    """Labelled Docs from every decision on the file's texts."""
    path = intake.paths[0]
    if not intake.files:  # A sheet from `tag --review`, which holds its own sentences.
        return read_corpus("review", path, Vocab())
    if not (docs := list(gold_docs(intake.read(intake.files[0]), intake.log, intake.heeds))):
        cause = f"{intake.log.path} holds no decision on its texts; make some with `review`"
        raise InputError(path, None, f"{cause}, or give the --format of its labels")
    return docs


def summary(corpus: "Corpus") -> Iterator[str]:
    """Says that decisions were applied, and that others were not."""
    used, log = {each.number for found in corpus.decisions.values() for each in found}, corpus.log
    if log.live:
        others = len(log.live) - len(log.about("")) - len(used)
        rest = f"; {others:,} more are about other texts or sheets" if others else ""
        yield f"Decisions applied from {log.path or 'the sheet'}: {len(used):,}{rest}."
