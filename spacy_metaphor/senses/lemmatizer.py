"""The spaCy pipeline that supplies lemmas and parts of speech."""

import importlib
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError, MetaphorError
from ..lang import defaults
from ..tables import replacing
from .storage import FORMAT, data_folder
from .wordnet import check_language, setup_advice

_NOT_FOR_LEMMAS = ["parser", "ner", "senter"]


def default_pipeline(lang: str) -> str:
    check_language(lang)
    return defaults(lang)["lemmatizer"]


def missing_annotation(doc: Doc) -> str:
    """What senses need that `doc` lacks, in words; empty if it lacks nothing."""
    needs = {"LEMMA": "lemmas", "POS": "parts of speech"}
    return " or ".join(name for attr, name in needs.items() if not doc.has_annotation(attr))


def _record(lang: str) -> Path:
    return data_folder() / f"pipeline-{lang}.json"


def _chosen_pipeline(lang: str) -> str:
    check_language(lang)
    if not (path := _record(lang)).is_file():
        return default_pipeline(lang)
    try:
        return srsly.read_json(path)["pipeline"]
    except (ValueError, KeyError, TypeError):
        raise InputError(path, None, f"this file is damaged. {setup_advice(lang)}") from None


def load_lemmatizer(lang: str, name: str | None = None) -> Language:
    """The pipeline `name` (a package or folder), or else the one that `setup` chose for `lang`.

    Its parser and entity recogniser are left out, unless it gives no lemmas without them.
    """
    name = str(name or _chosen_pipeline(lang))
    advice = f"{setup_advice(lang)}, or name another with --pipeline."
    for exclude in (_NOT_FOR_LEMMAS, []):
        try:
            nlp = spacy.load(name, exclude=exclude)
        except (OSError, AttributeError):  # The second comes from a package that is no pipeline.
            raise MetaphorError(f"Found no spaCy pipeline {name!r} for lemmas. {advice}") from None
        if nlp.lang != lang:
            raise MetaphorError(
                f"The pipeline {name!r} is for {nlp.lang!r}, not {lang!r}. {advice}"
            )
        try:
            missing = missing_annotation(nlp("The radio."))
        except ValueError:
            if not exclude:
                raise
            continue
        if not missing:
            return nlp
    raise MetaphorError(f"The pipeline {name!r} sets no {missing}. {advice}")


def install_lemmatizer(lang: str, name: str | None = None) -> str:
    """Download the pipeline if it is not here, check it, and make it the default for `lang`."""
    check_language(lang)
    name = name or default_pipeline(lang)
    if not spacy.util.is_package(name):
        if Path(name).exists():
            name = str(Path(name).resolve())
        elif name.startswith(f"{lang}_") and name.isidentifier():
            _download(name)
    load_lemmatizer(lang, name)
    with replacing(_record(lang), internal=True) as draft:
        srsly.write_json(draft, {"format": FORMAT, "pipeline": name})
    return name


def _download(name: str) -> None:
    from spacy.cli.download import download

    try:
        download(name)
    except (Exception, SystemExit) as error:  # spaCy exits, or passes on its HTTP client's errors.
        raise MetaphorError(
            f"Could not download the spaCy pipeline {name} ({type(error).__name__}). "
            "Without a connection, install its wheel with pip or pass its folder with --pipeline."
        ) from None
    importlib.invalidate_caches()
