"""ContrastWSD (Elzohbi and Zhao 2024): a word in its sentence, against two of its definitions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..errors import MetaphorError, require_extra
from ..runtime.pieces import Pieces
from ..text.sentences import split_sentences
from ..text.windows import DEFAULT_SIZE, configure_window_spans, split_windows
from .contrast_inputs import Entry, SenseAttributes, Sequencer, scored_words
from .contrast_saved import SavedDefinitions

_HEAD = ("W", "b", "out_W", "out_b")
_UNSCORED_LOGIT = -30.0
#: Prediction holds the vectors of this many words at once, however long the Docs are.
_GROUP_WORDS = 2048


@dataclass
class _State:
    """Thinc saves plain attributes with the weights. These stay under the config's control."""

    mark_target: bool
    window: int
    cache_size: int
    freeze_embeddings: bool
    network: Any = None

    def __getstate__(self) -> dict[str, Any]:
        # A copy builds its own network, because a pickled tokenizer loses a setting.
        return vars(self) | {"network": None}


@dataclass(frozen=True, slots=True)
class _Pass:
    """One encoder pass over running text, for the words at these places in the batch of Docs."""

    pieces: Pieces
    places: list[int]
    entries: list[tuple[Entry, Entry]]

    def __len__(self) -> int:
        return len(self.places)


def build_contrast(
    name: str,
    mark_target: bool = False,
    window: int = DEFAULT_SIZE,
    cache_size: int = 50_000,
    freeze_embeddings: bool = False,
    tokenizer_config: dict[str, Any] | None = None,
    transformer_config: dict[str, Any] | None = None,
) -> Model[list[Doc], list[Floats2d]]:
    """`spacy_metaphor.Contrast.v1`: one logit per token. One encoder reads text and definitions.

    name: A Hugging Face model, or its folder.
    mark_target: True gives each word its own pass over its sentence, with the word marked and its
        part of speech appended. False gives one pass per window.
    window: The most bytes of text in one pass.
    cache_size: How many encoded definitions prediction keeps.
    freeze_embeddings: Whether the table of piece embeddings keeps its weights in training.
    """
    require_extra("train", "spacy_metaphor.Contrast.v1")
    from spacy_transformers.layers import TransformerModel

    if cache_size < 0:
        raise MetaphorError(f"cache_size must be 0 or more, not {cache_size}.")
    spans = configure_window_spans(window)
    return Model(
        "contrast",
        _forward,
        init=_init,
        layers=[
            TransformerModel(
                name, spans, dict(tokenizer_config or {}), dict(transformer_config or {})
            )
        ],
        params=dict.fromkeys(_HEAD),
        attrs={
            "dropout_rate": 0.0,
            "senses": SenseAttributes(),
            "saved": SavedDefinitions(),
            "state": _State(mark_target, window, cache_size, freeze_embeddings),
        },
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    width = model.layers[0].initialize().get_dim("nO")
    for name, shape in (("W", (3, 2 * width + 1, width)), ("out_W", (3, width))):
        model.set_param(name, model.ops.asarray_f(np.random.normal(0, 0.02, shape)))  # type: ignore[arg-type]
    model.set_param("b", model.ops.alloc2f(3, width))
    model.set_param("out_b", model.ops.alloc1f(1))


def get_network(model: Model) -> Any:
    """The `Network` of a contrast model: its encoder, its sequencer and its cache."""
    from .contrast_network import Network

    state, transformer = model.attrs["state"], model.layers[0]
    encoder = transformer.transformer  # type: ignore[attr-defined]
    if encoder is None:
        raise MetaphorError("The contrast model has no weights. Train it or load a trained one.")
    if state.network is None or state.network.encoder is not encoder:
        encoder.get_input_embeddings().requires_grad_(not state.freeze_embeddings)
        state.network = Network(encoder, transformer.tokenizer, state.cache_size)  # type: ignore[attr-defined]
    return state.network


def get_saved(model: Model) -> SavedDefinitions:
    """The model's saved definitions. They go, with the cache, once the encoder has changed."""
    if get_network(model).drop_stale_cache() != model.attrs["saved"].fingerprint:
        model.attrs["saved"] = SavedDefinitions()
    return model.attrs["saved"]


def _passes(model: Model, sequencer: Sequencer, doc: Doc, offset: int) -> Iterator[_Pass]:
    state = model.attrs["state"]
    # Lemmas let all the forms of a word share one cached definition.
    entries = model.attrs["senses"].entries(doc, sorted(scored_words(doc)), not state.mark_target)
    for window in split_sentences(doc) if state.mark_target else split_windows(doc, state.window):
        for indices, pieces in sequencer.fit(window, state.window):
            wanted = {word: i for word, i in enumerate(indices) if i in entries}
            if state.mark_target:
                for word, i in wanted.items():
                    marked = sequencer.marked(pieces, word, doc[i].pos_)
                    yield _Pass(marked, [offset + i], [entries[i]])
            elif wanted:
                yield _Pass(
                    Pieces(pieces.ids, pieces.starts[list(wanted)], pieces.ends[list(wanted)]),
                    [offset + i for i in wanted.values()],
                    [entries[i] for i in wanted.values()],
                )


def _forward(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    import torch

    from .contrast_network import contrast_logits

    network = get_network(model)
    network.encoder.train(is_train)
    saved = None if is_train else get_saved(model)
    head = {name: xp2torch(model.get_param(name), is_train) for name in _HEAD}
    dropout = model.attrs["dropout_rate"] if is_train else 0.0
    edges = np.cumsum([0, *map(len, docs)]).tolist()
    passes = (
        one
        for doc, offset in zip(docs, edges, strict=False)
        for one in _passes(model, network.sequencer, doc, offset)
    )
    logits = np.full((edges[-1], 1), _UNSCORED_LOGIT, dtype="float32")
    graphs = []
    with torch.set_grad_enabled(is_train):
        for group in minibatch_by_words(passes, _GROUP_WORDS):
            entries = [entry for one in group for pair in one.entries for entry in pair]
            words, senses = network.read([one.pieces for one in group], entries, saved)
            output = contrast_logits(head, words, senses.unflatten(0, (-1, 2)), dropout)
            places = [place for one in group for place in one.places]
            logits[places, 0] = output.detach().cpu().numpy()
            if is_train:
                graphs.append((output, places))

    def backprop(d_logits: list[Floats2d]) -> list[Doc]:
        gradient = xp2torch(model.ops.xp.concatenate(list(map(model.ops.asarray2f, d_logits))))
        for output, places in graphs:
            output.backward(gradient[places, 0])
        for name, tensor in head.items():
            if tensor.grad is not None:
                model.inc_grad(name, torch2xp(tensor.grad))  # type: ignore[arg-type]
        return []

    # The component reads logits on the CPU. From a GPU, it would wait for each Doc's in turn.
    return np.split(logits, edges[1:])[:-1], backprop  # type: ignore[return-value]
