"""Writes a finished run in the format that the output's suffix names."""

import json
import shutil
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Literal

from spacy.tokens import Doc

from ..errors import InputError, MetaphorError
from ..io import docbin
from ..io.concordance import write_concordance
from ..io.document import Document
from ..io.records import Record, make_record, to_line
from ..io.sentences import write_conllu, write_webanno
from ..tables import move_into_place, saved_elsewhere
from .families import Families
from .journal import Journal
from .tagging import Tagger

_NEEDS: dict[str, Literal["records", "sentences", "docs"]] = {
    ".jsonl": "records",
    ".ndjson": "records",
    ".csv": "records",
    ".xlsx": "records",
    ".html": "records",
    ".spacy": "docs",
    ".conllu": "sentences",
    ".tsv": "sentences",
}


def parse_records(lines: str, families: Families | None) -> Iterator[Record]:
    """The records of a batch, with each metaphor's family."""
    records = map(json.loads, lines.split("\n")[:-1])
    return map(families.assign, records) if families else records


@dataclass(frozen=True)
class Output:
    path: Path
    #: For a report, what to group by and how to read dates.
    by: Sequence[str] = ()
    date_column: str | None = None
    date_order: str | None = None
    #: For a review sheet in place of a concordance, how many words it asks about.
    review: int | None = None
    #: A user's sheet of families.
    families: Path | None = None

    def __post_init__(self) -> None:
        if self.suffix not in _NEEDS or self.path.is_dir():
            raise InputError(self.path, None, f"name a file that ends in {', '.join(_NEEDS)}")
        if self.by and self.suffix != ".html":
            raise MetaphorError("--by is for a report: add -o report.html.")
        if self.review and self.suffix not in (".xlsx", ".csv"):
            raise MetaphorError("--review is for a review sheet: add -o review.xlsx.")
        if self.families and self.needs != "records":
            raise MetaphorError("--families is for JSON Lines, a concordance or a report.")

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def needs(self) -> Literal["records", "sentences", "docs"]:
        return "docs" if self.review else _NEEDS[self.suffix]

    def replace(self, draft: Path) -> Path | None:
        """Put the draft in place. A table that someone has edited is kept, under a new name."""
        path, kept = self.path, None
        if self.suffix in (".csv", ".xlsx") and path.is_file() and saved_elsewhere(path):
            names = (path.with_stem(f"{path.stem}.edited-{n}") for n in count(1))
            kept = next(name for name in names if not name.exists())
        try:
            if kept:
                shutil.copy2(path, kept)
            move_into_place(draft, path)
        except (OSError, InputError):
            if kept:
                kept.unlink(missing_ok=True)
            raise
        return kept

    def check_size(self, characters: int) -> None:
        if self.suffix == ".spacy" and characters > docbin.MAX_OUTPUT_CHARS:
            cause = f"a DocBin holds {docbin.MAX_OUTPUT_CHARS:,} characters of text at most"
            raise InputError(self.path, None, f"{cause}; write .jsonl, or split the input")

    def check_groups(self, documents: Iterable[Document], folder: Path) -> None:
        """Find a missing column or ambiguous dates before the tagging, not after it."""
        if self.by:
            from ..report.groupings import find_groupings
            from ..report.spool import Spool

            with tempfile.TemporaryFile(dir=folder) as file:
                spool = Spool(file)
                for document in documents:
                    spool.add(make_record(document.id, "", document.meta, "", 0, []), [])
                for grouping in find_groupings(spool, self.by, self.date_column, self.date_order):
                    deque(map(grouping.label, spool), maxlen=0)

    def write(
        self,
        journal: Journal,
        draft: Path,
        tagger: Tagger,
        families: Families | None,
        left_out: int,
    ) -> None:
        def records() -> Iterator[Any]:
            for lines in journal.column("records"):
                yield from parse_records(lines, families)

        def docs() -> Iterator[Doc]:
            for data in journal.column("docs"):
                yield from docbin.unpack(data, tagger.nlp.vocab)

        if self.review:
            from ..corpora.review import write_review

            write_review(docs(), draft, self.review, tagger.threshold)
        elif self.suffix == ".html":
            from ..report import write_report

            warning = f"Files or rows that could not be tagged, and are not counted: {left_out:,}."
            write_report(
                records(),
                draft,
                self.by,
                date_column=self.date_column,
                date_order=self.date_order,
                warnings=[warning] if left_out else [],
            )
        elif self.suffix == ".spacy":
            docbin.write_docbin(journal.column("docs"), draft)
        elif self.suffix == ".conllu":
            write_conllu(records(), draft)
        elif self.suffix == ".tsv":
            write_webanno(records(), draft)
        elif self.suffix in (".csv", ".xlsx"):
            write_concordance(records, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(map(to_line, records()))
