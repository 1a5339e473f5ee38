"""Finds the language of a corpus, and the texts that are in another.

CLD2 reads every text, at 0.5 µs a word, but misjudges 1 to 8% of short Spanish passages. py3langid
is right about those, but takes 7 µs a word and 0.4 s to load, so it hears only the doubts.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import pycld2

from ..lang import DEFAULT, defaults, languages
from ..text.cleaning import clean
from .document import Document, Entry

_NAMES = {code: name.replace("_", " ").title() for name, code in pycld2.LANGUAGES}
#: How much of one text is judged, and how much of a corpus.
_TEXT_CHARS, _CORPUS_CHARS = 20_000, 200_000
#: Past this, CLD2 can be trusted alone.
_SHORT_CHARS = 1_000
#: CLD2 refuses control codes. Names of users and tags say nothing of the language.
_NOISE = re.compile(r"[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]|[@#]\w+")
#: Fewer words than this always pass, unless they are in another script.
_MIN_WORDS = 3
_OTHER_SCRIPT = re.compile(r"[^\W\0-\u036f]{3}")
#: A user's text is this many times likelier to be in a language that has a model.
_PRIOR = 3
#: What it takes to leave a text out: the found language's probability, and its odds against ours.
_SURE, _ODDS = 0.5, 6


def _as_read(text: str) -> str:
    cleaned = clean(text, "")
    return _NOISE.sub(" ", cleaned.text if cleaned else text)


def _is_plain(text: str) -> bool:
    """Cleaning takes longer than CLD2, and only markup could make a text look English."""
    return not ("<" in text or "[" in text or "&" in text or "/" in text)


def _shares(text: str, **options: Any) -> dict[str, int]:
    """The percentage of the text in each of its main languages, the largest first."""
    try:
        _, _, found = pycld2.detect(text, isPlainText=True, **options)
    except (pycld2.error, UnicodeError):  # Such as a code point that is no character.
        return {}
    return {code: share for _, code, share, _ in found if share}


def _main_language(text: str) -> str | None:
    return next(iter(_shares(text, bestEffort=True)), None)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Those with longer codes are mostly close kin of a larger language, and take its texts.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier


def free_identifier() -> None:
    """Give back py3langid's 100 MB."""
    _identifier.cache_clear()


def _other_language(text: str, lang: str) -> str | None:
    if len(set(text[:200].split())) < _MIN_WORDS and not _OTHER_SCRIPT.search(text):
        return None
    if _main_language(text) in (lang, None):
        return None
    known = languages()
    odds = {code: p * (_PRIOR if code in known else 1) for code, p in _identifier().rank(text)}
    found = max(odds, key=odds.__getitem__)
    sure = odds[found] > _SURE * sum(odds.values()) or _OTHER_SCRIPT.match(text.lstrip())
    return found if sure and odds[found] > _ODDS * odds.get(lang, 1) else None


def language_name(code: str) -> str:
    return str(defaults(code).get("name") or _NAMES.get(code, f"'{code}'"))


def wrong_language(text: str, lang: str) -> str | None:
    """Why a model for `lang` must not read the text, if it is plainly in another language."""
    text = text[:_TEXT_CHARS]
    if lang not in _NAMES or (_is_plain(text) and _main_language(text) == lang):
        return None
    if not (found := _other_language(_as_read(text), lang)):
        return None
    name = language_name(found)
    other = f"--lang {found}" if found in languages() else f"a --model for {name}"
    return (
        f"the text looks {name}, but the model is for {language_name(lang)}; "
        f"use {other}, or --any-language to tag it all the same"
    )


def guess_language(*texts: str) -> str:
    """The language with a model that the texts are plainly in, or else the default."""
    parts = (text[:_TEXT_CHARS] for text in texts)
    text = "\n".join(t if t.isprintable() and _is_plain(t) else _as_read(t) for t in parts)
    if len(text) > _SHORT_CHARS and (shares := _shares(text)):
        found = next((code for code in shares if code in languages()), DEFAULT)
        return found if shares.get(found, 0) > 2 * shares.get(DEFAULT, 0) else DEFAULT
    found = _other_language(text, DEFAULT) or DEFAULT
    return found if found in languages() else DEFAULT


def corpus_language(entries: Iterable[Entry]) -> str:
    """`guess_language`, for the openings of the first documents."""
    sample, size = [], 0
    for entry in entries:
        if isinstance(entry, Document):
            sample.append(entry.text[: _CORPUS_CHARS // 50])
            if (size := size + len(sample[-1]) + 100) > _CORPUS_CHARS:
                break
    return guess_language(*sample)
