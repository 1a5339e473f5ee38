"""The record of decisions: an SQLite file that only grows, and says who decided what, and when."""

import getpass
import hashlib
import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError

SUFFIX = ".sqlite"
#: One record serves a folder, so that it outlives any one output of `tag`.
FILE_NAME = "decisions" + SUFFIX
#: OPEN only leaves a note. CHECKED says that a passage holds nothing but what is then accepted.
ACCEPTED, REJECTED, OPEN, CHECKED, UNDONE = "accepted", "rejected", "open", "checked", "undone"
#: An entry about no text: its model was adapted to the decisions before it.
LEARNT = "learnt"
PAGE = "page"

_APPLICATION, _FORMAT = 0x4D657461, 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS decisions (
    key TEXT, layer TEXT, start INTEGER, "end" INTEGER, verdict TEXT, "values" TEXT, quote TEXT,
    document TEXT, sentence TEXT, ink INTEGER, coder TEXT, source TEXT, model TEXT, time TEXT,
    action INTEGER, undoes INTEGER, number INTEGER PRIMARY KEY
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_FORMAT};
COMMIT;
"""


class Decision(NamedTuple):
    #: The text's key from `TextKeys`, or `excerpt_key` if only a sentence of it is known.
    key: str
    #: The list of a record that it is about: EXPRESSIONS or WORDS.
    layer: str
    start: int
    end: int
    verdict: str
    #: Annotations by key, "note", "codes", and "columns" for those of a user's spreadsheet.
    values: dict[str, Any] = {}
    #: The words decided on, and the id of their text.
    quote: str = ""
    document: str = ""
    #: For an excerpt, the sentence from whose beginning its place counts.
    sentence: str = ""
    #: The characters before `start` other than white space, which a spreadsheet may change.
    ink: int = 0
    coder: str = ""
    #: PAGE, or the name of a spreadsheet; and the checksum of the model that it showed.
    source: str = PAGE
    model: str = ""
    time: str = ""
    #: The number of the first of the decisions that were made together.
    action: int = 0
    undoes: int = 0
    number: int = 0

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


def ink_of(text: str) -> int:
    return sum(map(len, text.split()))


def digest(text: str) -> str:
    content = "".join(text.split()).encode(errors="surrogatepass")
    return hashlib.blake2b(content, digest_size=12).hexdigest()


class TextKeys:
    """Names a corpus's texts by their content, since ids change when rows move or files do."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()
        self.given: set[str] = set()

    def next(self, text: str) -> str:
        self._seen[content := digest(text)] += 1
        self.given.add(key := f"{content}-{self._seen[content]}")
        return key


def excerpt_key(document: str) -> str:
    return f"id:{document}"


def _placed(decision: Decision, text: str, offset: int, ink: int) -> Decision:
    """The decision on a text whose white space may differ, `ink` visible characters into it."""
    if decision.start >= offset and text.startswith(decision.quote, decision.start - offset):
        return decision
    places = (offset + at for at, letter in enumerate(text) if not letter.isspace())
    own = list(islice(places, ink, ink + ink_of(decision.quote)))
    return decision._replace(start=own[0], end=own[-1] + 1)


def default_coder() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "coder"


class Log:
    """The decisions that stand. Several processes may share the file; it is made on first use."""

    def __init__(self, path: Path | None = None) -> None:
        #: The number of the last entry read, and of the last action that this process wrote.
        self.path, self.last, self.wrote = path, 0, 0
        self.live: dict[int, Decision] = {}
        self._by_key: dict[str, dict[int, Decision]] = defaultdict(dict)
        self._connection: sqlite3.Connection | None = None
        self.refresh()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._connection = self._connection or self._connect()
            yield self._connection
        except sqlite3.Error as error:
            cause = f"the record of decisions cannot be used: {error}"
            raise InputError(self.path or FILE_NAME, None, cause) from error

    def _connect(self) -> sqlite3.Connection:
        path = self.path or ":memory:"
        db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA synchronous = EXTRA")
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            db.executescript(_SCHEMA)
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise InputError(path, None, "this is not a record of decisions")
        if db.execute("PRAGMA user_version").fetchone()[0] > _FORMAT:
            raise InputError(path, None, "a later release wrote it; upgrade spacy-metaphor")
        return db

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def refresh(self) -> None:
        """Catch up with the file."""
        if not self._connection and not (
            self.path and self.path.exists() and self.path.stat().st_size
        ):
            return
        for decision in self.since(self.last):
            self.last = decision.number
            if decision.undoes:
                self.live.pop(decision.undoes, None)
                self._by_key[decision.key].pop(decision.undoes, None)
            else:
                self.live[self.last] = self._by_key[decision.key][self.last] = decision

    def since(self, number: int, last: int = 2**62) -> list[Decision]:
        """Every later entry up to `last`, those that were undone included."""
        query = "SELECT * FROM decisions WHERE number > ? AND number <= ? ORDER BY number"
        with self._database() as db:
            rows = db.execute(query, [number, last])
            found = map(Decision._make, rows.fetchall())
        return [each._replace(values=json.loads(str(each.values))) for each in found]

    def about(self, key: str) -> list[Decision]:
        """The decisions under a key, oldest first."""
        return list(self._by_key.get(key, {}).values())

    def on_text(
        self, key: str, document: str, text: str, offset: int = 0, ink: int = 0
    ) -> list[Decision]:
        """The decisions that begin in `text`, which is at `offset` and `ink` of its document."""
        size = ink_of(text) if self.about(key) else 0
        inside = (each for each in self.about(key) if 0 <= each.ink - ink < size)
        found = [_placed(each, text, offset, each.ink - ink) for each in inside]
        for each in self.about(excerpt_key(document)):
            if match := re.search(r"\s*".join(map(re.escape, each.sentence.split())), text):
                unplaced = each._replace(start=-1)
                found.append(_placed(unplaced, match[0], offset + match.start(), each.ink))
        return sorted(found, key=lambda each: each.number)

    @contextmanager
    def writing(self) -> Iterator[list[Decision]]:
        """A list to fill while nobody else writes. Afterwards it is on the disk, or none of it."""
        with self._database() as db:
            db.execute("BEGIN IMMEDIATE")
            with db:
                self.refresh()
                new: list[Decision] = []
                yield new
                time, first = datetime.now(UTC).isoformat(timespec="seconds"), self.last + 1
                for number, each in enumerate(new, first):
                    values = json.dumps(each.values)
                    row = each._asdict() | {"values": values, "number": number}
                    row |= {"time": each.time or time, "action": first + each.action}
                    db.execute(f"INSERT INTO decisions VALUES (:{', :'.join(row)})", row)
        self.wrote = first
        self.refresh()


def undoing(decisions: Iterable[Decision], coder: str) -> list[Decision]:
    """The entries that withdraw these decisions."""
    blank: dict[str, Any] = {"verdict": UNDONE, "values": {}, "time": "", "action": 0}
    return [each._replace(undoes=each.number, coder=coder, **blank) for each in decisions]
