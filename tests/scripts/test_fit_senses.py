import numpy as np
import pytest

from scripts.fit_senses import rankers
from scripts.fit_senses.semcor import Text, sense_keys
from spacy_metaphor.senses.wordnet import load_wordnet

pytestmark = pytest.mark.usefixtures("tiny_wordnets")


def test_held_out_lemmas_do_not_move_the_basic_ranker(tmp_path):
    wordnet = load_wordnet("es")
    entries = [entry for entry in wordnet.words.entries if len(wordnet.words.synsets(entry)) > 1]

    def fit(second):
        ids = [wordnet.ids[wordnet.words.synsets(entry)[int(second(entry))]] for entry in entries]
        rows = [f"{e.replace(' ', ',')},{name}" for e, name in zip(entries, ids, strict=True)]
        (tmp_path / "bm.csv").write_text("\n".join(["lemma,pos,BM", *rows]), encoding="utf8")
        weights = rankers.fit_basic(wordnet, tmp_path / "bm.csv", tmp_path / "bm.csv")
        return [*weights["en"], *weights["es"]]

    assert any(map(rankers.is_held_out, entries))
    assert fit(lambda entry: False) == fit(rankers.is_held_out) != fit(lambda entry: True)


def test_fit_choice_recovers_the_weights_behind_its_data():
    traits = list(np.random.default_rng(0).normal(size=(50, 4, 2)))
    weights = rankers.fit_choice(traits, [np.exp(rows @ [1, -2]) for rows in traits], 1e-6)
    assert weights == pytest.approx([1, -2], abs=0.01)


def test_a_choice_that_is_worth_two_counts_as_two():
    # Both choices have the same spread, so that repeating one leaves the penalty as it is.
    traits, wanted = [np.array([[0.0], [1.0]])] * 2, [np.array([0, 1]), np.array([1, 0])]
    weighed = rankers.fit_choice(traits, wanted, 1, [2, 1])
    repeated = rankers.fit_choice(traits + traits[:1], wanted + wanted[:1], 1)
    assert weighed > 0.1 and weighed == pytest.approx(repeated)


def test_the_network_learns_a_sense_against_its_prior(capsys):
    pytest.importorskip("torch")
    from scripts.fit_senses.network import fit_network

    wordnet = load_wordnet("en")
    tags = {1: [sense_keys(wordnet)["attack%90000022"]]}
    texts = [Text(f"text{i}", ["they", "attacked", "the", "enemy"], tags) for i in range(8)]
    fit_network(wordnet, texts, epochs=8)
    assert "100.0% right; by counts 0.0%" in capsys.readouterr().out
