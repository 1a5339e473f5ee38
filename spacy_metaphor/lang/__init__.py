"""Each language is a folder of data, named by its code. docs/languages.md lists its files."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from ..text.words import normalise

#: Names more folders of languages, which are searched before the package's own.
PATH_VARIABLE = "SPACY_METAPHOR_LANGUAGES"
#: The language of a text that nothing else tells us about.
DEFAULT = "en"


@cache
def _find(search_path: str) -> dict[str, Path]:
    roots = [*map(Path, filter(None, search_path.split(os.pathsep))), Path(__file__).parent]
    models = (model for root in reversed(roots) for model in root.glob("*/model"))
    return {model.parent.name: model.parent for model in models}


def _folders() -> dict[str, Path]:
    return _find(os.environ.get(PATH_VARIABLE, ""))


def languages() -> list[str]:
    return sorted(_folders())


def resource(lang: str, name: str) -> Path | None:
    """A file or folder of the language, if it has that."""
    folder = _folders().get(lang)
    return folder / name if folder and (folder / name).exists() else None


def defaults(lang: str) -> dict[str, Any]:
    path = resource(lang, "defaults.json")
    return json.loads(path.read_bytes()) if path else {}


@cache
def function_words(lang: str) -> frozenset[str]:
    path = resource(lang, "function_words.txt")
    return frozenset(path.read_text("utf-8").split() if path else ())


def is_function_word(word: str, lang: str) -> bool:
    """Whether it is a word such as "in" or "this". In a language with no list, none is."""
    return normalise(word).lower() in function_words(lang)
