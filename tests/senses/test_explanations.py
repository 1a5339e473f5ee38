import gc
import re
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_metaphor import MetaphorError, schema
from spacy_metaphor.runtime.folder import find_model, read_model
from spacy_metaphor.senses.choosing import FEATURES
from spacy_metaphor.senses.lexicon import (
    changed_rows,
    lexicon_path,
    meaning_key,
    read_sheet,
    shipped_rows,
    write_sheet,
)
from spacy_metaphor.senses.uses import Uses, load_uses
from spacy_metaphor.text.reading import make_doc

BLANK = {lang: spacy.blank(lang) for lang in ("en", "es")}


def component(lang="en", **config):
    return BLANK[lang].create_pipe("metaphor_senses", config={"words": "metaphors"} | config)


def marked(source, lang="en", **values):
    """A Doc from "She [lost her *battle]", whose head is also a marked word."""
    before, inside, after = re.split(r"[\[\]]", source)
    doc = make_doc(BLANK[lang], before + inside.replace("*", "") + after)
    star = max(inside.find("*"), 0)
    head = re.match(r"\S+", inside[star:].lstrip("*"))[0]
    schema.set_labels(doc, (token.idx == len(before) + star for token in doc))
    extent = {"start": len(before), "end": len(doc.text) - len(after)}
    schema.set_expressions(doc, [extent | {"head": head} | values])
    return doc


def explained(source, lang="en", config=None, **values):
    """The basic meaning, the one here, and the paraphrase."""
    (found,) = schema.get_expressions(
        component(lang, **config or {})(marked(source, lang, **values))
    )
    senses = (found.get(key, {}).get("definition") for key in ("basic_sense", "contextual_sense"))
    return *senses, found.get("paraphrase")


@pytest.fixture
def sheet(tmp_path):
    def write(*rows):
        (path := tmp_path / "meanings.csv").write_text("\n".join(rows), "utf-8")
        return {"lexicon": str(path)}

    return write


def test_an_expression_and_its_head_get_both_meanings_without_any_setup():
    doc = component()(marked("She [lost her *battle] with cancer.", family="War", topic="Illness"))
    span, head = doc.spans["metaphor_expressions"][0], doc[3]
    assert "armies" in span._.basic_sense["definition"]
    assert "effort" in span._.contextual_sense["definition"]
    assert span._.metaphor_paraphrase == "struggle"
    assert (head._.basic_sense, doc[1]._.basic_sense) == (span._.basic_sense, None)
    assert span._.basic_sense["id"] != span._.contextual_sense["id"]


@pytest.mark.parametrize(
    ("source", "values", "plain"),
    [
        # The words nearby and the topic choose among meanings.
        ("They [raised] prices.", {}, "increased"),
        ("They [raised] an awkward question.", {}, "brought up"),
        ("When he [passed], we wept.", {"topic": "Death"}, "died"),
        # The part of speech.
        ("We [fight] this cancer daily.", {}, "resist"),
        ("The [fight] against cancer is daily.", {}, "struggle"),
        # Phrases: parted, inflected, reordered, and only by chance.
        ("It [*holds me back].", {}, "hinders"),
        ("He [threw in the *towel].", {"kind": "idiom"}, "gave up"),
        ("Her [heart was *broken] by it.", {"kind": "idiom"}, "devastated"),
        ("Prices [fell] for months.", {}, "decreased"),
        ("She [*fell for] him.", {}, "started loving"),
        # The paraphrase takes the word's form.
        ("It is [triggering] anger.", {}, "causing"),
        ("Our [goals] differ.", {}, "aims"),
        ("She [saw] what the problem was.", {}, "understood"),
        ("It has [raised] the price and left it.", {}, "increased"),
        # As it is read.
        ("They [TRIG-\nGERED] a crisis.", {"head": None}, "caused"),
    ],
)
def test_the_paraphrase_is_chosen_in_context(source, values, plain):
    assert explained(source, **values)[2] == plain


@pytest.mark.parametrize(
    ("typed", "careful"),
    [
        ("Ayer me [hundi] del todo.", "Ayer me [hundí] del todo."),
        ("Nunca [TIRO LA *TOALLA].", "Nunca [tiró la *toalla]."),
        ("Busco las [raices] del mal.", "Busco la [raíz] del mal."),
    ],
)
def test_spanish_needs_no_accents_and_is_explained_in_spanish(typed, careful):
    assert all(explained(typed, "es")) and explained(typed, "es") == explained(careful, "es")
    (found,) = schema.get_expressions(component("es")(marked(typed, "es")))
    assert found["basic_sense"]["lang"] == found["contextual_sense"]["lang"] == "es"


@pytest.mark.parametrize("values", [{"vividness": 2.8}, {"kind": "idiom"}])
def test_a_new_image_or_unknown_idiom_gets_only_its_basic_meaning(values):
    basic, *rest = explained("Grief is [a *heart of teaspoons].", **values)
    assert "blood" in basic and rest == [None, None]


def test_the_family_chooses_the_basic_meaning():
    assert "touch" in explained("We [reached] it.", family="Holding and giving")[0]
    assert "arrive" in explained("We [reached] it.", family="Journey")[0]


def test_a_meaning_in_doubt_is_left_out():
    assert explained("It has [raised] and left it.") == ("to lift to a higher place", None, None)


@pytest.mark.parametrize(("plain", "past"), [("confused", "confused"), ("need", "needed")])
def test_a_participle_is_not_inflected_again(plain, past, sheet):
    config = sheet("word,pos,basic,figurative,plain", f"lose,verb,to mislay,other,{plain}")
    assert explained("We [lost] it.", config=config)[2] == past


def test_an_unknown_word_gets_nothing():
    assert explained("Grief is a [zugzwang].") == (None, None, None)


def test_prepositions_have_meanings():
    doc = BLANK["en"]("In May she was in trouble.")
    schema.set_labels(doc, (token.lower_ == "in" for token in doc))
    time, state = (t._.contextual_sense["definition"] for t in component()(doc) if t._.is_metaphor)
    assert "time" in time and "state" in state


def test_wordnet_serves_other_words_with_a_figurative_sense_and_its_source(tiny_wordnets):
    assert explained("Love is an [entity].") == ("anything that exists", None, None)
    # That sense is defined only in English.
    assert explained("El amor es un [ministro].", "es") == (None, None, None)
    basic, here, plain = explained("Her doubts were [ergots] on the plan.", family="Plants")
    assert (basic, here, plain) == ("a fungus on a plant", "a bad influence", "taints")
    assert explained("It is [ergot].", family="Plants", vividness=3.0) == (basic, None, None)


def test_all_words_get_the_same_senses_whatever_is_marked(tiny_wordnets):
    def senses(labels):
        words, tags = ["We", "attacked", "the", "plan"], ["PRON", "VERB", "DET", "NOUN"]
        doc = Doc(BLANK["en"].vocab, words, lemmas=["we", "attack", "the", "plan"], pos=tags)
        schema.set_labels(doc, labels)
        schema.set_expressions(doc, [{"start": 3, "end": 11, "family": "War"}] * any(labels))
        component(words="all")(doc)
        assert all("paraphrase" in found for found in schema.get_expressions(doc))
        return [(token._.basic_sense, token._.contextual_sense) for token in doc]

    assert senses([False] * 4) == senses([False, True, False, True])


def test_a_users_rows_replace_the_words_and_beat_phrases(sheet):
    config = sheet("Word;Basic;Figurative;Plain", "fall;to tumble;to wane;wane", "swim;to paddle;;")
    assert explained("She [*fell for] it.", config=config) == ("to tumble", "to wane", "wane")
    assert explained("My head [swam].", config=config) == ("to paddle", None, None)
    assert explained("Our [goals] differ.", config=config)[2] == "aims"


def test_only_the_edited_rows_of_a_copy_count_and_a_saved_pipeline_keeps_them(tmp_path):
    write_sheet(path := tmp_path / "copy.csv", shipped_rows("es"))
    assert changed_rows(path, "es") == []
    path.write_bytes(path.read_bytes().replace(b"dejar de intentarlo", b"darse por vencida"))
    assert 0 < len(changed_rows(path, "es")) < 50
    nlp = spacy.blank("es")
    nlp.add_pipe("metaphor_senses", config={"words": "metaphors", "lexicon": str(path)})
    nlp.to_disk(tmp_path / "nlp")
    path.unlink()
    doc = spacy.load(tmp_path / "nlp").get_pipe("metaphor_senses")(
        marked("[tiro la *toalla]", "es")
    )
    assert doc[2]._.contextual_sense["definition"] == "darse por vencida"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",noun,a fight,", "line 2: the word is empty"),
        ("battle,noun,,an effort", "line 2: 'battle' has no basic meaning"),
        ("battle,thing,a fight,", "line 2: pos must be noun, .* not 'thing'"),
        ("battle,noun,a fight,A fight", "line 2: .* are the same"),
        (",,,", "no row gives a word"),
    ],
)
def test_a_faulty_sheet_is_named_with_its_place(sheet, row, message):
    with pytest.raises(MetaphorError, match=f"meanings.csv.*{message}"):
        explained("A [battle].", config=sheet("word,pos,basic,figurative", row))


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_lexicon_uses_the_schemes_names(lang):
    assert (rows := shipped_rows(lang)) == list(read_sheet(lexicon_path(lang)))
    topics = {cue[1:] for row in rows for cue in row.cues.split() if cue[0] == "@"}
    assert {row.family for row in rows} <= set(schema.FAMILIES) and topics <= set(schema.TOPICS)
    assert all(re.fullmatch(r"(\d{8}-[nvar])?", name) for row in rows for name in row[-2:])


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_fitted_choice_belongs_to_this_lexicon_and_encoder(lang):
    uses, keys = load_uses(lang), set(map(meaning_key, shipped_rows(lang)))
    assert uses.fits(read_model(find_model(lang))) and len(uses.weights) == len(FEATURES)
    assert uses.places.keys() <= keys and len(uses.places) > len(keys) / 2


@pytest.mark.parametrize("between", [[], ["merge_all"]])
def test_the_encoder_runs_once_and_gives_the_meanings_that_it_would_alone(between, monkeypatch):
    @spacy.Language.component("merge_all")
    def merge(doc):
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[:2])
        return doc

    text, nlp = (
        "Prices soared, so we raised an awkward question and lost our way.",
        spacy.blank("en"),
    )
    for name in ("metaphor", *between):
        nlp.add_pipe(name)
    alone = component()(nlp(text)).user_data
    nlp.add_pipe("metaphor_senses", config={"words": "metaphors"})
    if not between:
        monkeypatch.setattr(Uses, "encode", None)
    assert nlp(text).user_data == alone
    assert any(value for key, value in alone.items() if key[1] == "contextual_sense")


@pytest.mark.parametrize("text", ["Yes.", "<b>Yes</b>.", "Prices soared."])
@pytest.mark.parametrize("disable", [[], ["metaphor_senses"]])
def test_no_doc_is_kept_alive(text, disable):
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor")
    nlp.add_pipe("metaphor_senses", config={"words": "metaphors"})
    doc = weakref.ref(nlp(make_doc(nlp, text), disable=disable))
    gc.collect()
    assert doc() is None


def test_works_in_threads_and_docbins():
    senses, source = component(), "We [*fought back] against the cuts."
    with ThreadPoolExecutor(3) as pool:
        docs = list(pool.map(senses, [marked(source) for _ in range(6)]))
    docs += DocBin(docs=docs, store_user_data=True).get_docs(BLANK["en"].vocab)
    assert {schema.get_expressions(doc)[0]["paraphrase"] for doc in docs} == {"resisted"}


WORDS = ["fall", "in", "love", "-", "/", "\n", ".", "'s", "up-", "<b>", "😊", "de", "Á", "a/b", "_"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(WORDS), min_size=1), st.sampled_from(["en", "es"]), st.data())
def test_any_tokens_are_explained_with_two_different_senses_or_fewer(words, lang, data):
    doc = Doc(BLANK[lang].vocab, words)
    schema.set_labels(doc, [True] * len(doc))
    span = doc[data.draw(st.integers(0, len(doc) - 1)) :]
    schema.set_expressions(doc, [{"start": span.start_char, "end": span.end_char, "head": "in"}])
    for token in component(lang)(doc):
        basic, here = token._.basic_sense, token._.contextual_sense
        assert not here or (basic["id"] != here["id"] and basic["definition"] != here["definition"])
