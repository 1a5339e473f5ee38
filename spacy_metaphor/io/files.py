"""Finds the files that a user names: by path, by folder or by wildcard."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from .document import Note
from .own_outputs import own_output

#: What systems, Office and our own runs leave in a folder.
_CLUTTER = re.compile(
    r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx|icon\r|.*\.partial|.*\.problems\.log"
    r"|.*\.sqlite(-\w+)?",
    re.I,
)


def valid_text(text: str) -> str:
    """An argument or file name whose bytes the system could not decode, as UTF-8."""
    return (
        re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text)
        .encode(errors="surrogateescape")
        .decode(errors="replace")
    )


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path | InputError]:
    try:
        children = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        yield InputError(folder, None, str(error.strerror))
        return
    for path in children:
        if not _CLUTTER.fullmatch(path.name):
            yield from _expand(path, seen)


def _expand(path: Path, seen: set[Path]) -> Iterator[Path | InputError]:
    """The files at `path`, each once however many names and links lead to it."""
    if (real := Path(os.path.realpath(path))) not in seen:
        seen.add(real)
        yield from _walk(path, seen) if os.path.isdir(path) else [path]


def expand_wildcards(paths: Sequence[Path]) -> list[Path]:
    """Windows leaves * and ? to the program. Brackets are taken as part of a name."""
    found = []
    for path in paths:
        matches = []
        if not os.path.exists(path) and re.search(r"[*?]", str(path)):
            names = sorted(glob.glob(str(path).replace("[", "[[]"), recursive=True))
            matches = [match for match in map(Path, names) if not _CLUTTER.fullmatch(match.name)]
        found += matches or [path]
    return found


def find_files(paths: Sequence[Path]) -> list[tuple[Path, str] | InputError | Note]:
    """The files in `paths`, each named by its path below the folder that they all share.

    One of our own outputs is not more text, unless it is named and can be tagged again.
    """
    named = set(map(os.path.realpath, paths))
    paths, seen = expand_wildcards(paths), set[Path]()
    found: list[Path | InputError] = []
    for path in paths:
        if not os.path.exists(path):
            raise InputError(path, None, "there is no such file or folder")
        if os.path.isdir(path) and not any(True for _ in _expand(path, set())):
            found.append(InputError(path, None, "the folder holds no files"))
        found += _expand(path, seen)
    try:
        root = os.path.commonpath([os.path.abspath(p if p.is_dir() else p.parent) for p in paths])
    except ValueError:  # No paths, or paths on different drives.
        root = ""

    def source(path: Path) -> tuple[Path, str] | Note:
        if kind := own_output(path, os.path.realpath(path) in named):
            return Note(InputError(path, None, f"not read: it is {kind} from spacy-metaphor"))
        return path, valid_text((Path(os.path.relpath(path, root)) if root else path).as_posix())

    return [item if isinstance(item, InputError) else source(item) for item in found]
