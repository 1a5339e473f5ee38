from datetime import date
from pathlib import Path

import pytest
import spacy

import spacy_metaphor
from spacy_metaphor import MetaphorError

pytestmark = pytest.mark.usefixtures("no_wordnets")

POSTS = [("Prices soared.", {"topic": "rent", "day": date(2020, 3, 15)}), "We fight the beast."]


@pytest.fixture
def tagged(layered, tag):
    return spacy_metaphor.tag(POSTS, model=layered[1])


def test_it_gives_what_the_command_gives(records, posts, model):
    assert spacy_metaphor.tag_files(posts, model=model, near="prices") == records(
        posts, "--near", "prices"
    )


def test_rows_are_flat(tagged):
    assert spacy_metaphor.rows(tagged)[0] == {
        **{"left": "Prices", "expression": "soared", "right": ".", "head": "soared"},
        **{"family": "Up and down", "topic": "Economy", "kind": "metaphor", "vividness": 1.5},
        **{"score": 0.75, "id": "1", "meta.topic": "rent", "day": "2020-03-15", "document": 1},
        **{"start": 7, "end": 13},
    }
    assert [row["word"] for row in spacy_metaphor.rows(tagged, "words")] == ["soared", "fight"]
    counts = {"lang": "en", "words": 4, "metaphors": 1, "expressions": 1}
    assert spacy_metaphor.rows(tagged, "documents")[1] == {"id": "2", "document": 2, **counts}


def test_records_are_saved_read_and_reported(tagged):
    spacy_metaphor.write(iter(tagged), "out.xlsx")
    assert list(spacy_metaphor.read("out.xlsx")) == tagged
    spacy_metaphor.write_report(
        spacy_metaphor.read("out.xlsx", family="war"), "out.html", by="topic"
    )
    assert "beast" in Path("out.html").read_text("utf-8")


def test_docs_from_a_pipeline_of_ones_own(layered, tagged):
    docs = spacy.load(layered[1]).pipe([(POSTS[1], {"id": "a"})], as_tuples=True)
    (record,) = spacy_metaphor.from_docs(docs)
    assert record["id"] == "a" and record["metaphors"] == tagged[1]["metaphors"]
    assert record["expressions"] == tagged[1]["expressions"]


def test_no_text_is_dropped_in_silence(model, capsys):
    texts = ["It soared.", "La batalla de mi madre contra el cáncer es muy larga y no termina."]
    with pytest.raises(MetaphorError, match="Text 2: the text looks Spanish"):
        spacy_metaphor.tag(texts, model=model)
    assert len(spacy_metaphor.tag(texts, model=model, skip=True)) == 1
    assert "Left out: Text 2" in capsys.readouterr().err
    with pytest.raises(MetaphorError, match="Item 2 is nan"):
        spacy_metaphor.tag(["It soared.", float("nan")], model=model)
    with pytest.raises(MetaphorError, match="no expressions"):
        spacy_metaphor.rows(spacy_metaphor.tag("It soared.", model=model))
