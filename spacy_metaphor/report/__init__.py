"""The report on a tagged corpus: one offline HTML page, and its tables as a workbook."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from ..decisions.log import Decision, Log
from ..io.records import Record
from ..tables import is_workbook, private_folder, replacing
from .corpus import Corpus
from .findings import Findings
from .groupings import By
from .index import Index
from .offline import page_data
from .page import TITLE, Pages
from .search import Query
from .wording import methods_paragraph
from .workbook import write_workbook

__all__ = ["TITLE", "Findings", "write_report"]


def write_report(
    records: Iterable[Record],
    path: Path | str,
    by: Sequence[str] = (),
    *,
    date_column: str | None = None,
    date_order: str | None = None,
    title: str = TITLE,
    warnings: Iterable[str] = (),
    workbook: Path | None = None,
    decisions: Log | Path | str | None = None,
    heed: Callable[[Decision], bool] = lambda _: True,
    only: Query | None = None,
) -> Findings:
    """Write the page to `path`, or only the tables if it is a workbook. Reads `records` once.

    by: Names of columns, or "date", "year", "quarter", "month", "week" or "day".
    date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/2024.
    warnings: Sentences for the top of the page, such as that some files could not be read.
        They are read after the records.
    workbook: Where to write the tables as well.
    decisions: The record of decisions to apply, and `heed` says which of them.
    only: Values that an expression must have, such as {"kind": "simile", "vividness": "2,3"}.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(decisions, Log):
        decisions = Log(Path(decisions).resolve(strict=True) if decisions else None)
    with private_folder(path.parent) as folder, closing(Index(folder / "index")) as index:
        index.fill(records)
        corpus = Corpus(index, decisions, By(tuple(by), date_column, date_order), heed)
        tables = path if is_workbook(path) else workbook
        pages = Pages(findings := Findings(corpus, only), workbook=tables)
        warnings = [*warnings, *findings.warnings()]
        if tables:
            notes = [*warnings, methods_paragraph(pages.accuracy), *corpus.facts.explanations()]
            write_workbook(pages.accuracy, notes, tables)
        if not is_workbook(path):
            disputed = (d.passage for each in pages.accuracy.agreements for d in each.differences)
            needed = [*(line["part"] for line in findings.vivid), *map(pages.part_of, disputed)]
            pieces = pages.whole(title, warnings, **page_data(findings, needed))
            with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as page:
                page.writelines(pieces)
    return findings
