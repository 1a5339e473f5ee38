"""`spacy-metaphor tag`."""

import sys
import time
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from .. import api, tables
from ..errors import MetaphorError, say
from ..io.document import Document
from ..io.files import find_files, valid_text
from ..io.inputs import Inputs, check_size
from ..jobs.journal import journal_folder
from ..jobs.runs import Run, problems_path
from . import _terminal
from ._options import By, DateColumn, DateOrder, Family, FamilySheet, Lang, Model, Near, Topic
from ._output import check_output

#: The exit status of a run that finished but left a file or row out.
INCOMPLETE = 3
_MESSAGES_SHOWN = 20


def _read_stream(stream: BinaryIO, name: str) -> Document:
    data = stream.read(tables.MAX_CHARS + 1)
    check_size(len(data), name)
    return Document(name, tables.decode_text(data, name), {}, name)


def _texts(texts: list[str], paths: list[Path]) -> list[Document]:
    """The documents that come from --text and standard input."""
    ids = ["text"] if len(texts) == 1 else [f"text:{n + 1}" for n in range(len(texts))]
    found = [Document(i, valid_text(t), {}, "--text") for i, t in zip(ids, texts, strict=True)]
    if not texts and not paths and sys.stdin.isatty():
        raise MetaphorError('Give files or folders, --text "some text", or text on standard input.')
    if Path("-") in paths or not (texts or paths):
        found.append(_read_stream(sys.stdin.buffer, "stdin"))
    return found


def _first(messages: list[str]) -> list[str]:
    more = len(messages) - _MESSAGES_SHOWN
    return [*messages[:_MESSAGES_SHOWN], f"and {more:,} more"] if more > 0 else messages


def _list(prefix: str, messages: list[str], *, in_full: bool = False) -> None:
    for message in messages if in_full else _first(messages):
        say(f"{prefix}: {message}")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _save(run: Run, output: api.Output, restart: bool, started: float) -> None:
    try:
        with _terminal.progress_bar(run.survey.documents, run.survey.batches > 1) as run.progress:
            output.save(run, restart)
    except (MetaphorError, OSError, KeyboardInterrupt):
        if run.resumable:
            say(
                f"The work so far is in {journal_folder(output.path)}. The same command resumes it."
            )
        raise
    totals = run.totals
    counts = [_count(totals[noun], noun) for noun in ("document", "word")]
    for noun in (noun for noun in ("expression", "metaphor") if noun in totals):
        rate = 1000 * totals[noun] / max(totals["word"], 1)
        name = "metaphorical word" if noun == "metaphor" and "expression" in totals else noun
        counts.append(f"{_count(totals[noun], name)} ({rate:.1f} per 1,000 words)")
    say(f"Wrote {output.path}: {', '.join(counts)}, in {time.monotonic() - started:.1f} s.")


def command(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Files and folders: .txt, .md, .docx, .odt, .rtf, .pdf, .html, .vtt, .srt, .csv, "
            ".tsv, .xlsx, .jsonl, .json, .spacy. Default, or -: standard input.",
            show_default=False,
            readable=False,
        ),
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text to tag.")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="By suffix: .html (report), .xlsx or .csv (concordance), .jsonl, .spacy, "
            ".conllu, .tsv (WebAnno). Default: print the text.",
        ),
    ] = None,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Print JSON Lines.")] = False,
    lang: Lang = None,
    model: Model = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Give each metaphor's meanings, and a plain paraphrase."),
    ] = False,
    lexicon: Annotated[
        Path | None, typer.Option(help="Explain with the meanings in this sheet of your own.")
    ] = None,
    pipeline: Annotated[
        str | None, typer.Option(help="A spaCy pipeline for lemmas and parts of speech.")
    ] = None,
    words: Annotated[str, typer.Option(help="all, or content to skip function words.")] = "all",
    threshold: Annotated[
        float | None, typer.Option(help="The lowest score of a word. Default: the model's.")
    ] = None,
    expression_threshold: Annotated[
        float | None, typer.Option(help="The lowest score of an expression. Default: the model's.")
    ] = None,
    near: Near = None,
    topic: Topic = None,
    family: Family = None,
    families: FamilySheet = None,
    by: By = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    review: Annotated[
        int | None, typer.Option(min=1, help="Write a sheet of this many sentences to label.")
    ] = None,
    text_column: Annotated[str | None, typer.Option(help="The column that holds the text.")] = None,
    sheet: Annotated[str | None, typer.Option(help="Read only this sheet of a workbook.")] = None,
    lines: Annotated[
        bool, typer.Option("--lines", help="Each line, or speaker's turn, is a document.")
    ] = False,
    any_language: Annotated[
        bool, typer.Option("--any-language", help="Tag texts that look like another language.")
    ] = False,
    processes: Annotated[
        int | None, typer.Option(min=1, help="Default: one for every two cores.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Send the texts to the Dask cluster at this address.")
    ] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Discard an unfinished run instead of resuming.")
    ] = False,
) -> None:
    """Find the metaphors in texts, documents and tables."""
    started = time.monotonic()
    _terminal.tolerate_any_console()
    if output == Path("-"):
        output, jsonl = None, True
    if (by or review) and not output:
        raise MetaphorError("--by needs -o report.html, and --review needs -o review.xlsx.")
    if output and jsonl:
        raise MetaphorError("--jsonl prints its result. To save it, use only -o FILE.jsonl.")
    explain = explain or bool(lexicon)
    target = api.Output(output, by or (), date_column, date_order, review) if output else None
    paths = [path for path in inputs or [] if path != Path("-")]
    sources = [*_texts(text or [], inputs or []), *find_files(paths)]
    documents = Inputs(sources, text_column, sheet, lines, [*(by or ()), date_column or ""])
    check_output(output, families, lexicon, *documents.files)

    run = api.start(
        documents,
        lang=lang,
        model=model,
        pipeline=pipeline,
        explain=explain,
        lexicon=lexicon,
        words=words,
        threshold=threshold,
        expression_threshold=expression_threshold,
        near=near,
        topic=topic,
        family=family,
        families=families,
        any_language=any_language,
        processes=processes,
        scheduler=scheduler,
        keep=target.keep if target else "records",
    )
    survey = run.survey
    _list("Note", survey.notes)
    if not survey.documents:
        raise MetaphorError("\n".join(_first(survey.problems)) or "There is no text to tag.")
    _list("Left out", survey.problems, in_full=not target)
    listed = len(survey.problems)

    if target:
        _save(run, target, restart, started)
    else:
        shown = survey.batches > 1 and not sys.stdout.isatty() and sys.stderr.isatty()
        with _terminal.progress_bar(survey.documents, shown) as run.progress:
            if jsonl:
                _terminal.print_json_lines(run.records())
            else:
                several = survey.documents > 1
                records = run.records(look_up=bool(explain or family))
                _terminal.print_highlighted(records, explain=explain, with_ids=several)
    _list("Left out", survey.problems[listed:], in_full=not target)
    if survey.problems:
        where = f"in {problems_path(output)}" if output else "above"
        say(f"Incomplete: {_count(len(survey.problems), 'problem')}, listed {where}.")
        raise typer.Exit(INCOMPLETE)
