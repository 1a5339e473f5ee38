import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor.corpora.formats import read_corpus
from spacy_metaphor.corpora.gold import load_docs

VOCAB = spacy.blank("es").vocab
WORDS = st.sampled_from(["luz", "Túnel", "afrontarlo", "3", "q"])
GAPS = st.sampled_from([" ", ", ", "...  ", " ¿", "! 💪 "])


@given(st.lists(st.tuples(WORDS, st.booleans(), GAPS), min_size=1, max_size=12))
def test_marks_land_on_their_words(tmp_path_factory, words):
    path = tmp_path_factory.mktemp("brackets") / "posts.txt"
    line = "".join((f"[{word}]" if marked else word) + gap for word, marked, gap in words)
    path.write_text(line, encoding="utf-8")
    (doc,) = read_corpus("brackets", path, VOCAB)
    assert [t.text for t in doc if t._.is_metaphor] == [word for word, marked, _ in words if marked]
    assert doc.text == " ".join(line.replace("[", "").replace("]", "").split())


def test_converts_a_folder_as_people_save_it(cli, tmp_path):
    (tmp_path / "a.TXT").write_bytes("Vi la [luz, por fin].\r\n\r\nAsí es.\r\n".encode("cp1252"))
    (tmp_path / "b.txt").write_text("Un [túnel].", encoding="utf-16")
    command = ["convert", "--format", "brackets", tmp_path, tmp_path / "out.spacy"]
    assert "needs --lang" in cli(*command).err
    assert cli(*command, "--lang", "es").code == 0
    docs = load_docs(tmp_path / "out.spacy", VOCAB)
    found = [[t.text for t in doc if t._.is_metaphor] for doc in docs]
    assert found == [["luz", "por", "fin"], [], ["túnel"]]


@pytest.mark.parametrize("line", ["La [luz.", "La luz].", "La [[luz]].", "La [] luz."])
def test_a_stray_bracket_is_an_error(cli, tmp_path, line):
    (path := tmp_path / "posts.txt").write_text(f"Bien.\n{line}")
    result = cli("convert", "--format", "brackets", "--lang", "es", path, tmp_path / "out.spacy")
    assert "posts.txt, line 2: a square bracket" in result.err
