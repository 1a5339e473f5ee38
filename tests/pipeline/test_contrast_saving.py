"""The definitions that a contrast pipeline is saved with."""

import pytest
import spacy
import srsly
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_metaphor import schema
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.models.contrast import get_network, get_saved
from spacy_metaphor.models.contrast_common import common_entries
from spacy_metaphor.models.contrast_inputs import SenseAttributes

NAME = "metaphor_contrast"
TRAINING, UNSEEN = "price soar", "minister attack road"


def nouns(nlp, text):
    words = text.split()
    return Doc(nlp.vocab, words, lemmas=words, pos=["NOUN"] * len(words))


def scores(nlp, text=UNSEEN):
    return schema.get_numbers(nlp(nouns(nlp, text)), schema.SCORE)


def examples(nlp):
    gold = nouns(nlp, TRAINING)
    schema.set_labels(gold, [False, True])
    return [Example(nouns(nlp, TRAINING), gold)]


def train(nlp, steps):
    for _ in range(steps):
        nlp.update(examples(nlp), sgd=Adam(0.01), annotates=["metaphor_senses"])


def saved_entries(nlp):
    return list(get_saved(nlp.get_pipe(NAME).model).rows)


@pytest.fixture
def build(tiny_encoder, tiny_wordnets):
    def build(steps=20, **settings):
        fix_random_seed(0)
        nlp = spacy.blank("en")
        nlp.add_pipe("metaphor_senses")
        nlp.add_pipe(NAME, config={"model": {"name": str(tiny_encoder)}, **settings})
        nlp.initialize(lambda: examples(nlp))
        train(nlp, steps)
        return nlp

    return build


def test_a_loaded_pipeline_encodes_no_common_definition_until_it_is_updated(build, tmp_path):
    nlp = build()
    expected = scores(nlp)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    cache = get_network(loaded.get_pipe(NAME).model).cache
    assert scores(loaded) == pytest.approx(expected, abs=1e-3) and not cache
    mixed = "minister zork attack"
    assert scores(loaded, mixed) == pytest.approx(scores(build(), mixed), abs=1e-3)
    assert list(cache) == [("zork", "")]

    cold = build(saved_definitions=0)
    for pipeline in (loaded, cold):
        fix_random_seed(0)
        train(pipeline, 1)
    assert scores(loaded) == pytest.approx(scores(cold), abs=1e-6)
    assert not saved_entries(loaded)


def test_tagging_changes_nothing_that_the_component_saves(build):
    quiet, busy = build(2), build(2)
    scores(busy, "cancer battle zork")
    first, second = (nlp.get_pipe(NAME).to_bytes(exclude=["vocab"]) for nlp in (quiet, busy))
    assert saved_entries(busy) and first == second


@pytest.mark.parametrize(
    ("steps", "settings", "count"),
    [
        (0, {}, 0),
        (1, {}, 3),
        (3, {"saved_definitions": 4}, 4),
        (1, {"basic_attribute": None}, 0),
    ],
)
def test_saving_is_bounded_by_training_and_by_the_setting(build, steps, settings, count):
    nlp = build(steps, **settings)
    assert len(saved_entries(build(0).from_bytes(nlp.to_bytes()))) == count


def test_a_pipeline_from_the_first_release_loads_and_can_be_warmed(build, tmp_path):
    nlp = build(1)
    expected = scores(nlp)
    nlp.to_disk(tmp_path)
    config = nlp.config.copy()
    del config["components"][NAME]["saved_definitions"]
    config.to_disk(tmp_path / "config.cfg")
    srsly.write_json(tmp_path / NAME / "cfg", {"fitted_threshold": 0.5})
    model = srsly.read_msgpack(tmp_path / NAME / "model")
    del model["attrs"][0]["saved"]
    srsly.write_msgpack(tmp_path / NAME / "model", model)

    old = spacy.load(tmp_path)
    assert scores(old) == pytest.approx(expected, abs=1e-6) and not saved_entries(old)
    old.get_pipe(NAME).encode_definitions()
    old.to_disk(tmp_path)
    entry = "road", "a course of action in life"
    assert entry in get_saved(spacy.load(tmp_path).get_pipe(NAME).model).find([entry])
    assert entry[1].encode() not in (tmp_path / NAME / "model").read_bytes()


def test_spanish_words_are_ranked_by_the_pipelines_vectors(tiny_wordnets):
    vocab = spacy.blank("es").vocab
    vocab.set_vector("hundir", vocab.vectors.data.dtype.type([1, 0]))
    vocab.vectors.add(123_456_789, row=0)  # A key whose word the vocabulary lacks.
    assert common_entries(vocab, "first", 1) == [("hundir", "ir al fondo del agua")]


@pytest.mark.parametrize(
    ("word", "lemma", "pos"),
    [
        ("hundirse", "hundir él", "VERB"),
        ("hundido", "hundido", "ADJ"),
        ("Zaragoza", "Zaragoza", "PROPN"),
        ("desde", "desde", "ADP"),
    ],
)
def test_common_spanish_words_that_head_no_entry_are_saved(tiny_wordnets, word, lemma, pos):
    nlp = spacy.blank("es")
    nlp.add_pipe("metaphor_senses", config={"contextual": "first", "basic": "first"})
    nlp.vocab.set_vector(word, nlp.vocab.vectors.data.dtype.type([1, 0]))
    doc = nlp(Doc(nlp.vocab, [word], lemmas=[lemma], pos=[pos]))
    contextual, basic = SenseAttributes().entries(doc, [0], lemmas=True)[0]
    assert bool(basic[1]) == word.startswith("hundi")
    assert {contextual, basic} <= set(common_entries(nlp.vocab, "first", 10_000))


def test_a_negative_number_is_refused(build):
    with pytest.raises(MetaphorError, match="saved_definitions must be 0 or more"):
        build(saved_definitions=-1)
