import sys
import webbrowser
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from .. import api, schema
from ..decisions.intake import Intake
from ..errors import InputError, printable, say
from ..report import TITLE
from ..report.corpus import Corpus
from ..report.groupings import By as Grouped
from ..report.index import Index
from ..tables import replacing
from ._decisions import Coder, Decisions, Saved, open_intake, summary
from ._options import By, DateColumn, DateOrder, FamilySheet


def _index(intake: Intake, families: Path | None) -> Index:
    """The index beside the first input, made anew if anything that went into it has changed."""
    path = intake.files[0].with_name(f"{intake.files[0].name}.index.sqlite")
    sources = [(file.name, file.stat()) for file in (*intake.files, families) if file]
    made_from = [version("spacy-metaphor"), *schema.shown("span")]
    made_from += [f"{name} {stat.st_size} {stat.st_mtime_ns}" for name, stat in sources]
    index = Index(path) if path.exists() else None
    # Reading a corrected concordance is also what puts its decisions on record.
    recorded = {decision.source for decision in intake.log.live.values()}
    if index and index.kept("made from") == made_from and recorded.issuperset(index.kept("sheets")):
        return index
    if index:
        index.close()
    say(f"Indexing the texts, once, in {path}")
    with replacing(path, internal=True) as draft, closing(Index(draft)) as index:
        draft.chmod(intake.files[0].stat().st_mode & 0o666 | 0o600)  # It holds the same texts.
        index.fill(api.read_with(intake.read, intake.files, families=families))
        recorded = {decision.source for decision in intake.log.live.values()}
        index.keep("sheets", [file.name for file in intake.files if file.name in recorded])
        index.keep("made from", made_from)
    return Index(path)


def command(
    inputs: Saved,
    by: By = None,
    families: FamilySheet = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    title: Annotated[str, typer.Option(help="The page's heading.")] = TITLE,
    decisions: Decisions = None,
    coder: Coder = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Default: any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Read, correct and check the tagger's work in your browser, on this machine only."""
    from ..report.server import listen

    intake = open_intake(inputs, decisions, coder)
    intake.need_texts()
    if not intake.log.path:
        raise InputError(inputs[0], None, "copy it to a folder that you can write in")
    grouped = Grouped(tuple(by or ()), date_column, date_order)
    with closing(_index(intake, families)) as index, closing(intake.log):
        corpus = Corpus(index, intake.log, grouped, intake.heeds)
        address, server = listen(corpus, intake.coder, title, port)
        for line in summary(corpus):
            print(printable(line))
        print(
            printable(f"Each decision is saved at once in {intake.log.path}, as {intake.coder}'s.")
        )
        print(f"Open {address}\nPress Ctrl+C here to stop.", flush=True)
        if browser and sys.stdout.isatty():
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.run()
