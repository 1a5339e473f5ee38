"""The benchmark's second baseline: a `transformers` encoder as tuned int8 ONNX."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
from spacy.util import minibatch

from ..evaluation.benchmark import seconds_for
from ..runtime.engine import open_session
from ..runtime.threads import default_threads
from .layout import MODEL_TYPES

_BATCH_SIZES = (1, 16)


def _batched_graph(encoder: Any) -> bytes:
    """The graph that `export` writes, for any number of windows of one length."""
    import onnx

    from .graph import build_graph

    model = onnx.load_from_string(build_graph(encoder, quantise=True)[0])
    for value in (*model.graph.input, *model.graph.output):
        value.type.tensor_type.shape.dim[0].dim_param = "windows"
    return model.SerializeToString()


def time_int8_baseline(inputs: list[str], words: int, name: str) -> dict[str, float] | None:
    """From strings to logits, at the best batch size and use of threads.

    None if the model is of a kind that cannot be exported.
    """
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    if (config := AutoConfig.from_pretrained(name)).model_type not in MODEL_TYPES:
        return None
    graph = _batched_graph(AutoModel.from_pretrained(name))
    tokenizer, head = AutoTokenizer.from_pretrained(name), np.ones(config.hidden_size, "float32")

    def run(session: Any, callers: int, size: int, texts: Sequence[str]) -> Iterator[np.ndarray]:
        def logits(batch: list[list[int]]) -> np.ndarray:
            (hidden,) = session.run(None, {"input_ids": np.array(batch, dtype=np.int64)})
            return np.einsum("ijk,k", hidden, head)

        # Only windows of the same length share a batch, so no time goes on padding.
        pieces = sorted(tokenizer(texts)["input_ids"], key=len, reverse=True)
        batches = (batch for _, same in groupby(pieces, len) for batch in minibatch(same, size))
        with ThreadPoolExecutor(callers) as pool:
            yield from pool.map(logits, batches)

    cores, trials = default_threads(), []
    for threads in {1, cores}:
        session, callers = open_session(graph, threads), cores // threads
        seconds_for(partial(run, session, callers, 1, inputs[-4:]))
        for size in _BATCH_SIZES:
            trials.append(
                (seconds_for(partial(run, session, callers, size, inputs)), size, threads)
            )
    seconds, size, threads = min(trials)
    speed = {"words": words, "words_per_second": words / seconds}
    return {**speed, "batch_size": size, "threads_per_call": threads}
