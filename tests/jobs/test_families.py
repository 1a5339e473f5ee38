import pickle

import pytest

from spacy_metaphor.errors import InputError
from spacy_metaphor.jobs.families import Families


@pytest.fixture
def sheet(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "families.csv").write_text(text, encoding=encoding)
        return tmp_path / "families.csv"

    return write


@pytest.mark.parametrize(
    "lang, family, words",
    [
        ("en", "War", "battle Battles BATTLING fought enemies attacked stabbed armed"),
        ("en", "Journey", "journeys travelling traveled stepping rode"),
        ("en", "Body and health", "scarred feet dying"),
        ("en", None, "scared through this table"),
        ("es", "War", "lucha luchando luchó luchadoras ataqué defiende vencerlo ejercito"),
        ("es", "Plants", "raíces crezca siembran"),
        ("es", "Damage", "destruyó roto"),
        ("es", None, "para entre como nada me mesa"),
        ("de", None, "Kampf battle"),
    ],
)
def test_shipped_families_need_no_lemmas(no_wordnets, lang, family, words):
    families = pickle.loads(pickle.dumps(Families.load(lang, None)))
    found = {word: families.family(word, None, None) for word in words.split()}
    assert found == dict.fromkeys(found, family)


def test_both_languages_have_the_same_families():
    english, spanish = ({e.family for e in Families.load(lang).entries} for lang in ("en", "es"))
    assert english == spanish and len(english) >= 20


def test_own_sheet_replaces_the_shipped_one(no_wordnets, sheet):
    text = "My list\n\nLemma;Family;POS\nFight;Pelé;\nrow;pelé;noun\nrow;Boats;v\nroad;;\n"
    families = Families.load("en", sheet(text, "cp1252"))
    assert families.family("fought") == families.family("xyz", "fight", "VERB") == "Pelé"
    assert [families.family("rows", "row", pos) for pos in ("NOUN", "VERB")] == ["Pelé", "Boats"]
    assert families.family("battle") is families.family("road") is None


def test_a_listed_function_word_has_its_family(no_wordnets, sheet):
    assert Families.load("en", sheet("lemma,family\nthrough,Path\n")).family("Through") == "Path"


def test_wordnet_extends_the_sheet(tiny_wordnets, sheet):
    families = Families.load("en", sheet("lemma,family\nmove,Motion\nsink,None\nentity,All\n"))
    assert families.family("soared", "soar", "VERB") == "Motion"
    assert families.family("sank", "sink", "VERB") is None
    assert families.family("plans", "plan", "NOUN") is None
    spanish = Families.load("es", sheet("lemma,family\nmover,Motion\n"))
    assert spanish.family("voló", "volar", "VERB") == "Motion"


@pytest.mark.parametrize(
    "text, message",
    [
        ("lemma,family\nfight,War\nFight,Sport\n", "line 3: 'Fight' is in 'Sport'.*line 2"),
        ("lemma,family,pos\nfight,War,thing\n", "line 2: pos must be"),
        ("lemma,family\n,War\n", "line 2: the family 'War' has no lemma"),
        ("lemma,family\nfight,\n", "no row gives both"),
        ("word,group\nfight,War\n", "lemma, family"),
    ],
)
def test_a_faulty_sheet_is_explained(sheet, text, message):
    with pytest.raises(InputError, match=message):
        Families.load("en", sheet(text))
