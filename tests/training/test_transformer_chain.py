"""Train, export, label and distil, on a tiny encoder."""

import json
from pathlib import Path

import numpy as np
import onnx
import pytest
import spacy
import torch
import transformers
from spacy.cli.train import train
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_metaphor import schema
from spacy_metaphor.corpora.gold import load_docs
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.pipeline.loading import load_tagger
from spacy_metaphor.runtime.engine import Engine
from spacy_metaphor.runtime.folder import ExportedModel, find_model, read_model
from spacy_metaphor.scoring import logit
from spacy_metaphor.text.windows import split_windows
from spacy_metaphor.training.export import as_pipeline, export, pack, unpack
from spacy_metaphor.training.fast import train_fast
from spacy_metaphor.training.items import read_items
from spacy_metaphor.training.overlap import drop_overlaps
from spacy_metaphor.training.parts import find_parts
from spacy_metaphor.training.reader import configure_reader

CONFIG = Path(__file__).parents[2] / "configs/transformer.cfg"
AWKWARD = "  The PRICES soared,\nand “hopes” didn’t.\n\n" + "The kites fell twice. " * 12


def scores(nlp, text=AWKWARD):
    return schema.get_numbers(nlp(text), schema.SCORE)


@pytest.fixture(scope="module")
def overrides(tiny_encoder, toy_corpus):
    return {
        "paths.train": str(toy_corpus),
        "paths.dev": str(toy_corpus),
        "vars.encoder": str(tiny_encoder),
        "vars.dropout": 0.0,
        "vars.window": 32,
        "fast_training.epochs": 4,
        "fast_training.learn_rate": 0.005,
        "fast_training.first_trained": 0,
        "fast_training.batch_pieces": 200,
    }


@pytest.fixture(scope="module")
def teacher(overrides, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    train_fast(CONFIG, folder, overrides)
    return folder


def test_exports_match_the_torch_pipeline(teacher):
    nlp = spacy.load(teacher)
    assert nlp.meta["performance"]["metaphor_f"] == 1
    assert scores(as_pipeline(export(nlp, quantise=False))) == pytest.approx(scores(nlp), abs=1e-4)
    assert scores(as_pipeline(export(nlp))) == pytest.approx(scores(nlp), abs=0.1)


@pytest.mark.parametrize("kind", ["roberta", "xlm-roberta", "camembert", "distilbert"])
def test_other_encoders_export_and_come_back(kind, tiny_encoder):
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 1}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=200, max_position_embeddings=20, **sizes
    )
    encoder = transformers.AutoModel.from_config(config).eval()
    bare = ExportedModel({"tokenizer.json": (tiny_encoder / "tokenizer.json").read_bytes()})
    model = pack(encoder, bare, False, weights=np.zeros((1, 17)), window=320, pooling="mean")
    nlp, ids = spacy.blank("en"), torch.tensor([[2, 5, 6, 7, 3]])
    # The second Doc has more pieces than the encoder has positions.
    docs = [nlp("the prices soared"), nlp("abc " * 20 + "x" * 60)]
    short, long = (Engine(model).encode(*split_windows(doc)) for doc in docs)
    assert np.abs(long).sum(1).all()
    for module in (encoder, unpack(model).eval()):
        assert short == pytest.approx(module(ids)[0][0, 1:-1].detach().numpy(), abs=1e-4)


def test_distils_a_pruned_student(cli, teacher, overrides, toy_corpus, tmp_path):
    exported, silver, student = tmp_path / "teacher", tmp_path / "silver", tmp_path / "student"
    assert cli("export", teacher, exported, "--dev", toy_corpus).code == 0
    assert "--overwrite" in cli("export", teacher, exported).err
    assert "not an exported model" in cli("export", teacher, teacher, "--overwrite").err
    (tmp_path / "texts.txt").write_text("The hopes fell.\n\nThe prices soared again.\nKites fell.")
    arguments = [tmp_path / "texts.txt", silver, "--model", exported, "--exclude", toy_corpus]
    assert "1 of 3 paragraphs overlap" in cli("label", *arguments).out
    first, _ = load_docs(silver, spacy.blank("en").vocab)
    assert first[2]._.is_metaphor is None
    wanted = scores(load_tagger(None, exported), first.text)[2]
    assert first[2]._.metaphor_score == pytest.approx(wanted, abs=1e-6)

    settings = {**overrides, "paths.silver": silver}
    settings |= {"fast_training.keep": 0.6, "fast_training.vector_loss": 1.0}
    flags = [part for key, value in settings.items() for part in (f"--{key}", value)]
    assert cli("train", CONFIG, "-o", student, *flags).code == 0
    nlp = spacy.load(student)
    model = export(nlp, quantise=False)
    assert scores(as_pipeline(model)) == pytest.approx(scores(nlp), abs=1e-4)
    small, full = (
        sum(p.numel() for p in unpack(m).encoder.parameters() if p.ndim == 2)
        for m in (model, read_model(exported))
    )
    assert 0.3 < small / full <= 0.6

    further = ["train", CONFIG, "-o", tmp_path / "further", "--start", student, *flags]
    assert "keep = 1.0" in cli(*further).err
    assert cli(*further, "--fast_training.keep", 1.0, "--fast_training.epochs", 1).code == 0
    again = export(spacy.load(tmp_path / "further"), quantise=False)
    assert sum(p.numel() for p in unpack(again).encoder.parameters() if p.ndim == 2) == small
    assert 0 < np.abs(scores(as_pipeline(again)) - scores(nlp)).mean() < 0.1


@pytest.mark.parametrize("listens", [False, True])
def test_spacy_train_then_export(listens, overrides, tmp_path):
    config = load_config(CONFIG)
    if listens:
        encoder = config["components"]["metaphor_tagger"]["model"]["tok2vec"]
        listener = {"@architectures": "spacy-transformers.TransformerListener.v1"}
        listener["pooling"] = encoder.pop("pooling")
        encoder["@architectures"] = "spacy-transformers.TransformerModel.v3"
        config["components"]["metaphor_tagger"]["model"]["tok2vec"] = listener
        config["components"]["transformer"] = {"factory": "transformer", "model": encoder}
        config["nlp"]["pipeline"] = ["transformer", "metaphor_tagger"]
    config.to_disk(tmp_path / "config.cfg", interpolate=False)
    steps = {"training.max_steps": 4, "training.eval_frequency": 4, "corpora.train.passes": 1}
    steps |= {"training.optimizer.learn_rate.warmup_steps": 1}
    steps |= {"training.optimizer.learn_rate.initial_rate": 0.01}
    train(tmp_path / "config.cfg", tmp_path, overrides=overrides | steps)
    nlp = spacy.load(tmp_path / "model-last")
    assert len(set(scores(nlp).round(3))) > 3
    assert scores(as_pipeline(export(nlp, quantise=False))) == pytest.approx(scores(nlp), abs=1e-4)


def test_export_names_the_config_lines_in_its_way(cli, overrides, tmp_path):
    pooling = "components.metaphor_tagger.model.tok2vec.pooling"
    config = load_config(CONFIG, overrides=overrides | {f"{pooling}.@layers": "reduce_max.v1"})
    init_nlp(config).to_disk(tmp_path / "max")
    assert f'[{pooling}] @layers = "reduce_max.v1"' in cli("export", tmp_path / "max", "out").err


def test_held_out_text_stays_out():
    held_out = ["I ca n't see why they sold the old house by the river .", "He ate his words ."]
    texts = ["Well, I can't see why they sold the old barn.", "So he ate his words!", "He ate."]
    assert list(drop_overlaps(texts, held_out)) == ["He ate."]


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_bundled_model_is_small_and_cannot_saturate(lang):
    folder = find_model(lang)
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 28e6
    matrices = json.loads((folder / "meta.json").read_text())["initialisers"]
    tensors = onnx.load(folder / "encoder.onnx").graph.initializer
    weights = [
        onnx.numpy_helper.to_array(t) for t in tensors if matrices.get(t.name, {}).get("transposed")
    ]
    assert weights and all(w.dtype == np.int8 for w in weights)
    assert 2 * 255 * max(np.abs(w.astype(int)).max() for w in weights) < 2**15


def test_a_panel_labels_with_the_mean_of_its_logits(cli, teacher, overrides, tmp_path, monkeypatch):
    second = tmp_path / "second"
    train_fast(CONFIG, second, overrides | {"system.seed": 1, "fast_training.epochs": 1})
    texts = [
        "The hopes fell.",
        "The  prices soared again, and the kites fell twice.",
        "Kites fell.",
    ]
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    monkeypatch.setattr("spacy_metaphor.training.distil._DOCS_PER_FILE", 2)
    arguments = [tmp_path / "texts.txt", tmp_path / "silver", "--model", teacher, "--model", second]
    assert cli("label", *arguments, "--processes", 2).code == 0
    docs = list(load_docs(tmp_path / "silver", spacy.blank("en").vocab))
    assert [doc.text for doc in docs] == texts
    members = [spacy.load(folder) for folder in (teacher, second)]
    for doc in docs:
        words = [token.is_alpha for token in doc]
        wanted = np.mean([logit(scores(nlp, doc.text)) for nlp in members], axis=0)
        found = logit(schema.get_numbers(doc, schema.SCORE))
        assert found[words] == pytest.approx(wanted[words], abs=0.1)

    # The loop's own way of reading gives what `spacy train` gets.
    reader = configure_reader(overrides["paths.dev"], tmp_path / "silver", size=32)
    arguments = (members[0], find_parts(members[0]).tokenizer, 32)
    direct, general = read_items(reader, *arguments), read_items(reader.__call__, *arguments)
    assert direct[-1].teacher_vectors.shape == (3, 64)
    for ours, theirs in zip(direct, general, strict=True):
        assert np.array_equal(ours.pieces.ids, theirs.pieces.ids)
        assert np.array_equal(ours.targets, theirs.targets, equal_nan=True)


def test_prunes_through_a_bfloat16_copy_above_frozen_layers(overrides, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_metaphor.training.loop.compute_dtype", lambda _: torch.bfloat16)
    settings = {"fast_training.keep": 0.7, "fast_training.first_trained": 2}
    train_fast(CONFIG, tmp_path, overrides | settings)
    start = transformers.AutoModel.from_pretrained(overrides["vars.encoder"]).encoder.layer
    layers = find_parts(spacy.load(tmp_path)).encoder.encoder.layer
    assert torch.equal(layers[0].output.dense.weight, start[0].output.dense.weight)
    zeros = sum((p == 0).sum() for p in layers[1].parameters() if p.ndim == 2)
    assert zeros >= 0.3 * sum(p.numel() for p in layers[1].parameters() if p.ndim == 2)
    assert not torch.equal(layers[1].output.LayerNorm.bias, start[1].output.LayerNorm.bias)


def test_starts_from_the_encoder_of_another_language(cli, teacher, overrides, tmp_path):
    settings = overrides | {"nlp.lang": "es", "fast_training.first_trained": 3}
    train_fast(CONFIG, tmp_path, settings, encoder_from=teacher)
    first, second = (find_parts(spacy.load(path)).encoder for path in (teacher, tmp_path))
    assert all(map(torch.equal, first.parameters(), second.parameters()))
    layers = "components.metaphor_tagger.model.tok2vec.transformer_config.num_hidden_layers"
    with pytest.raises(MetaphorError, match="another encoder"):
        train_fast(CONFIG, tmp_path, overrides | {layers: 1}, encoder_from=teacher)
    (tmp_path / "texts.txt").write_text("Kites fell.")
    arguments = [tmp_path / "texts.txt", tmp_path / "out", "--model", teacher, "--model", tmp_path]
    assert "it is for 'es'" in cli("label", *arguments).err


def test_a_missing_gpu_is_an_error(cli, tmp_path):
    assert "GPU 99 cannot be used" in cli("train", CONFIG, "-o", tmp_path, "--gpu-id", 99).err
