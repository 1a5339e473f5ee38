"""The user's data folder, and the one file format of wordnets and sense models."""

import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import numpy as np

from ..errors import InputError

HOME_VARIABLE = "SPACY_METAPHOR_HOME"
BUNDLED = Path(__file__).parent / "data"
FORMAT = 1
_TEXT = ".lines"


def data_folder() -> Path:
    """Where `setup` installs: `$SPACY_METAPHOR_HOME`, or else `~/.spacy_metaphor`."""
    return Path(os.environ.get(HOME_VARIABLE) or "~/.spacy_metaphor").expanduser().absolute()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid4().hex}")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save_arrays(path: Path, fields: Mapping[str, np.ndarray | list[str]]) -> None:
    """Write arrays, and lists of one-line strings, to a compressed `.npz` file."""
    arrays: dict[str, Any] = {"format": np.array(FORMAT)}
    for name, value in fields.items():
        if isinstance(value, list):
            arrays[name + _TEXT] = np.frombuffer("\n".join([*value, ""]).encode(), np.uint8)
        else:
            arrays[name] = value
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def load_arrays(path: Path, advice: str) -> dict[str, Any]:
    """What `save_arrays` wrote. `advice` tells the user how to replace an unreadable file."""
    try:
        with path.open("rb") as file, np.load(file) as archive:
            arrays = dict(archive)
        version = int(arrays.pop("format"))
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(path, None, f"this file is damaged. {advice}") from None
    if version != FORMAT:
        raise InputError(path, None, f"this file has format {version}, not {FORMAT}. {advice}")
    for name in [name for name in arrays if name.endswith(_TEXT)]:
        arrays[name.removesuffix(_TEXT)] = arrays.pop(name).tobytes().decode().split("\n")[:-1]
    return arrays
