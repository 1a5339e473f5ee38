"""Times the shared model against three padded passes per word on the same encoder."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from spacy.tokens import Doc
from typer import Argument, Option, run

from ..corpora.gold import load_docs
from ..errors import InputError, require_extra
from ..evaluation.running_text import paragraphs
from ..models.contrast import get_network
from ..models.contrast_inputs import scored_words
from ..senses.lemmatizer import load_lemmatizer

_PASSES, _PIECES, _BATCH_WORDS = 3, 150, 8


def _padded_speed(encoder: Any, words: int, clock: Callable[[], float]) -> float:
    """Words per second of the encoder passes alone. Their cost does not depend on the text."""
    import torch

    ids = torch.as_tensor(np.full((_BATCH_WORDS, _PIECES), 5), device=encoder.device)
    batches = -(-words // _BATCH_WORDS)
    with torch.no_grad():
        encoder.eval()(input_ids=ids)
        started = clock()
        for _ in range(_PASSES * batches):
            encoder(input_ids=ids).last_hidden_state.cpu()
    return batches * _BATCH_WORDS / (clock() - started)


def command(
    corpus: Annotated[Path, Argument(help="A DocBin, which is read as running text.")],
    encoder: Annotated[str, Option()] = "sentence-transformers/all-MiniLM-L6-v2",
    lang: Annotated[str, Option()] = "en",
    baseline_words: Annotated[int, Option(min=1, help="How many words the baseline reads.")] = 32,
    cpu_time: Annotated[bool, Option("--cpu-time", help="Count CPU seconds.")] = False,
) -> None:
    """Print words per second. Finding the senses is left out on both sides.

    The model is untrained, because its speed does not depend on its weights.
    """
    require_extra("train", "The benchmark")
    clock = time.process_time if cpu_time else time.perf_counter
    nlp = load_lemmatizer(lang)
    nlp.add_pipe("metaphor_senses", config={"contextual": "lesk", "basic": "first"})
    texts = [doc.text for doc in paragraphs(load_docs(corpus, nlp.vocab))]
    if len(texts) < 10:
        raise InputError(corpus, None, "it has fewer than 10 paragraphs")
    docs = list(nlp.pipe(texts))
    pipe: Any = nlp.add_pipe("metaphor_contrast", config={"model": {"name": encoder}})
    network = get_network(pipe.model.initialize())

    def tag(part: Sequence[Doc]) -> np.ndarray:
        started = clock()
        list(pipe.pipe(part))
        seconds = clock() - started
        return np.array([sum(len(scored_words(doc)) for doc in part), seconds])

    baseline = _padded_speed(network.encoder, baseline_words, clock)
    # Every tenth paragraph is kept back, so that it is new text for a cache that has been in use.
    rest, tenth = [doc for i, doc in enumerate(docs) if i % 10], docs[::10]
    first, new, again = tag(rest), tag(tenth), tag(tenth)
    print(f"Three {_PIECES}-piece passes per word: {baseline:,.1f} words/s")
    for what, (words, seconds) in {
        "From an empty cache": first,
        "Then new text": new,
        "Then with every definition cached": again,
    }.items():
        speed = words / seconds
        print(f"{what}: {words:,.0f} words, {speed:,.0f} words/s, {speed / baseline:,.0f} times")


if __name__ == "__main__":
    run(command)
