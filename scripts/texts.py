"""Gathers plain text for distillation from NLTK's corpora, one paragraph a line.

python -m scripts texts LANG OUTPUT.txt [--also FOLDER] [--exclude DOCBIN]
"""

import html
import random
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from spacy.util import minibatch
from spacy.vocab import Vocab

from spacy_metaphor.corpora.gold import load_docs
from spacy_metaphor.errors import MetaphorError, require_extra
from spacy_metaphor.evaluation.running_text import paragraphs, typed_spaces
from spacy_metaphor.training.overlap import drop_overlaps, read_sentences

_MARKS = {"``": '"', "''": '"', "`": '"', "-Fpa-": "(", "-Fpt-": ")", "-fe-": '"', "*0*": ""}
#: Gutenberg's verse, drama and scripture are left out.
_NOVELISTS = ("austen", "bryant", "burgess", "carroll", "chesterton", "edgeworth", "melville")


def _typed(tokens: Iterable[str]) -> str:
    words = " ".join(_MARKS.get(token, token) for token in tokens).replace("_", " ").split()
    return "".join(w + " " * s for w, s in zip(words, typed_spaces(words), strict=True)).strip()


def _joined(sentences: Iterable[Sequence[str]], length: int = 4) -> Iterator[str]:
    return (" ".join(map(_typed, run)) for run in minibatch(sentences, length))


def _contents(root: Path, pattern: str) -> Iterator[str]:
    # A few of the older files are not UTF-8. They lose a quotation mark here and there.
    return (file.read_text("utf-8", "ignore") for file in sorted(root.glob(pattern)))


def _tokenised_lines(root: Path, pattern: str) -> Iterator[list[str]]:
    for content in _contents(root, pattern):
        yield from (line.replace("' s ", "'s ").split() for line in content.splitlines())


def _english(roots: dict[str, Path]) -> Iterator[str]:
    import nltk

    # NLTK's reader would spend minutes on FrameNet's annotations, which are not needed.
    for content in _contents(roots["framenet_v17"], "lu/lu*.xml"):
        yield from (_typed(html.unescape(t).split()) for t in re.findall("<text>([^<]+)", content))
    yield from _joined(nltk.corpus.brown.sents())
    yield from _joined(nltk.corpus.masc_tagged.sents())
    yield from _joined(_tokenised_lines(roots["movie_reviews"], "*/*.txt"))
    yield from _joined(_tokenised_lines(roots["europarl_raw"], "english/*.en"))
    for name in ("state_union", "inaugural"):
        for content in _contents(roots[name], "*.txt"):
            yield from content.splitlines()
    for name in _NOVELISTS:
        for content in _contents(roots["gutenberg"], f"{name}-*.txt"):
            yield from content.replace("_", "").split("\n\n")


def _spanish(roots: dict[str, Path]) -> Iterator[str]:
    import nltk

    yield from _joined(nltk.corpus.cess_esp.sents(), 1)
    yield from _joined(_tokenised_lines(roots["europarl_raw"], "spanish/*.es"), 2)
    for content in _contents(roots["universal_treebanks_v20"], "std/es/*.conll"):
        for rows in content.split("\n\n"):
            yield _typed(re.findall(r"^\d+\t([^\t]+)", rows, re.MULTILINE))


_LANGUAGES = {
    "en": (
        _english,
        "framenet_v17 brown masc_tagged movie_reviews europarl_raw state_union inaugural gutenberg",
    ),
    "es": (_spanish, "cess_esp europarl_raw universal_treebanks_v20"),
}


def _unpacked(names: Sequence[str]) -> dict[str, Path]:
    """The folder of each corpus. NLTK leaves some of its downloads zipped."""
    import nltk

    roots = {}
    for folder in (Path(base, "corpora") for base in reversed(nltk.data.path)):
        for name in names:
            if not (folder / name).is_dir() and (archive := folder / f"{name}.zip").is_file():
                shutil.unpack_archive(archive, folder)
            if (folder / name).is_dir():
                roots[name] = folder / name
    if missing := [name for name in names if name not in roots]:
        raise MetaphorError(f"Get the text with: python -m nltk.downloader {' '.join(missing)}")
    return roots


def write_lines(texts: Iterable[str], output: Path, most: int | None = None) -> None:
    """Write each text of four words or more once, in a fixed random order."""
    lines = [" ".join(words) for text in texts if len(words := text.split()) >= 4]
    lines = list(dict.fromkeys(lines))
    random.Random(0).shuffle(lines)
    lines = lines[:most]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    print(f"{output}: {sum(line.count(' ') + 1 for line in lines):,} words")


def main(
    lang: str,
    output: Path,
    also: Annotated[list[Path] | None, typer.Option(help="A folder of DocBins or .txt.")] = None,
    exclude: Annotated[list[Path] | None, typer.Option(help="Held-out text. Repeatable.")] = None,
    most: Annotated[int | None, typer.Option(min=1, help="The most paragraphs to keep.")] = None,
) -> None:
    require_extra("train", "Gathering text")
    if lang not in _LANGUAGES:
        raise MetaphorError(f"There is no text for '{lang}'. Choose {' or '.join(_LANGUAGES)}.")
    gather, names = _LANGUAGES[lang]
    texts = list(gather(_unpacked(names.split())))
    for folder in also or []:
        texts += [doc.text for doc in paragraphs(load_docs(folder, Vocab()))]
        texts += [line for content in _contents(folder, "*.txt") for line in content.splitlines()]
    write_lines(drop_overlaps(texts, read_sentences(exclude or [])), output, most)
