"""Gathers plain English for distillation from NLTK's corpora, one paragraph a line.

python -m spacy_metaphor.training.texts OUTPUT.txt TOKENS
"""

import html
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path

import typer
from spacy.util import minibatch

from ..errors import MetaphorError, require_extra
from ..evaluation.running_text import typed_spaces

_CORPORA = ("framenet_v17", "brown", "masc_tagged", "state_union")
_QUOTES = {"``": '"', "''": '"', "`": '"'}


def _typed(tokens: Sequence[str]) -> str:
    words = [_QUOTES.get(token, token) for token in tokens]
    return "".join(w + " " * s for w, s in zip(words, typed_spaces(words), strict=True)).strip()


def _shuffled(texts: Iterable[str]) -> list[str]:
    texts = list(texts)
    random.Random(0).shuffle(texts)
    return texts


def _take(texts: Iterable[str], tokens: float) -> Iterator[str]:
    seen = set()
    for text in texts:
        if (length := len(re.findall(r"\w+|\S", text))) >= 4 and text not in seen:
            seen.add(text)
            tokens -= length
            if tokens < 0:
                return
            yield text


def _framenet() -> Iterator[str]:
    """A sentence for each word sense in turn, which covers far more senses than running text."""
    from nltk.corpus import framenet

    # NLTK's reader would spend minutes on annotations that are not needed.
    senses = []
    for file in sorted(Path(str(framenet.root), "lu").glob("lu*.xml")):
        senses.append(_shuffled(re.findall("<text>([^<]+)", file.read_text(encoding="utf-8"))))
    for text in filter(None, chain.from_iterable(zip_longest(*senses))):
        yield _typed(html.unescape(text).split())


def _paragraphs(sentences: Iterable[Sequence[str]]) -> list[str]:
    return _shuffled(" ".join(map(_typed, run)) for run in minibatch(sentences, 4))


def english(tokens: int) -> list[str]:
    import nltk

    missing = []
    for name in _CORPORA:
        try:
            getattr(nltk.corpus, name.removesuffix("_v17")).ensure_loaded()
        except LookupError:
            missing.append(name)
    if missing:
        raise MetaphorError(f"Get the text with: python -m nltk.downloader {' '.join(missing)}")
    speeches = nltk.corpus.state_union.raw().splitlines()
    mix = chain(
        _take(_framenet(), 0.5 * tokens),
        _take(_paragraphs(nltk.corpus.brown.sents()), 0.33 * tokens),
        _take(_paragraphs(nltk.corpus.masc_tagged.sents()), 0.14 * tokens),
        _take(_shuffled(line.strip() for line in speeches), 0.03 * tokens),
    )
    return _shuffled(mix)


def main(output: Path, tokens: int) -> None:
    require_extra("train", "Gathering text")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(f"{text}\n" for text in english(tokens)), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
