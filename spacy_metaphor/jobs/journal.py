"""The finished batches of a run, kept in OUTPUT.partial until the output is whole.

SQLite saves each batch entirely or not at all, and locks out a second run.
"""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import InputError, MetaphorError
from .tagging import Result, Totals

FORMAT_VERSION = 1
_DATABASE, _DRAFTS = "progress.sqlite", "drafts"
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS run (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS batches (
    size INTEGER, documents INTEGER, words INTEGER, metaphors INTEGER,
    problems TEXT, records TEXT, docs BLOB
);
COMMIT;
"""


def journal_folder(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


class Journal:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database

    def start(self, identity: dict[str, str], restart: bool) -> None:
        """Keep the saved batches if `identity` is what it was. Its keys name what may change."""
        identity = {"the format of saved progress": str(FORMAT_VERSION), **identity}
        saved = dict(self._database.execute("SELECT name, value FROM run"))
        changed = [name for name, value in identity.items() if saved.get(name) != value]
        if changed and not restart and self.documents:
            raise InputError(
                self.folder,
                None,
                f"this unfinished run cannot resume, because {' and '.join(changed)} changed. "
                "Undo the change, or add --restart to discard the run",
            )
        if changed or restart:
            with self._database:
                self._database.execute("DELETE FROM batches")
                self._database.executemany("REPLACE INTO run VALUES (?, ?)", identity.items())

    @property
    def documents(self) -> int:
        """How many documents are done."""
        return int(self._database.execute("SELECT total(size) FROM batches").fetchone()[0])

    def totals(self) -> Totals:
        query = "SELECT total(documents), total(words), total(metaphors) FROM batches"
        return Totals(*map(int, self._database.execute(query).fetchone()))

    def add(self, result: Result) -> None:
        row = result.size, *result.totals, json.dumps(result.problems), result.records, result.docs
        with self._database:
            self._database.execute("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def column(self, name: str) -> Iterator:
        """Each batch's "problems" (as JSON), "records" or "docs"."""
        return (
            row[0] for row in self._database.execute(f"SELECT {name} FROM batches ORDER BY rowid")
        )

    def new_draft(self, suffix: str) -> Path:
        """Where to write the output, in a folder that holds nothing from an earlier attempt."""
        shutil.rmtree(self.folder / _DRAFTS, ignore_errors=True)
        (self.folder / _DRAFTS).mkdir(exist_ok=True)
        return self.folder / _DRAFTS / f"unfinished{suffix}"


@contextmanager
def open_journal(output: Path) -> Iterator[Journal]:
    """The journal for `output`. It is deleted if the block succeeds, or if it holds nothing."""
    folder = journal_folder(output)
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / _DATABASE).exists():
        raise InputError(folder, None, "this folder is in the way of the run's own; rename it")
    finished = False
    try:
        with closing(sqlite3.connect(folder / _DATABASE, timeout=0)) as database:
            database.executescript(_SCHEMA)
            journal = Journal(folder, database)
            try:
                yield journal
                finished = True
            except (MetaphorError, KeyboardInterrupt):
                finished = not journal.documents
                raise
    except sqlite3.Error as error:
        cause = {
            "SQLITE_BUSY": "another run is writing this output",
            "SQLITE_CORRUPT": "the saved progress is damaged; delete this folder to start again",
            "SQLITE_NOTADB": "the saved progress is damaged; delete this folder to start again",
        }.get(error.sqlite_errorname, f"progress cannot be saved ({error}); is the disk full?")
        raise InputError(folder, None, cause) from error
    finally:
        if finished:
            shutil.rmtree(folder / _DRAFTS, ignore_errors=True)
            shutil.rmtree(folder, ignore_errors=True)
