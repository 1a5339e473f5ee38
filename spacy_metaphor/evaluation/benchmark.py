"""Measures words per second beside a `transformers` token classifier, on the same cores."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..corpora.gold import load_docs
from ..errors import InputError
from ..runtime.threads import default_threads
from ..tables import read_text
from ..text.reading import word_mask
from ..text.windows import split_windows
from .running_text import paragraphs

#: For a language whose defaults name no other.
BASELINE = "FacebookAI/xlm-roberta-base"
_BASELINE_BATCH_SIZES = (8, 32)
_REPEATS = 3


def read_paragraphs(nlp: Language, path: Path) -> list[str]:
    """A DocBin as running text, or a text file's paragraphs."""
    if path.suffix == ".spacy":
        texts = [doc.text for doc in paragraphs(load_docs(path, nlp.vocab))]
    else:
        texts = read_text(path).replace("\r\n", "\n").split("\n\n")
    texts = [text for text in texts if any(map(str.isalnum, text))]
    if not texts:
        raise InputError(path, None, "it holds no words")
    return texts


def _sample(nlp: Language, texts: Sequence[str], words: int) -> tuple[list[str], int]:
    """Texts from all over the input, repeated if need be, and how many words they hold."""
    chosen, total = [], 0
    for text in cycle([text for start in range(50) for text in texts[start::50]]):
        chosen.append(text)
        total += int(word_mask(nlp.make_doc(text)).sum())
        if total >= words:
            break
    return chosen, total


def seconds_for(run: Callable[[], Iterable[Any]]) -> float:
    start = time.perf_counter()
    deque(run(), maxlen=0)
    return time.perf_counter() - start


def time_pipeline(nlp: Language, texts: Sequence[str], words: int) -> dict[str, float]:
    """`nlp.pipe` from strings to labels, and `nlp()` on a 20-word sentence. Medians."""
    texts, words = _sample(nlp, texts, words)
    sentence = " ".join(" ".join(texts[:20]).split()[:20])
    latency = sorted(seconds_for(lambda: [nlp(sentence)]) for _ in range(51))[25]
    seconds = sorted(seconds_for(lambda: nlp.pipe(texts)) for _ in range(_REPEATS))[_REPEATS // 2]
    return {"words": words, "words_per_second": words / seconds, "sentence_ms": 1000 * latency}


def baseline_inputs(nlp: Language, texts: Sequence[str], words: int) -> tuple[list[str], int]:
    """Our windows, already cut and sorted so that a baseline never truncates, and their words."""
    texts, words = _sample(nlp, texts, words)
    windows = (window.text for text in texts for window in split_windows(nlp.make_doc(text)))
    return sorted(windows, key=len), words


def time_baseline(nlp: Language, texts: Sequence[str], words: int, name: str) -> dict[str, float]:
    """An untrained head costs what a trained one does. The better batch size counts."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    torch.set_num_threads(default_threads())
    classifier = transformers.pipeline("token-classification", model=name, device="cpu")
    inputs, words = baseline_inputs(nlp, texts, words)
    classifier(inputs[:4])
    seconds, size = min(
        (seconds_for(lambda size=size: classifier(inputs, batch_size=size)), size)  # type: ignore[misc]
        for size in _BASELINE_BATCH_SIZES
    )
    return {"words": words, "words_per_second": words / seconds, "batch_size": size}
