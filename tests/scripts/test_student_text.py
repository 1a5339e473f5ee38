"""Gathering, varying and trimming, on a tiny XLM-R."""

import nltk
import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from scripts import texts
from scripts.trim import trim
from scripts.variations import vary
from spacy_metaphor.errors import MetaphorError

WORDS = ["▁camino", "▁largo", "▁túnel", "▁tunel", "▁corto"]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁дорога", *WORDS, "▁road", "▁un", "▁", "s", "."]
    tokenizer = Tokenizer(models.Unigram([(p, -1.0) for p in [*pieces, "💪", "<mask>"]], unk_id=3))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    names = ["bos_token", "pad_token", "eos_token", "unk_token", "mask_token"]
    special = dict(zip(names, [*pieces[:4], "<mask>"], strict=True))
    folder = tmp_path_factory.mktemp("xlmr")
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(
        folder
    )
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    config = transformers.XLMRobertaConfig(vocab_size=len(pieces) + 2, num_hidden_layers=2, **sizes)
    transformers.XLMRobertaForMaskedLM(config).save_pretrained(folder)
    return str(folder)


def test_a_trimmed_encoder_reads_its_texts_as_before(encoder, tmp_path):
    assert trim(encoder, tmp_path, ["un camino largo", "un túnel."]) == 14
    outputs = []
    for folder in (encoder, tmp_path):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        inputs = tokenizer("un tunel largo <mask> 💪", return_tensors="pt")
        logits = transformers.AutoModelForMaskedLM.from_pretrained(folder)(**inputs).logits
        outputs.append(logits[0, :, tokenizer.convert_tokens_to_ids(WORDS[:4])])
    assert torch.allclose(*outputs, atol=1e-5)
    assert not {"▁дорога", "▁road"} & tokenizer.get_vocab().keys()


def test_trimming_names_an_encoder_that_it_cannot_take(tiny_encoder, tmp_path):
    with pytest.raises(MetaphorError, match="only a Unigram vocabulary"):
        trim(str(tiny_encoder), tmp_path, ["the plan"])


def test_variations_replace_whole_words(encoder):
    varied = list(vary(["un caminos largo."], encoder, copies=40))
    assert len(varied) == 40 and len(set(varied)) > 5
    allowed = {"caminos", "дорога", "road", *(word[1:] for word in WORDS)}
    for text in varied:
        first, *rest = text.removesuffix(".").split()
        assert first == "un" and len(rest) == 2 and set(rest) <= allowed and text[-1] == "."


def test_gathering_names_the_missing_corpora(tmp_path, monkeypatch):
    (tmp_path / "corpora/cess_esp").mkdir(parents=True)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    with pytest.raises(MetaphorError, match="downloader europarl_raw universal_treebanks_v20$"):
        texts.main("es", tmp_path / "texts.txt")
