import pickle

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vectors import Vectors
from thinc.api import Adam, fix_random_seed

from spacy_metaphor import MetaphorError
from spacy_metaphor.models.features import build_word_features, read_ratings

WORDS = ["the", "prices", "birds", "soared", "fell", "again", "."]
LSTM = {"@architectures": "spacy_metaphor.BiLSTM.v1", "input_width": 8, "two_way": [8]}
BIGRAM = {"@architectures": "spacy_metaphor.BigramComposition.v1", "width": 32}
MODELS = {"bilstm": LSTM, "stack": LSTM | {"one_way": [6]}, "bigram": BIGRAM | {"n": 4}}
each_model = pytest.mark.parametrize("model", MODELS.values(), ids=list(MODELS))


def with_vectors(seed=0, width=12):
    nlp = spacy.blank("en")
    data = np.random.default_rng(seed).normal(size=(len(WORDS), width)).astype("f")
    nlp.vocab.vectors = Vectors(data=data, keys=[nlp.vocab.strings.add(w) for w in WORDS])
    return nlp


def examples(nlp):
    for subject in ("prices", "birds"):
        for verb in ("soared", "fell"):
            gold = nlp.make_doc(f"the {subject} {verb} again.")
            for token in gold:
                token._.is_metaphor = token.i == 2 and subject == "prices"
            yield Example(nlp.make_doc(gold.text), gold)


def make(model, nlp=None, steps=0, threshold=None, **features):
    nlp = nlp or with_vectors()
    fix_random_seed(len(model))
    if "members" not in model:
        model = model | {
            "features": {"@architectures": "spacy_metaphor.WordFeatures.v1"} | features
        }
    nlp.add_pipe("metaphor_tagger", config={"model": model, "threshold": threshold})
    nlp.initialize(lambda: examples(nlp))
    optimizer = Adam(0.02)
    for _ in range(steps):
        nlp.update(list(examples(nlp)), sgd=optimizer)
    return nlp


def scores(doc):
    return np.array([token._.metaphor_score for token in doc])


@each_model
def test_learns_and_survives_saving_without_its_ratings_file(model, tmp_path):
    (ratings := tmp_path / "ratings.tsv").write_text("Word\tConc.M\nprices\t2\nbirds\t5\n")
    nlp = make(model, steps=50, ratings=str(ratings))
    nlp.to_disk(tmp_path / "saved")
    ratings.unlink()
    text = "The birds fell again. The prices soared again."
    assert [token.i for token in nlp(text) if token._.is_metaphor] == [7]
    for copy in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        assert scores(copy(text)) == pytest.approx(scores(nlp(text)))


@each_model
def test_neighbours_in_a_batch_or_doc_change_nothing(model):
    nlp, sentence = make(model), "the prices soared again."
    alone = pytest.approx(scores(nlp(sentence)), abs=1e-6)
    docs = list(nlp.pipe(["birds", "", " \n", sentence, "the birds fell " * 30]))
    assert scores(docs[3]) == alone
    assert scores(nlp("birds fell. " * 682 + sentence + " the birds"))[2046:2051] == alone
    spaced = nlp("a heading\n\nthe  prices\nsoared again.")
    assert scores(token for token in spaced[3:] if not token.is_space) == alone
    assert scores(nlp(" ")).tolist() == [0]


@each_model
def test_gradients_match_finite_differences(model):
    nlp = make(model)
    network = nlp.get_pipe("metaphor_tagger").model
    docs = [nlp.make_doc(text) for text in ("birds fell", "the prices soared again", "the")]
    outputs, backprop = network.begin_update(docs)
    backprop([np.ones_like(output) for output in outputs])
    for layer in network.walk():
        for name in layer.param_names:
            weights, gradient = layer.get_param(name), layer.get_grad(name)
            place, totals = np.unravel_index(np.abs(gradient).argmax(), weights.shape), []
            for step in (1e-3, -2e-3, 1e-3):
                weights[place] += step
                totals.append(np.concatenate(network.predict(docs)).sum(dtype=float))
            assert (totals[0] - totals[1]) / 2e-3 == pytest.approx(gradient[place], 0.05, 1e-3)


@pytest.mark.parametrize(
    ("model", "features", "seen"),
    [
        (BIGRAM | {"n": 1}, {}, [3]),
        (BIGRAM, {}, [2, 3]),
        (BIGRAM | {"neighbour": "next"}, {}, [3, 4]),
        (BIGRAM | {"n": 3}, {}, [2, 3, 4]),
        (BIGRAM | {"n": 4}, {}, [1, 2, 3, 4]),
        (LSTM, {}, [0, 1, 2, 3, 4, 5]),
        (LSTM | {"two_way": [], "one_way": [8]}, {}, [0, 1, 2, 3]),
        (LSTM | {"two_way": [], "input_width": 0, "head_width": 0}, {}, [3]),
        (LSTM, {"max_length": 5}, [3, 4, 5]),
    ],
)
def test_which_words_a_prediction_sees(model, features, seen):
    nlp = make(model, **features)

    def score(changed):
        words = ["birds" if i == changed else "the" for i in range(6)]
        return nlp(" ".join(words))[3]._.metaphor_score

    assert [i for i in range(6) if abs(score(i) - score(None)) > 1e-6] == seen


def test_unknown_words_are_zeros_and_unrated_words_get_the_default(tmp_path):
    (path := tmp_path / "ratings.csv").write_text("word;concreteness\nBirds;4,5\nnull;1\n")
    doc = with_vectors()("Birds null prices birds")
    batch = build_word_features(str(path)).initialize(X=[doc]).predict([doc])
    inputs = batch.table[batch.rows]
    assert inputs[:, :-1].any(axis=1).tolist() == [True, False, True, True]
    assert inputs[0].tolist() == inputs[3].tolist()
    assert (inputs[:, -1] + 2.5).tolist() == [4.5, 1, 2.5, 4.5]


@pytest.fixture(scope="module")
def vocab():
    return with_vectors().vocab


@given(st.lists(st.lists(st.sampled_from([*WORDS, " ", "\n\n", '"']), max_size=12), min_size=1))
def test_sequences_hold_each_visible_token_once(vocab, texts):
    docs = [Doc(vocab, words=words) for words in texts]
    batch = build_word_features(max_length=4).initialize(X=docs).predict(docs)
    words = [word for text in texts for word in text]
    assert batch.positions.tolist() == [i for i, word in enumerate(words) if word.strip()]
    assert batch.lengths.sum() == len(batch.rows)
    assert all(1 <= length <= 4 for length in batch.lengths)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Word\tConc.M\nbirds\thigh\n", "line 2: the rating 'high'"),
        ("Word\tConc.M\nbirds\tnan\n", "line 2: the rating 'nan'"),
        ("Word\tValence\nbirds\t4\n", "no column named Conc.M"),
        ("Word\tConc.M\n", "no ratings"),
    ],
)
def test_bad_ratings(tmp_path, content, message):
    (path := tmp_path / "ratings.tsv").write_text(content)
    with pytest.raises(MetaphorError, match=message):
        read_ratings(path)


def test_floret_vectors():
    nlp = spacy.blank("en")
    data = np.random.default_rng(0).normal(size=(50, 12)).astype("f")
    settings = {"mode": "floret", "minn": 3, "maxn": 3, "hash_count": 2}
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=data, **settings)
    doc = make(BIGRAM, nlp, steps=30)("the prices soared again.")
    assert [span.text for span in doc.spans["metaphor"]] == ["soared"]


def test_training_needs_vectors():
    with pytest.raises(MetaphorError, match="needs word vectors.*--paths.vectors"):
        make(BIGRAM, spacy.blank("en"))


@pytest.mark.filterwarnings("ignore:.*W113")
def test_sourcing_needs_the_same_vectors():
    source = make(BIGRAM)
    same, *others = with_vectors(), with_vectors(seed=1), with_vectors(width=6), spacy.blank("en")
    for nlp in (same, *others):
        nlp.add_pipe("metaphor_tagger", source=source)
    assert scores(same("birds fell")) == pytest.approx(scores(source("birds fell")))
    for nlp in others:
        with pytest.raises(MetaphorError, match="trained on other vectors.*width 12"):
            nlp("birds fell")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (LSTM | {"two_way": [7]}, "even"),
        (BIGRAM | {"n": 0}, "at least 1"),
        (BIGRAM | {"neighbour": "left"}, "neighbour"),
    ],
)
def test_bad_settings(model, message):
    with pytest.raises(MetaphorError, match=message):
        make(model)


def test_ensemble(tmp_path):
    text = "the birds fell again prices soared the again birds the fell prices"
    each, labels, folders = [], [], [str(tmp_path / "a"), str(tmp_path / "b")]
    for model, folder in zip((LSTM, BIGRAM), folders, strict=True):
        threshold = float(np.sort(scores(make(model)(text)))[-5:-3].mean())
        (nlp := make(model, threshold=threshold)).to_disk(folder)
        each.append(scores(nlp(text)))
        labels.append(each[-1] >= threshold)
    assert (labels[0] != labels[1]).any()
    ensemble = {"@architectures": "spacy_metaphor.Ensemble.v1", "members": folders}
    mean = make(ensemble | {"combine": "mean", "weights": [3.0, 1.0]})
    assert scores(mean(text)) == pytest.approx((3 * each[0] + each[1]) / 4, abs=1e-6)
    make(ensemble, steps=2, threshold=0.5).to_disk(tmp_path / "union")
    with pytest.raises(MetaphorError, match="trained on other vectors"):
        make(ensemble, with_vectors(seed=1))

    (tmp_path / "a").rename(tmp_path / "moved")
    union = spacy.load(tmp_path / "union")
    for copy in (union, pickle.loads(pickle.dumps(union))):
        assert [t._.is_metaphor for t in copy(text)] == (labels[0] | labels[1]).tolist()
    with pytest.raises(MetaphorError, match="not a saved pipeline"):
        make(ensemble)
