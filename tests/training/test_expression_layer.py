"""Convert, train, export, evaluate, distil and adapt the expression layer, on a tiny encoder."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_metaphor import schema
from spacy_metaphor.corpora.formats import read_corpus
from spacy_metaphor.corpora.gold import load_docs, save_docs
from spacy_metaphor.pipeline.loading import load_tagger
from spacy_metaphor.pipeline.targets import gold_targets, weighted_loss
from spacy_metaphor.runtime.folder import read_model
from spacy_metaphor.runtime.heads import Heads
from spacy_metaphor.training.adapt import adapt
from spacy_metaphor.training.export import as_pipeline, export
from spacy_metaphor.training.fast import train_fast

CONFIG = Path(__file__).parents[2] / "configs/transformer.cfg"
HEADS = Heads.for_layers("both")
SIMILE = {"family": "Water", "topic": "Work", "kind": "simile", "vividness": 3}
PLAIN = {"family": "Up and down", "topic": "Economy", "kind": "metaphor", "vividness": 1}


def passages(plain=PLAIN):
    for number, (end, _) in enumerate(product(["today", "again", "once", "often"], range(6))):
        for text, expressions in [
            (f"prices soared {end}.", [{"start": 7, "end": 13, "head": [7, 13], **plain}]),
            (f"plan is like mud {end}.", [{"start": 8, "end": 16, "head": [13, 16], **SIMILE}]),
            (f"the kite fell {end}.", []),
        ]:
            yield {"source": "toy", "doc": number, "text": text, "expressions": expressions}


def convert(folder, rows, format="expressions", name="rows.jsonl", **options):
    lines = rows if isinstance(rows, str) else "".join(json.dumps(row) + "\n" for row in rows)
    (folder / name).write_text(lines)
    return read_corpus(format, folder / name, spacy.blank("en").vocab, **options)


@pytest.fixture(scope="module")
def trained(tiny_encoder, toy_corpus, tmp_path_factory):
    """Word labels come from one corpus, and expressions from another."""
    folder = tmp_path_factory.mktemp("expressions")
    save_docs(docs := convert(folder, passages()), folder / "gold.spacy")
    settings = {"paths.train": str(toy_corpus), "paths.silver": str(folder / "gold.spacy")}
    settings |= {"paths.dev": str(toy_corpus), "vars.encoder": str(tiny_encoder)}
    settings |= {"vars.layers": "both", "vars.dropout": 0.0}
    settings |= {"fast_training.epochs": 24, "fast_training.learn_rate": 0.005}
    settings |= {"fast_training.first_trained": 0, "fast_training.batch_pieces": 200}
    train_fast(CONFIG, folder / "pipeline", settings | {"corpora.train.passes": 1})
    export(spacy.load(folder / "pipeline"), docs, quantise=False).write(folder / "model")
    return folder, settings


@pytest.mark.parametrize("kind", ["pipeline", "model"])
def test_both_layers_are_learnt_in_one_run(trained, kind):
    nlp = load_tagger(None, trained[0] / kind)
    doc = nlp("plan is like mud today.")
    (span,) = doc.spans["metaphor_expressions"]
    assert (span.text, span.label_, span._.metaphor_head) == ("like mud", "Water", "mud")
    assert (span._.metaphor_topic, span._.metaphor_kind) == ("Work", "simile")
    assert span._.metaphor_vividness > 2 and 0.5 < span._.metaphor_score <= 1
    assert not nlp("the kite fell once.").spans["metaphor_expressions"]
    assert [token.text for token in nlp("The hopes fell again.") if token._.is_metaphor] == ["fell"]
    docs = load_docs(trained[0] / "gold.spacy", nlp.vocab)
    assert nlp.evaluate([Example(nlp.make_doc(d.text), d) for d in docs])["expression_f"] == 1


def test_the_lexicon_decides_a_family_that_the_model_is_unsure_of(trained, tmp_path):
    model = read_model(trained[0] / "model")
    weights, columns = model.weights.copy(), model.heads.columns["family"]
    weights[columns] = 0

    def family(lead):
        weights[columns.start + schema.FAMILIES.index("Food"), -1] = lead
        doc = as_pipeline(model.changed(weights=weights))("prices SOARED once.")
        return doc.spans["metaphor_expressions"][0].label_

    assert family(1) in ("Up and down", "Movement", "Animals") and family(5) == "Food"
    model.write(tmp_path)
    (tmp_path / "families.txt").write_text("soared 1")
    with pytest.raises(ValueError, match="families.txt: the file is damaged"):
        read_model(tmp_path)
    (tmp_path / "families.txt").unlink()
    with pytest.raises(ValueError, match="it has no families.txt"):
        read_model(tmp_path)


def test_a_high_threshold_leaves_near_misses(trained):
    doc = load_tagger(None, trained[0] / "model", expression_threshold=1.0)("prices soared once.")
    assert not doc.spans["metaphor_expressions"]
    assert [span.text for span in doc.spans["metaphor_near_misses"]] == ["soared"]


def test_evaluate_counts_misses_extents_and_families(cli, trained, tmp_path):
    rows = list(passages(PLAIN | {"family": "War"}))[:6]
    rows[1]["expressions"][0]["start"] = 5
    rows[2]["expressions"] = [{"start": 4, "end": 8, "head": [4, 8], **PLAIN}]
    save_docs(convert(tmp_path, rows), gold := tmp_path / "gold.spacy")
    result = cli("evaluate", gold, "--model", trained[0] / "model", "-o", tmp_path / "out.json")
    scores = json.loads((tmp_path / "out.json").read_text())["expressions"]
    assert (scores["found"]["p"], scores["found"]["r"]) == (1, 0.8)
    assert [scores[key]["share"] for key in ("extent", "family", "topic")] == [0.75, 0.5, 1]
    assert scores["family counts"] == {"War": [2, 0], "Water": [2, 2], "Up and down": [1, 2]}
    assert scores["vividness_auc"] == 1 and "Whole expressions" in result.out


def test_a_student_learns_every_head_from_a_teacher(cli, trained, toy_corpus, tmp_path):
    folder, settings = trained
    texts = [tmp_path / "similes.txt", tmp_path / "others.txt"]
    for path, like in zip(texts, (True, False), strict=True):
        path.write_text("\n".join(r["text"] for r in passages() if ("like" in r["text"]) == like))
    assert cli("label", *texts, tmp_path / "silver", "--model", folder / "model").code == 0
    train_fast(CONFIG, tmp_path / "student", settings | {"paths.silver": str(tmp_path / "silver")})
    (found,) = schema.get_expressions(spacy.load(tmp_path / "student")("plan is like mud once."))
    assert (found["text"], found["family"], found["kind"]) == ("like mud", "Water", "simile")


def test_training_goes_on_from_an_exported_model(trained, tmp_path):
    folder, settings = trained
    still = settings | {"fast_training.epochs": 1, "fast_training.learn_rate": 1e-9}
    train_fast(
        CONFIG,
        tmp_path,
        still | {"fast_training.batch_pieces": 9999},
        encoder_from=folder / "model",
    )
    doc = spacy.load(tmp_path)("plan is like mud once.")
    assert [span.label_ for span in doc.spans["metaphor_expressions"]] == ["Water"]


def test_adapt_learns_a_users_own_family_and_keeps_the_word_layer(trained, tmp_path):
    docs = convert(tmp_path, passages(PLAIN | {"family": "Flight"}))
    outcome = adapt(read_model(trained[0] / "model"), docs, report=lambda message: None)
    assert outcome.attributes["family"]["threshold only"] == 0.5
    assert outcome.attributes["family"]["tuned"] == 1
    nlp = as_pipeline(outcome.model)
    assert [e["family"] for e in schema.get_expressions(nlp("prices soared once."))] == ["Flight"]
    assert [token.text for token in nlp("The hopes fell again.") if token._.is_metaphor] == ["fell"]


def judged(doc):
    targets = gold_targets(doc, HEADS)
    own = {name: targets[:, columns.start] for name, columns in HEADS.columns.items()}
    words = {name: [t.text for t in doc if not np.isnan(v[t.i])] for name, v in own.items()}
    return {name: " ".join(found) for name, found in words.items() if found}


def test_each_corpus_teaches_only_what_it_judged(tmp_path):
    table = 'text,span1,label\n"Now taxes eat all our pay","[2, 3]",Metaphor\n'
    (doc,) = convert(tmp_path, table, "lcc", "lcc.csv", context=1)
    assert doc.text == "taxes eat all" and judged(doc) == {"inside": "eat"}
    (doc,) = convert(
        tmp_path, [{"text": "Tax eats us", "start": 4, "end": 8, "family": "Food"}], "lcc"
    )
    assert judged(doc) == {"inside": "eats", "family": "eats"}
    spans = [{"start": 2, "end": 10, "creative": True}, {"start": 7, "end": 10, "creative": False}]
    (doc,) = convert(tmp_path, [{"id": "1", "text": "a damp rag", "expressions": spans}], "reviews")
    assert judged(doc) == {"inside": "a damp rag", "vividness": "damp rag"}
    table = "txt_id,sentence_id,sentence_txt\na,1,Fog gnaws_0.6 at_it\na,2,We see_-0.3 it\n"
    (doc,) = convert(tmp_path, table, "novelty", "novelty.csv")
    assert judged(doc) == {"vividness": "gnaws"}
    plain, simile, _ = convert(tmp_path, list(passages())[:3], mark_heads=True)
    assert judged(plain)["word"] == "soared" and "word" not in judged(simile)


def test_offsets_outside_the_text_are_named(cli, tmp_path):
    rows = [{"text": "Hi", "expressions": [{"start": 5, "end": 9, "head": [5, 9]}]}]
    with pytest.raises(ValueError, match="rows.jsonl, line 1: the offsets 5 to 9"):
        convert(tmp_path, rows)


def test_the_gradient_is_that_of_the_loss(tmp_path):
    targets = gold_targets(convert(tmp_path, passages(), mark_heads=True)[0], HEADS)
    logits, step = np.random.default_rng(0).normal(size=(2, *targets.shape))
    up, down = (weighted_loss(logits + by * step, targets, HEADS, 2.0)[0] for by in (1e-5, -1e-5))
    gradient = weighted_loss(logits, targets, HEADS, 2.0)[1]
    assert (up - down) / 2e-5 == pytest.approx((gradient * step).sum(), rel=1e-4)
