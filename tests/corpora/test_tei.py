import zipfile
from pathlib import Path

import pytest
import spacy

from spacy_metaphor import schema
from spacy_metaphor.corpora.gold import load_docs
from spacy_metaphor.corpora.tei import read_tei

XML = Path(__file__).with_name("vuamc.xml")
VOCAB = spacy.blank("en").vocab


def marked(doc, name):
    signs = {True: "+", False: "", None: "?"}
    values = schema.get_column(doc, name)
    return " ".join(signs[value] + token.text for token, value in zip(doc, values, strict=True))


@pytest.fixture
def archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "2541.zip", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("2541.xml", "<record/>")
        file.write(XML, "2541/VUAMC.xml")
    return tmp_path / "2541.zip"


def test_words_and_labels_are_the_corpus_own():
    docs = list(read_tei(XML, VOCAB))
    assert [marked(doc, schema.IS_METAPHOR) for doc in docs] == [
        "Rents +shot +out +of ?reach like +sky-high kites .",
        "Debt +sulks +up to +point , as if a +cat in +rain near banks +egg-shaped",
        "Footnote",
    ]
    assert (docs[0][1].lemma_, docs[0][1].pos_) == ("shoot", "VERB")
    assert docs[0]._.metaphor_meta["fragment"] == "a1e-fragment99"


def test_direct_metaphors_and_personifications_are_expressions():
    doc = list(read_tei(XML, VOCAB))[1]
    assert [(each["text"], each["kind"]) for each in schema.get_expressions(doc)] == [
        ("sulks", "personification"),
        ("as if a cat in rain", "simile"),
        ("egg-shaped", "metaphor"),
    ]
    assert marked(doc, schema.INSIDE) == (
        "?Debt ?sulks ?up ?to ?point ?, +as +if +a +cat +in +rain ?near ?banks +egg-shaped"
    )


def test_the_archive_converts_with_the_test_fragments_apart(cli, archive, tmp_path):
    train, test = tmp_path / "train.spacy", tmp_path / "test.spacy"
    assert cli("convert", "--format", "tei", archive, train, "--test", test).code == 0
    assert [len(schema.get_expressions(doc)) for doc in load_docs(train, VOCAB)] == [1, 3]
    assert [doc[0].text for doc in load_docs(test, VOCAB)] == ["Footnote"]


def test_a_damaged_archive_is_named(cli, archive, tmp_path):
    data = archive.read_bytes()
    archive.write_bytes(data[:200] + bytes(50) + data[250:])
    result = cli("convert", "--format", "tei", archive, tmp_path / "out.spacy")
    assert result.code == 1 and "2541.zip: this archive cannot be unpacked" in result.err
