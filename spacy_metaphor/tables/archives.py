"""Streams the XML inside Office and OpenDocument files, so that memory does not grow with it."""

import posixpath
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from ..errors import InputError, MetaphorError

#: The most that one part may unpack to, unless its reader allows more. Pictures are never read.
MAX_PART_BYTES = 100_000_000

START, END, TEXT = "start", "end", "text"
#: What happened, the element's name without its namespace or else the text, and the attributes.
Event = tuple[str, str, Mapping[str, str]]

_NONE: Mapping[str, str] = {}
_BLOCK_BYTES = 1 << 16
_MAX_DEPTH = 10_000


@lru_cache(maxsize=1024)
def _local(name: str) -> str:
    """Strict and ordinary Office files differ only in their namespaces."""
    return name.rpartition("}")[2]


def attribute(attributes: Mapping[str, str], name: str) -> str:
    return next((value for key, value in attributes.items() if _local(key) == name), "")


class _Target(list[Event]):
    depth = 0

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        self.append((START, _local(name), attributes))

    def end(self, name: str) -> None:
        self.depth -= 1
        self.append((END, _local(name), _NONE))

    def data(self, text: str) -> None:
        self.append((TEXT, text, _NONE))

    def close(self) -> None:
        pass


def parse_markup(
    path: Path, blocks: Iterable[bytes], parser_class: Any, **options: Any
) -> Iterator[Event]:
    """What one of lxml's parsers meets, without building a tree."""
    parser = parser_class(target=(events := _Target()), **options)
    with damage_reported(path):
        for block in blocks:
            parser.feed(block)
            if events.depth > _MAX_DEPTH:
                raise ValueError("its elements are nested too deeply")
            yield from events
            events.clear()
        parser.close()
        yield from events


def skip_element(events: Iterator[Event]) -> None:
    """Read on to the end of the element that has just started."""
    depth = 1
    for kind, _, _ in events:
        if not (depth := depth + (kind is START) - (kind is END)):
            return


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    """A damaged file can make a library raise anything."""
    try:
        yield
    except (MetaphorError, MemoryError):
        raise
    except Exception as error:
        raise InputError(path, None, f"it is damaged ({error}); save it again") from error


class Archive(zipfile.ZipFile):
    """`path` names the file in messages, and `file` holds it if it lies inside another."""

    def __init__(self, path: Path, file: IO[bytes] | None = None) -> None:
        try:
            super().__init__(file or path)
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            cause = f"it is damaged, has a password or is not a {path.suffix} file; save it again"
            raise InputError(path, None, cause) from error
        self.path = path
        self._parts = {info.filename.replace("\\", "/").lower(): info for info in self.infolist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    def blocks(self, part: str, limit: int | None = None) -> Iterator[bytes]:
        limit = limit or MAX_PART_BYTES
        if part not in self:
            raise InputError(self.path, None, f"it is damaged (it has no {part}); save it again")
        if (info := self._parts[part.lower()]).file_size > limit:
            cause = f"its {part} unpacks to over {limit // 10**6:,} MB; split it"
            raise InputError(self.path, None, cause)
        with damage_reported(self.path), self.open(info) as file:
            yield from iter(lambda: file.read(_BLOCK_BYTES), b"")

    def events(self, part: str, limit: int | None = None) -> Iterator[Event]:
        from lxml.etree import XMLParser

        blocks = self.blocks(part, limit)
        return parse_markup(self.path, blocks, XMLParser, resolve_entities="internal")

    def starts(self, part: str) -> Iterator[tuple[str, Mapping[str, str]]]:
        """The elements of a part, if there is such a part."""
        events = self.events(part) if part in self else ()
        return ((name, attributes) for kind, name, attributes in events if kind is START)

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and name of each part that `part` refers to, by id. "" is the whole file."""
        folder, name = posixpath.split(part)
        found = {}
        for _, link in self.starts(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = posixpath.join("/", folder, unquote(link.get("Target", "")).replace("\\", "/"))
            kind = posixpath.basename(link.get("Type", ""))
            found[link.get("Id", "")] = kind, posixpath.normpath(target).lstrip("/")
        return found

    def linked(self, part: str, kind: str, usual: str) -> str:
        """The part of this kind that `part` refers to, or else the one of the usual name."""
        names = (name for found, name in self.links(part).values() if found == kind)
        return next(names, posixpath.join(posixpath.dirname(part), usual))
