"""These tests are about the command, so its model is a word list in the form of an encoder."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.language import Language

from spacy_metaphor import schema
from spacy_metaphor.jobs import runs
from spacy_metaphor.runtime import folder
from spacy_metaphor.runtime.expressions import Decision
from spacy_metaphor.runtime.heads import Heads

METAPHORS = ["soared", "attacked", "fight", "in", "batalla", "sank"]


def word_list_model(path, lang="en", metaphors=METAPHORS, layers="words"):
    """With expressions, each listed word is one, and has the first label of each attribute."""
    from onnx import TensorProto, helper, numpy_helper
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    vocabulary = {word: i for i, word in enumerate(["?", *metaphors])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="?"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.Lowercase(),
        pre_tokenizers.Whitespace(),
    )
    logits = np.array([[-3.0]] + [[2.0]] * len(metaphors), dtype="float32")
    graph = helper.make_graph(
        [helper.make_node("Gather", ["logits", "input_ids"], ["hidden"])],
        "word list",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("hidden", TensorProto.FLOAT, [1, None, 1])],
        [numpy_helper.from_array(logits, "logits")],
    )
    encoder = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    files = {
        folder.ENCODER: encoder.SerializeToString(),
        folder.TOKENIZER: tokenizer.to_str().encode(),
    }
    heads = Heads.for_layers(layers)
    weights = np.zeros((heads.width, 2))
    for name, columns in heads.columns.items():
        weights[columns][-1 if len(heads.labels[name]) < 3 else 0, 0] = 1
    meta = {"lang": lang, "window": 320, "pooling": "first", "max_pieces": 512}
    decisions = {name: Decision() for name in ("word", "inside") if name in heads}
    model = folder.ExportedModel(files)
    model.changed(weights=weights, decisions=decisions, heads=heads.labels, **meta).write(path)
    return path


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return word_list_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def make_model():
    return word_list_model


@pytest.fixture
def tag(cli, model, tmp_path, monkeypatch):
    """Runs `spacy-metaphor tag --model MODEL ARGS` in an empty folder with an accented name."""
    (here := tmp_path / "Artículos (año 2)").mkdir()
    monkeypatch.chdir(here)
    # The same work, and no pool of processes, however many cores the machine has.
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    return lambda *args: cli("tag", "--model", model, *args)


@pytest.fixture
def records(tag):
    """The records that the command prints, if it ends with the status `code`."""

    def run(*args, code=0):
        result = tag("--jsonl", *args)
        assert result.code == code, result.err
        return [json.loads(line) for line in result.out.splitlines()]

    return run


@pytest.fixture
def posts(tag, monkeypatch):
    """A table of 60 posts, which make 12 batches."""
    monkeypatch.setattr(runs, "BATCH_CHARS", 700)
    rows = (
        f"{n:03},{2020 + n % 2}-03-15,Prices soared {n} times and we sank.\n" for n in range(60)
    )
    Path("posts.csv").write_text("id,date,text\n" + "".join(rows))
    return Path("posts.csv")


EXPRESSIONS = {
    "soared": ("soared", "Up and down", "Economy", "metaphor"),
    "fight the beast": ("fight", "War", "Illness", "metaphor"),
    "sank like a stone": ("sank", "Water", "Emotion", "simile"),
}


@Language.component("listed_expressions")
def listed_expressions(doc):
    found = []
    for match in re.finditer("|".join(EXPRESSIONS).replace(" ", r"\s+"), doc.text):
        values = EXPRESSIONS[" ".join(match[0].split())]
        found.append(dict(zip(["head", "family", "topic", "kind"], values, strict=True)))
        found[-1] |= {"start": match.start(), "end": match.end(), "vividness": 1.5, "score": 0.75}
    schema.set_expressions(doc, found)
    misses = (
        {"start": m.start(), "end": m.end(), "score": 0.3} for m in re.finditer("road", doc.text)
    )
    schema.set_expressions(doc, misses, schema.NEAR_MISSES_KEY)
    return doc


@pytest.fixture(scope="session")
def layered(model, tmp_path_factory):
    """The options that name a saved pipeline with both layers."""
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor", config={"model_path": str(model)})
    nlp.add_pipe("listed_expressions")
    nlp.to_disk(path := tmp_path_factory.mktemp("layered"))
    return "--model", path
