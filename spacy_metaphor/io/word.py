"""Reads the text of a Word document, as it looks with tracked changes accepted."""

import email
import email.policy
import io
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import InputError
from ..tables import decode_text
from ..tables.archives import END, TEXT, Archive, attribute, damage_reported, skip_element
from .document import Note
from .prose import Part, raised, text_events
from .rtf import read_rtf
from .web_page import read_page

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_REMOVED = ("del", "moveFrom")
#: The second copy that Word saves of a text box, and the formatting that a tracked change replaced.
_SKIPPED = {"Fallback", "rPrChange", "pPrChange", "rt"}
_OBJECTS = {"package", "oleObject", "diagramData", "subDocument"}
_MAX_NESTING = 3


def _is_on(values: Mapping[str, str]) -> bool:
    return attribute(values, "val") not in ("0", "false", "off")


def _read_styles(archive: Archive, part: str) -> dict[str, dict[str, Mapping[str, str]]]:
    """Each style's vanish and vertAlign, with those that it inherits."""
    styles: dict[str, dict[str, Mapping[str, str]]] = {}
    style: dict[str, Mapping[str, str]] = {}
    for name, values in archive.starts(part):
        if name == "style":
            style = styles[attribute(values, "styleId")] = {}
        elif name in ("basedOn", "vanish", "vertAlign"):
            style.setdefault(name, values)
    for style in styles.values():
        for _ in range(20):  # A damaged file's styles may go round in a circle.
            if parent := style.pop("basedOn", None):
                style.update(styles.get(attribute(parent, "val"), {}) | style)
    return styles


class _Paragraph(list[str]):
    style = ""
    #: Whether its closing mark is deleted or hidden, so that it runs on into the next.
    joined = False


class _Reader:
    def __init__(self, archive: Archive, nesting: int) -> None:
        self.archive, self.nesting = archive, nesting
        self.main = archive.linked("", "officeDocument", "word/document.xml")
        self.links = archive.links(self.main)
        self.styles = _read_styles(archive, archive.linked(self.main, "styles", "styles.xml"))
        #: The footnotes and endnotes that only hidden or deleted text refers to.
        self.unseen: set[tuple[str, str]] = set()

    def read(self) -> Iterator[Part]:
        archive = self.archive
        if next(archive.starts(self.main), ("",))[0] != "document":
            raise InputError(archive.path, None, "this is not a Word document; save it as .docx")
        yield from self._paragraphs(self.main)
        for kind in ("footnotes", "endnotes"):
            if (part := archive.linked(self.main, kind, f"{kind}.xml")) in archive:
                yield from self._paragraphs(part)
        for kind, part in self.links.values():
            if kind in _OBJECTS:
                yield Note(InputError(archive.path, part, "not read: it is an embedded object"))

    def _paragraphs(self, part: str) -> Iterator[Part]:
        # A text box's paragraphs lie inside another paragraph.
        paragraphs, names, carried = [_Paragraph()], [""], ""
        run: dict[str, Mapping[str, str]] = {}
        events = text_events(self.archive, part)
        for kind, name, values in events:
            parent = names[-1]
            if kind is TEXT:
                if parent == "t":
                    high = attribute(run.get("vertAlign", {}), "val") == "superscript"
                    paragraphs[-1].append(raised(name) if high else name)
            elif kind is END:
                names.pop()
                if name == "p":
                    carried += "".join(paragraph := paragraphs.pop())
                if name in ("tc", "body") or (name == "p" and not paragraph.joined):
                    yield carried
                    carried = ""
            elif parent == "rPr" and names[-2] == "pPr":
                paragraphs[-1].joined |= name in (*_REMOVED, "vanish") and _is_on(values)
                skip_element(events)
            elif name in _SKIPPED or (values and (name, attribute(values, "id")) in self.unseen):
                skip_element(events)
            elif parent == "r" and name != "rPr" and self._is_unseen(run, names):
                if name.endswith("noteReference"):
                    self.unseen.add((name.removesuffix("Reference"), attribute(values, "id")))
                skip_element(events)
            else:
                names.append(name)
                if name == "p":
                    paragraphs.append(_Paragraph())
                elif name == "pStyle":
                    paragraphs[-1].style = attribute(values, "val")
                elif name == "r":
                    run = dict(self.styles.get(paragraphs[-1].style, {}))
                elif name == "rStyle":
                    run = run | self.styles.get(attribute(values, "val"), {})
                elif parent == "rPr":
                    run[name] = values
                elif parent == "r":
                    paragraphs[-1].append(_MARKS.get(name, ""))
                elif name == "altChunk":
                    yield from self._embedded(self.links.get(attribute(values, "id"), ("", ""))[1])
        yield carried

    @staticmethod
    def _is_unseen(run: Mapping[str, Mapping[str, str]], names: list[str]) -> bool:
        return ("vanish" in run and _is_on(run["vanish"])) or any(n in names for n in _REMOVED)

    def _embedded(self, part: str) -> Iterator[Part]:
        """Another file, which Word shows in place."""
        path, suffix = self.archive.path, PurePosixPath(part).suffix.lower()
        try:
            data = b"".join(self.archive.blocks(part))
            if data.startswith(b"PK\3\4") and self.nesting < _MAX_NESTING:
                yield from read_docx(path, io.BytesIO(data), self.nesting + 1)
            elif data.startswith(b"{\\rtf"):
                yield from read_rtf(path, data)
            elif suffix in (".mht", ".mhtml"):
                with damage_reported(path):
                    message = email.message_from_bytes(data, policy=email.policy.default)
                    page = next(p for p in message.walk() if p.get_content_type() == "text/html")
                yield from read_page(path, decode_text(bytes(page.get_payload(decode=True)), part))  # type: ignore[arg-type]
            elif suffix in (".html", ".htm", ".xhtml"):
                yield from read_page(path, decode_text(data, part))
            elif suffix == ".txt":
                yield decode_text(data, part)
            else:
                raise InputError(path, part, "open the document in Word and save it again")
        except InputError as error:
            yield InputError(path, part, f"this embedded part cannot be read: {error.cause}")


def read_docx(path: Path, file: IO[bytes] | None = None, nesting: int = 0) -> Iterator[Part]:
    """The body, with its tables, text boxes and embedded files, and then the notes.

    Hidden text, headers, footers and comments are left out.
    """
    with Archive(path, file) as archive:
        yield from _Reader(archive, nesting).read()
