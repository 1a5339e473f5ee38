from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..io.records import Record, read_output
from ..jobs.families import Families, write_sheet
from ..jobs.topics import keep_near, topic_words
from ..report import TITLE, write_report
from ..tables import is_workbook
from ._output import check_output, printable

By = Annotated[
    list[str] | None,
    typer.Option(help="Group by a column, or by date, year, quarter, month, week or day."),
]
Near = Annotated[
    list[str] | None,
    typer.Option(help='Keep metaphors whose sentence has a topic word: "cancer, tumour, chemo*".'),
]
FamilySheet = Annotated[
    Path | None, typer.Option(help="Your own sheet of families, with columns lemma and family.")
]
DateColumn = Annotated[str | None, typer.Option(help="The column of dates, if it is not obvious.")]
DateOrder = Annotated[
    str | None, typer.Option(help="dmy if 01/02/2024 is in February; mdy if it is in January.")
]


def _lacks_families(path: Path) -> bool:
    """Whether families were never looked up. A concordance's empty cells may be corrections."""
    if path.suffix.lower() in (".csv", ".tsv") or is_workbook(path):
        return False
    if path.suffix.lower() == ".spacy":
        return True
    return not any("family" in m for record in read_output(path) for m in record["metaphors"])


def _check_new_sheet(path: Path, *outputs: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(path, None, "a sheet of families is a .xlsx or .csv file")
    if path.exists() or path.resolve() in map(Path.resolve, outputs):
        raise InputError(path, None, "that name is taken; choose another for --save-families")


def command(
    inputs: Annotated[
        list[Path], typer.Argument(help="Output of `tag`: JSON Lines, DocBin or a concordance.")
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="NAME.html, which comes with NAME-tables.xlsx; or NAME.xlsx."
        ),
    ] = Path("report.html"),
    by: By = None,
    near: Near = None,
    families: FamilySheet = None,
    save_families: Annotated[
        Path | None, typer.Option(help="Write the families here to edit, unassigned words first.")
    ] = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    title: Annotated[str, typer.Option(help="The page's heading.")] = TITLE,
) -> None:
    """Build the report and its tables from saved output, without tagging again."""
    if output.suffix.lower() not in (".html", ".htm", ".xlsx"):
        raise InputError(output, None, "a report is a .html file, or a .xlsx file of its tables")
    workbook = output if is_workbook(output) else output.with_name(f"{output.stem}-tables.xlsx")
    for path in (output, workbook):
        check_output(path, *inputs, families)
    if save_families:
        _check_new_sheet(save_families, output, workbook)
    # A file that is named twice would count twice, and narrow every interval.
    inputs = list({path.resolve(strict=True): path for path in inputs}.values())
    topic = topic_words(near) if near else ()
    languages: dict[str, None] = {}
    load = cache(lambda lang: Families.load(lang, families))

    def records() -> Iterator[Record]:
        for path in inputs:
            assign = families or _lacks_families(path)
            for record in read_output(path):
                languages[record["lang"]] = None
                record = keep_near(record, topic) if topic else record
                yield load(record["lang"]).assign(record) if assign else record

    findings = write_report(
        records(),
        output,
        by or (),
        date_column=date_column,
        date_order=date_order,
        title=title,
        workbook=workbook,
    )
    if save_families:
        entries = dict.fromkeys(entry for lang in languages for entry in load(lang).entries)
        write_sheet(save_families, entries, findings.unassigned)
    whole = findings.whole
    print(
        f"Texts: {whole.sums.texts:,}. Words: {whole.sums.words:,}. "
        f"Metaphors: {whole.all_words.count:,} ({whole.all_words.value:.1f} per 1,000 words)."
    )
    for split in findings.splits:
        for note in split.notes:
            print(printable(f"By {split.grouping.name}: {note}"))
    for written in dict.fromkeys(filter(None, [output, workbook, save_families])):
        print(printable(f"Wrote {written}"))
