"""Trains the contextual network."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import dropout, embedding

from spacy_metaphor.senses import network
from spacy_metaphor.senses.storage import quantised
from spacy_metaphor.senses.vectors import load_words
from spacy_metaphor.senses.wordnet import Wordnet

from .semcor import Text, read_examples

_HIDDEN, _EMBEDDING, _COLLOCATIONS = 192, 32, 1 << 21
_BATCH, _RATE, _SPARSE_RATE = 512, 2e-3, 0.05
_DENSE, _SPARSE = ["hidden", "query", "lexfiles"], ["embeddings", "collocations"]


class Instance(NamedTuple):
    window: np.ndarray
    topics: np.ndarray
    synsets: np.ndarray
    priors: np.ndarray
    right: np.ndarray


def make_instances(wordnet: Wordnet, texts: Iterable[Text]) -> list[Instance]:
    """The tagged words that have several senses."""
    english, instances = wordnet.english, []
    for text in texts:
        # WordNet's counts come from SemCor, so a text's own tags are taken out of its priors.
        counts = english.all_counts
        if text.name:
            counts = counts.copy()
            own = Counter(senses[0] for senses in text.tags.values())
            counts[list(own)] -= np.minimum(counts[list(own)], list(own.values())).astype("int32")
        spans = {i: english.span(english.entries[english.all_entries[senses[0]]])
                 for i, senses in text.tags.items()}  # fmt: skip
        spans = {i: span for i, span in spans.items() if span.stop - span.start > 1}
        if not spans:
            continue
        windows, topics = network.read_contexts(load_words().ids(text.words), np.array(list(spans)))
        for window, topic, (i, span) in zip(
            windows, topics.astype("e"), spans.items(), strict=True
        ):
            # Examples show every sense alike, so they have no prior.
            priors = np.log(counts[span] + 0.5) * bool(text.name)
            right = np.array([sense in text.tags[i] for sense in range(span.start, span.stop)])
            instances.append(Instance(window, topic, english.all_synsets[span], priors, right))
    return instances


def _collate(
    wordnet: Wordnet, weights: dict[str, Any], instances: list[Instance]
) -> tuple[network.Batch, network.Choices, np.ndarray]:
    windows, topics, synsets, priors, right = zip(*instances, strict=True)
    choices = network.Choices.join(synsets, priors)
    contexts = network.Contexts(np.array(windows), np.array(topics))
    return network.make_batch(wordnet, weights, contexts, choices), choices, np.concatenate(right)


def _start(wordnet: Wordnet, instances: list[Instance]) -> dict[str, Any]:
    width, names = load_words().vectors.shape[1], ["", *sorted(set(wordnet.lexfiles) - {""})]
    seen = np.unique(np.concatenate([one.synsets[one.right] for one in instances]))
    codes = np.union1d(network.families(wordnet, seen), [-1])
    tensors = {
        "hidden": torch.randn(network.SLOTS * width, _HIDDEN) * 0.015,
        "bias": torch.zeros(_HIDDEN),
        "query": torch.randn(_HIDDEN, width + _EMBEDDING) * 0.012,
        "lexfiles": torch.randn(len(names), _EMBEDDING) * 0.05,
        "embeddings": torch.zeros(len(codes), _EMBEDDING),
        "collocations": torch.zeros(_COLLOCATIONS, 1),
        "ranges": torch.tensor([0.4, 0.35, 0.5]),
        "traits": torch.tensor([0.9, 0.15]),
    }
    return {"codes": codes, "lexfile_names": names} | {
        name: tensor.requires_grad_() for name, tensor in tensors.items()
    }


def _loss(weights: dict[str, Any], arrays: network.Batch, right: np.ndarray) -> torch.Tensor:
    """Minus the log probability of the right senses, with dropout."""
    batch = network.Batch(*map(torch.from_numpy, arrays))
    size = len(batch.inputs)
    batch = batch._replace(inputs=batch.inputs * dropout(torch.ones(size, network.SLOTS, 1), 0.3))
    kin = embedding(batch.embeddings, weights["embeddings"], padding_idx=0, sparse=True)
    kin = kin * dropout(torch.ones(*batch.embeddings.shape, 1), 0.2)
    collocated = dropout(embedding(batch.collocations, weights["collocations"], sparse=True), 0.3)
    embedded = embedding(batch.lexfiles, weights["lexfiles"]) + kin.sum(1)
    keep = dropout(torch.ones(size, _HIDDEN), 0.2)
    odds = network.scores(weights, batch, embedded, collocated.sum((1, 2)), keep).double().exp()
    totals = torch.zeros(size, dtype=odds.dtype)
    hits = totals.index_add(0, batch.owners, odds * torch.from_numpy(right))
    return (totals.index_add(0, batch.owners, odds) / hits).log().sum()


def _report(wordnet: Wordnet, weights: dict[str, Any], instances: list[Instance]) -> None:
    hits = np.zeros(2)
    for start in range(0, len(instances), _BATCH):
        batch, choices, right = _collate(wordnet, weights, instances[start : start + _BATCH])
        scores = network.scores(weights, batch, *network.look_up(weights, batch))
        hits += [right[choices.best(values)].sum() for values in (scores, choices.priors)]
    ours, prior = hits / max(len(instances), 1)
    print(f"{len(instances):,} held-out ambiguous words: {ours:.1%} right; by counts {prior:.1%}")


def fit_network(wordnet: Wordnet, texts: list[Text], epochs: int) -> dict[str, Any]:
    """Every eighth fully tagged text of SemCor is held out."""
    torch.manual_seed(0)
    torch.sparse.check_sparse_tensor_invariants.disable()
    held_out = {text.name for text in texts[3::8] if not text.name.startswith("brownv")}
    train = make_instances(wordnet, (text for text in texts if text.name not in held_out))
    train += make_instances(wordnet, read_examples(wordnet))
    weights = _start(wordnet, train)
    dense = torch.optim.AdamW(
        [
            {"params": [weights[name] for name in _DENSE], "weight_decay": 0.05},
            {"params": [weights[name] for name in ("bias", "ranges", "traits")], "weight_decay": 0},
        ],
        _RATE,
        fused=True,
    )
    sparse = torch.optim.Adagrad(
        [weights[name] for name in _SPARSE], _SPARSE_RATE, initial_accumulator_value=0.1
    )
    batches = [part for _ in range(epochs) for part in torch.randperm(len(train)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(dense, 1.0, 0.0, len(batches))
    for part in batches:
        batch, _, right = _collate(wordnet, weights, [train[i] for i in part.tolist()])
        _loss(weights, batch, right).backward()
        for optimizer in (dense, sparse):
            optimizer.step()
            optimizer.zero_grad()
        schedule.step()
    fitted = {k: v.detach().numpy() if torch.is_tensor(v) else v for k, v in weights.items()}
    _report(wordnet, fitted, make_instances(wordnet, (t for t in texts if t.name in held_out)))
    for name in _DENSE + _SPARSE:
        fitted |= quantised(name, fitted[name], 0.1 if name in _DENSE else 0.6)
    return fitted
