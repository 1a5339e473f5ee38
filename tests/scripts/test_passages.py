import pytest
import srsly

from scripts import passages
from spacy_metaphor import MetaphorError

TEXT = "The road was wet, and my road ahead felt like a maze."


def test_rows_become_offsets_without_the_text_and_come_back(tmp_path):
    (texts := tmp_path / "texts").mkdir()
    picked, rows, stored = texts / "picked.jsonl", tmp_path / "rows.tsv", tmp_path / "stored.tsv"
    srsly.write_jsonl(picked, [{"source": "gum", "doc": "a", "pick": "random", "text": TEXT}])
    rows.write_text("1\troad#2\tJOU\tlif\t2\n1\tlike a *maze\tBUI\tlif\t3s\n")
    passages.store(picked, stored, rows)
    assert "road" not in stored.read_text()
    passages.restore([stored], tmp_path / "out.jsonl", texts)
    (passage,) = srsly.read_jsonl(tmp_path / "out.jsonl")
    assert [tuple(e.values()) for e in passage["expressions"]] == [
        (25, 29, [25, 29], "Journey", "Life", "metaphor", 2),
        (41, 52, [48, 52], "Building", "Life", "simile", 3),
    ]
    rows.write_text("1\tpath\tJOU\tlif\t2\n")
    with pytest.raises(MetaphorError, match="line 1: its words are not in the passage"):
        passages.store(picked, stored, rows)
    picked.write_text("")
    with pytest.raises(MetaphorError, match="lacks the passage .* of gum a"):
        passages.restore([stored], tmp_path / "out.jsonl", texts)


def test_only_our_own_passages_are_stored_with_their_text():
    rows = [
        line.split("\t")
        for f in passages.LABELS.rglob("*.tsv")
        for line in f.open(encoding="utf-8")
    ]
    assert {row[0] for row in rows if row[5].strip()} == {"invented", "retold", "written"}
