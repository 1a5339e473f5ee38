from pathlib import Path
from typing import Annotated

import typer

from .. import api
from ..errors import InputError, MetaphorError, printable
from ..jobs.families import Families, write_sheet
from ..report import TITLE, write_report
from ..report.lines import CONTENT, EXPRESSION, UNASSIGNED
from ..report.wording import tally
from ..schema import KINDS
from ..tables import is_workbook
from ._decisions import Coder, Decisions, Saved, open_intake, summary
from ._options import By, DateColumn, DateOrder, Family, FamilySheet, Near, Topic
from ._output import check_output


def _check_new_sheet(path: Path, *outputs: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(path, None, "a sheet of families is a .xlsx or .csv file")
    if path.exists() or path.resolve() in map(Path.resolve, outputs):
        raise InputError(path, None, "that name is taken; choose another for --save-families")


def command(
    inputs: Saved,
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
    kind: Annotated[
        str | None, typer.Option(help=f"Count one kind of expression: {', '.join(KINDS)}.")
    ] = None,
    vividness: Annotated[
        int | None, typer.Option(min=1, max=3, help="Count the expressions at least this vivid.")
    ] = None,
    families: FamilySheet = None,
    save_families: Annotated[
        Path | None, typer.Option(help="Write the families here to edit, unassigned words first.")
    ] = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    title: Annotated[str, typer.Option(help="The page's heading.")] = TITLE,
    decisions: Decisions = None,
    coder: Coder = None,
) -> None:
    """Build the report and its tables from saved output, without tagging again."""
    if output.suffix.lower() not in (".html", ".htm", ".xlsx"):
        raise InputError(output, None, "a report is a .html file, or a .xlsx file of its tables")
    workbook = output if is_workbook(output) else output.with_name(f"{output.stem}-tables.xlsx")
    for path in (output, workbook):
        check_output(path, *inputs, families)
    if save_families:
        _check_new_sheet(save_families, output, workbook)
    if kind and kind.lower() not in KINDS:
        raise MetaphorError(f"There is no kind {kind!r}. Choose from: {', '.join(KINDS)}.")
    only = {"kind": (kind or "").lower(), "vividness": ",".join(map(str, range(vividness or 4, 4)))}
    intake = open_intake(inputs, decisions, coder)
    intake.need_texts()
    findings = write_report(
        api.read_with(
            intake.read, intake.files, near=near, topic=topic, family=family, families=families
        ),
        output,
        by or (),
        date_column=date_column,
        date_order=date_order,
        title=title,
        workbook=workbook,
        decisions=intake.log,
        heed=intake.heeds,
        only={key: value for key, value in only.items() if value},
    )
    if save_families:
        sheets = (Families.load(lang, families) for lang in findings.corpus.facts.languages)
        words = findings.commonest(CONTENT, "lemma", "family")
        unassigned = (word.name for word in words if word.query["family"] == UNASSIGNED)
        write_sheet(save_families, dict.fromkeys(e for s in sheets for e in s.entries), unassigned)
    whole, total = findings.whole, findings.total("word")
    print(
        f"Texts: {whole.texts:,}. Words: {whole.words:,}. "
        f"Metaphors: {total.lines:,} ({total.rate.value:.1f} per 1,000 words)."
    )
    if findings.unit == EXPRESSION or findings.total(findings.unit).corrected:
        print(tally(findings))
    notes = [f"By {split.name}: {note}" for split in findings.splits for note in split.notes]
    written = dict.fromkeys(filter(None, [output, workbook, save_families]))
    for line in (*summary(findings.corpus), *notes, *(f"Wrote {path}" for path in written)):
        print(printable(line))
