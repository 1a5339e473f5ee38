import pickle

import numpy as np
import pytest
import spacy
from spacy.tokens import Token
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_metaphor import schema
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.models.contrast import get_network

both_modes = pytest.mark.parametrize("mark_target", [False, True])


def with_senses(nlp, contextual, text="the plan soared."):
    doc = nlp.make_doc(text)
    doc[2]._.basic_sense = {"id": "1", "definition": "fly", "lang": "en"}
    doc[2]._.contextual_sense = {"id": "2", "definition": contextual, "lang": "en"}
    return doc


def examples(nlp):
    """One sentence twice, so that only the contextual sense can tell the label."""
    for contextual, label in (("grow", True), ("fly", False)):
        gold = nlp.make_doc("the plan soared.")
        schema.set_labels(gold, [None, False, label, False])
        yield Example(with_senses(nlp, contextual), gold)


@pytest.fixture
def build(tiny_encoder):
    def build(settings=None, **model):
        fix_random_seed(0)
        nlp = spacy.blank("en")
        model = {"name": str(tiny_encoder), **model}
        pipe = nlp.add_pipe("metaphor_contrast", config={"model": model, **(settings or {})})
        nlp.initialize(lambda: examples(nlp))
        return nlp, pipe

    return build


def scores(doc):
    return schema.get_numbers(doc, schema.SCORE)


def record_passes(pipe):
    """A list that grows by one for each sequence that the encoder reads."""
    network, openers = get_network(pipe.model), []
    (opener,) = network.sequencer.opener
    network.encoder.get_input_embeddings().register_forward_pre_hook(
        lambda _, ids: openers.extend(ids[0][ids[0] == opener])
    )
    return openers


@both_modes
def test_it_learns_from_senses_and_reloads(build, tmp_path, mark_target):
    nlp, _ = build(mark_target=mark_target)
    batch, optimizer = list(examples(nlp)), Adam(0.005)
    for _ in range(30):
        nlp.update(batch, sgd=optimizer, drop=0.1)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    for contextual, label in (("grow", True), ("fly", False)):
        doc = loaded(with_senses(loaded, contextual))
        assert [token._.is_metaphor for token in doc[1:]] == [False, label, False]
        assert scores(doc) == pytest.approx(scores(nlp(with_senses(nlp, contextual))), abs=1e-5)


@both_modes
def test_every_word_of_a_long_sentence_is_scored_without_senses(build, mark_target):
    nlp, pipe = build(mark_target=mark_target, window=500)
    # One piece a byte, so that a whole window is more than the encoder can take.
    empty, blank, doc = nlp.pipe(["", " \n", "!" * 250 + "?" * 249 + "x " + "abcdefghi " * 30])
    long = nlp(spacy.tokens.Doc(nlp.vocab, ["q"] * 400 + ["x" * 5000, "\n", "end"]))
    assert len(empty) == 0 and [token._.is_metaphor for token in blank] == [False]
    assert (scores(doc)[-30:] > 1e-4).all()
    assert (np.delete(scores(long), 401) > 1e-4).all() and scores(long)[401] == 0


def test_passes_per_mode_and_the_cache(build):
    text = "The plan soared. The plan soared."
    for mark_target, text_passes in ((False, 1), (True, 6)):
        nlp, pipe = build(mark_target=mark_target)
        passes = record_passes(pipe)
        first = scores(nlp(with_senses(nlp, "grow", text)))
        # "the", "plan" and "soared" alone, and "soared" with each of its definitions.
        assert len(passes) == text_passes + 5
        assert scores(nlp(with_senses(nlp, "grow", text))) == pytest.approx(first, abs=1e-6)
        assert len(passes) == 2 * text_passes + 5


def test_a_typed_special_piece_stays_text_through_saving(build, tmp_path):
    nlp, _ = build()
    nlp("the plan")
    nlp.to_disk(tmp_path)
    for pipeline in [nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))]:
        passes = record_passes(pipeline.get_pipe("metaphor_contrast"))
        pipeline(spacy.tokens.Doc(pipeline.vocab, ["[CLS]xyz"]))
        assert len(passes) == 2  # The text, and the word alone.


def test_the_paper_mode_reads_the_part_of_speech(build):
    nlp, _ = build(mark_target=True)
    verb, noun = nlp.make_doc("the plan"), nlp.make_doc("the plan")
    verb[1].pos_, noun[1].pos_ = "VERB", "NOUN"
    nlp("the plan")  # New definitions share the text's rows, which changes rounding.
    same = scores(nlp(verb)) == scores(nlp(noun))
    assert same.tolist() == [True, False]


def test_the_cache_is_bounded_and_changes_no_score(build):
    (nlp, pipe), (roomy, _) = build(cache_size=2), build()
    for text in ("a b c d e", "c d f a"):
        assert scores(nlp(text)) == pytest.approx(scores(roomy(text)), abs=1e-6)
        assert len(get_network(pipe.model).cache) == 2


def test_training_outdates_the_cache(build):
    (nlp, _), (uncached, _) = build(), build(cache_size=0)
    for pipeline in (nlp, uncached):
        fix_random_seed(0)
        pipeline.update(list(examples(pipeline)), sgd=False)
        pipeline(with_senses(pipeline, "grow"))
        pipeline.get_pipe("metaphor_contrast").finish_update(Adam(0.05))
    expected = scores(uncached(with_senses(uncached, "grow")))
    assert scores(nlp(with_senses(nlp, "grow"))) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("clip", [0.0, 0.01])
def test_the_joint_update_for_a_gpu_is_thincs_update(build, clip):
    trained = []
    for together in (False, True):
        nlp, pipe = build()
        network, optimizer = get_network(pipe.model), Adam(0.01, L2=0.1, eps=1e-4, grad_clip=clip)
        for _ in range(3):
            pipe.update(examples(nlp))
            if together:
                network.update_together((0, "encoder"), optimizer)
                assert all(p.grad is None for p in network.encoder.parameters())
            pipe.finish_update(optimizer)
        trained.append(np.concatenate([p.detach().ravel() for p in network.encoder.parameters()]))
    assert np.abs(trained[0] - trained[1]).max() < 1e-5


def test_training_passes_over_annotated_words_only(build):
    nlp, pipe = build(mark_target=True, freeze_embeddings=True)
    table = get_network(pipe.model).encoder.get_input_embeddings().weight
    example, passes, before = next(examples(nlp)), record_passes(pipe), table.clone()
    pipe.update([example], sgd=Adam(0.05))
    assert len(passes) == 2 + 3
    assert table.equal(before)
    assert scores(pipe(example.predicted))[0] > 1e-4


def test_dropout_aside_training_computes_the_same_logits(build):
    nlp, pipe = build(
        transformer_config={"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    )
    pipe.model.set_param("b", pipe.model.get_param("b") + 0.3)
    pipe.model.attrs["dropout_rate"] = 1e-9
    docs = [with_senses(nlp, "grow")]
    assert pipe.model.begin_update(docs)[0][0] == pytest.approx(
        pipe.model.predict(docs)[0], abs=1e-5
    )


class Synset:
    def __init__(self, text):
        self.definition = lambda: text


class Wordnet:
    """The shape of spacy-wordnet's `token._.wordnet`."""

    def synsets(self):
        return [Synset("fly"), Synset("grow, as a plan does")]


@pytest.fixture
def own_attributes():
    for name in ("first", "second"):
        Token.set_extension(name, default=None)
    yield {"basic_attribute": "first", "contextual_attribute": "second"}
    for name in ("first", "second"):
        Token.remove_extension(name)


@pytest.mark.parametrize(
    "values",
    [("fly", "grow, as a plan does"), (Synset("fly"), Wordnet().synsets()), (Wordnet(), Wordnet())],
)
def test_senses_come_from_any_attribute(build, own_attributes, values):
    (nlp, _), (ours, _) = build(own_attributes), build()
    doc = nlp.make_doc("the plan soared.")
    doc[2]._.first, doc[2]._.second = values
    expected = scores(ours(with_senses(ours, "grow, as a plan does")))
    assert scores(nlp(doc)) == pytest.approx(expected, abs=1e-7)
    assert abs(scores(nlp("the plan soared."))[2] - expected[2]) > 1e-5


def test_the_control_ignores_senses(build):
    nlp, _ = build({"basic_attribute": None, "contextual_attribute": None})
    nlp("the plan soared.")  # New definitions share the text's rows, which changes rounding.
    assert (scores(nlp(with_senses(nlp, "grow"))) == scores(nlp("the plan soared."))).all()


def test_bad_attributes_are_named(build):
    nlp, pipe = build()
    doc = nlp.make_doc("the plan")
    doc[1]._.basic_sense = 7
    with pytest.raises(MetaphorError, match=r"token._.basic_sense holds 7"):
        nlp(doc)
    pipe.read_senses("missing", None)
    with pytest.raises(MetaphorError, match=r"no token._.missing"):
        nlp("the plan")
