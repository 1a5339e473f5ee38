"""Tags a batch of documents. Every worker, in this process or another, runs this."""

import hashlib
import json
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
from ..io.files import valid_text
from ..io.records import SPAN_GROUPS, add_doc, make_record
from ..io.tokens import list_sentences
from ..lang import resource
from ..pipeline.loading import load_tagger
from ..pipeline.metaphor import Metaphor
from ..pipeline.senses import MetaphorSenses, load_lemmatizer
from ..runtime.heads import INSIDE, WORD
from ..senses import uses
from ..text.reading import make_doc, streamline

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

#: What an output needs besides records: every token, or the Docs.
Keep = Literal["records", "sentences", "docs"]


@dataclass(frozen=True)
class Settings:
    """Everything that decides a batch's result."""

    lang: str | None = None
    model: Path | None = None
    pipeline: str | None = None
    explain: bool = False
    threshold: float | None = None
    words: str = "all"
    expression_threshold: float | None = None
    keep: Keep = "records"
    #: A sheet of meanings, which implies `explain`.
    lexicon: Path | str | None = None


class Result(NamedTuple):
    #: How many documents went in.
    size: int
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
        options["expression_threshold"] = settings.expression_threshold
        self.nlp = load_tagger(settings.lang, settings.model, threads=threads, **options)
        self.lang = str(self.nlp.lang)
        self._folders = [self.nlp.path]
        if settings.pipeline:
            lemmatizer = load_lemmatizer(self.lang, settings.pipeline)
            self._folders.append(lemmatizer.path)
            self.nlp = load_tagger(
                self.lang, settings.model, pipeline=lemmatizer, threads=threads, **options
            )
        self._meanings = self._explain() if settings.explain or settings.lexicon else b""
        if settings.expression_threshold and not self.finds_expressions:
            raise MetaphorError("--expression-threshold needs a model that finds expressions.")
        self.nlp.max_length = sys.maxsize
        ours = set(self.nlp.pipe_factories.values()) <= {"metaphor", "metaphor_senses"}
        streamline(self.nlp, attributes=not ours or settings.keep == "docs")
        self._max_strings = len(self.nlp.vocab.strings) + _KEPT_STRINGS

    def _explain(self) -> bytes:
        """Make the pipeline give meanings. Returns the checksum of the files that decide them."""
        if "metaphor_senses" not in self.nlp.pipe_factories.values():
            self.nlp.add_pipe("metaphor_senses", config={"words": "metaphors"})
        senses = [pipe for _, pipe in self.nlp.components if isinstance(pipe, MetaphorSenses)][-1]
        if self.settings.lexicon:
            senses.use_lexicon(self.settings.lexicon)
        paths = filter(None, (resource(self.lang, name) for name in ("lexicon.csv", uses.FILE)))
        contents = [*map(Path.read_bytes, paths), repr(senses.rows).encode()]
        return hashlib.sha256(b"".join(contents)).digest()

    def _last(self, name: str) -> Any:
        """A setting of the pipeline's tagger."""
        return next((v for _, p in self.nlp.pipeline[::-1] if (v := getattr(p, name, None))), None)

    @property
    def threshold(self) -> float:
        return self._last("threshold")

    @cached_property
    def finds_expressions(self) -> bool:
        return schema.EXPRESSIONS_KEY in self.nlp("a").spans

    @cached_property
    def _contents(self) -> bytes:
        """The checksums of the model and of the pipeline's files."""
        pipes = (pipe for _, pipe in self.nlp.pipeline if isinstance(pipe, Metaphor))
        sums = [pipe.exported.fingerprint.encode() for pipe in pipes]
        for folder in filter(None, self._folders):
            for path in sorted(filter(Path.is_file, folder.rglob("*")), key=Path.as_posix):
                with path.open("rb") as file:
                    sums.append(hashlib.file_digest(file, "sha256").digest())
        return b"".join(sums)

    def fingerprint_in(self, release: str) -> str:
        libraries = f"{release} {spacy.about.__version__}".encode()
        return hashlib.sha256(libraries + self._contents + self._meanings).hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the model, the pipeline and the libraries that run them."""
        return self.fingerprint_in(version("spacy-metaphor"))

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """What a paper needs to say. Folders go by name, as a whole path can name its user."""
        s, decisions, exported = self.settings, self._last("decisions"), self._last("exported")
        names = {WORD: "threshold", INSIDE: "expression_threshold"}
        settings = {names[head]: round(each.threshold, 6) for head, each in decisions.items()}
        settings |= {"words": self._last("words") or s.words, "explain": bool(self._meanings)}
        named = {"pipeline": s.pipeline, "lexicon": s.lexicon}
        settings |= {key: path and valid_text(Path(path).name) for key, path in named.items()}
        checksum = exported.fingerprint if exported else hashlib.sha256(self._contents).hexdigest()
        return {
            "version": version("spacy-metaphor"),
            "model": valid_text(s.model.resolve().name) if s.model else f"bundled-{self.lang}",
            "checksum": checksum,
            "settings": {key: value for key, value in settings.items() if value},
        }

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

    def _tag_each(self, batch: list[Document], problems: list[str]) -> Iterator[tuple[str, Any]]:
        for document in batch:
            try:
                tagged = list(self._tag([document]))
                self._result(1, tagged, [])
            except Exception as error:
                problems.append(str(document.problem(f"tagging failed ({error!r:.300})")))
            else:
                yield from tagged

    def _result(self, size: int, tagged: Iterable[tuple[str, Any]], problems: list[str]) -> Result:
        done = list(tagged)
        docs = docbin.pack(doc for _, doc in done) if self.settings.keep == "docs" else b""
        return Result(size, "".join(line for line, _ in done), docs, problems)

    def _pieces(self, document: Document, cuts: list[tuple[int, int]]) -> Iterator[Doc]:
        if document.tokens is None:
            return (make_doc(self.nlp, document.text[start:end]) for start, end in cuts)
        (doc,) = docbin.unpack(document.tokens, self.nlp.vocab)
        for key in SPAN_GROUPS.values():  # Another model's would pass for this one's.
            doc.spans.pop(key, None)
        return iter([doc])

    def _tag(self, batch: list[Document]) -> Iterator[tuple[str, Any]]:
        plan = [(d, [(0, len(d.text))] if d.tokens else list(split_text(d.text))) for d in batch]
        provenance = self.provenance
        pieces = (doc for document, cuts in plan for doc in self._pieces(document, cuts))
        longest = max(len(document.text) for document in batch)
        ready = "metaphor" in self.nlp.pipe_factories.values()
        size = _THREADED_BATCH if ready else _PIPE_BATCH
        tagged = self.nlp.pipe(pieces, batch_size=size if longest < PIECE_CHARS else 1)
        for document, cuts in plan:
            record: Any = make_record(document.id, document.text, document.meta, self.lang, 0, [])
            docs, sentences = [], []
            for (start, _), doc in zip(cuts, islice(tagged, len(cuts)), strict=True):
                add_doc(record, doc, start, scored=ready)
                if self.settings.keep == "sentences":
                    sentences += list_sentences(doc, start)
                elif self.settings.keep == "docs":
                    docs.append(doc)
            if self.settings.keep == "sentences":
                record["sentences"] = sentences
            record["provenance"] = provenance
            if len(docs) > 1:
                docs = [Doc.from_docs(docs, ensure_whitespace=False)]
            yield json.dumps(record) + "\n", docs[0] if docs else None
