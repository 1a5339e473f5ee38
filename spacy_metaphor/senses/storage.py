"""The user's data folder, and the one file format of wordnets and sense models."""

import zipfile
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..tables.saving import HOME_VARIABLE as HOME_VARIABLE
from ..tables.saving import data_folder as data_folder
from ..tables.saving import replacing

BUNDLED = Path(__file__).parent / "data"
FORMAT = 1
_TEXT, _STEP = ".lines", ".step"


def save_arrays(
    path: Path, fields: Mapping[str, np.ndarray | list[str]], compress: bool = True
) -> None:
    """Write arrays, and lists of one-line strings, to an `.npz` file."""
    arrays: dict[str, Any] = {"format": np.array(FORMAT)}
    for name, value in fields.items():
        if isinstance(value, list):
            arrays[name + _TEXT] = np.frombuffer("\n".join([*value, ""]).encode(), np.uint8)
        else:
            arrays[name] = value
    with replacing(path, internal=True) as draft:
        (np.savez_compressed if compress else np.savez)(draft, **arrays)


def quantised(name: str, array: np.ndarray, coarseness: float) -> dict[str, np.ndarray]:
    """Fields that store `array` in steps of `coarseness` standard deviations."""
    step = np.array(coarseness * array.std() or 1, "float32")
    return {name: np.clip(np.round(array / step), -127, 127).astype("int8"), name + _STEP: step}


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
    for name in [name for name in arrays if name.endswith(_STEP)]:
        arrays[name.removesuffix(_STEP)] = arrays[name.removesuffix(_STEP)] * arrays.pop(name)
    return arrays


@cache
def load_bundled(name: str) -> dict[str, Any]:
    """One of the package's own models."""
    return load_arrays(BUNDLED / f"{name}.npz", "Reinstall spacy-metaphor.")
