"""Reads the text of a Word document."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..tables import check_archive

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
#: Text that tracked changes removed, and the second copy that Word saves of a text box.
_UNSEEN = {"del", "moveFrom", "Fallback"}


def _paragraphs(part: IO[bytes]) -> Iterator[str]:
    from lxml import etree

    # A text box's paragraphs lie inside another paragraph.
    open_paragraphs: list[list[str]] = []
    names: list[str] = []
    for event, element in etree.iterparse(part, ("start", "end"), resolve_entities=False):
        if event == "start":
            names.append(element.tag.rpartition("}")[2])
            if names[-1] == "p":
                open_paragraphs.append([])
            continue
        name = names.pop()
        if name == "p":
            yield "".join(open_paragraphs.pop())
        elif open_paragraphs and names[-1] == "r" and _UNSEEN.isdisjoint(names):
            open_paragraphs[-1].append(element.text or "" if name == "t" else _MARKS.get(name, ""))
        element.clear()


def read_docx(path: Path) -> str:
    """The body, with its tables and text boxes, then the notes. Tracked changes count as accepted.

    A blank line follows each paragraph. Headers, footers and comments are left out.
    """
    check_archive(path)
    paragraphs: list[str] = []
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [
                name
                for stem in ("document", "document2", "footnotes", "endnotes")
                if (name := f"word/{stem}.xml") in archive.namelist()
            ]
            if not parts:
                raise InputError(path, None, "this is not a Word document; save it again as .docx")
            for name in parts:
                with archive.open(name) as part:
                    paragraphs += filter(str.strip, _paragraphs(part))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError) as error:
        raise InputError(path, None, f"the document is damaged ({error}); save it again") from error
    return "\n\n".join(paragraphs)
