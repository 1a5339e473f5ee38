"""Reads the text of an OpenDocument (.odt) file, as it looks with tracked changes accepted.

odfdo's text has comments, their authors and footnotes in mid-sentence, so this is lxml alone.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..errors import InputError
from ..tables.archives import END, TEXT, Archive, attribute, skip_element
from .prose import raised, text_events

_MARKS = {"s": " ", "tab": "\t", "line-break": "\n"}
#: Deleted text, comments, a note's number, a list item's number and the descriptions of a picture.
_SKIPPED = {"tracked-changes", "annotation", "note-citation", "number", "ruby-text", "hidden-text"}
_SKIPPED |= {"image", "object", "binary-data"}
_DESCRIPTIONS = {("frame", "title"), ("frame", "desc")}
_SPACE = re.compile(r"[ \t\r\n]+")


def _read_styles(archive: Archive) -> dict[str, dict[str, str]]:
    """Each style's display and text-position, with those that it inherits."""
    styles: dict[str, dict[str, str]] = {}
    style: dict[str, str] = {}
    for part in ("styles.xml", "content.xml"):
        for name, values in archive.starts(part):
            if name == "body":
                break
            if name.endswith("style"):
                style = dict(styles.get(attribute(values, "parent-style-name"), {}))
                styles[attribute(values, "name")] = style
            elif name == "text-properties":
                found = {key: attribute(values, key) for key in ("display", "text-position")}
                style.update((key, value) for key, value in found.items() if value)
    return styles


def _is_hidden(values: Mapping[str, str], style: Mapping[str, str]) -> bool:
    return "none" in (style.get("display"), attribute(values, "display"))


def read_odt(path: Path) -> Iterator[str]:
    """The body, with its tables and text boxes, and then the notes."""
    with Archive(path) as archive:
        manifest = archive.starts("META-INF/manifest.xml")
        if any(name == "encryption-data" for name, _ in manifest):
            raise InputError(path, None, "it has a password; save it again without one")
        styles, events = _read_styles(archive), text_events(archive, "content.xml")
        paragraphs: list[list[str]] = []
        names, high, notes = [""], [False], []
        for kind, name, values in events:
            if kind is TEXT:
                if paragraphs:
                    text = _SPACE.sub(" ", name)
                    paragraphs[-1].append(raised(text) if high[-1] else text)
            elif kind is END:
                del names[-1], high[-1]
                if name in ("p", "h"):
                    text = "".join(paragraphs.pop()).strip()
                    if "note-body" in names:
                        notes.append(text)
                    else:
                        yield text
            else:
                style = styles.get(attribute(values, "style-name") or "-", {})
                described = (names[-1], name) in _DESCRIPTIONS
                if name in _SKIPPED or described or _is_hidden(values, style):
                    skip_element(events)
                    continue
                names.append(name)
                high.append(
                    high[-1] or bool(re.match("super|[1-9]", style.get("text-position", "")))
                )
                if name in ("p", "h"):
                    paragraphs.append([])
                elif paragraphs and name in _MARKS:
                    paragraphs[-1].append(_MARKS[name])
        yield from notes
