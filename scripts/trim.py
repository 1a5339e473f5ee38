"""Copies a Hugging Face encoder with only the word pieces that some texts need.

python -m scripts trim ENCODER OUTPUT TEXTS.txt... [--layers N]
"""

import json
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.util import minibatch
from tokenizers import Tokenizer

from spacy_metaphor.errors import InputError, require_extra
from spacy_metaphor.runtime.pieces import plain_tokenizer
from spacy_metaphor.tables import read_text
from spacy_metaphor.training.reader import informal_spelling


def _is_basic(piece: str) -> bool:
    """Single Latin letters, digits, signs and emoji stay, so that any such text can be spelt."""
    character = piece.removeprefix("▁") or "▁"
    if len(character) > 1:
        return False
    return ord(character) < 0x250 or unicodedata.category(character)[0] in "PS"


def _needed(tokenizer: Tokenizer, texts: Iterable[str]) -> set[int]:
    needed = {i for piece, i in tokenizer.get_vocab().items() if _is_basic(piece)}
    for batch in minibatch(texts, 2000):
        for encoding in tokenizer.encode_batch_fast([*batch, *map(informal_spelling, batch)]):
            needed.update(encoding.ids)
    return needed | tokenizer.get_added_tokens_decoder().keys()


def renumber(spec: dict[str, Any], kept: list[int]) -> str:
    """A Unigram tokenizer with only the `kept` pieces. It splits their texts as before."""
    new = {old: i for i, old in enumerate(kept)}
    spec["model"]["vocab"] = [spec["model"]["vocab"][i] for i in kept]
    spec["model"]["unk_id"] = new[spec["model"]["unk_id"]]
    for token in spec["added_tokens"]:
        token["id"] = new[token["id"]]
    for token in spec["post_processor"]["special_tokens"].values():
        token["ids"] = [new[i] for i in token["ids"]]
    return json.dumps(spec)


def trim(encoder: str, output: Path, texts: Iterable[str], layers: int | None = None) -> int:
    """Write the smaller encoder, with any head that it has. Returns its number of pieces."""
    import transformers

    old = transformers.AutoTokenizer.from_pretrained(encoder)
    tokenizer = plain_tokenizer(old.backend_tokenizer.to_str())
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        raise InputError(encoder, None, "only a Unigram vocabulary, as in XLM-R, can be trimmed")
    kept = sorted(_needed(tokenizer, texts))

    config = transformers.AutoConfig.from_pretrained(encoder)
    config.num_hidden_layers = layers or config.num_hidden_layers
    model = getattr(transformers, config.architectures[0]).from_pretrained(encoder, config=config)
    for parameter in model.parameters():
        if len(parameter) == config.vocab_size:
            parameter.data = parameter.data[kept]
    model.config.vocab_size = len(kept)
    model.save_pretrained(output)
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(renumber(spec, kept)),
        model_max_length=old.model_max_length,
        **old.special_tokens_map,
    ).save_pretrained(output)
    return len(kept)


def main(
    encoder: str,
    output: Path,
    texts: list[Path],
    layers: Annotated[int | None, typer.Option(min=1, help="Keep the first layers only.")] = None,
) -> None:
    require_extra("train", "Trimming")
    lines = (line for path in texts for line in read_text(path).splitlines())
    print(f"{output}: {trim(encoder, output, lines, layers):,} pieces")
