"""The exported model folder: finding, reading and writing it."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import InputError, MetaphorError
from ..lang import languages, resource

FORMAT_VERSION = 1
ENCODER, HEAD, TOKENIZER, META = "encoder.onnx", "head.json", "tokenizer.json", "meta.json"
#: Optional. It states the model's terms, so it travels with every copy.
CARD = "MODEL_CARD.md"

_REQUIRED = (META, ENCODER, HEAD, TOKENIZER)
_META_KEYS = ("lang", "window", "pooling", "max_pieces", "threshold", "calibration")


@dataclass(frozen=True, repr=False)
class ExportedModel:
    """A folder's files, in memory, so that the folder may go away."""

    files: dict[str, bytes]
    #: Where the files came from, for messages.
    source: str = "the model"

    def _json(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self.files[name]))
        except (ValueError, TypeError) as error:
            raise self.damaged(name, error) from error

    @cached_property
    def meta(self) -> dict[str, Any]:
        return self._json(META)

    @cached_property
    def head(self) -> dict[str, Any]:
        """{"weight": one float per dimension of the encoder, "bias": a float}."""
        return self._json(HEAD)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the model's output could."""
        return hashlib.sha256(b"".join(self.files[name] for name in _REQUIRED)).hexdigest()

    def damaged(self, name: str, cause: object) -> InputError:
        return InputError(self.source, name, f"the file is damaged ({cause}); export it again")

    def with_json(self, name: str, content: dict[str, Any]) -> "ExportedModel":
        return replace(self, files={**self.files, name: json.dumps(content, indent=1).encode()})

    def check(self) -> "ExportedModel":
        if missing := [name for name in _REQUIRED if name not in self.files]:
            cause = f"this is not an exported model: it has no {', '.join(missing)}"
            raise InputError(self.source, None, f"{cause}. `spacy-metaphor export` makes one")
        if (version := self.meta.get("format_version")) != FORMAT_VERSION:
            cause = f"its format is {version} and this release reads {FORMAT_VERSION}"
            raise InputError(self.source, META, f"{cause}; upgrade spacy-metaphor")
        if missing := [key for key in _META_KEYS if key not in self.meta]:
            raise self.damaged(META, f"no {', '.join(missing)}")
        return self

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # Without its meta file, a folder that was left half-written cannot be loaded.
        for name in (META, CARD):
            (folder / name).unlink(missing_ok=True)
        for name in sorted(self.files, key=lambda name: name == META):
            (folder / name).write_bytes(self.files[name])


def read_model(folder: Path) -> ExportedModel:
    if not folder.is_dir():
        raise InputError(folder, None, "there is no such model folder")
    paths = (folder / name for name in (*_REQUIRED, CARD))
    files = {path.name: path.read_bytes() for path in paths if path.is_file()}
    return ExportedModel(files, str(folder)).check()


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse to write a model over anything but, when asked to, another exported model."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / ENCODER).is_file():
        raise InputError(folder, None, "it exists and is not an exported model; name a new folder")
    if not overwrite:
        raise InputError(folder, None, "it holds a model; name a new folder or pass --overwrite")


def find_model(lang: str, model_path: Path | str | None = None) -> Path:
    """`model_path` if there is one, or else the folder of the bundled model for `lang`."""
    if model_path is not None:
        return Path(model_path).expanduser().absolute()
    if (folder := resource(lang, "model")) is None:
        raise MetaphorError(
            f"There is no bundled metaphor model for the language '{lang}'. Supported: "
            f"{', '.join(languages())}. For another language, give an exported model as "
            "model_path (--model on the command line)."
        )
    return folder
