"""Gives records their families, and applies `--near`, `--topic` and `--family` to them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from .. import schema
from ..errors import MetaphorError
from ..io.records import EXPRESSIONS, SPAN_GROUPS, WORDS, Mark, Record
from ..lang.forms import inflections
from ..pipeline.loading import blank_pipeline
from ..text.cleaning import plain
from ..text.sentences import sentence_offsets
from ..text.wordforms import fold
from .families import Families, sheet_families
from .tagging import split_text

Names = str | Iterable[str] | None


def _split(names: Names, pattern: str) -> tuple[str, ...]:
    joined = names if isinstance(names, str) else ",".join(names or ())
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(pattern, joined)))))


@lru_cache(maxsize=16)
def _pattern(words: tuple[str, ...], lang: str) -> re.Pattern[str]:
    forms = {form for word in map(fold, words) for form in (word, *inflections(word, lang, "NOUN"))}
    choices = (r"\w*".join(map(re.escape, re.split(r"\*+", form))) for form in sorted(forms))
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(choices)})(?![^\W_])")


def _near(record: Record, words: tuple[str, ...], tokenizer: Any) -> Callable[[Mark], bool]:
    """Whether a mark's sentence has one of the words, as a person would read it."""
    text, lang, pattern = record["text"], record["lang"], _pattern(words, record["lang"])
    starts, on_topic = [0], [False]
    for start, end in split_text(text) if pattern.search(fold(plain(text, lang))) else ():
        for first, last in sentence_offsets(tokenizer(lang)(text[start:end])):
            starts.append(start + first)
            on_topic.append(
                bool(pattern.search(fold(plain(text[start + first : start + last], lang))))
            )
    return lambda mark: on_topic[bisect_right(starts, mark["end"] - 1) - 1]


def _keep(record: Any, layers: Iterable[str], wanted: Callable[[Mark], bool]) -> None:
    for layer in record.keys() & layers:
        record[layer] = list(filter(wanted, record[layer]))


class Selection:
    """Each filter takes a string or several, which may list names between commas.

    near: Words, one of which the sentence must have. Letter case, accents and regular plurals do
        not matter, and `*` stands for any letters.
    topic, family: What an expression must have. The words that stay are those inside it.
    families: A user's sheet of families.
    """

    def __init__(
        self,
        near: Names = None,
        topic: Names = None,
        family: Names = None,
        families: Path | str | None = None,
    ) -> None:
        self.near, self.sheet = _split(near, r"[\s,;]"), Path(families) if families else None
        if near and (not self.near or not all(any(map(str.isalnum, w)) for w in self.near)):
            raise MetaphorError(
                '--near needs topic words, such as --near "cancer, tumour, chemo*".'
            )
        self.families = cache(lambda lang: Families.load(lang, self.sheet))
        self._tokenizer = cache(lambda lang: blank_pipeline(lang).tokenizer)
        self._asked = {"topic": _split(topic, ","), "family": _split(family, ",")}
        self._known = {
            key: {fold(n): n for n in schema.shown("span")[key].labels} for key in self._asked
        }
        for name in sheet_families(self.sheet) if self.sheet else ():
            self._known["family"].setdefault(fold(name), name)

    def check(self, expressions: bool = True) -> None:
        """Refuse a name that the scheme, the sheet and the records so far do not have."""
        if self._asked["topic"] and not expressions:
            raise MetaphorError(
                "--topic needs a model that finds expressions; this one marks words."
            )
        for key, known in self._known.items():
            if unknown := [name for name in self._asked[key] if fold(name) not in known]:
                listed = ", ".join(known.values())
                raise MetaphorError(f"There is no {key} {unknown[0]!r}. Choose from: {listed}.")

    def apply(
        self,
        records: Iterable[Record],
        look_up: bool = True,
        amend: Callable[[Record], None] | None = None,
    ) -> Iterator[Record]:
        """Change the records in place. Words keep the families that they have unless `look_up`."""
        record: Any
        for record in records:
            if look_up or self.sheet:
                self.families(record["lang"]).assign(record)
            if amend:
                amend(record)
            if self.near:
                _keep(record, [WORDS, *SPAN_GROUPS], _near(record, self.near, self._tokenizer))
                _note(record, "near", self.near)
            for key in filter(self._asked.get, self._asked):
                self._keep_named(record, key)
            yield record

    def _keep_named(self, record: Any, key: str) -> None:
        known, asked = self._known[key], set(map(fold, self._asked[key]))

        def wanted(mark: Mark) -> bool:
            if name := mark.get(key):
                known.setdefault(fold(name), name)
            return fold(name or "") in asked

        if EXPRESSIONS in record:
            _keep(record, SPAN_GROUPS, wanted)
            inside = {i for e in record[EXPRESSIONS] for i in range(e["start"], e["end"])}
            _keep(record, [WORDS], lambda word: word["start"] in inside)
        elif key == "topic":
            cause = f"the text {record['id']!r} was tagged without them; tag it again"
            raise MetaphorError(f"--topic needs expressions, but {cause}.")
        else:
            _keep(record, [WORDS], wanted)
        _note(record, key, [known.get(fold(name), name) for name in self._asked[key]])


def _note(record: Any, key: str, names: Iterable[str]) -> None:
    """Say how the record was filtered, so that a report can say what was left out."""
    steps = [*record.get(key, "").split("; and "), ", ".join(dict.fromkeys(names))]
    record[key] = "; and ".join(filter(None, dict.fromkeys(steps)))
