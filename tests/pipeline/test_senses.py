import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_metaphor import MetaphorError, schema
from spacy_metaphor.pipeline.senses import MetaphorSenses, load_lemmatizer

pytestmark = pytest.mark.usefixtures("tiny_wordnets")
STRIKE, CRITICIZE = "90000021-v", "90000022-v"
CAUSE, PLANT = "90000004-n", "90000005-n"


def pipeline(lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("metaphor_senses", config=config)
    return nlp


def make(nlp, text):
    """Words are separated by spaces. Those that matter are written word/lemma/POS[/TAG]."""
    rows = [[*token.split("/"), "X", "X", "X"][:4] for token in text.split(" ") if token]
    words, lemmas, pos, tags = ([row[i] for row in rows] for i in range(4))
    return Doc(nlp.vocab, words, lemmas=lemmas, pos=pos, tags=tags)


def senses(nlp, text, name="contextual_sense"):
    return [sense["id"] for token in nlp(make(nlp, text)) if (sense := token._.get(name))]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Critics attacked/attack/VERB the proposal in a speech", CRITICIZE),
        ("Soldiers attacked/attack/VERB the enemy with guns", STRIKE),
        ("The roots/root/NOUN of the oak grow deep in wet soil", PLANT),
        ("Poverty is the root/root/NOUN of this problem", CAUSE),
    ],
)
def test_the_default_method_follows_the_context(text, wanted):
    assert senses(pipeline(), text) == [wanted]


def test_spanish_follows_the_context_through_its_wordnet():
    nlp, battle = pipeline("es"), "batalla/batalla/NOUN"
    assert senses(nlp, f"luchar/combatir/VERB y atacar/atacar/VERB en {battle}")[-1] == "90000002-n"
    assert senses(nlp, f"el cáncer/cáncer/NOUN es una {battle}")[-1] == "90000003-n"


def test_lesk_reads_only_the_words_own_sentence():
    text = "A policy speech . They attacked/attack/VERB it . I attacked/attack/VERB a policy"
    assert senses(pipeline(contextual="lesk"), text) == [STRIKE, CRITICIZE]
    assert senses(pipeline(contextual="first"), text) == [STRIKE, STRIKE]


@pytest.mark.parametrize(("method", "wanted"), [("ranker", PLANT), ("first", CAUSE)])
def test_the_ranker_prefers_the_concrete_sense(method, wanted):
    assert senses(pipeline(basic=method), "root/root/NOUN", "basic_sense") == [wanted]


def test_definitions_are_spanish_where_they_exist():
    nlp = pipeline("es", contextual="first")
    doc = nlp(make(nlp, "precios/precio/NOUN plan/plan/NOUN"))
    assert [token._.contextual_sense for token in doc] == [
        {"id": "90000010-n", "definition": "dinero que cuesta algo", "lang": "es"},
        {"id": "90000008-n", "definition": "a set of steps worked out in advance", "lang": "en"},
    ]


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        ("en", "broke/break/VERB it/it/PRON down/down/ADP/RP", ["90000028-v"]),
        ("en", "broke/break/VERB down/down/ADP/IN there", ["90000027-v"]),
        ("en", "PLAN/PLAN/PROPN plan/plan/ADP zzz/zzz/NOUN", ["90000008-n"]),
        ("en", "bright/bright/ADJ", ["90000030-a"]),
        ("es", "hundirse/hundir_él/VERB hundida/hundido/ADJ", ["90000029-v"] * 2),
        ("es", "avería/averiar/VERB", ["90000028-v"]),
        ("es", "rai\u0301z/rai\u0301z/NOUN", [CAUSE]),
    ],
)
def test_finds_the_entry_for_a_word(lang, text, wanted):
    assert senses(pipeline(lang, contextual="first"), text) == wanted


def test_metaphors_alone_need_a_tagger_and_keep_a_tables_basic_sense(tmp_path):
    (table := tmp_path / "table.csv").write_text(f"lemma,sense\nattack,{STRIKE}\n")
    nlp = pipeline(words="metaphors", basic_table=str(table))
    doc = make(nlp, "Critics attacked/attack/VERB the roots/root/NOUN")
    with pytest.raises(MetaphorError, match="must follow a metaphor tagger"):
        nlp(doc)
    schema.set_labels(doc, [False, True, False, False])
    assert [t._.basic_sense and t._.basic_sense["id"] for t in nlp(doc)] == [
        None,
        STRIKE,
        None,
        None,
    ]
    assert doc[1]._.contextual_sense["id"] != STRIKE


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(
    st.lists(st.sampled_from(["x/root/NOUN", "\n/root/NOUN", "x/raíz/NOUN", "\n", ".", "soil"])),
    st.sampled_from(["glosses", "lesk"]),
)
def test_each_known_word_gets_a_sense_among_any_tokens(blank, tokens, method):
    for lang, lemma in [("en", "root"), ("es", "raíz")]:
        doc = MetaphorSenses(lang, contextual=method)(make(blank, " ".join(tokens)))
        assert [bool(t._.contextual_sense) for t in doc] == [t.lemma_ == lemma for t in doc]


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("xx")


def test_works_in_threads_processes_and_docbins():
    nlp = load_lemmatizer("en")
    assert not {"parser", "ner"} & set(nlp.pipe_names)
    component = nlp.add_pipe("metaphor_senses")
    texts = ["They attacked the plan in a speech.", "The roots grow in soil.", ""] * 3

    def read(docs):
        return [[(t._.basic_sense, t._.contextual_sense) for t in doc] for doc in docs]

    wanted = read(map(nlp, texts))
    assert [sense["id"] for sense in wanted[0][1]] == [STRIKE, CRITICIZE]
    with ThreadPoolExecutor(3) as pool:
        assert read(pool.map(nlp, texts)) == wanted
    assert read(nlp.pipe(texts, n_process=2, batch_size=2)) == wanted
    assert read(DocBin(docs=map(nlp, texts), store_user_data=True).get_docs(nlp.vocab)) == wanted
    assert len(pickle.dumps(component)) < 1000


def test_a_saved_pipeline_keeps_its_table(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text(f"lemma,sense\nattack,{CRITICIZE}\n")
    nlp = pipeline(basic_table=str(table))
    nlp.to_disk(tmp_path / "nlp")
    table.unlink()
    text = "attack/attack/VERB root/root/NOUN"
    for loaded in spacy.load(tmp_path / "nlp"), pipeline().from_bytes(nlp.to_bytes()):
        assert senses(loaded, text, "basic_sense") == [CRITICIZE, PLANT]
    table.write_text(f"lemma,sense\nroot,{CAUSE}\n")
    config = {"components.metaphor_senses.basic_table": str(table.rename(tmp_path / "new.csv"))}
    assert senses(spacy.load(tmp_path / "nlp", config=config), text, "basic_sense") == [
        STRIKE,
        CAUSE,
    ]


def test_says_what_is_missing(no_wordnets, monkeypatch, tiny_wordnets):
    monkeypatch.setenv("SPACY_METAPHOR_HOME", str(no_wordnets))
    with pytest.raises(MetaphorError, match="spacy-metaphor setup es"):
        pipeline("es")
    monkeypatch.setenv("SPACY_METAPHOR_HOME", str(tiny_wordnets))
    with pytest.raises(MetaphorError, match="no lemmas or parts of speech.*setup en"):
        pipeline()("Prices soared.")
    with pytest.raises(MetaphorError, match="en and es, not 'xx'"):
        pipeline("xx")
    with pytest.raises(MetaphorError, match="glosses, lesk, first, not 'best'"):
        pipeline(contextual="best")
