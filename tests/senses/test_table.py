import pytest

from spacy_metaphor.errors import InputError
from spacy_metaphor.senses.table import look_up, read_table
from spacy_metaphor.senses.wordnet import load_wordnet


@pytest.fixture
def read(tiny_wordnets, tmp_path):
    def run(text, encoding="utf8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "table.csv", load_wordnet("es"))

    return run


@pytest.mark.parametrize("encoding", ["utf8", "utf-8-sig", "utf16", "cp1252"])
@pytest.mark.parametrize("mark", [",", ";", "\t"])
def test_reads_a_table_as_people_save_it(read, mark, encoding):
    text = "Sentidos básicos\r\nLemma,POS,Sense\r\n\r\nRaíz,Noun,omw-es-90000004-N\r\nplan,,\r\n"
    table = read(text.replace(",", mark), encoding)
    assert table == {
        "raíz n": {"id": "90000004-n", "definition": "causa de un problema", "lang": "es"}
    }


def test_own_definitions_and_rows_for_any_part_of_speech(read):
    table = read("lemma,pos,sense,definition\nen,ADP,,dentro de\nlucha,,90000002-n,pelea\n")
    assert look_up(table, "es", "En", "ADP") == {
        "id": "table:en",
        "definition": "dentro de",
        "lang": "es",
    }
    assert look_up(table, "es", "en", "NOUN") is None
    assert look_up(table, "es", "lucha", "VERB")["definition"] == "pelea"


def test_the_flavors_vocabulary_gives_its_most_used_meaning(read):
    rows = [
        "text\tlemma\tpos\tBM\tCM",
        "ataca\tatacar\tVERB\tatacar-90000022-v', 'https://example.org/atacar-90000021-v\t",
        "atacarlo\tatacar él\tVERB\tatacar-90000021-v\tNone",
        "plan\tplan\tNOUN\tNone\tplan-90000008-n",
    ]
    assert {k: v["id"] for k, v in read("\r\n".join(rows)).items()} == {"atacar v": "90000021-v"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lemma,sense\nplan,12345678-n\n", "line 2: '12345678-n' is not one WordNet 3.0 sense"),
        ("lemma,pos,sense\nplan,thing,90000008-n\n", "line 2: 'thing' is not a part of speech"),
        ("lemma,sense\n,90000008-n\n", "line 2: the lemma is empty"),
        ("lemma,sense\nraíz,90000004-n\nRaíz,90000005-n\n", "line 3: an earlier row"),
        ("lemma,sense\nplan,\n", "no row gives a basic sense"),
        ("word,meaning\nplan,x\n", "no header with the columns lemma, sense"),
    ],
)
def test_names_the_fault(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
