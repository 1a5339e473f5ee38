import json

import numpy as np
import pytest
import spacy
from spacy.language import Language

from spacy_metaphor import schema
from spacy_metaphor.corpora.gold import make_gold, save_docs
from spacy_metaphor.evaluation.protocols import evaluate
from spacy_metaphor.evaluation.running_text import paragraphs


@Language.component("marks_back_and_in")
def marks_back_and_in(doc):
    labels = np.array([token.text in ("back", "in") for token in doc])
    schema.set_predictions(doc, labels.astype(float), labels)
    return doc


def gold(vocab, text, number, genre="news"):
    """A star marks a metaphor, and a capital V or C at the end a target."""
    units = [unit.partition("/") for unit in text.split()]
    meta = {"fragment": genre, "genre": genre, "sentence": str(number)}
    words = [word.lstrip("*") for word, *_ in units]
    doc = make_gold(vocab, words, [word[0] == "*" for word, *_ in units], meta)
    kinds = [{"V": "verb", "C": "content"}.get(kind) for *_, kind in units]
    schema.set_column(doc, schema.TARGET, kinds)
    return doc


@pytest.fixture
def corpus(nlp):
    return [
        gold(nlp.vocab, "Jo 's *laid-back/C , is n't she ?", 1),
        gold(nlp.vocab, "They *back/V plans/C *in May/C .", 2),
        gold(nlp.vocab, 'He said/V " sit/V in here " .', 1, "fiction"),
    ]


def test_running_text_is_typed_as_a_person_would(corpus):
    assert [doc.text for doc in paragraphs(corpus)] == [
        "Jo's laid-back, isn't she? They back plans in May.",
        'He said "sit in here".',
    ]


def test_every_protocol_and_breakdown(corpus):
    nlp = spacy.blank("en")
    nlp.add_pipe("marks_back_and_in")
    results = evaluate(nlp, corpus, train=corpus[1:2])
    own, running = results["own tokens"], results["running text"]
    assert {name: (r["tokens"], r["f"]) for name, r in own.items()} == {
        "All tokens": (22, pytest.approx(2 / 3)),
        "All-POS": (6, pytest.approx(2 / 3)),
        "Verbs": (3, 1),
    }
    # spaCy splits "laid-back", and one marked part marks the corpus's token.
    assert running["All-POS"]["f"] == 1
    by = own["All tokens"]["by"]
    assert (by["genre"]["news"]["p"], by["genre"]["fiction"]["p"]) == (1, 0)
    assert (by["word form"]["seen"]["r"], by["word form"]["unseen"]["r"]) == (1, 0)
    low, high = own["All tokens"]["f_interval"]
    assert low < own["All tokens"]["f"] < high
    assert results["overlap"] == 1


def test_the_command(cli, corpus, tmp_path):
    save_docs(corpus, path := tmp_path / "gold.spacy")
    options = ["--train", path, "--pipeline", "en_core_web_sm", "-o", tmp_path / "scores.json"]
    result = cli("evaluate", path, *options)
    assert result.code == 0
    assert "Running text" in result.out and "Not a fair test: 3" in result.out
    saved = json.loads((tmp_path / "scores.json").read_text())
    assert set(saved["running text"]["All-POS"]["by"]) == {"genre", "part of speech", "lemma"}
    assert "also an input" in cli("evaluate", path, "-o", path).err
    assert "not a DocBin" in cli("evaluate", tmp_path / "scores.json").err


def test_the_benchmark_reports_a_ratio(cli, tiny_encoder, tmp_path):
    sizes = ["--words", 150, "--baseline-words", 150]
    assert cli("benchmark", "--baseline", tiny_encoder, *sizes, "-o", tmp_path / "s.json").code == 0
    saved = json.loads((tmp_path / "s.json").read_text())
    ours, theirs = saved["nlp.pipe"], saved["baseline"]
    assert ours["words"] == theirs["words"] >= 150
    assert saved["ratio"] == pytest.approx(ours["words_per_second"] / theirs["words_per_second"])
    int8 = saved["int8_baseline"]
    assert int8["words"] == ours["words"]
    assert saved["int8_ratio"] == pytest.approx(ours["words_per_second"] / int8["words_per_second"])
