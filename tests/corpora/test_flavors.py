import pytest
from spacy.vocab import Vocab

from spacy_metaphor.corpora.flavors import read_flavors
from spacy_metaphor.corpora.flavors_instances import compare_with_paper, paper_filter
from spacy_metaphor.corpora.flavors_table import read_flavors_table
from spacy_metaphor.errors import InputError

HEADER = (
    "ID FORM AECC:ANNOTATOR AECC:METAPHOR AECC:BM AECC:BM_RAE AECC:CM AECC:CM_RAE "
    "AECC:TGT_DOMAIN AECC:META_NOTE AECC:MWE AECC:MWE_NOTE"
)
WORDS = ["Gané", "la", "batalla", "y", "tiré", "adelante", ".", r"\n"]


def conllup(annotator, tags, domain="Tratamiento"):
    lines = [HEADER, "# sent_id = 4", r"# text = Gané la batalla y tiré adelante.\n"]
    for i, (word, tag) in enumerate(zip(WORDS, tags, strict=True), 1):
        sense, topic = ("_", "_") if tag == "O" else ("batalla-90000002-n", domain)
        lines.append(f"{i}\t{word}\t{annotator}\t{tag}\t{sense}\t_\t{sense}\t_\t{topic}\t_\tO\t_")
    return "\n".join(lines) + "\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "post_1_annot1.conllup").write_text(conllup("annot1", "BOBOBIOO"), "utf8")
    second = conllup("annot2", "OOBOOOOO", "Emociones|Tratamiento").replace("\n", "\r\n")
    (tmp_path / "post_1_annot2.CONLLUP").write_text(second, "utf-16", newline="")
    return tmp_path


def test_annotators_are_merged(folder):
    [doc] = read_flavors(folder, Vocab())
    assert doc.text == "Gané la batalla y tiré adelante.\n"
    assert [t.text for t in doc if t._.is_metaphor] == ["Gané", "batalla", "tiré", "adelante"]
    assert doc[0]._.metaphor_votes == {"annot1": True, "annot2": False}
    assert doc[2]._.metaphor_domains == ["Tratamiento", "Emociones"]
    assert (doc._.metaphor_meta["fragment"], doc._.metaphor_meta["sentence"]) == ("post_1", "4")


def test_the_annotators_senses_stay_out_because_only_metaphors_have_them(folder):
    [doc] = read_flavors(folder, Vocab())
    assert not any(token._.basic_sense or token._.contextual_sense for token in doc)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("3\tbatalla\tannot1\tB", "3\tbatalla\tannot1\tX", "line 6: AECC:METAPHOR is 'X'"),
        ("2\tla\tannot1", "2\tla", "line 5: 11 tab-separated cells under 12"),
        ("2\tla", "7\tla", "line 5: ID is '7'"),
        ("2\tla", "2\t", "line 5: FORM is empty"),
        ("la\tannot1", "la\tannot9", "line 5: the annotator changes"),
        ("2\tla", "2\tuna", "line 5: the words of this post differ"),
        ("AECC:METAPHOR", "LABEL", "found no header"),
        ("annot1", "annot2", "already holds annot2's labels"),
    ],
)
def test_malformed_files_are_located(folder, old, new, message):
    path = folder / "post_1_annot1.conllup"
    path.write_text(path.read_text("utf8").replace(old, new), "utf8")
    with pytest.raises(InputError, match=message) as error:
        list(read_flavors(folder, Vocab()))
    assert path.name in str(error.value)


def test_the_filter_keeps_single_content_words_of_the_vocabulary(folder):
    [doc] = read_flavors(folder, Vocab())
    tags = "ganar/VERB el/DET batalla/NOUN y/ADJ tirar/VERB adelante/ADV"
    for token, tag in zip(doc, tags.split(), strict=False):
        token.lemma_, token.pos_ = tag.split("/")
    [kept] = paper_filter([doc], {"ganar", "el", "y", "tirar"})
    assert [t._.is_metaphor for t in kept] == [True, None, None, False, None, None, None, None]
    ours, paper = compare_with_paper([kept]).splitlines()
    assert "2 instances, 50% metaphors; 50% VERB, 0% NOUN, 50% ADJ" in ours
    assert "5,239 instances, 18% metaphors" in paper


TABLE = """ID\tw_index\tpos\tlemma\tsentence\tagree\tlabel\tbasic meaning (BM)\tCM
9_s1_w1\t1\tV\tganar\tHoy, gané la batalla.\t1\t1\tvencer\tsuperar
9_s1_w3\t3\tN\tbatalla\tHoy, gané la batalla.\t2\t0\tcombate\t
"""


def test_table_1(tmp_path):
    (tmp_path / "t.tsv").write_text(TABLE, "utf8")
    [doc] = read_flavors_table(tmp_path / "t.tsv", Vocab())
    verb, noun = (token for token in doc if token._.is_metaphor is not None)
    assert (verb.text, verb.lemma_, verb.pos_, verb._.is_metaphor) == (
        "gané",
        "ganar",
        "VERB",
        True,
    )
    assert (noun.text, noun.pos_, noun._.is_metaphor) == ("batalla", "NOUN", False)
    assert [sum(token._.metaphor_votes.values()) for token in (verb, noun)] == [1, 0]
    assert verb._.basic_sense["definition"] == "vencer"
    assert verb._.contextual_sense["definition"] == "superar" and noun._.contextual_sense is None


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("\t3\tN", "\t4\tN", "not a position"),
        ("\t3\tN", "\t1\tN", "an earlier row"),
        ("\t2\t0", "\t5\t0", "agree is '5'"),
        ("\t2\t0", "\t2\tno", "not 0 or 1"),
    ],
)
def test_a_malformed_table_row_is_located(tmp_path, old, new, cause):
    (tmp_path / "t.tsv").write_text(TABLE.replace(old, new), "utf8")
    with pytest.raises(InputError, match=f"t.tsv, line 3: .*{cause}"):
        list(read_flavors_table(tmp_path / "t.tsv", Vocab()))
