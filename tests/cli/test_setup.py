import importlib
import lzma

import pytest
import spacy
import wn

from spacy_metaphor import MetaphorError
from spacy_metaphor.pipeline.senses import load_lemmatizer
from spacy_metaphor.senses.lookup import basic_sense_lineage, is_installed
from tests.wordnets import lmf

pytestmark = pytest.mark.usefixtures("no_wordnets")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Pipelines that call every token the noun "root", and one that sets nothing."""
    folder = tmp_path_factory.mktemp("pipelines")
    for lang in ("en", "es"):
        nlp = spacy.blank(lang)
        nlp.tokenizer = spacy.tokenizer.Tokenizer(nlp.vocab)
        if lang == "en":
            nlp.to_disk(folder / "blank")
        nlp.add_pipe("attribute_ruler").add([[{}]], {"LEMMA": "root", "POS": "NOUN"})
        nlp.to_disk(folder / lang)
    return folder


@pytest.fixture(autouse=True)
def downloads(monkeypatch, wordnet_files):
    """Stands in for both downloads, and lists the wordnets that were asked for."""
    asked = []

    def download_wordnet(name, add):
        asked.append(name)
        return wordnet_files[name[4:6]]

    def download_pipeline(name):
        raise SystemExit(1)

    monkeypatch.setattr(wn, "download", download_wordnet)
    monkeypatch.setattr(
        importlib.import_module("spacy.cli.download"), "download", download_pipeline
    )
    return asked


def test_installs_from_local_files(cli, folders, tmp_path, downloads, monkeypatch):
    (tmp_path / "en.xml.xz").write_bytes(lzma.compress(lmf("en").encode()))
    monkeypatch.chdir(folders)
    assert cli("setup", "en", "--wordnet", tmp_path / "en.xml.xz", "--pipeline", "en").code == 0
    monkeypatch.chdir(tmp_path)
    assert load_lemmatizer("en")("word")[0].lemma_ == "root"
    assert basic_sense_lineage("en", "plan")[0] == "90000008-n"
    assert not downloads and not is_installed("es")


def test_spanish_downloads_english_once(cli, folders, downloads):
    for _ in range(2):
        assert cli("setup", "es", "--pipeline", folders / "es").code == 0
    assert downloads == ["omw-en:2.0", "omw-es:2.0", "omw-es:2.0"]
    assert basic_sense_lineage("es", "precio") == basic_sense_lineage("en", "price") != []


def test_a_failed_download_names_the_option_for_files(cli, folders, monkeypatch):
    def fail(name, add):
        raise wn.Error("download failed")

    monkeypatch.setattr(wn, "download", fail)
    assert "--wordnet" in cli("setup", "en", "--pipeline", folders / "en").err
    assert "Could not download the spaCy" in cli("setup", "en", "--pipeline", "en_absent_sm").err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a WN-LMF wordnet"),
        (lmf("en")[:3000], "not a WN-LMF wordnet"),
        (lmf("en").replace(' synset="', ' other="'), "not a WN-LMF wordnet"),
        (lmf("en", "oewn"), "it holds oewn, but senses need omw-en or omw-es"),
        (lmf("es"), "omw-en is needed too"),
    ],
    ids=["empty", "cut short", "invalid", "other offsets", "other language"],
)
def test_a_bad_file_leaves_the_installed_wordnet(cli, folders, tmp_path, text, message):
    arguments = ["setup", "en", "--pipeline", folders / "en"]
    cli(*arguments)
    (tmp_path / "bad.xml").write_text(text, encoding="utf8")
    result = cli(*arguments, "--wordnet", tmp_path / "bad.xml")
    assert result.code and message in result.err
    assert basic_sense_lineage("en", "plan")


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "Found no spaCy pipeline"), ("es", "is for 'es'"), ("blank", "sets no lemmas")],
)
def test_an_unfit_pipeline_names_setup(folders, name, message):
    with pytest.raises(MetaphorError, match=f"{message}.*spacy-metaphor setup en"):
        load_lemmatizer("en", str(folders / name))


def test_other_languages_are_refused(cli, downloads):
    assert "en and es, not 'de'" in cli("setup", "de").err
    assert not downloads
