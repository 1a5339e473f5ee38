"""Builds a pipeline into a wheel that declares its requirements, scores and terms."""

import re
import subprocess
import sys
import tempfile
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

import srsly
from spacy.cli.package import has_build, package
from spacy.language import Language
from spacy.util import get_minor_version_range
from thinc.api import Model
from thinc.shims import PyTorchShim

from ..errors import InputError, MetaphorError, MissingExtraError, install_advice
from ..models.bilstm import LSTM_NAME
from ..models.ensemble import Members
from ..tables import move_into_place, read_text

_DISTRIBUTION = "spacy-metaphor"
_FACTORY_EXTRAS = {"metaphor_contrast": "train"}


def _needs_torch(model: Model) -> bool:
    shims = [shim for layer in model.walk() for shim in layer.shims]
    members = [member for shim in shims if isinstance(shim, Members) for member in shim.models]
    return (
        any(layer.name == LSTM_NAME for layer in model.walk())
        or any(isinstance(shim, PyTorchShim) for shim in shims)
        or any(map(_needs_torch, members))
    )


def find_extras(nlp: Language) -> list[str]:
    """The extras that the pipeline needs, which `spacy package` does not work out."""
    extras = set()
    for name, pipe in nlp.components:
        extras.add(_FACTORY_EXTRAS.get(nlp.get_pipe_meta(name).factory))
        if getattr(pipe, "needs_wordnet", False):
            extras.add("senses")
        if isinstance(model := getattr(pipe, "model", None), Model) and _needs_torch(model):
            extras.add("train")
    return sorted(filter(None, extras))


def read_scores(path: Path) -> dict[str, float]:
    """The output of `evaluate` as flat scores. The `metaphor_` keys repeat its first protocol."""
    try:
        results: Any = srsly.json_loads(read_text(path))
        parts = {"metaphor": next(iter(results["own tokens"].values())), **results["own tokens"]}
        parts |= {f"running text {name}": part for name, part in results["running text"].items()}
        return {
            re.sub(r"\W+", "_", f"{name} {key}").lower(): float(part[key])
            for name, part in parts.items()
            for key in "prf"
        }
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
        raise InputError(
            path, None, "this is not the output of `spacy-metaphor evaluate`"
        ) from error


def describe(name: str, version: str, scores: Path, terms: Path) -> dict[str, Any]:
    """A package's meta. The terms become its LICENSE and the end of its README."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise MetaphorError(f"The name must be like my_tagger, in lower case, not {name!r}.")
    if not re.fullmatch(r"(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*))*", version):
        raise MetaphorError(f"The version must be like 1.0.0, not {version!r}.")
    if not (notes := read_text(terms)).strip():
        raise InputError(terms, None, "it is empty; state the terms of the model's training data")
    return {
        "name": name,
        "version": version,
        "license": "See LICENSE",
        "notes": notes,
        "performance": read_scores(scores),
    }


def _requirements(nlp: Language, extras: list[str]) -> list[str]:
    name = _DISTRIBUTION + (f"[{','.join(extras)}]" if extras else "")
    own = name + str(get_minor_version_range(installed_version(_DISTRIBUTION)))
    others = nlp.meta.get("requirements", [])
    return [own, *(r for r in others if not r.startswith((_DISTRIBUTION, "spacy>")))]


def build_wheel(nlp: Language, meta: dict[str, Any], output: Path, overwrite: bool = False) -> Path:
    """Package `nlp` with the meta from `describe`, and return the wheel's path in `output`."""
    if not has_build():
        raise MissingExtraError(f"Building a wheel needs 'build'. {install_advice('train')}")
    name = meta["name"].removeprefix(f"{nlp.lang}_")
    wheel = output / f"{nlp.lang}_{name}-{meta['version']}-py3-none-any.whl"
    if wheel.exists() and not overwrite:
        raise InputError(wheel, None, "it exists; choose another --version, or add --overwrite")
    extras = find_extras(nlp)
    description = "Metaphor detection for spaCy."
    if "senses" in extras:
        description += f" Before loading it, run: spacy-metaphor setup {nlp.lang}"
    nlp.meta.update(meta, name=name, description=description)
    nlp.meta["requirements"] = _requirements(nlp, extras)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", ".", output.resolve()) as folder:
        nlp.to_disk(saved := Path(folder, "pipeline"))
        (saved / "LICENSE").write_text(meta["notes"], encoding="utf8")
        package(saved, Path(folder), create_sdist=False, require_parent=True)
        source = Path(folder, wheel.name.removesuffix("-py3-none-any.whl"))
        # spaCy would build in an isolated environment, which needs a package index.
        command = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
        built = subprocess.run(command, cwd=source, capture_output=True, text=True)
        if built.returncode:
            raise MetaphorError(f"Building the wheel failed:\n{built.stdout}{built.stderr}")
        move_into_place(source / "dist" / wheel.name, wheel)
    return wheel
