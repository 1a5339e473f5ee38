"""The page's filters, and the columns of its lines. They follow the schema, and the data."""

from collections.abc import Iterator
from typing import NamedTuple

from .. import schema
from ..io.records import EXPRESSIONS
from .corpus import Corpus
from .lines import UNASSIGNED

_MAX_CHOICES = 80
VIVIDNESS = {"1": "1, worn", "2": "2, noticeable", "3": "3, creative"}
#: A word has these too. The rest belong to expressions.
_OF_WORDS = {"family", *schema.shown("token")}


class Field(NamedTuple):
    key: str
    title: str
    #: "choice"; "scale", for a number with labels; "number"; "text"; or "prose", for a meaning.
    kind: str
    #: The values that a filter offers, with their names.
    options: dict[str, str]
    #: The values of the scheme.
    labels: tuple[str, ...]
    of_words: bool


def fields(corpus: Corpus) -> Iterator[Field]:
    """The annotations that this corpus has, or that a person could give it."""
    for key, annotation in corpus.codes.annotations.items():
        values, labels = corpus.codes.values(key), annotation.labels
        is_offered = labels and (corpus.layer == EXPRESSIONS or key in _OF_WORDS)
        if not (is_offered or any(value != "" for value in values)):
            continue
        if annotation.type in (int, float):
            kind = "scale" if labels else "number"
            options = dict(VIVIDNESS) if key == "vividness" else {label: label for label in labels}
            options |= {",".join(labels[1:]): " or ".join(labels[1:])} if labels[2:] else {}
        else:
            names = sorted({*labels, *filter(None, values)}, key=str.casefold)
            is_free = key in ("head", "paraphrase") or not labels and len(names) > _MAX_CHOICES
            kind = "prose" if annotation.type is dict else "text" if is_free else "choice"
            options = {name: name for name in (*names, UNASSIGNED) if kind == "choice"}
        yield Field(key, annotation.title or key, kind, options, labels, key in _OF_WORDS)


def export_columns(corpus: Corpus) -> dict[str, str]:
    """The heading of each key of a line, in a spreadsheet."""
    keys = ["left", "text", "right", "unit", "lemma", *(field.key for field in fields(corpus))]
    keys += ["status", "note", "codes", "coder", "time", "id", "start", "end", "provenance"]
    columns = {key: key for key in keys}
    theirs = {f"column:{name}": name for name in corpus.added_columns}
    theirs |= {f"cell:{name}": name for name in corpus.facts.cells if name != "id"}
    theirs |= {
        f"g{number}": split.name
        for number, split in enumerate(corpus.splits, 1)
        if split.name not in corpus.facts.cells
    }
    return columns | {key: "meta." * (name in columns) + name for key, name in theirs.items()}
