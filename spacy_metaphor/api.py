"""What the commands do, for Python. The top of the package gives these names.

records = spacy_metaphor.tag_files("posts.csv")
table = pandas.DataFrame(spacy_metaphor.rows(records))
spacy_metaphor.write_report(records, "report.html", by=["year"])
"""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from .decisions.judging import amender
from .decisions.log import FILE_NAME, PAGE, Log
from .errors import InputError, MetaphorError, say
from .io import docbin
from .io.concordance import MARKED, column_name, context, own_columns
from .io.document import Document
from .io.files import expand_wildcards, find_files, valid_text
from .io.inputs import Inputs
from .io.language import corpus_language
from .io.records import EXPRESSIONS, WORDS, Record, fields, to_record
from .io.saved import distinct, is_concordance, read_output
from .jobs.outputs import needs, write_output
from .jobs.runs import Run
from .jobs.selection import Names, Selection
from .jobs.tagging import Keep, Settings, Tagger
from .text.cleaning import plain

File = Path | str
Meta = dict[str, Any]


def start(
    inputs: Inputs,
    *,
    lang: str | None = None,
    model: File | None = None,
    near: Names = None,
    topic: Names = None,
    family: Names = None,
    families: File | None = None,
    any_language: bool = False,
    processes: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Run:
    """Load the model and check every input. `settings` are the other fields of `Settings`."""
    selection = Selection(near, topic, family, families)
    selection.check()
    if not (lang or model or settings.get("pipeline")):
        lang = corpus_language(inputs)
    tagger = Tagger(Settings(lang, Path(model) if model else None, **settings))
    selection.check(tagger.finds_expressions)
    return Run(inputs, tagger, selection, not any_language, processes, scheduler)


def _tag_all(inputs: Inputs, skip: bool, options: dict[str, Any]) -> list[Record]:
    run = start(inputs, **options)
    problems = run.survey.problems
    records = list(run.records()) if skip or not problems else []
    if problems and not skip:
        raise MetaphorError(
            f"{problems[0]}\nProblems: {len(problems):,}. skip=True leaves them out."
        )
    for message in [*run.survey.notes, *(f"Left out: {problem}" for problem in problems)]:
        say(message)
    return records


def _numbered(items: Any, kind: type) -> Iterator[tuple[str, Any, Meta]]:
    """The id, content and columns of each item."""
    for number, item in enumerate([items] if isinstance(items, kind) else items, 1):
        match item if isinstance(item, tuple | list) else (item, {}):
            case (content, dict(meta)) if isinstance(content, kind):
                yield str(meta.get("id", number)), content, meta
            case _:
                cause = f"it must be a {kind.__name__}, or a pair of one and a dict"
                raise MetaphorError(f"Item {number} is {item!r:.60}; {cause}.")


def tag(
    texts: str | Iterable[str | tuple[str, Meta]], *, skip: bool = False, **options: Any
) -> list[Record]:
    """A record for each text, or each pair of a text and its columns.

    `options` are those of `spacy-metaphor tag`, such as `lang`, `model`, `threshold` or `topic`.
    A text that cannot be tagged is an error, unless `skip` leaves it out.
    """
    documents = [
        Document(id, valid_text(text), json.loads(json.dumps(meta, default=str)), f"Text {id}")
        for id, text, meta in _numbered(texts, str)
    ]
    return _tag_all(Inputs(documents), skip, options)


def _paths(paths: File | Iterable[File]) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, Path | str) else paths))


def tag_files(
    paths: File | Iterable[File],
    *,
    text_column: str | None = None,
    sheet: str | None = None,
    lines: bool = False,
    skip: bool = False,
    **options: Any,
) -> list[Record]:
    """As `tag`, for the documents in files and folders."""
    return _tag_all(Inputs(find_files(_paths(paths)), text_column, sheet, lines), skip, options)


def from_docs(docs: Doc | Iterable[Doc | tuple[Doc, Meta]], **filters: Any) -> list[Record]:
    """The records of Docs that a pipeline of your own has tagged. `filters` are as for `read`."""
    records = (to_record(doc, id, meta) for id, doc, meta in _numbered(docs, Doc))
    return list(_checked(selection := Selection(**filters), selection.apply(records)))


def _checked(selection: Selection, records: Iterable[Record]) -> Iterator[Record]:
    """A person may have typed a family of their own, so names are checked last."""
    yield from records
    selection.check()


def _lacks_families(path: Path) -> bool:
    """Whether families were never looked up. A concordance's empty cells may be corrections."""
    if is_concordance(path) or path.suffix.lower() == ".spacy":
        return not is_concordance(path)
    return not any("family" in word for record in read_output(path) for word in record[WORDS])  # type: ignore[literal-required]


def read_with(
    reader: Callable[[Path], Iterator[Record]],
    paths: Iterable[Path],
    amend: Callable[[Record], None] | None = None,
    **filters: Any,
) -> Iterator[Record]:
    """What `reader` finds in each file, with its families, amended and then filtered."""
    selection = Selection(**filters)
    each = (selection.apply(reader(path), _lacks_families(path), amend) for path in paths)
    return _checked(selection, chain.from_iterable(each))


def read(
    paths: File | Iterable[File], *, decisions: File | bool = True, **filters: Any
) -> Iterator[Record]:
    """The records in saved JSON Lines, DocBins or concordances, with people's corrections.

    `decisions` is the record of them: by default that beside the first file, and False for none.
    `filters` are `near`, `topic`, `family` and `families`.
    """
    files = distinct(expand_wildcards(_paths(paths)))
    if isinstance(decisions, bool):
        log = Log(files[0].with_name(FILE_NAME) if decisions and files else None)
    else:
        log = Log(Path(decisions).resolve(strict=True))
    log.close()
    # A concordance is read with its own corrections, and takes none from other sheets.
    only_page = all(map(is_concordance, files))
    amend = amender(log, lambda decision: decision.source == PAGE or not only_page)
    return read_with(read_output, files, amend if log.live else None, **filters)


def rows(records: Iterable[Any], unit: str = EXPRESSIONS) -> list[dict[str, Any]]:
    """A flat dict for each of the "expressions", "words" or "documents", for `pandas.DataFrame`."""
    if not (layer := {EXPRESSIONS: EXPRESSIONS, "words": WORDS, "documents": WORDS}.get(unit)):
        raise MetaphorError(f'unit must be "expressions", "words" or "documents", not {unit!r}.')
    found, keys, own = [], fields(layer), own_columns()
    for number, record in enumerate(records, 1):
        if layer not in record:
            raise MetaphorError('These records have no expressions; use rows(records, "words").')
        text, meta = record["text"], record["meta"].items()
        shared = {column_name(key, own): value for key, value in meta if key != "id"}
        shared = {"id": record["id"], **shared, "document": number}
        if unit == "documents":
            counts = {key: len(record[key]) for key in MARKED if key in record}
            found.append(shared | {"lang": record["lang"], "words": record["words"], **counts})
            continue
        for mark in record[layer]:
            left, right = context(text, mark["start"], mark["end"])
            row = {"left": left, MARKED[layer]: plain(mark["text"], record["lang"]), "right": right}
            values = ((key, mark[key]) for key in keys if key in mark)
            row |= {key: v["definition"] if isinstance(v, dict) else v for key, v in values}
            theirs = {column_name(key, own): v for key, v in mark.get("columns", {}).items()}
            found.append(row | shared | {"start": mark["start"], "end": mark["end"]} | theirs)
    return found


def write(records: Iterable[Record], path: File) -> None:
    """Save records as JSON Lines, or as a concordance in CSV or a workbook."""
    if needs(path := Path(path)) != "records" or path.suffix.lower() == ".html":
        raise InputError(path, None, "records are saved as .jsonl, .csv or .xlsx")
    listed = list(records)
    write_output(path, lambda: listed)


def write_report(
    records: Iterable[Record], path: File, by: Sequence[str] = (), **options: Any
) -> Any:
    """Write the page, or only its tables if `path` is a workbook, grouped `by` columns or periods.

    `options` are those of `spacy-metaphor report`, such as `title` or `date_order`.
    """
    from . import report  # Tagging alone does not pay for its imports.

    return report.write_report(records, path, [by] if isinstance(by, str) else by, **options)


@dataclass(frozen=True)
class Output:
    """A file for `tag` to write, by way of a run that can resume."""

    path: Path
    #: For a report, what to group by and how to read dates.
    by: Sequence[str] = ()
    date_column: str | None = None
    date_order: str | None = None
    #: For a review sheet in place of a concordance, how many sentences it asks about.
    review: int | None = None

    def __post_init__(self) -> None:
        needs(self.path)
        if self.by and self.path.suffix.lower() != ".html":
            raise MetaphorError("--by is for a report: add -o report.html.")
        if self.review and self.path.suffix.lower() not in (".xlsx", ".csv"):
            raise MetaphorError("--review is for a review sheet: add -o review.xlsx.")

    @property
    def keep(self) -> Keep:
        return "docs" if self.review else needs(self.path)

    def _check(self, run: Run) -> None:
        """Find what would stop the writing before the tagging, not after it."""
        if self.path.suffix.lower() == ".spacy":
            docbin.check_output_size(self.path, run.survey.characters)
        if self.by:
            from .report import groupings

            described = [
                groupings.Document(d.id, groupings.cells_of(d.meta)) for d in run.documents()
            ]
            by = self.by, self.date_column, self.date_order
            for grouping in groupings.find_groupings(described, *by):
                deque(map(grouping.label, described), maxlen=0)

    def save(self, run: Run, restart: bool = False) -> None:
        """Tag what an earlier run of the same command left undone, and write the file."""
        self._check(run)
        with run.saved(self.path, restart) as journal, ExitStack() as stack:

            def records() -> Iterator[Record]:
                return run.select(stack.enter_context(closing(run.finish(journal))))

            def warnings() -> Iterator[str]:
                if count := len(run.survey.problems):
                    yield f"Files or rows that could not be tagged, and are not counted: {count:,}."

            if self.keep == "docs":
                deque(run.finish(journal), maxlen=0)
            if self.review:
                from .corpora.review import write_review

                docs = docbin.annotate(records(), journal.column("docs"), run.tagger.nlp.vocab)
                write_review(
                    docs,
                    self.path,
                    self.review,
                    run.tagger.threshold,
                    json.dumps(run.tagger.provenance),
                )
            elif self.path.suffix.lower() == ".html":
                options = {"date_column": self.date_column, "date_order": self.date_order}
                log = Log(self.path.with_name(FILE_NAME))
                write_report(
                    records(), self.path, self.by, warnings=warnings(), decisions=log, **options
                )
            else:
                write_output(self.path, records, journal.column("docs"))
