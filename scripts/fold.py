"""Makes a Unigram vocabulary blind to letter case, acute accents and drawn-out letters.

Informal writers leave out the first two and add the third, which breaks their words into rare
pieces. Pieces that become alike are merged, and their vectors averaged by how often each occurs.

python -m scripts fold MODEL OUTPUT TEXTS.txt
"""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Regex, Tokenizer, normalizers

from spacy_metaphor.runtime.folder import META, TOKENIZER, read_model
from spacy_metaphor.runtime.pieces import plain_tokenizer
from spacy_metaphor.tables import read_text
from spacy_metaphor.training.export import pack, unpack
from spacy_metaphor.training.reader import informal_spelling

from .trim import renumber


def fold(encoder: Any, tokenizer: Tokenizer, texts: list[str]) -> Tokenizer:
    """Change the encoder's embeddings in place, and return their tokenizer."""
    counts = Counter(i for encoding in tokenizer.encode_batch_fast(texts) for i in encoding.ids)
    spec, groups = json.loads(tokenizer.to_str()), defaultdict(list)
    scores = np.array([score for _, score in spec["model"]["vocab"]])
    for i, (piece, _) in enumerate(spec["model"]["vocab"]):
        groups[informal_spelling(piece)].append(i)
    table = encoder.get_input_embeddings()
    shares = [torch.tensor([counts[i] + 0.01 for i in group]) for group in groups.values()]
    rows = [
        s @ table.weight.data[g] / s.sum() for s, g in zip(shares, groups.values(), strict=True)
    ]
    table.weight.data, encoder.config.vocab_size = torch.stack(rows), len(rows)
    for piece, group in groups.items():
        spec["model"]["vocab"][group[0]] = [piece, float(np.logaddexp.reduce(scores[group]))]
    folded = plain_tokenizer(renumber(spec, [group[0] for group in groups.values()]))
    steps = [normalizers.Lowercase(), normalizers.NFD(), normalizers.Replace("\u0301", "")]
    steps += [normalizers.NFC(), normalizers.Replace(Regex(r"(?<=([a-z]))\1{2,}"), "")]
    folded.normalizer = normalizers.Sequence([folded.normalizer, *steps])
    return folded


def main(model: Path, output: Path, texts: Path) -> None:
    """MODEL is an exported model, or the folder of a Hugging Face encoder. OUTPUT is the same."""
    lines = read_text(texts).splitlines()
    if (model / META).exists():
        exported = read_model(model)
        encoder = unpack(exported, padded=True)
        folded = fold(encoder, plain_tokenizer(exported.files[TOKENIZER].decode()), lines)
        files = exported.files | {TOKENIZER: folded.to_str().encode()}
        pack(encoder, replace(exported, files=files), quantise=False).write(output)
    else:
        old = transformers.AutoTokenizer.from_pretrained(model)
        encoder = transformers.AutoModel.from_pretrained(model)
        folded = fold(encoder, plain_tokenizer(old.backend_tokenizer.to_str()), lines)
        encoder.save_pretrained(output)
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=folded, model_max_length=old.model_max_length, **old.special_tokens_map
        ).save_pretrained(output)
    print(f"{output}: {folded.get_vocab_size():,} pieces")
