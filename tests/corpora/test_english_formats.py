import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_metaphor import schema
from spacy_metaphor.corpora.formats import read_corpus
from spacy_metaphor.corpora.gold import load_docs

SHARED_TASK = """txt_id,sentence_id,sentence_txt

a1e-fragment99,1,"Rents M_rose M_upM_to £9 , sadly"
a1e-fragment99,2a,
b1g-fragment02,800,Nobody labelled this
"""
VUA18 = """txt_id,sen_ix,sentence,label_seq,pos_seq,labeled_sentence,genre
kb7-fragment99,4,Hopes fade Â£5,"[0, 1, 0]","['NOUN', 'VERB', 'NUM']",Hopes M_fade Â£5,conversation
"""
MELBERT = """index   label   sentence    POS FGPOS   w_index
a1e-fragment99 1\t0\t" Hopes fade fast\tNOUN\tNNS\t1
a1e-fragment99 1\t1\t" Hopes fade fast\tVERB\tVBP\t2
"""
MOHX = "arg1,arg2,verb,sentence,verb_idx,label\nhope,,fade, Our hopes faded .,2,1\n"


def labels(doc):
    return [(token.text, token._.is_metaphor) for token in doc]


@pytest.fixture
def convert(cli, tmp_path):
    def run(kind, content, name="corpus.csv", encoding="utf-8", options=()):
        (tmp_path / name).write_text(content, encoding=encoding)
        result = cli("convert", "--format", kind, tmp_path / name, tmp_path / "o.spacy", *options)
        return result, [] if result.code else list(load_docs(tmp_path / "o.spacy", Vocab()))

    return run


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_shared_task(convert, tmp_path, encoding):
    (tmp_path / "all_pos_tokens.csv").write_text("a1e-fragment99_1_1,0\na1e-fragment99_1_2,1\n")
    (tmp_path / "verb_tokens.csv").write_text("a1e-fragment99_1_2,1\n")
    result, (first, empty, last) = convert("vuamc", SHARED_TASK, "vuamc_corpus_train.csv", encoding)
    assert labels(first)[:4] == [("Rents", False), ("rose", True), ("upto", True), ("£9", False)]
    assert [token._.metaphor_target for token in first[:3]] == ["content", "verb", None]
    assert first._.metaphor_meta["genre"] == "news" and empty._.metaphor_meta["sentence"] == "2a"
    assert {label for _, label in labels(last)} == {None}
    assert "3 sentences, 9 tokens, 2 metaphors, 3 unannotated tokens, 2 All-POS" in result.out


WORDS = st.text("abñ\"',;.", min_size=1, max_size=4)


@given(
    st.lists(st.lists(st.tuples(WORDS, st.booleans()), min_size=1, max_size=6), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_shared_task_sentences_come_back(tmp_path_factory, sentences, delimiter):
    texts = [" ".join("M_" * label + word for word, label in words) for words in sentences]
    rows = [["Txt ID", "sentence_id", "sentence_txt"], *(["f", *row] for row in enumerate(texts))]
    csv.writer(content := io.StringIO(), delimiter=delimiter).writerows(rows)
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_bytes(content.getvalue().encode())
    assert list(map(labels, read_corpus("vuamc", path, Vocab()))) == sentences


def test_development_data_is_whole_fragments(convert, tmp_path):
    rows = "".join(f"text{i // 2},{i},Hopes M_fade\n" for i in range(12))
    options = ["--dev", tmp_path / "dev.spacy", "--dev-every", 3]
    _, train = convert("vuamc", "txt_id,sentence_id,sentence_txt\n" + rows, options=options)
    dev = list(load_docs(tmp_path / "dev.spacy", Vocab()))
    assert (len(train), len(dev)) == (8, 4)
    names = [{schema.get_meta(doc)["fragment"] for doc in part} for part in (train, dev)]
    assert names[0].isdisjoint(names[1])


def test_vua18(convert):
    _, (doc,) = convert("vua18", VUA18)
    assert labels(doc) == [("Hopes", False), ("fade", True), ("£5", False)]
    assert doc[1].pos_ == "VERB" and doc._.metaphor_meta["genre"] == "conversation"


@pytest.mark.parametrize("number", ["800", "800a", "800.0", "8.00E+02"])
def test_unannotated_sentences_are_known_however_their_number_is_written(convert, number):
    _, (doc,) = convert("vua18", VUA18.replace("kb7-fragment99,4", f"b1g-fragment02,{number}"))
    assert {label for _, label in labels(doc)} == {None}


def test_melbert_and_contrastwsd(convert):
    _, (doc,) = convert("melbert", MELBERT, "test.tsv")
    assert labels(doc) == [('"', None), ("Hopes", False), ("fade", True), ("fast", None)]
    header, *rows = MELBERT.splitlines()
    content = "\n".join([header, *(row + "\tword\tgrow weak\tlose colour" for row in rows)])
    _, (doc,) = convert("contrastwsd", content, "test.tsv")
    assert doc[2]._.contextual_sense["definition"] == "grow weak"
    assert doc[2]._.basic_sense["definition"] == "lose colour"


@pytest.mark.parametrize("delimiter", "\t,;")
def test_melbert_as_a_spreadsheet_saves_it(convert, delimiter):
    header, *rows = MELBERT.replace("\t2\n", "\t2.0\n").splitlines()
    table = [["My export"], header.split(), *(row.split("\t") for row in rows)]
    csv.writer(content := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(table)
    _, (doc,) = convert("melbert", content.getvalue())
    assert labels(doc) == [('"', None), ("Hopes", False), ("fade", True), ("fast", None)]


@pytest.mark.parametrize(
    "content", ['"\tO\n,\tO\narde\tB-METAPHOR', '"""",O\n",",O\narde,B-METAPHOR']
)
def test_cometa_as_a_spreadsheet_saves_it_keeps_its_language(convert, cli, tmp_path, content):
    _, (doc,) = convert("cometa", content)
    assert labels(doc) == [('"', False), (",", False), ("arde", True)]
    assert "The corpus is in 'es'" in cli("evaluate", tmp_path / "o.spacy").err


def test_mohx(convert):
    _, (doc,) = convert("mohx", MOHX)
    assert labels(doc) == [("Our", None), ("hopes", None), ("faded", True), (".", None)]


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("vuamc", "a,b\n1,2\n", "found no header"),
        ("vuamc", SHARED_TASK + ",3,Lost\n", "line 6: txt_id or sentence_id is empty"),
        ("vua18", VUA18.replace("0, 1, 0", "0, 1"), "line 2: 3 words have 2 labels"),
        ("melbert", MELBERT.replace("\t2\n", "\t9\n"), "line 3: '9' is not a position"),
        ("mohx", MOHX.replace("2,1", "2,yes"), "line 2: the label 'yes' is not 0 or 1"),
        ("tei", "<TEI>\n<s>", "line 2: this is not XML"),
        ("tei", "<TEI/>", "found no sentence"),
    ],
)
def test_faults_name_the_file_place_and_cause(convert, tmp_path, kind, content, message):
    result, _ = convert(kind, content)
    assert result.code == 1 and "corpus.csv" in result.err and message in result.err
    assert not (tmp_path / "o.spacy").exists()
