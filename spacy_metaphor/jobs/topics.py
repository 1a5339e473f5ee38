"""Keeps the metaphors whose sentence mentions a topic."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, lru_cache

from spacy.util import get_lang_class

from ..errors import MetaphorError
from ..io.records import Record
from ..lang.forms import inflections
from ..text.wordforms import fold

_BREAK = re.compile(r"(?<![.!?…])[.!?…]++[\"'”’»)\]]*+(?=\s)|\n[^\S\n]*+\n")


def topic_words(words: str | Iterable[str]) -> tuple[str, ...]:
    """The words in one or more strings, which may separate them by commas or spaces."""
    found = re.findall(r"[^\s,;]+", words if isinstance(words, str) else " ".join(words))
    if not found or not all(any(map(str.isalnum, word)) for word in found):
        raise MetaphorError('--near needs topic words, such as --near "cancer, tumour, chemo*".')
    return tuple(found)


@lru_cache(maxsize=16)
def _pattern(words: tuple[str, ...], lang: str) -> re.Pattern[str]:
    forms = {form for word in map(fold, words) for form in (word, *inflections(word, lang, "NOUN"))}
    choices = (r"\w*".join(map(re.escape, re.split(r"\*+", form))) for form in sorted(forms))
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)")


@cache
def _abbreviations(lang: str) -> frozenset[str]:
    exceptions = get_lang_class(lang).Defaults.tokenizer_exceptions
    return frozenset(word.lower() for word in exceptions if word[-1] == "." and len(word) > 2)


def _sentence_edges(text: str, lang: str) -> list[int]:
    edges = [0]
    for match in _BREAK.finditer(text):
        last_words = text[max(0, match.end() - 20) : match.end()].lower().split()
        if match[0] != "." or last_words[-1].lstrip("(") not in _abbreviations(lang):
            edges.append(match.end())
    return [*edges, len(text)]


def keep_near(record: Record, words: str | Iterable[str]) -> Record:
    """A copy of `record` with only the metaphors whose sentence has one of `words`.

    Letter case, accents and regular plurals do not matter, and `*` stands for any letters. The
    copy names the words under "near", so that a report can say what was left out.
    """
    words, text, lang = topic_words(words), record["text"], record["lang"]
    edges, pattern = _sentence_edges(text, lang), _pattern(words, lang)

    @cache
    def on_topic(sentence: int) -> bool:
        return bool(pattern.search(fold(text[edges[sentence - 1] : edges[sentence]])))

    kept = [m for m in record["metaphors"] if on_topic(bisect_right(edges, m["start"]))]
    near = "; and ".join(filter(None, [record.get("near"), ", ".join(words)]))
    return {**record, "metaphors": kept, "near": near}
