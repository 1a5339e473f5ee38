from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from .. import api
from ..errors import InputError, printable
from ..io.records import Record
from ..jobs.families import Families, write_sheet
from ..report import TITLE, write_report
from ..tables import is_workbook
from ._options import By, DateColumn, DateOrder, Family, FamilySheet, Near, Topic
from ._output import check_output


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
    topic: Topic = None,
    family: Family = None,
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
    languages: dict[str, None] = {}

    def records() -> Iterator[Record]:
        for record in api.read(inputs, near=near, topic=topic, family=family, families=families):
            languages[record["lang"]] = None
            yield record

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
        entries = dict.fromkeys(
            entry for lang in languages for entry in Families.load(lang, families).entries
        )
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
