"""The corpus reader for transformer taggers: one Example per window of running text."""

import random
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, tee
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from .. import schema
from ..corpora.gold import load_docs
from ..errors import MetaphorError
from ..evaluation.running_text import paragraphs
from ..pipeline.tagger import MetaphorTagger
from ..pipeline.targets import gold_targets
from ..runtime.heads import Heads
from ..scoring import project
from ..text.reading import Window, make_doc
from ..text.windows import DEFAULT_SIZE, split_windows

# Users tag lone sentences as well as long texts, so training sees both.
_PARAGRAPH_LENGTHS = (1, 2, 3, 5, 8, 12)
#: In a misspelt window, the share of words with a slip; and letters that writers confuse.
_TYPO_RATE = 0.12
_ALIKE = [("b", "v"), ("v", "b"), ("h", ""), ("ll", "y"), ("qu", "k"), ("z", "s"), ("ge", "je")]


@dataclass(frozen=True, slots=True)
class Passage:
    """A window with a row for each of its words. NaN is no value."""

    window: Window
    labels: np.ndarray
    #: For each of the heads' columns: the label, or else the teacher's score.
    targets: np.ndarray
    teacher_vectors: np.ndarray | None

    def as_example(self, vocab: Vocab, heads: Heads) -> Example:
        words, spaces = self.window.words, self.window.spaces
        predicted, reference = (Doc(vocab, words=words, spaces=spaces) for _ in range(2))
        labels = (None if value != value else bool(value) for value in self.labels.tolist())
        schema.set_column(reference, schema.IS_METAPHOR, labels)
        scores = {name: self.targets[:, columns] for name, columns in heads.columns.items()}
        reference.user_data[schema.TEACHER_SCORES] = scores
        return Example(predicted, reference)


def informal_spelling(text: str) -> str:
    """As typed in a hurry: lower case and without acute accents."""
    letters = unicodedata.normalize("NFD", text.lower()).replace("\u0301", "")
    return unicodedata.normalize("NFC", letters) or text


def _misspell(word: str, chance: random.Random) -> str:
    """Now and then a letter is dropped, doubled, swapped with the next, or put for a like one."""
    if len(word) < 3 or not word.isalpha() or chance.random() > _TYPO_RATE:
        return word
    alike = [word.replace(a, b, 1) for a, b in _ALIKE if a in word]
    i = chance.randrange(1, len(word) - 1)
    start, letter, rest = word[:i], word[i], word[i + 1 :]
    slips = [start + rest, start + 2 * letter + rest, start + rest[0] + letter + rest[1:]]
    return chance.choice(slips + alike * 2)


def doc_passages(gold: Doc, doc: Doc, size: int, heads: Heads) -> Iterator[Passage]:
    """The windows of `doc` that have a target in `gold`, which has the same text."""
    labels, targets = schema.get_numbers(gold, schema.IS_METAPHOR), gold_targets(gold, heads)
    vectors = gold.user_data.get(schema.TEACHER_VECTORS) if doc is gold else None
    if doc is not gold:
        both = project(np.column_stack([labels, targets]), gold, doc)
        labels, targets = both[:, 0], both[:, 1:]
    for window in split_windows(doc, size):
        rows = np.array(window.indices)
        if not np.isnan(targets[rows]).all():
            taught = None if vectors is None else vectors[rows]
            yield Passage(window, labels[rows], targets[rows], taught)


def pipeline_heads(nlp: Language) -> Heads:
    taggers = [pipe for _, pipe in nlp.components if isinstance(pipe, MetaphorTagger)]
    return taggers[-1].heads if taggers else Heads.for_layers("words")


def gold_passages(
    nlp: Language, sentences: Iterable[Doc], size: int, heads: Heads, passes: int = 1
) -> Iterator[Passage]:
    """Sentences as typed paragraphs, which differ in each pass."""
    chance = random.Random(0)
    lengths = iter(lambda: chance.choice(_PARAGRAPH_LENGTHS), None)
    for same_sentences in tee(sentences, passes):
        for paragraph in paragraphs(same_sentences, lengths):
            yield from doc_passages(paragraph, make_doc(nlp, paragraph.text), size, heads)


@dataclass(frozen=True)
class WindowReader:
    """See `configure_reader`."""

    path: Path
    silver: Path | None
    silver_limit: int | None
    size: int
    passes: int
    informal: float
    misspelt: float

    def _respelt(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        chance = random.Random(0)
        for passage in passages:
            if chance.random() < self.informal:
                words = list(map(informal_spelling, passage.window.words))
                passage = replace(passage, window=replace(passage.window, words=words))
            if self.misspelt and chance.random() < self.misspelt:
                words = [_misspell(word, chance) for word in passage.window.words]
                passage = replace(passage, window=replace(passage.window, words=words))
            yield passage

    def gold(self, nlp: Language) -> Iterator[Passage]:
        sentences = load_docs(self.path, nlp.vocab)
        return self._respelt(
            gold_passages(nlp, sentences, self.size, pipeline_heads(nlp), self.passes)
        )

    def scored(self, vocab: Vocab, heads: Heads) -> Iterator[Passage]:
        docs = islice(load_docs(self.silver, vocab), self.silver_limit) if self.silver else ()
        return self._respelt(p for doc in docs for p in doc_passages(doc, doc, self.size, heads))

    def shards(self) -> list["WindowReader"]:
        """Readers whose `scored` passages together are this one's, to be read in parallel."""
        if self.silver is None or self.silver_limit is not None or not self.silver.is_dir():
            return [self]
        return [replace(self, silver=file) for file in sorted(self.silver.rglob("*.spacy"))]

    def __call__(self, nlp: Language) -> Iterator[Example]:
        heads = pipeline_heads(nlp)
        passages = chain(self.gold(nlp), self.scored(nlp.vocab, heads))
        return (passage.as_example(nlp.vocab, heads) for passage in passages)


def configure_reader(
    path: Path | None,
    silver: Path | None = None,
    silver_limit: int | None = None,
    size: int = DEFAULT_SIZE,
    passes: int = 1,
    informal: float = 0.0,
    misspelt: float = 0.0,
) -> WindowReader:
    """`@readers = "spacy_metaphor.Windows.v1"`.

    path: Labelled Docs. They are read `passes` times, in different paragraphs each time.
    silver: Docs from `label`, read once and as they are.
    silver_limit: The most of them to read.
    size: The window size in bytes, as in the span getter.
    informal: The share of windows that lose their capitals and accents.
    misspelt: The share of windows that get slips of spelling.
    """
    if path is None:
        raise MetaphorError("The corpus has no path. Set --paths.train and --paths.dev.")
    scored = Path(silver) if silver else None
    return WindowReader(Path(path), scored, silver_limit, size, passes, informal, misspelt)
