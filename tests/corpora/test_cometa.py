import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_metaphor.corpora.cometa import detach_punctuation, read_cometa, read_meta4xnli
from spacy_metaphor.errors import InputError


@pytest.fixture
def write(tmp_path):
    def write(*sentences, newline="\n"):
        """A star marks a metaphor."""
        lines = [
            f"{word.rstrip('*')}\t{'B-METAPHOR' if word.endswith('*') else 'O'}"
            if word != "|"
            else ""
            for word in " | ".join(sentences).split(" ")
        ]
        (tmp_path / "a.tsv").write_text(newline.join(lines), encoding="utf8", newline="")
        return tmp_path / "a.tsv"

    return write


def starred(docs):
    return [" ".join(token.text + "*" * token._.is_metaphor for token in doc) for doc in docs]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_published_tokens_are_kept(write, newline):
    sentences = ["Huye* del de el frío .", '" O no , # 3']
    assert starred(read_cometa(write(*sentences, newline=newline), Vocab())) == sentences


@pytest.mark.parametrize(
    "published, natural",
    [
        ("Al A el salir del de el pozo*", "Al salir del pozo*"),
        ("abrirle abrir* le la puerta", "abrirle* la puerta"),
        ("Dímelo* Di me lo ya", "Dímelo* ya"),
        ("vámonos vamos nos", "vámonos"),
        ("del mar al río lo la", "del mar al río lo la"),
        ("un  hueco", "un hueco"),
    ],
)
def test_natural_text_has_each_word_once(write, published, natural):
    assert starred(read_cometa(write(published), Vocab(), natural=True)) == [natural]


def test_a_blank_token_counts(write):
    assert len(next(read_cometa(write("un  hueco"), Vocab()))) == 3


def test_meta4xnli_punctuation(write):
    path = write("¿Ves las ruinas?* --")
    assert starred(read_meta4xnli(path, Vocab())) == ["¿Ves las ruinas?* --"]
    [doc] = read_meta4xnli(path, Vocab(), natural=True)
    assert starred([doc]) == ["¿ Ves las ruinas* ? --"]
    assert doc.text.strip() == "¿Ves las ruinas? --"


@given(st.lists(st.text("añ1¿.,'-", min_size=1)))
def test_detaching_keeps_the_text(chunks):
    words, spaces, places = detach_punctuation(chunks)
    assert "".join(w + " " * s for w, s in zip(words, spaces, strict=True)).split() == chunks
    for chunk, place in zip(chunks, places, strict=True):
        assert words[place] == (chunk.strip("¿.,'-") or chunk)


@pytest.mark.parametrize("line", ["sol\tB-LOC", "sol", "O", "sol\tNOUN\tO"])
def test_a_malformed_row_is_located(tmp_path, line):
    (tmp_path / "a.tsv").write_text(f"El\tO\n{line}\n")
    with pytest.raises(InputError, match=r"a.tsv, line 2: (expected a token|more than two)"):
        list(read_cometa(tmp_path / "a.tsv", Vocab()))
