"""How every file is saved: whole or not at all, unseen until then, and never over anyone's work.

The checksum of each file that we save is noted in the data folder. A file that has none of those
checksums was changed by a person, or was never ours, so it is kept under another name.
"""

import filecmp
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ..errors import InputError, say

HOME_VARIABLE = "SPACY_METAPHOR_HOME"
_SWEEP = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


def data_folder() -> Path:
    """Where `setup` installs: `$SPACY_METAPHOR_HOME`, or else `~/.spacy_metaphor`."""
    return Path(os.environ.get(HOME_VARIABLE) or "~/.spacy_metaphor").expanduser().absolute()


def _receipt(path: Path) -> Path:
    with path.open("rb") as file:
        return data_folder() / "saved" / hashlib.file_digest(file, "sha256").hexdigest()


def is_untouched(path: Path) -> bool:
    """Whether a file is exactly as we saved it."""
    return path.is_file() and os.path.exists(_receipt(path))


@contextmanager
def private_folder(parent: Path) -> Iterator[Path]:
    """A folder for its owner only. A second process deletes it even if this one is killed."""
    with tempfile.TemporaryDirectory(".partial", ".", parent, ignore_cleanup_errors=True) as folder:
        command = [sys.executable, "-ISc", _SWEEP, os.path.abspath(folder)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as sweeper:
            try:
                yield Path(folder)
            finally:
                shutil.rmtree(folder, ignore_errors=True)
                sweeper.kill()


@contextmanager
def replacing(path: Path, *, internal: bool = False) -> Iterator[Path]:
    """A draft, in a folder of its own, that becomes `path` only if the block succeeds.

    An `internal` file is one that no person edits.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with private_folder(path.parent) as folder:
        draft = folder / f"unfinished{path.suffix}"
        yield draft
        move_into_place(draft, path, internal)


@contextmanager
def replacing_files(folder: Path) -> Iterator[Path]:
    """A draft of a folder. If the block succeeds, each of its files is saved into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    with private_folder(folder) as draft:
        yield draft
        for path in sorted(draft.rglob("*")):
            if path.is_dir():
                (folder / path.relative_to(draft)).mkdir(exist_ok=True)
            else:
                move_into_place(path, folder / path.relative_to(draft))


def _keep_aside(path: Path, draft: Path) -> Path | None:
    """Rename a file that may hold someone's work."""
    if not path.is_file() or not path.stat().st_size or is_untouched(path):
        return None
    if filecmp.cmp(path, draft, shallow=False):  # Even where no receipt can be written.
        return None
    names = (path.with_stem(f"{path.stem}.edited-{n}") for n in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def move_into_place(draft: Path, path: Path, internal: bool = False) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    kept = None
    try:
        if path.is_file():
            path.open("r+b").close()  # A read-only file is not replaced, on any system.
            draft.chmod(path.stat().st_mode)
        if not internal:
            receipt = _receipt(draft)
            with suppress(OSError):  # Without a receipt, the next run keeps one file too many.
                receipt.parent.mkdir(0o700, parents=True, exist_ok=True)
                receipt.touch()
            kept = _keep_aside(path, draft)
        os.replace(draft, path)
    except PermissionError as error:
        cause = "it cannot be replaced; if another program has it open, close it and try again"
        raise InputError(path, None, cause) from error
    finally:
        if kept and not path.exists():
            kept.rename(path)
    if kept:
        say(f"{path} had been edited, or came from elsewhere, so that version is now {kept}.")
