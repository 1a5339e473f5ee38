"""Times the shared model against three padded passes per word on the same encoder."""

import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.util import minibatch
from typer import Argument, Option

from spacy_metaphor.corpora.gold import load_docs
from spacy_metaphor.errors import InputError, require_extra
from spacy_metaphor.evaluation.running_text import paragraphs
from spacy_metaphor.models.contrast import get_network
from spacy_metaphor.models.contrast_inputs import scored_words
from spacy_metaphor.pipeline.contrast import SAVED_DEFINITIONS
from spacy_metaphor.senses.lemmatizer import load_lemmatizer

_PASSES, _PIECES, _BATCH_WORDS = 3, 150, 8
#: As in the shared config.
_BATCH_DOCS = 128
_Clock = Callable[[], float]


def _time_padded(encoder: Any, words: int, clock: _Clock) -> tuple[int, float]:
    """Words and seconds of the encoder passes alone. Their cost does not depend on the text."""
    import torch

    ids = torch.as_tensor(np.full((_BATCH_WORDS, _PIECES), 5), device=encoder.device)
    batches = -(-words // _BATCH_WORDS)
    with torch.no_grad():
        started = clock()
        for _ in range(_PASSES * batches):
            encoder.eval()(input_ids=ids).last_hidden_state.cpu()
    return batches * _BATCH_WORDS, clock() - started


def _race(
    pipe: Any,
    docs: Sequence[Doc],
    baseline_words: int,
    clock: _Clock,
    batch_size: int = _BATCH_DOCS,
) -> np.ndarray:
    """Words and seconds of each batch, and of the baseline's turn after it. By taking turns, both
    meet the same load on the machine."""
    batches, rows = list(minibatch(docs, _BATCH_DOCS)), []
    share = -(-baseline_words // len(batches))
    for batch in batches:
        started = clock()
        list(pipe.pipe(batch, batch_size=batch_size))
        seconds = clock() - started
        padded = _time_padded(get_network(pipe.model).encoder, share, clock)
        rows.append([sum(len(scored_words(doc)) for doc in batch), seconds, *padded])
    return np.array(rows)


def _report(what: str, rows: np.ndarray) -> None:
    words, seconds, padded_words, padded_seconds = rows.sum(0)
    speed, baseline = words / seconds, padded_words / padded_seconds
    print(
        f"{what}: {words:,.0f} words, {speed:,.0f} words/s, {speed / baseline:,.0f} times the "
        f"{baseline:,.1f} of three {_PIECES}-piece passes per word",
        flush=True,
    )


def main(
    corpus: Annotated[Path, Argument(help="A DocBin, which is read as running text.")],
    encoder: Annotated[str, Option()] = "sentence-transformers/all-MiniLM-L6-v2",
    lang: Annotated[str, Option()] = "en",
    baseline_words: Annotated[int, Option(min=1, help="The least that the baseline reads.")] = 32,
    cpu_time: Annotated[bool, Option("--cpu-time", help="Count CPU seconds.")] = False,
    saved_definitions: Annotated[int, Option(min=0)] = SAVED_DEFINITIONS,
    layers: Annotated[int, Option(min=0, help="Keep this many encoder layers; 0 for all.")] = 0,
) -> None:
    """Print words per second. Finding the senses is left out on both sides.

    The model is untrained, because its speed does not depend on its weights.
    """
    require_extra("train", "The benchmark")
    clock = time.process_time if cpu_time else time.perf_counter
    nlp = load_lemmatizer(lang)
    nlp.add_pipe("metaphor_senses")
    texts = [doc.text for doc in paragraphs(load_docs(corpus, nlp.vocab))]
    if len(texts) < 10:
        raise InputError(corpus, None, "it has fewer than 10 paragraphs")
    docs = list(nlp.pipe(texts))
    model = {"name": encoder, "transformer_config": {"num_hidden_layers": layers} if layers else {}}
    config = {"model": model, "saved_definitions": saved_definitions}
    pipe: Any = nlp.add_pipe("metaphor_contrast", config=config)
    _time_padded(get_network(pipe.model.initialize()).encoder, 1, clock)
    _report("From an empty cache", _race(pipe, docs, baseline_words, clock))

    started = clock()
    pipe.encode_definitions()
    print(f"Encoding the definitions to save took {clock() - started:,.0f} s", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        nlp.to_disk(folder)
        loaded: Any = spacy.load(folder).get_pipe("metaphor_contrast")
    rows = _race(loaded, docs, baseline_words, clock)
    _report("Saved and loaded, the first batch", rows[:1])
    _report("Saved and loaded, all the text", rows)
    _report("The same text again", _race(loaded, docs, baseline_words, clock))
    get_network(loaded.model).cache.clear()
    _report("Saved and loaded, one Doc at a time", _race(loaded, docs, baseline_words, clock, 1))
