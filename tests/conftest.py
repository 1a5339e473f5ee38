import string
from dataclasses import dataclass
from itertools import product

import pytest
import spacy
from hypothesis import settings

from spacy_metaphor.cli import main
from spacy_metaphor.corpora.gold import make_gold, save_docs
from spacy_metaphor.tables.saving import HOME_VARIABLE

pytest_plugins = ["tests.wordnets"]

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """Tests leave no receipts in the user's own data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(HOME_VARIABLE, str(tmp_path_factory.mktemp("home")))
        yield


@dataclass
class Result:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs `spacy-metaphor ARGS` in this process."""

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        out, err = capsys.readouterr()
        code = stop.value.code or 0
        return Result(1, out, err + code) if isinstance(code, str) else Result(code, out, err)

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained two-layer BERT, whose pieces are letters and a few words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "prices", "soared", "plan"]
    pieces += [*characters, *(f"##{character}" for character in characters)]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.fixture(scope="session")
def nlp():
    """The bundled English model in a blank pipeline. Tests must not change it."""
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor")
    return nlp


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    """A DocBin of 12 documents, in which the verb is a metaphor when its subject is abstract."""
    vocab, docs = spacy.blank("en").vocab, []
    subjects = {"prices": True, "hopes": True, "birds": False, "kites": False}
    for fragment, end in enumerate(["again", "today", "there", "often", "twice", "once"] * 2):
        for number, (subject, verb) in enumerate(product(subjects, ["soared", "fell"])):
            words = ["The", subject, verb, end, "."]
            labels = [False, False, subjects[subject], False, False]
            meta = {"fragment": f"text{fragment}", "sentence": str(number)}
            docs.append(make_gold(vocab, words, labels, meta))
    path = tmp_path_factory.mktemp("corpus") / "toy.spacy"
    save_docs(docs, path)
    return path
