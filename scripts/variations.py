"""Makes more text for distillation, by having a masked language model replace some words.

python -m scripts.variations TEXTS.txt OUTPUT.txt ENCODER [--copies N]
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
import transformers
import typer

from spacy_metaphor.models.pooling import padded_inputs
from spacy_metaphor.pipeline.devices import torch_device
from spacy_metaphor.tables import read_text
from spacy_metaphor.training.batches import compute_dtype, make_batches
from spacy_metaphor.training.overlap import drop_overlaps, read_sentences

from .texts import write_lines

#: Words go a few at a time, so that the new ones agree with each other.
_ROUNDS, _SHARE = 3, 0.15
_SHORTEST_WORD = 4
_MAX_PIECES, _BATCH_PIECES = 256, 16384


def _masked(
    ids: np.ndarray, lengths: np.ndarray, continues: np.ndarray, mask: int, chance: Any
) -> np.ndarray:
    """`ids` with one mask in place of each of some words, however many pieces it had."""
    words = np.cumsum(~continues[ids]) - 1
    sizes = np.bincount(words, lengths[ids])
    chosen = ((sizes >= _SHORTEST_WORD) & (chance.random(len(sizes)) < _SHARE))[words]
    return np.where(chosen, mask, ids)[~(chosen & continues[ids])]


@torch.no_grad()
def vary(texts: Sequence[str], encoder: str, copies: int, gpu_id: int = -1) -> Iterator[str]:
    """Altered copies of each text. The encoder's pieces must mark a word's start with "▁"."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    model = transformers.AutoModelForMaskedLM.from_pretrained(encoder).eval()
    model.to(device := torch_device(gpu_id), compute_dtype(device))
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    lengths = np.array([len(p.lstrip("▁")) * p.lstrip("▁").isalpha() for p in pieces])
    continues = np.array([piece.isalpha() for piece in pieces])
    barred = torch.as_tensor(continues | (lengths < _SHORTEST_WORD), device=device)
    chance, mask = np.random.default_rng(0), tokenizer.mask_token_id
    torch.manual_seed(0)

    rows = [np.array(i) for i in tokenizer(list(texts))["input_ids"] if len(i) <= _MAX_PIECES]
    rows *= copies
    for batch in make_batches(list(map(len, rows)), _BATCH_PIECES):
        varied = [rows[i] for i in batch]
        for _ in range(_ROUNDS):
            varied = [_masked(ids, lengths, continues, mask, chance) for ids in varied]
            inputs = padded_inputs(model, varied)
            ids, gaps = inputs["input_ids"], inputs["input_ids"] == mask
            logits = model.lm_head(model.base_model(**inputs).last_hidden_state[gaps]).float()
            ids[gaps] = logits.masked_fill(barred, -torch.inf).softmax(1).multinomial(1)[:, 0]
            varied = [row[: len(old)] for row, old in zip(ids.cpu().numpy(), varied, strict=True)]
        yield from tokenizer.backend_tokenizer.decode_batch([ids.tolist() for ids in varied])


def main(
    texts: Path,
    output: Path,
    encoder: Annotated[str, typer.Argument(help="XLM-R, or a trimmed copy of it.")],
    copies: Annotated[int, typer.Option(min=1)] = 4,
    exclude: Annotated[list[Path] | None, typer.Option(help="Held-out text. Repeatable.")] = None,
    gpu_id: int = -1,
) -> None:
    """Write the texts with their variations."""
    lines = read_text(texts).splitlines()
    lines += vary(lines, encoder, copies, gpu_id)
    write_lines(drop_overlaps(lines, read_sentences(exclude or [])), output)
