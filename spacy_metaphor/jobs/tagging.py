"""Tags a batch of documents. Every worker, in this process or another, runs this."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

import spacy
from spacy.tokens import Doc

from .. import schema
from ..errors import MetaphorError
from ..io import docbin
from ..io.document import Document
from ..io.records import count_words, find_metaphors, make_record, to_line
from ..io.sentences import list_sentences
from ..pipeline.loading import load_tagger
from ..pipeline.metaphor import Metaphor
from ..pipeline.senses import load_lemmatizer
from ..text.reading import make_doc
from .topics import keep_near

#: A longer text is tagged in pieces, which bounds the memory that any pipeline needs.
PIECE_CHARS = 200_000
#: The tokenizer's time grows with the square of a run of symbols, so longer ones are cut.
_MAX_SYMBOLS = 500
_SYMBOLS = re.compile(r"(?:[^\w\s]|_){50,}+")
#: New words stay in the vocabulary, for speed, until it has grown by this many strings.
_KEPT_STRINGS = 30_000
_PIPE_BATCH = 64
#: With `metaphor`, so that its threads can score one batch while the next is being lemmatised.
_THREADED_BATCH = 16


@dataclass(frozen=True)
class Settings:
    """Everything that decides a batch's result."""

    lang: str | None = None
    model: Path | None = None
    pipeline: str | None = None
    explain: bool = False
    threshold: float | None = None
    words: str = "all"
    near: tuple[str, ...] = ()
    #: What the output needs besides records: every token, or the Docs.
    keep: Literal["records", "sentences", "docs"] = "records"


class Totals(NamedTuple):
    documents: int
    words: int
    metaphors: int


class _Tagged(NamedTuple):
    line: str
    words: int
    metaphors: int
    doc: Any


class Result(NamedTuple):
    #: How many documents went in, and what came out.
    size: int
    totals: Totals
    #: JSON Lines.
    records: str
    #: A DocBin, if the settings keep Docs.
    docs: bytes
    problems: list[str]


def split_text(text: str) -> Iterator[tuple[int, int]]:
    """Where the pieces of a text start and end: at a paragraph, line, sentence or word."""
    runs = (range(run.start(), run.end(), _MAX_SYMBOLS)[1:] for run in _SYMBOLS.finditer(text))
    start = 0
    for end in [*(cut for cuts in runs for cut in cuts), len(text)]:
        while end - start > PIECE_CHARS:
            low, high = start + PIECE_CHARS // 2, start + PIECE_CHARS
            found = ((text.rfind(mark, low, high), mark) for mark in ("\n\n", "\n", ". ", " "))
            cut = next((at + len(mark) for at, mark in found if at >= 0), high)
            yield start, cut
            start = cut
        yield start, end
        start = end


class Tagger:
    """A loaded pipeline. It serves one thread at a time."""

    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        self.settings = settings
        options: dict[str, Any] = {"threshold": settings.threshold, "words": settings.words}
        self.nlp = load_tagger(settings.lang, settings.model, threads=threads, **options)
        self.lang = str(self.nlp.lang)
        self._folders = [self.nlp.path]
        if settings.pipeline or (settings.explain and "lemmatizer" not in self.nlp.pipe_names):
            lemmatizer = load_lemmatizer(self.lang, settings.pipeline)
            self._folders.append(lemmatizer.path)
            self.nlp = load_tagger(
                self.lang, settings.model, pipeline=lemmatizer, threads=threads, **options
            )
        if settings.explain and "metaphor_senses" not in self.nlp.pipe_factories.values():
            self.nlp.add_pipe("metaphor_senses", config={"words": "metaphors"})
        self.nlp.max_length = sys.maxsize
        self._max_strings = len(self.nlp.vocab.strings) + _KEPT_STRINGS

    @property
    def threshold(self) -> float:
        return [pipe.threshold for _, pipe in self.nlp.pipeline if hasattr(pipe, "threshold")][-1]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the model, the pipeline and the libraries that run them."""
        digest = hashlib.sha256(f"{version('spacy-metaphor')} {spacy.about.__version__}".encode())
        for _, pipe in self.nlp.pipeline:
            if isinstance(pipe, Metaphor):
                digest.update(pipe.exported.fingerprint.encode())
        for folder in filter(None, self._folders):
            for path in sorted(filter(Path.is_file, folder.rglob("*")), key=Path.as_posix):
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def __call__(self, batch: list[Document]) -> Result:
        full = len(self.nlp.vocab.strings) > self._max_strings
        with self.nlp.memory_zone() if full else nullcontext():
            try:
                return self._result(len(batch), self._tag(batch), [])
            except (MetaphorError, OSError):
                raise
            except Exception:
                # Find the document at fault, or it would stop this run and each one after it.
                problems: list[str] = []
                return self._result(len(batch), list(self._tag_each(batch, problems)), problems)

    def _tag_each(self, batch: list[Document], problems: list[str]) -> Iterator[_Tagged]:
        for document in batch:
            try:
                tagged = list(self._tag([document]))
                self._result(1, tagged, [])
            except Exception as error:
                problems.append(str(document.problem(f"tagging failed ({error!r:.300})")))
            else:
                yield from tagged

    def _result(self, size: int, tagged: Iterable[_Tagged], problems: list[str]) -> Result:
        done = list(tagged)
        totals = Totals(len(done), sum(d.words for d in done), sum(d.metaphors for d in done))
        docs = docbin.pack(d.doc for d in done) if self.settings.keep == "docs" else b""
        return Result(size, totals, "".join(d.line for d in done), docs, problems)

    def _pieces(self, document: Document, cuts: list[tuple[int, int]]) -> Iterator[Doc]:
        if document.tokens is None:
            return (make_doc(self.nlp, document.text[start:end]) for start, end in cuts)
        return docbin.unpack(document.tokens, self.nlp.vocab)

    def _tag(self, batch: list[Document]) -> Iterator[_Tagged]:
        plan = [(d, [(0, len(d.text))] if d.tokens else list(split_text(d.text))) for d in batch]
        pieces = (doc for document, cuts in plan for doc in self._pieces(document, cuts))
        longest = max(len(document.text) for document in batch)
        size = _THREADED_BATCH if "metaphor" in self.nlp.pipe_factories.values() else _PIPE_BATCH
        tagged = self.nlp.pipe(pieces, batch_size=size if longest < PIECE_CHARS else 1)
        for document, cuts in plan:
            record: Any = make_record(document.id, document.text, document.meta, self.lang, 0, [])
            docs, sentences = [], []
            for (start, _), doc in zip(cuts, islice(tagged, len(cuts)), strict=True):
                record["words"] += count_words(doc)
                record["metaphors"] += find_metaphors(doc, start)
                if self.settings.keep == "sentences":
                    sentences += list_sentences(doc, start)
                elif self.settings.keep == "docs":
                    docs.append(doc)
            if self.settings.near:
                record = keep_near(record, self.settings.near)
            if self.settings.keep == "sentences":
                record["sentences"] = sentences
            whole = self._join(docs, record) if docs else None
            yield _Tagged(to_line(record), record["words"], len(record["metaphors"]), whole)

    def _join(self, docs: list[Doc], record: Any) -> Doc:
        doc = Doc.from_docs(docs, ensure_whitespace=False) if len(docs) > 1 else docs[0]
        if self.settings.near:
            kept = {metaphor["start"] for metaphor in record["metaphors"]}
            schema.set_labels(doc, (token.idx in kept for token in doc))
        docbin.describe(doc, record)
        return doc
