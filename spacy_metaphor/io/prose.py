"""What the readers of whole documents share. Each yields paragraphs, and what it leaves out."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..tables.archives import TEXT, Archive, Event
from ..tables.text import check_length
from .document import Document, Entry, Note

Part = str | Note | InputError

_REFERENCES = re.compile(r"[\d\s,;–-]+")
_RAISED = str.maketrans("0123456789–-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def raised(text: str) -> str:
    """Superscript text. Its figures stay raised, or they would be read as part of a word."""
    return text.translate(_RAISED) if _REFERENCES.fullmatch(text) else text


def text_events(archive: Archive, part: str) -> Iterator[Event]:
    """The events of a part, until its text passes the limit, which one paragraph might."""
    size = 0
    for event in archive.events(part):
        if event[0] is TEXT and not event[1].isspace():
            check_length(size := size + len(event[1]), archive.path, None)
        yield event


def join_parts(parts: Iterable[Part], path: Path, name: str) -> Iterator[Entry]:
    """One document, with a blank line between its paragraphs."""
    text = io.StringIO()
    for part in parts:
        if isinstance(part, Note | InputError):
            yield part
        elif part.strip():
            check_length(text.tell() + len(part), path, None)
            text.write(f"\n\n{part}" if text.tell() else part)
    yield Document(name, text.getvalue(), {}, str(path))
