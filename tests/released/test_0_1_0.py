"""Release 0.1.0 wrote every file in the folder beside this one, from its posts.csv.

Its model is a word list. The runs were interrupted after two of the four posts.
"""

import json
import shutil
import stat
from pathlib import Path

import pytest
import spacy
from openpyxl import load_workbook

import spacy_metaphor
from spacy_metaphor.corpora.review import read_review
from spacy_metaphor.io.corrections import read_corrections
from spacy_metaphor.jobs.tagging import Tagger
from spacy_metaphor.runtime.folder import read_model

pytestmark = pytest.mark.usefixtures("no_wordnets")

CHECKSUM = "d3304c98839e7285f5e99d552e7b3be032a4265929290af06069d2828adbfa5f"
WORDS = [["soared", "sank"], ["fight"], [], ["attacked", "sank"]]


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "0.1.0", tmp_path / "files"))
    # A run resumes only under the spaCy that began it.
    monkeypatch.setattr(spacy.about, "__version__", "3.8.21")


def lines(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def words(records):
    return [[word["text"] for word in record["metaphors"]] for record in records]


@pytest.mark.parametrize(
    "name", ["tagged.jsonl", "tagged.spacy", "concordance.csv", "concordance.xlsx"]
)
def test_saved_output_opens_whole(cli, name, capsys):
    expected = lines("tagged.jsonl")
    for record in expected if name.startswith("concordance") else ():
        del record["meta"]["id"]
    assert list(spacy_metaphor.read(name)) == expected and words(expected) == WORDS
    assert not capsys.readouterr().err
    assert cli("report", name, "--by", "topic").code == 0


def test_a_corrected_concordance(capsys):
    book = load_workbook("concordance.xlsx")
    sheet = book["Concordance"]
    sheet["D2"], sheet["J3"], sheet["L4"] = "no", "Sailing", "cancer"
    sheet.append([None, "rained", *[None] * 11, 3])
    book.save("concordance.xlsx")
    first, second, third, _ = read_corrections(Path("concordance.xlsx"))
    assert words([first.predicted, first.record]) == [["soared", "sank"], ["sank"]]
    assert first.record["metaphors"][0]["family"] == "Sailing"
    assert [(c.before, c.after["text"]) for c in third.changes] == [(None, "rained")]
    assert second.record["meta"]["topic"] == "illness"
    assert "topic differs from their document's" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["review.csv", "review.xlsx"])
def test_a_review_sheet(name):
    if name.endswith("csv"):
        Path(name).write_bytes(Path(name).read_bytes().replace(b'"yes","",', b'"yes","yes",'))
    else:
        book = load_workbook(name)
        for row in book.active.iter_rows(min_row=2):
            row[4].value = "yes" if row[3].value == "yes" else None
        book.save(name)
    docs = list(read_review(Path(name), spacy.blank("en").vocab))
    labelled = {token.text for doc in docs for token in doc if token._.is_metaphor}
    assert len(docs) == 3 and {"soared", "sank"} <= labelled <= {w for ws in WORDS for w in ws}


def test_an_exported_model():
    assert read_model(Path("model")).fingerprint == CHECKSUM
    records = spacy_metaphor.tag_files("posts.csv", model="model")
    assert [record.pop("provenance")["checksum"] for record in records] == [CHECKSUM] * 4
    assert records == lines("tagged.jsonl")


def test_a_saved_pipeline():
    shutil.rmtree("model")
    doc = spacy.load("pipeline")("Prices soared in May.")
    assert [span.text for span in doc.spans["metaphor"]] == ["soared"]
    assert words(spacy_metaphor.tag_files("posts.csv", model="pipeline")) == WORDS


@pytest.mark.parametrize("suffix", ["jsonl", "spacy", "conllu"])
def test_an_unfinished_run_resumes(cli, suffix, monkeypatch):
    tagged, call = [], Tagger.__call__
    monkeypatch.setattr(Tagger, "__call__", lambda *a: tagged.extend(a[1]) or call(*a))
    result = cli("tag", "posts.csv", "--model", "model", "-o", name := f"unfinished.{suffix}")
    assert "0.1.0 began this run" in result.err and "Resuming after 2 of 4" in result.err
    assert [document.id for document in tagged] == ["009", "010"]
    if suffix == "conllu":
        assert Path(name).read_text("utf-8").count("Metaphor=Yes") == 5
    else:
        assert words(spacy_metaphor.read(name)) == WORDS


def test_an_unfinished_run_is_not_mixed_with_another_models(cli):
    command = ["tag", "posts.csv", "-o", "unfinished.jsonl"]
    assert "options changed" in cli(*command, "--model", "model", "--threshold", 0.2).err
    assert stat.S_IMODE(Path("unfinished.jsonl.partial").stat().st_mode) == 0o700
    result = cli(*command)
    assert result.code == 0 and "now in unfinished.jsonl.earlier.jsonl" in result.err
    assert words(spacy_metaphor.read("unfinished.jsonl.earlier.jsonl")) == WORDS[:2]
    assert lines("unfinished.jsonl") == spacy_metaphor.tag_files("posts.csv")
