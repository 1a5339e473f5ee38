"""The trainable component, on tok2vec encoders."""

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_metaphor import MetaphorError
from spacy_metaphor.corpora.gold import load_docs, make_gold

SMALL = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "pretrained_vectors": None,
    "width": 32,
    "depth": 1,
    "embed_size": 200,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": False,
}


def pipeline(listens=False, **config):
    fix_random_seed(0)
    nlp, encoder = spacy.blank("en"), SMALL
    if listens:
        nlp.add_pipe("tok2vec", config={"model": SMALL})
        encoder = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}
    model = {"@architectures": "spacy_metaphor.Tagger.v1", "tok2vec": encoder}
    nlp.add_pipe("metaphor_tagger", config={"model": model, **config})
    return nlp


def example(nlp, words, labels):
    return Example(Doc(nlp.vocab, words=words), make_gold(nlp.vocab, words, labels, {}))


@pytest.mark.parametrize("listens", [False, True])
def test_overfits_then_reloads(listens, toy_corpus, tmp_path):
    nlp = pipeline(listens)
    examples = [Example(nlp.make_doc(d.text), d) for d in load_docs(toy_corpus, nlp.vocab)][:8]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(80):
        nlp.update(examples, sgd=optimizer)
    assert nlp.evaluate(examples)["metaphor_f"] == 1
    threshold = nlp.get_pipe("metaphor_tagger").threshold
    assert threshold != 0.5

    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    texts = ["The prices soared again.", "", " ", "The birds soared again."]
    assert [[s.text for s in d.spans["metaphor"]] for d in loaded.pipe(texts)] == [
        ["soared"],
        [],
        [],
        [],
    ]
    loaded.evaluate([example(loaded, ["The", "birds", "fell"], [True, True, False])])
    assert loaded.get_pipe("metaphor_tagger").threshold == pytest.approx(threshold)


def test_the_loss_is_masked_and_weighted():
    nlp = pipeline(positive_weight=3.0)
    examples = [example(nlp, ["a", "b", "c", "."], [True, False, None, False])]
    loss, (gradient,) = nlp.get_pipe("metaphor_tagger").get_loss(examples, [np.zeros((4, 1))])
    assert loss == pytest.approx((3 + 1) * np.log(2) / 2)
    assert gradient.ravel().tolist() == pytest.approx([-0.75, 0.25, 0, 0])


def test_no_annotated_word_is_an_error():
    nlp = pipeline()
    with pytest.raises(MetaphorError, match="no annotated word"):
        nlp.initialize(lambda: [example(nlp, ["a", "b"], [None, None])])
