"""The ready component: what it marks, and how it behaves among other components."""

import textwrap

import pytest
import spacy
from spacy import displacy
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin

from spacy_metaphor import MetaphorError, rebuild_spans, schema

SENTENCE = "Prices soared and the minister attacked the proposal."
QUOTED = (
    "She said, \"We can't win this battle.\" The company's profits collapsed in March, and its "
    "chairman attacked the plan as a dead end. Nobody in the room had a clear idea of what to do."
)


def marked(doc):
    return [token.text for token in doc if token._.is_metaphor]


def scores(doc):
    return [token._.metaphor_score for token in doc if not token.is_space]


def tagger(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor", config=config)
    return nlp


def test_marks_metaphors_and_leaves_literal_text(nlp):
    doc = nlp(SENTENCE)
    assert marked(doc) == ["soared", "attacked"]
    assert [(span.text, span.label_) for span in doc.spans["metaphor"]] == [
        ("soared", "METAPHOR"),
        ("attacked", "METAPHOR"),
    ]
    assert marked(nlp("The dog attacked the postman and bit his leg.")) == []


def test_untagged_docs_have_none():
    token = spacy.blank("en")("Hello")[0]
    assert token._.is_metaphor is None and token._.metaphor_score is None


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\t ",
        "\n" * 1000 + SENTENCE,
        "x" * 10_000 + " " + SENTENCE,
        "we walked home and had some soup with our neighbours and " * 100 + SENTENCE[:-1].lower(),
        "😀" * 600 + " [SEP] \ufdfa\u200b\0 " + SENTENCE,
        "한국어" * 300 + ". " + SENTENCE,
    ],
    ids=["empty", "blank", "lines", "long token", "no stops", "symbols", "hangul"],
)
def test_every_token_gets_a_bool_and_a_float(nlp, text):
    alone = nlp(text)
    batched = list(nlp.pipe([SENTENCE, text, "", SENTENCE]))[1]
    assert scores(alone) == scores(batched)
    assert {type(token._.is_metaphor) for token in alone} <= {bool}
    assert {type(token._.metaphor_score) for token in alone} <= {float}
    assert all(token._.metaphor_score > 0 for token in alone if token.is_alpha)
    assert marked(alone).count("attacked") == text.count("attacked")
    assert "metaphor" in alone.spans


@pytest.mark.parametrize(
    "text",
    [
        textwrap.fill(QUOTED, 30),
        textwrap.fill(QUOTED, 30).replace("\n", "\r\n  "),
        QUOTED.replace('"We', "“We").replace('."', ".”").replace("'", "’"),
    ],
)
def test_layout_and_quotes_change_nothing(nlp, text):
    assert scores(nlp(text)) == scores(nlp(QUOTED))


def test_capitals(nlp):
    assert marked(nlp(SENTENCE.upper())) == ["SOARED", "ATTACKED"]


@pytest.mark.parametrize("threads", [1, 3])
def test_scores_do_not_depend_on_the_batch_or_threads(nlp, threads):
    texts = [SENTENCE, QUOTED * 4, "", "Yes.", QUOTED] * 12
    alone = {text: nlp(text).user_data for text in set(texts)}
    docs = tagger(threads=threads).pipe(texts, batch_size=7)
    assert [doc.user_data for doc in docs] == [alone[text] for text in texts]
    assert any(key[1] == "metaphor_topic" for key in alone[QUOTED])


def test_pipe_streams(nlp):
    def texts():
        yield from [SENTENCE, ""] * 2000
        raise AssertionError("read to the end")

    assert marked(next(iter(tagger(threads=2).pipe(texts())))) == marked(nlp(SENTENCE))


def test_content_words_and_threshold(nlp):
    text = "The firm is in trouble, and it attacked the proposal."
    everything, content = nlp(text), tagger(words="content")(text)
    assert "in" in marked(everything)
    assert marked(content) == [word for word in marked(everything) if word != "in"]
    assert scores(content) == scores(everything)
    assert marked(tagger(threshold=1.0)(text)) == []


@pytest.mark.parametrize("config", [{"words": "verbs"}, {"threshold": 50.0}, {"threads": 0}])
def test_bad_settings_are_named(config):
    with pytest.raises(MetaphorError, match=next(iter(config))):
        tagger(**config)


def test_other_languages_never_get_english_guesses(nlp):
    with pytest.raises(MetaphorError, match="'de'. Supported: en, es"):
        spacy.blank("de").add_pipe("metaphor")
    german = spacy.blank("de")
    german.add_pipe("metaphor", source=nlp)
    with pytest.raises(MetaphorError, match="'en' cannot tag a Doc in 'de'"):
        german("Die Preise explodieren.")


def test_in_a_full_pipeline(nlp):
    full = spacy.load("en_core_web_sm")
    text = "Prices soared in New York. Anna Smith attacked the proposal."
    before = full(text).to_json()
    full.add_pipe("metaphor")
    doc = full(text)
    after = doc.to_json()
    assert after.pop("spans") and after == before
    assert scores(doc) == scores(nlp(text))
    full.add_pipe("merge_entities", before="metaphor")
    merged = full(text)
    assert "Anna Smith" in [token.text for token in merged]
    assert marked(merged) == marked(doc)


def test_pre_tokenised(nlp):
    doc = nlp(
        Doc(
            nlp.vocab,
            words=[
                "Prices",
                "soared",
                "and",
                "the",
                "minister",
                "attacked",
                "the",
                "proposal",
                ".",
            ],
        )
    )
    assert marked(doc) == ["soared", "attacked"]


def test_spans_follow_their_words_through_a_later_merge(nlp):
    full = spacy.load("en_core_web_sm")
    full.add_pipe("metaphor")
    full.add_pipe("merge_entities")
    text = "In New York City, Anna Maria Smith said that prices soared"
    doc, plain = full(text), nlp(text)
    stored = Doc(doc.vocab).from_bytes(doc.to_bytes())
    assert len(doc) < len(plain) and plain.spans["metaphor"][-1].text == "soared"
    for each in (doc, stored, doc.copy()):
        assert [span.text for span in each.spans["metaphor"]] == marked(plain)
        assert each.spans["metaphor"][-1].text == "soared"
        assert schema.get_expressions(each) == schema.get_expressions(plain)


def test_a_loaded_docs_spans_can_be_rebuilt_after_merging(nlp):
    doc = Doc(nlp.vocab).from_bytes(nlp(SENTENCE).to_bytes())
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert [span.text for span in rebuild_spans(doc).spans["metaphor"]] == ["soared", "attacked"]
    assert schema.get_expressions(doc) == schema.get_expressions(nlp(SENTENCE))


def test_annotations_travel(nlp):
    doc = nlp(SENTENCE)

    def stored(**options):
        data = DocBin(docs=[doc], **options).to_bytes()
        return next(DocBin(**options).from_bytes(data).get_docs(nlp.vocab))

    assert scores(stored(store_user_data=True)) == scores(doc)
    plain = stored()
    assert [span.text for span in plain.spans["metaphor"]] == marked(doc)
    assert marked(Doc.from_docs([doc, doc])) == marked(doc) * 2
    assert marked(doc[3:].as_doc(copy_user_data=True)) == ["attacked"]
    assert "METAPHOR" in displacy.render(doc, style="span", options={"spans_key": "metaphor"})


def test_matcher(nlp):
    matcher = Matcher(nlp.vocab)
    matcher.add("M", [[{"_": {"is_metaphor": True}}]])
    assert [s.text for s in matcher(nlp("\n" + SENTENCE), as_spans=True)] == ["soared", "attacked"]
