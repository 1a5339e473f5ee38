"""What the readers of users' files yield."""

from typing import Any, NamedTuple

from ..errors import InputError


class Document(NamedTuple):
    id: str
    text: str
    meta: dict[str, Any]
    #: The file, and the place in it, for messages.
    path: str
    place: str | None = None
    #: A DocBin of one Doc, when the input has tokens and annotations of its own.
    tokens: bytes | None = None

    def problem(self, cause: str) -> InputError:
        return InputError(self.path, self.place, cause)


class Note(str):
    """A choice that a reader made, which the user should be able to check."""


#: An `InputError` stands for a file or row that is left out.
Entry = Document | InputError | Note
