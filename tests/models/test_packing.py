from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModel

from spacy_metaphor.models.packing import mean_vectors
from spacy_metaphor.runtime.pieces import Pieces

SHARING = ["bert", "electra", "roberta", "xlm-roberta", "camembert"]


@cache
def build(kind, attention="sdpa", positions=130):
    torch.manual_seed(0)
    config = AutoConfig.for_model(
        kind,
        vocab_size=40,
        hidden_size=16,
        intermediate_size=16,
        num_attention_heads=2,
        num_hidden_layers=2,
        max_position_embeddings=positions,
        # Large weights, so that a piece that saw another sequence would show it.
        initializer_range=0.3,
    )
    return AutoModel.from_config(config, attn_implementation=attention).eval()


def sequences(lengths):
    """Each has three ranges: its first half, nothing, and its second half."""
    chance = np.random.default_rng(0)
    return [
        Pieces(chance.integers(5, 40, n), np.array([0, 1, n // 2]), np.array([n // 2, 1, n]))
        for n in lengths
    ]


def alone(encoder, one):
    hidden = encoder(input_ids=torch.as_tensor(one.ids)[None]).last_hidden_state[0]
    means = [hidden[start:end].mean(0) for start, end in zip(one.starts, one.ends, strict=True)]
    return torch.stack(means).nan_to_num()


@pytest.mark.parametrize(
    "model",
    [*((kind,) for kind in SHARING), ("bert", "eager"), ("distilbert",), ("mpnet", "eager")],
    ids="-".join,
)
@settings(max_examples=12)
@given(lengths=st.lists(st.integers(1, 128), min_size=1, max_size=30))
def test_a_sequence_gets_the_vectors_that_it_would_get_alone(model, lengths):
    encoder, batch = build(*model), sequences(lengths)
    expected = torch.cat([alone(encoder, one) for one in batch])
    assert torch.allclose(mean_vectors(encoder, batch), expected, atol=1e-4)


def test_a_row_can_be_longer_than_the_encoders_positions():
    encoder, batch = build("roberta", positions=22), sequences([20] * 8)
    expected = torch.cat([alone(encoder, one) for one in batch])
    assert torch.allclose(mean_vectors(encoder, batch), expected, atol=1e-4)


def test_sharing_rows_changes_no_gradient():
    encoder, batch = build("bert"), sequences([3, 50, 9, 70, 21, 90])
    table = encoder.get_input_embeddings().weight
    together = mean_vectors(encoder, batch)[:, 0].sum()
    apart = sum(alone(encoder, one)[[0, 2], 0].sum() for one in batch)
    (first,), (second,) = (torch.autograd.grad(total, table) for total in (together, apart))
    assert first.abs().max() > 0.01 and torch.allclose(first, second, atol=1e-4)


def test_mixed_lengths_need_few_calls_and_little_padding():
    encoder, lengths, sizes = build("bert"), list(range(4, 90)), []
    embeddings = encoder.get_input_embeddings()
    with embeddings.register_forward_pre_hook(lambda _, ids: sizes.append(ids[0].numel())):
        mean_vectors(encoder, sequences(lengths))
    assert len(sizes) <= 3 and sum(sizes) < 1.03 * sum(lengths)
