import pytest

from spacy_metaphor import schema
from spacy_metaphor.corpora.gold import make_gold, save_docs
from spacy_metaphor.pipeline.loading import load_tagger
from spacy_metaphor.runtime.folder import ENCODER, find_model, read_model
from spacy_metaphor.training.adapt import TUNED, adapt
from spacy_metaphor.training.export import as_pipeline


def corpus(nlp, marked, documents=4):
    """Sentences in which the words of `marked`, and only those, are metaphors."""
    docs = []
    for number, name in enumerate(["Anna", "Omar", "Tess", "Luis", "Mei", "Paul"] * 4):
        words = [name, "attacked", "the", "plan", "at", "breakfast", "."]
        meta = {"fragment": f"post{number % documents}"}
        docs.append(make_gold(nlp.vocab, words, [word in marked for word in words], meta))
    return docs


def test_learns_another_scheme(cli, nlp, tmp_path):
    save_docs(corpus(nlp, {"breakfast"}), labels := tmp_path / "labels.spacy")
    result = cli("adapt", labels, "-o", tmp_path / "model")
    assert "held-out documents" in result.out and "(head only)" in result.out
    assert "no better" not in result.out
    doc = load_tagger(None, tmp_path / "model")("Jo attacked the plan at breakfast.")
    assert [span.text for span in doc.spans["metaphor"]] == ["breakfast"]
    assert "--overwrite" in cli("adapt", labels, "-o", tmp_path / "model").err


def test_the_tuned_encoder_learns_it_too(nlp):
    start = read_model(find_model("en"))
    tuned = adapt(start, corpus(nlp, {"breakfast"})).models[TUNED]
    assert tuned.files[ENCODER] != start.files[ENCODER]
    doc = as_pipeline(tuned)("Jo attacked the plan at breakfast.")
    assert [span.text for span in doc.spans["metaphor"]] == ["breakfast"]


def test_says_when_it_is_no_better(cli, nlp, tmp_path):
    doc = nlp("".join(doc.text.replace(" .", ".") for doc in corpus(nlp, {}) * 2))
    schema.set_column(doc, schema.SCORE, [None] * len(doc))
    save_docs([doc], labels := tmp_path / "labels.spacy")
    result = cli("adapt", labels, "-o", tmp_path / "model")
    assert "held-out passages" in result.out and "is no better" in result.out


@pytest.mark.parametrize(("marked", "sentences"), [({}, 24), ({"plan"}, 5)])
def test_refuses_too_few_labels(cli, nlp, tmp_path, marked, sentences):
    save_docs(corpus(nlp, marked)[:sentences], labels := tmp_path / "labels.spacy")
    assert "Too few labels" in cli("adapt", labels, "-o", tmp_path / "model").err
    assert not (tmp_path / "model").exists()
