"""A run: check every input, tag in batches, and write the output once all of them are saved."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ..errors import InputError, MetaphorError
from ..io.document import Document, Entry, Note
from ..io.language import wrong_language
from ..io.records import Record
from .families import Families
from .journal import open_journal
from .outputs import Output, parse_records
from .tagging import Result, Tagger, Totals
from .workers import Batch, Mapper, cluster_workers, local_workers

#: About two seconds of work for two cores: the most that a kill can cost a worker.
BATCH_CHARS = 100_000
#: What a document weighs besides its text, so that a batch of tiny ones stays small.
_DOCUMENT_CHARS = 40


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
    families: Families | None = None
    check_language: bool = True
    processes: int | None = None
    scheduler: str | None = None
    #: Called with a message for the user, and with the number of documents that are done.
    say: Callable[[str], None] = lambda message: None
    progress: Callable[[int], None] = lambda documents: None
    survey: Survey = field(init=False)
    #: Whether `save` has work on disk that another run would take up.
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
            return cluster_workers(self.tagger, self.scheduler, self.say)
        return local_workers(self.tagger, self.survey.batches, self.processes)

    def _documents(self) -> Iterator[Document]:
        read = (entry for entry in self.inputs if isinstance(entry, Document))
        return (document for n, document in enumerate(read) if n not in self.survey.foreign)

    def _results(self, done: int = 0) -> Iterator[Result]:
        """The batches that follow the first `done` documents."""
        self.progress(done)
        with self._workers() as tag:
            for result in tag(make_batches(islice(self._documents(), done, None))):
                yield result
                done += result.size
                self.progress(done)
        if done != self.survey.documents:
            raise InputError("The input", None, "it changed while it was being read; run again")

    def records(self) -> Iterator[Record]:
        """Tag everything and save nothing."""
        for result in self._results():
            self.survey.problems += result.problems
            yield from parse_records(result.records, self.families)

    def _identity(self) -> dict[str, str]:
        s = self.tagger.settings
        options = [self.tagger.lang, s.explain, s.threshold, s.words, s.near, s.keep]
        return {
            "the input": self.survey.digest,
            "the model": self.tagger.fingerprint,
            "the options": json.dumps(options),
        }

    def save(self, output: Output, restart: bool = False) -> Totals:
        """Tag what an earlier run of the same command left undone, and write the output."""
        output.check_size(self.survey.characters)
        with open_journal(output.path) as journal:
            journal.start(self._identity(), restart)
            draft = journal.new_draft(output.suffix)
            output.check_groups(self._documents(), draft.parent)
            if done := journal.documents:
                self.resumable = True
                self.say(f"Resuming after {done:,} of {self.survey.documents:,} documents.")
            if done < self.survey.documents:
                for result in self._results(done):
                    journal.add(result)
                    self.resumable = True
            for problems in journal.column("problems"):
                self.survey.problems += json.loads(problems)
            if not (totals := journal.totals()).documents:
                journal.start({}, restart=True)
                self.resumable = False
                raise MetaphorError(f"No document could be tagged. {self.survey.problems[-1]}")
            output.write(journal, draft, self.tagger, self.families, len(self.survey.problems))
            if self.survey.problems:
                lines = "".join(f"{problem}\n" for problem in self.survey.problems)
                problems_path(output.path).write_text(lines, "utf-8", "backslashreplace")
            if kept := output.replace(draft):
                self.say(f"{output.path} had been edited, so that version is now {kept}.")
            if not self.survey.problems:
                problems_path(output.path).unlink(missing_ok=True)
        return totals
