"""The report on a tagged corpus: one offline HTML page, and its tables as a workbook."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import MetaphorError
from ..io.records import Record
from ..jobs.families import FamilyNames
from ..tables import is_workbook, replacing
from .findings import Findings
from .groupings import find_groupings
from .notes import Notes
from .page import render
from .samples import Samples
from .spool import Spool, word_of
from .workbook import write_workbook

__all__ = ["TITLE", "Findings", "write_report"]

TITLE = "Metaphor report"


def write_report(
    records: Iterable[Record],
    path: Path | str,
    by: Sequence[str] = (),
    *,
    date_column: str | None = None,
    date_order: str | None = None,
    title: str = TITLE,
    warnings: Sequence[str] = (),
    workbook: Path | None = None,
) -> Findings:
    """Write the page to `path`, or only the tables if it is a workbook. Reads `records` once.

    by: Names of columns, or "date", "year", "quarter", "month", "week" or "day".
    date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/2024.
    warnings: Sentences for the top of the page, such as that some files could not be read.
    workbook: Where to write the tables as well.
    """
    path, samples, notes, names = Path(path), Samples(), Notes(), FamilyNames()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=path.parent) as file:
        documents = Spool(file)
        for number, record in enumerate(records):
            words = [word_of(metaphor, record["lang"], names) for metaphor in record["metaphors"]]
            documents.add(record, words)
            samples.add(number, record, words)
            notes.add(record)
        if not documents:
            raise MetaphorError("There are no texts to report on.")
        groupings = find_groupings(documents, by, date_column, date_order)
        findings = Findings(documents, groupings)
        data = samples.for_page(documents, groupings)
    warnings = [*warnings, *notes.warnings()]
    if tables := (path if is_workbook(path) else workbook):
        write_workbook(findings, [*warnings, *notes.methods()], tables)
    if not is_workbook(path):
        pieces = render(
            findings, title=title, warnings=warnings, notes=notes, samples=samples, data=data
        )
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as page:
            page.writelines(pieces)
    return findings
