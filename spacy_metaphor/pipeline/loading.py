"""Builds the pipeline that the command line's `--lang` and `--model` describe."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import InputError, MetaphorError
from ..lang import DEFAULT
from ..runtime.folder import read_model
from ..scoring import check_threshold
from .metaphor import Metaphor
from .tagger import MetaphorTagger


def blank_pipeline(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise MetaphorError(f"spaCy has no language '{lang}'. Use a code such as en.") from error


def load_pipeline(name: Path | str) -> Language:
    """A saved pipeline or an installed package, which must hold a metaphor tagger."""
    try:
        nlp = spacy.load(name if Path(name).exists() else str(name))
    except (MetaphorError, MemoryError):
        raise
    except Exception as error:  # Each component's files fail in their own way.
        reason = " ".join(str(error).split())[:300] or type(error).__name__
        raise InputError(name, None, f"the pipeline is damaged or incomplete ({reason})") from error
    if not any(isinstance(pipe, Metaphor | MetaphorTagger) for _, pipe in nlp.pipeline):
        raise InputError(name, None, f"no component of {nlp.pipe_names} tags metaphors")
    return nlp


def load_tagger(
    lang: str | None,
    model: Path | None,
    *,
    pipeline: Language | None = None,
    threshold: float | None = None,
    expression_threshold: float | None = None,
    threads: int | None = None,
    words: str = "all",
) -> Language:
    """A pipeline that tags metaphors: `pipeline`, if given, with the tagger added at its end.

    `model` is an exported folder, a saved pipeline or a package's name. Without it, this is the
    bundled model for `lang`. The language defaults to the model's, and then to English.
    """
    check_threshold(threshold)
    check_threshold(expression_threshold)
    config: dict[str, Any] = {"threshold": threshold, "expression_threshold": expression_threshold}
    config |= {"threads": threads, "words": words}
    if model is not None and ((model / "config.cfg").exists() or spacy.util.is_package(str(model))):
        return _load_saved(lang, model, pipeline, **config)
    exported = read_model(model) if model else None
    nlp = pipeline or blank_pipeline(lang or (exported.meta["lang"] if exported else DEFAULT))
    config["model_path"] = str(model) if model else None
    component = nlp.add_pipe("metaphor", config=config)
    if exported and isinstance(component, Metaphor):
        component.use(exported)
    return nlp


def _load_saved(
    lang: str | None,
    model: Path,
    pipeline: Language | None,
    threshold: float | None,
    expression_threshold: float | None,
    threads: int | None,
    words: str,
) -> Language:
    nlp = load_pipeline(model)
    if (wanted := lang or (pipeline or nlp).lang) != nlp.lang:
        raise InputError(model, None, f"it is for the language '{nlp.lang}', not '{wanted}'")
    if words != "all":
        raise InputError(model, None, "--words needs an exported model, not a saved pipeline")
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, Metaphor | MetaphorTagger):
            pipe.fixed_threshold = threshold or pipe.fixed_threshold
            pipe.expression_threshold = expression_threshold or pipe.expression_threshold
        if isinstance(pipe, Metaphor):
            pipe.threads = threads or pipe.threads
    if pipeline is not None:
        if pipeline.vocab.vectors.size and nlp.vocab.vectors.size:
            cause = "it and --pipeline each have word vectors; choose a --pipeline without any"
            raise InputError(model, None, cause)
        if pipeline.vocab.vectors.size:
            nlp.vocab.vectors = pipeline.vocab.vectors
        for name in reversed(pipeline.pipe_names):
            if name not in nlp.component_names:
                nlp.add_pipe(name, source=pipeline, first=True)
    return nlp
