"""The exported model folder: finding, reading and writing it."""

import hashlib
import io
import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, MetaphorError
from ..lang import languages, resource
from ..text.windows import MAX_SIZE, MIN_SIZE
from .expressions import Decision
from .heads import INSIDE, WORD, Heads
from .hints import Hints
from .pieces import POOLINGS

FORMAT_VERSION = 2
ENCODER, HEADS, TOKENIZER, META = "encoder.onnx", "heads.npy", "tokenizer.json", "meta.json"
#: Optional. It states the model's terms, so it travels with every copy.
CARD = "MODEL_CARD.md"
#: Optional: see `Hints`.
HINTS = "families.txt"

_CHECKED = (ENCODER, HEADS, TOKENIZER)
_FORMAT_1_HEAD = "head.json"
#: One piece of a word, and those that open and close a window.
_MIN_PIECES = 3
_META_TYPES = {"lang": str, "window": int, "pooling": str, "max_pieces": int, "checksums": dict}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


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
    def heads(self) -> Heads:
        return Heads(self.meta["heads"], Hints(self.files.get(HINTS, b"")))

    @cached_property
    def weights(self) -> np.ndarray:
        """A row for each of the heads' columns: its weights, and then its bias."""
        return np.load(io.BytesIO(self.files[HEADS]), allow_pickle=False)

    @cached_property
    def decisions(self) -> dict[str, Decision]:
        """For the heads WORD and INSIDE, which decide what each layer marks."""
        return {name: Decision(**values) for name, values in self.meta["decisions"].items()}

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the model's output could. The meta file holds the others' checksums."""
        return self.meta.get("format_1_fingerprint") or _digest(self.files[META])

    def damaged(self, name: str, cause: object) -> InputError:
        cause = f"the file is damaged ({cause}); copy or export the model again"
        return InputError(self.source, name, cause)

    def changed(
        self,
        *,
        weights: np.ndarray | None = None,
        decisions: dict[str, Decision] | None = None,
        **meta: Any,
    ) -> "ExportedModel":
        """A copy with these changes, whose checksums are those of its files."""
        files = dict(self.files)
        if weights is not None:
            np.save(buffer := io.BytesIO(), weights.astype("float32"))
            files[HEADS] = buffer.getvalue()
        old = self.meta if META in files else {}
        meta = {k: v for k, v in old.items() if k != "format_1_fingerprint"} | meta
        if decisions is not None:
            meta["decisions"] = {name: asdict(decision) for name, decision in decisions.items()}
        meta["format_version"] = FORMAT_VERSION
        meta["checksums"] = {
            name: _digest(files[name]) for name in (*_CHECKED, HINTS) if name in files
        }
        return replace(self, files=files | {META: json.dumps(meta, indent=1).encode()})

    def _require(self, *names: str) -> None:
        if missing := [name for name in names if name not in self.files]:
            cause = f"this is not an exported model: it has no {', '.join(missing)}"
            raise InputError(self.source, None, f"{cause}. `spacy-metaphor export` makes one")

    def _from_format_1(self) -> "ExportedModel":
        """Format 1 has the word head alone, as JSON, and no checksums."""
        self._require(*(names := (META, ENCODER, _FORMAT_1_HEAD, TOKENIZER)))
        head, meta = self._json(_FORMAT_1_HEAD), dict(self.meta)
        try:
            weights = np.array([[*head["weight"], head["bias"]]], "float32")
        except (KeyError, TypeError, ValueError) as error:
            raise self.damaged(_FORMAT_1_HEAD, repr(error)) from error
        decisions = {WORD: Decision(**meta.pop("calibration"), threshold=meta.pop("threshold"))}
        meta["format_1_fingerprint"] = _digest(b"".join(self.files[name] for name in names))
        files = {k: v for k, v in self.files.items() if k not in (META, _FORMAT_1_HEAD)}
        bare = replace(self, files=files)
        return bare.changed(weights=weights, decisions=decisions, heads={WORD: []}, **meta)

    def _check_contents(self) -> None:
        meta = self.meta
        if wrong := [key for key, kind in _META_TYPES.items() if type(meta.get(key)) is not kind]:
            raise self.damaged(META, f"no {', '.join(wrong)}")
        self._require(*meta["checksums"])
        for name in self.files.keys() & {*_CHECKED, HINTS}:
            if _digest(self.files[name]) != meta["checksums"].get(name):
                raise self.damaged(name, "its checksum has changed")
        decisions = [self.decisions[name] for name in (WORD, INSIDE) if name in self.heads]
        sound = all(
            d.scale > 0 and np.isfinite(d.shift) and 0 < d.threshold <= 1 for d in decisions
        )
        sound &= MIN_SIZE <= meta["window"] <= MAX_SIZE and meta["max_pieces"] >= _MIN_PIECES
        if not sound or meta["pooling"] not in POOLINGS or len(self.weights) != self.heads.width:
            raise self.damaged(META, "its settings do not fit the model")

    def check(self) -> "ExportedModel":
        """The model in the present format, if it is whole."""
        self._require(META)
        if (version := self.meta.get("format_version")) not in (1, FORMAT_VERSION):
            cause = f"its format is {version} and this release reads 1 to {FORMAT_VERSION}"
            raise InputError(self.source, META, f"{cause}; upgrade spacy-metaphor")
        try:
            model = self._from_format_1() if version == 1 else self
            model._require(*_CHECKED)
            model._check_contents()
        except (KeyError, TypeError, AttributeError) as error:
            raise self.damaged(META, repr(error)) from error
        return model

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # Without its meta file, a folder that was left half-written cannot be loaded.
        for name in (META, CARD, HINTS, _FORMAT_1_HEAD):
            (folder / name).unlink(missing_ok=True)
        for name in sorted(self.files, key=lambda name: name == META):
            (folder / name).write_bytes(self.files[name])


def read_model(folder: Path) -> ExportedModel:
    if not folder.is_dir():
        raise InputError(folder, None, "there is no such model folder")
    paths = (folder / name for name in (META, *_CHECKED, _FORMAT_1_HEAD, CARD, HINTS))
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
