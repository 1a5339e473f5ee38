"""What the report keeps of each record: its columns and counts, in a temporary file."""

import pickle
from collections import Counter
from collections.abc import Iterator
from typing import IO, NamedTuple
from unicodedata import normalize

from ..io.records import Mark as Metaphor
from ..io.records import Record
from ..jobs.families import FamilyNames
from ..lang import is_function_word

#: Longer cells are prose, which makes no group and needs no keeping.
MAX_CELL_CHARS = 300


class Word(NamedTuple):
    """A metaphor as it is counted. A function word that has a family counts as a content word."""

    name: str
    family: str
    is_function: bool


class Document(NamedTuple):
    id: str
    meta: dict[str, str]
    words: int
    #: The fields of each `Word`, and how often the document uses it.
    uses: list[tuple[str, str, bool, int]]


def word_of(metaphor: Metaphor, lang: str, names: FamilyNames) -> Word:
    family = names[metaphor.get("family") or ""]
    name = normalize("NFC", metaphor.get("lemma") or metaphor["text"]).lower()
    return Word(name, family, not family and is_function_word(metaphor["text"], lang))


def cells_of(record: Record) -> dict[str, str]:
    return {
        str(name): "" if value is None else " ".join(str(value)[:MAX_CELL_CHARS].split())
        for name, value in record["meta"].items()
    }


class Spool:
    """Documents that can be read again, one pass at a time, without being held in memory.

    The order of dates and the size of groups are known only after the last record.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._length = file, 0

    def __len__(self) -> int:
        return self._length

    def add(self, record: Record, words: list[Word]) -> None:
        uses = [(*word, count) for word, count in Counter(words).items()]
        pickle.dump((str(record["id"]), cells_of(record), record["words"], uses), self._file)
        self._length += 1

    def __iter__(self) -> Iterator[Document]:
        self._file.seek(0)
        for _ in range(self._length):
            yield Document(*pickle.load(self._file))
