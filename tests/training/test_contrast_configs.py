from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.vocab import Vocab

from spacy_metaphor.corpora.gold import make_gold, save_docs
from spacy_metaphor.models.contrast import get_saved
from spacy_metaphor.training.instances import instance_examples

CONFIGS = Path(__file__).parents[2] / "configs"


def sentence():
    words = ["They", "attacked", "the", "plan", "."]
    return make_gold(Vocab(), words, [None, True, None, False, False], {}, lemmas=words)


def test_an_instance_hides_its_label_and_keeps_its_context():
    first, second = instance_examples([sentence()], per_word=True)
    assert first.predicted.text == "They attacked the plan." and first.predicted[3].lemma_ == "plan"
    assert [token._.is_metaphor for token in first.predicted] == [None] * 5
    assert [token._.is_metaphor for token in second.reference] == [None, None, None, False, None]
    assert len(list(instance_examples([sentence()], per_word=False))) == 1


@pytest.mark.parametrize("name", ["paper", "shared"])
def test_spacy_train_gives_a_whole_pipeline(name, tmp_path, tiny_encoder, tiny_wordnets):
    corpus, model = tmp_path / "corpus.spacy", tmp_path / "model-best"
    save_docs([sentence()] * 10, corpus)
    overrides = {
        "paths.train": str(corpus),
        "paths.dev": str(corpus),
        "vars.encoder": str(tiny_encoder),
        "nlp.lang": "en",
        "vars.pipeline": "en_core_web_sm",
        "vars.pos_component": "tagger",
        "components.metaphor_senses.contextual": "lesk",
        "components.metaphor_senses.basic": "first",
        "training.max_steps": 1,
    }
    train(CONFIGS / f"contrast_{name}.cfg", tmp_path, overrides=overrides)
    nlp = spacy.load(model)
    assert bool(get_saved(nlp.get_pipe("metaphor_contrast").model).rows) == (name == "shared")
    word = nlp("The minister attacked the plan.")[2]
    assert word._.contextual_sense["id"] == "90000022-v" and 1e-4 < word._.metaphor_score < 1
