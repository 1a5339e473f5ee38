"""A run: check every input, then tag in batches, each saved until the output is whole."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ..errors import InputError, MetaphorError, printable, say
from ..io.document import Document, Entry, Note
from ..io.language import free_identifier, wrong_language
from ..io.records import Record, write_lines
from ..tables import is_untouched
from .journal import FORMAT_KEY, Journal, open_journal
from .selection import Selection
from .tagging import Result, Tagger
from .workers import Batch, Mapper, cluster_workers, local_workers

#: About half a second of work for two cores: the most that a kill can cost a worker.
BATCH_CHARS = 100_000
#: What a document weighs besides its text, so that a batch of tiny ones stays small.
_DOCUMENT_CHARS = 40
#: With more batches than this, memory matters more than the time to load something again.
_LONG_RUN = 20
#: The release that saved its progress in format 1.
_FIRST_RELEASE = "0.1.0"


def make_batches(documents: Iterable[Document]) -> Iterator[Batch]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + _DOCUMENT_CHARS * (1 + len(document.meta))
        if size >= BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def problems_path(output: Path) -> Path:
    return output.with_name(output.name + ".problems.log")


@dataclass
class Survey:
    """What reading every input once, without tagging, has found."""

    documents: int = 0
    characters: int = 0
    batches: int = 0
    digest: str = ""
    notes: list[str] = field(default_factory=list)
    #: Every file, row and document that is left out, with its cause. Tagging may add more.
    problems: list[str] = field(default_factory=list)
    #: The positions, among the documents that were read, of those in the wrong language.
    foreign: set[int] = field(default_factory=set)


@dataclass
class Run:
    #: Read twice: once for the survey, and once to tag.
    inputs: Iterable[Entry]
    tagger: Tagger
    selection: Selection
    check_language: bool = True
    processes: int | None = None
    scheduler: str | None = None
    #: Called with the number of documents that are done.
    progress: Callable[[int], None] = lambda documents: None
    survey: Survey = field(init=False)
    #: The documents, words, metaphors and expressions that `select` last gave.
    totals: Counter[str] = field(init=False, default_factory=Counter)
    #: Whether `saved` has work on disk that another run would take up.
    resumable: bool = field(init=False, default=False)

    def __post_init__(self) -> None:
        self.survey = survey = Survey()
        digest = hashlib.sha256()
        for batch in make_batches(self._check()):
            survey.batches += 1
            for document in batch:
                survey.documents += 1
                survey.characters += len(document.text)
                digest.update(ascii(document[:3]).encode() + (document.tokens or b""))
        survey.digest = digest.hexdigest()
        if survey.batches > _LONG_RUN:
            free_identifier()

    def _check(self) -> Iterator[Document]:
        lang, position, empty, first_empty = self.tagger.lang, -1, 0, None
        for entry in self.inputs:
            if not isinstance(entry, Document):
                kind = self.survey.notes if isinstance(entry, Note) else self.survey.problems
                kind.append(str(entry))
                continue
            position += 1
            if not entry.text.strip():
                empty, first_empty = empty + 1, first_empty or entry.problem("it has no text")
            if self.check_language and (cause := wrong_language(entry.text, lang)):
                self.survey.problems.append(str(entry.problem(cause)))
                self.survey.foreign.add(position)
            else:
                yield entry
        if empty:
            kept = f"Documents that are empty, and kept with 0 words: {empty:,}."
            self.survey.notes.append(f"{first_empty}. {kept}")

    def _workers(self) -> AbstractContextManager[Mapper]:
        if self.scheduler is not None:
            return cluster_workers(self.tagger, self.scheduler, say)
        return local_workers(self.tagger, self.survey.batches, self.processes)

    def documents(self) -> Iterator[Document]:
        read = (entry for entry in self.inputs if isinstance(entry, Document))
        return (document for n, document in enumerate(read) if n not in self.survey.foreign)

    def _results(self, done: int = 0) -> Generator[Result, None, None]:
        """The batches that follow the first `done` documents."""
        self.progress(done)
        with self._workers() as tag:
            for result in tag(make_batches(islice(self.documents(), done, None))):
                yield result
                done += result.size
                self.progress(done)
        if done != self.survey.documents:
            raise InputError("The input", None, "it changed while it was being read; run again")

    def select(self, batches: Iterable[str], look_up: bool = True) -> Iterator[Record]:
        """The records in batches of JSON Lines, as every output is to have them."""
        (totals := self.totals).clear()
        records = (json.loads(line) for lines in batches for line in lines.split("\n")[:-1])
        for record in self.selection.apply(records, look_up):
            if "provenance" not in record:
                record["provenance"] = self.tagger.provenance | {"version": _FIRST_RELEASE}
            totals["document"] += 1
            totals["word"] += record["words"]
            totals["metaphor"] += len(record["metaphors"])
            if "expressions" in record:
                totals["expression"] += len(record["expressions"])
            yield record

    def records(self, look_up: bool = True) -> Iterator[Record]:
        """Tag everything and save nothing."""

        def batches() -> Iterator[str]:
            for result in self._results():
                self.survey.problems += result.problems
                yield result.records

        return self.select(batches(), look_up)

    def _identity(self, model: str, *options: object) -> dict[str, str]:
        s = self.tagger.settings
        listed = [self.tagger.lang, s.explain, s.threshold, s.words, *options, s.keep]
        return {
            "the input": self.survey.digest,
            "the model": model,
            "the options": json.dumps(listed),
        }

    def _resume(self, journal: Journal, output: Path, restart: bool) -> None:
        """Go on from the saved batches, unless they cannot be mixed with this run's."""
        identity = self._identity(
            self.tagger.fingerprint, self.tagger.settings.expression_threshold
        )
        if journal.documents and not restart and not journal.changed({FORMAT_KEY: "1"}):
            earlier = self._identity(
                self.tagger.fingerprint_in(_FIRST_RELEASE), self.selection.near
            )
            began = f"Release {_FIRST_RELEASE} began this run"
            # An upgrade changes the bundled models and how files are read, which cannot be undone.
            if restart := bool(set(journal.changed(earlier)) - {"the options"}):
                write_lines(
                    journal.column("records"),
                    kept := output.with_name(output.name + ".earlier.jsonl"),
                )
                say(f"{began}, with another model or input. Its work is now in {kept}.")
                say("Every document is tagged again, so that all are tagged alike.")
            else:
                identity = earlier | {FORMAT_KEY: "1"}
                say(
                    f"{began}. It read markup and paragraphs differently; --restart tags all alike."
                )
        journal.start(identity, restart)
        if done := journal.documents:
            self.resumable = True
            say(f"Resuming after {done:,} of {self.survey.documents:,} documents.")

    def finish(self, journal: Journal) -> Generator[str, None, None]:
        """Every batch's JSON Lines: those that are saved, and then the rest as they are tagged."""
        yield from journal.column("records")
        if (done := journal.documents) < self.survey.documents:
            with closing(self._results(done)) as results:
                for result in results:
                    journal.add(result)
                    self.resumable = True
                    self.survey.problems += result.problems
                    yield result.records
        if not any(journal.column("records")):
            journal.start({}, restart=True)
            self.resumable = False
            raise MetaphorError(f"No document could be tagged. {self.survey.problems[-1]}")

    @contextmanager
    def saved(self, output: Path, restart: bool = False) -> Iterator[Journal]:
        """The work so far, for `finish`. It is kept until the block has written `output`."""
        problems, log = self.survey.problems, problems_path(output)
        with open_journal(output) as journal:
            self._resume(journal, output, restart)
            for listed in journal.column("problems"):
                problems += json.loads(listed)
            yield journal
            if problems:
                write_lines((printable(problem) + "\n" for problem in problems), log)
            elif is_untouched(log):
                log.unlink()
