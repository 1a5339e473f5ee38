"""The finished batches of a run, kept in OUTPUT.partial until the output is whole.

SQLite saves each batch entirely or not at all, and locks out a second run.
"""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ..errors import InputError, MetaphorError
from .tagging import Result

#: In format 1, `--near` was applied before a batch was saved.
FORMAT_KEY, FORMAT_VERSION = "the format of saved progress", "2"
_DATABASE = "progress.sqlite"
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS run (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS batches (size INTEGER, problems TEXT, records TEXT, docs BLOB);
COMMIT;
"""


def journal_folder(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


class Journal:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database = folder, database

    def changed(self, identity: dict[str, str]) -> list[str]:
        saved = dict(self._database.execute("SELECT name, value FROM run"))
        return [name for name, value in identity.items() if saved.get(name) != value]

    def start(self, identity: dict[str, str], restart: bool) -> None:
        """Keep the saved batches if `identity` is what it was. Its keys name what may change."""
        changed = self.changed(identity := {FORMAT_KEY: FORMAT_VERSION, **identity})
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

    def add(self, result: Result) -> None:
        row = result.size, json.dumps(result.problems), result.records, result.docs
        with self._database:
            query = "INSERT INTO batches (size, problems, records, docs) VALUES (?, ?, ?, ?)"
            self._database.execute(query, row)

    def column(self, name: str) -> Iterator:
        """Each batch's "problems" (as JSON), "records" or "docs"."""
        # A cursor that stayed open would keep the lock after the database is closed.
        for (row,) in self._database.execute("SELECT rowid FROM batches ORDER BY rowid").fetchall():
            query = f"SELECT {name} FROM batches WHERE rowid = ?"
            yield self._database.execute(query, [row]).fetchall()[0][0]


@contextmanager
def open_journal(output: Path) -> Iterator[Journal]:
    """The journal for `output`. It is deleted if the block succeeds, or if it holds nothing."""
    folder = journal_folder(output)
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / _DATABASE).exists():
        raise InputError(folder, None, "this folder is in the way of the run's own; rename it")
    # It holds the texts, so it is for its owner only, whatever an earlier release made it.
    with suppress(PermissionError):  # Some disks have no permissions.
        folder.chmod(0o700)
    finished = False
    try:
        with closing(sqlite3.connect(folder / _DATABASE, timeout=0)) as database:
            with suppress(PermissionError):
                (folder / _DATABASE).chmod(0o600)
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
            shutil.rmtree(folder, ignore_errors=True)
