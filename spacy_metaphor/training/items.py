"""Turns a corpus into windows of word pieces, once, for the torch loop."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.vocab import Vocab
from tokenizers import Tokenizer

from ..jobs.process import tune_process
from ..runtime.heads import Heads
from ..runtime.pieces import Pieces, Splitter, plain_tokenizer
from ..runtime.threads import default_threads
from ..text.words import is_word
from .reader import Passage, WindowReader, doc_passages, pipeline_heads

#: Starting a process costs about as much as reading this many files.
_FILES_PER_PROCESS = 4


@dataclass(frozen=True, slots=True)
class Item:
    """One window, ready for the encoder."""

    pieces: Pieces
    #: NaN, for no loss, on unannotated words and non-words.
    targets: np.ndarray
    teacher_vectors: np.ndarray | None


def word_targets(passage: Passage) -> np.ndarray:
    """Its targets, with none on punctuation."""
    return np.where([[is_word(word)] for word in passage.window.words], passage.targets, np.nan)


def make_items(passages: Iterable[Passage], tokenizer: Tokenizer) -> list[Item]:
    items, split = [], Splitter(tokenizer)
    for passage in passages:
        if not np.isnan(targets := word_targets(passage)).all():
            items.append(
                Item(split(passage.window), targets.astype("float16"), passage.teacher_vectors)
            )
    return items


def _scored_items(tokenizer: str, heads: Heads, reader: WindowReader) -> list[Item]:
    return make_items(reader.scored(Vocab(), heads), plain_tokenizer(tokenizer))


def read_items(
    corpus: Callable[[Language], Iterable[Example]], nlp: Language, tokenizer: Tokenizer, size: int
) -> list[Item]:
    """The items of any spaCy reader. Our own skips the Examples, and uses every core."""
    heads = pipeline_heads(nlp)
    if not isinstance(corpus, WindowReader):
        passages = (
            doc_passages(each.reference, each.predicted, size, heads) for each in corpus(nlp)
        )
        return make_items(chain.from_iterable(passages), tokenizer)
    from loky import ProcessPoolExecutor

    corpus = replace(corpus, size=min(corpus.size, size))
    shards, read = corpus.shards(), partial(_scored_items, tokenizer.to_str(), heads)
    processes = min(default_threads(), len(shards) // _FILES_PER_PROCESS)
    with ProcessPoolExecutor(max(processes, 1), initializer=tune_process) as pool:
        scored = pool.map(read, shards) if processes > 1 else map(read, shards)
        return make_items(corpus.gold(nlp), tokenizer) + list(chain.from_iterable(scored))
