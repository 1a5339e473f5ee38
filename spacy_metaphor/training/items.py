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
from ..runtime.pieces import Pieces, plain_tokenizer, split_pieces
from ..runtime.threads import default_threads
from ..text.words import is_word
from .reader import Passage, WindowReader, doc_passages

#: Starting a process costs about as much as reading this many files.
_FILES_PER_PROCESS = 4


@dataclass(frozen=True, slots=True)
class Item:
    """One window, ready for the encoder."""

    pieces: Pieces
    #: NaN, for no loss, on unannotated words and non-words.
    targets: np.ndarray
    teacher_vectors: np.ndarray | None


def make_items(passages: Iterable[Passage], tokenizer: Tokenizer) -> list[Item]:
    items = []
    for passage in passages:
        targets = np.where(list(map(is_word, passage.window.words)), passage.targets, np.nan)
        if not np.isnan(targets).all():
            pieces = split_pieces(tokenizer, passage.window)
            items.append(Item(pieces, targets.astype("float32"), passage.teacher_vectors))
    return items


def _scored_items(tokenizer: str, reader: WindowReader) -> list[Item]:
    return make_items(reader.scored(Vocab()), plain_tokenizer(tokenizer))


def read_items(
    corpus: Callable[[Language], Iterable[Example]], nlp: Language, tokenizer: Tokenizer, size: int
) -> list[Item]:
    """The items of any spaCy reader. Our own skips the Examples, and uses every core."""
    if not isinstance(corpus, WindowReader):
        passages = (doc_passages(each.reference, each.predicted, size) for each in corpus(nlp))
        return make_items(chain.from_iterable(passages), tokenizer)
    from loky import ProcessPoolExecutor

    corpus = replace(corpus, size=min(corpus.size, size))
    shards, read = corpus.shards(), partial(_scored_items, tokenizer.to_str())
    processes = min(default_threads(), len(shards) // _FILES_PER_PROCESS)
    with ProcessPoolExecutor(max(processes, 1), initializer=tune_process) as pool:
        scored = pool.map(read, shards) if processes > 1 else map(read, shards)
        return make_items(corpus.gold(nlp), tokenizer) + list(chain.from_iterable(scored))
