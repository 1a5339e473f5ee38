import csv
import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from spacy.tokens import DocBin

from spacy_metaphor import schema
from spacy_metaphor.errors import InputError
from spacy_metaphor.io import docbin
from spacy_metaphor.io.concordance import write_concordance
from spacy_metaphor.io.records import to_line, to_record
from spacy_metaphor.io.saved import read_output

NLP = spacy.blank("en")
FLY = {"id": "fly-1", "definition": "move through the air", "lang": "en"}
RISE = {"id": "rise-2", "definition": "go up [fast]", "lang": "en"}


def tagged(text):
    doc = NLP(text)
    schema.set_labels(doc, [token.text in ("soared", "fight") for token in doc])
    for (token,) in doc.spans["metaphor"]:
        token.lemma_, token.pos_, token._.metaphor_score = token.text[:4], "VERB", 0.87654
        token._.basic_sense = FLY if token.text == "soared" else RISE
        token._.contextual_sense = RISE
    return doc


@pytest.fixture
def docs():
    texts = ["=Prices 😊 soared.\r\nWe fight on, and on.", "No such word here.", ""]
    return [tagged(text) for text in [*texts, "Calm words. " * 1500 + "It soared."]]


@pytest.fixture
def records(docs):
    records = [to_record(doc, "007", {"year": "2020", "score": "=A1"}) for doc in docs]
    records[0]["metaphors"][0]["family"] = "motion"
    return records


def test_a_record(records):
    soared, fight = records[0]["metaphors"]
    assert (records[0]["lang"], records[0]["words"]) == ("en", 7)
    assert soared == {
        **{"start": 10, "end": 16, "text": "soared", "score": 0.8765, "lemma": "soar"},
        **{"pos": "VERB", "basic_sense": FLY, "contextual_sense": RISE, "contrast": True},
        "family": "motion",
    }
    assert fight["contrast"] is False


@pytest.mark.parametrize("suffix", [".jsonl", ".spacy", ".csv", ".xlsx"])
def test_saved_output_gives_the_same_records(tmp_path, docs, records, suffix):
    path = tmp_path / f"out{suffix}"
    records[0]["near"] = "prices"
    if suffix == ".jsonl":
        path.write_text("".join(map(to_line, records)), encoding="utf-8")
    elif suffix == ".spacy":
        del records[0]["metaphors"][0]["family"]
        docbin.write_docbin(records, map(docbin.pack, [docs[:1], [], docs[1:]]), path)
    else:
        write_concordance(lambda: records, path)
    assert list(read_output(path)) == records


@given(
    st.lists(
        st.lists(st.sampled_from([*"'=- \r\n\",;😊\0", " soared ", "ñ"])).map("".join), min_size=1
    )
)
def test_any_text_survives_a_concordance(tmp_path_factory, texts):
    records = [to_record(tagged(text), text) for text in texts]
    write_concordance(lambda: records, path := tmp_path_factory.getbasetemp() / "any.csv")
    assert list(read_output(path)) == records


def edited(tmp_path, records, change):
    write_concordance(lambda: records, path := tmp_path / "out.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", encoding="utf-16", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(change(rows))
    return sorted(read_output(path), key=lambda record: record["words"])


def test_corrections_keep_the_word_counts(tmp_path, records):
    def correct(rows):
        rows[0]["score"], rows[1]["metaphor"] = "0,5", "No"
        del rows[2]
        return [{"document": 1, "word": "on", "left": "and"}, *reversed(rows)]

    read = edited(tmp_path, records, correct)
    assert [record["words"] for record in read] == [0, 4, 7, 3002]
    found = [[(m["text"], m["start"], m["score"]) for m in r["metaphors"]] for r in read]
    assert found == [[], [], [("soared", 10, 0.5), ("on", 36, 1.0)], []]


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda rows: [row for row in rows if row["word"]], "cut short"),
        (lambda rows: rows[:-1], "document 4 has lost a row"),
        (lambda rows: [*rows, rows[3]], "document 1 is there twice"),
        (lambda rows: [{"document": 1, "word": "on"}, *rows], "line 2: 'on'.*several times"),
        (lambda rows: [{"document": 2, "word": "on"}, *rows], "line 2: 'on'.*no such word"),
        (lambda rows: [rows[0] | {"metaphor": "maybe"}, *rows], "line 2.*write yes or no"),
    ],
)
def test_a_doubtful_correction_is_named(tmp_path, records, change, message):
    with pytest.raises(InputError, match=message):
        edited(tmp_path, records, change)


def test_a_workbook_has_one_row_for_each_metaphor(tmp_path, records):
    write_concordance(lambda: records, path := tmp_path / "out.xlsx")
    header, *rows = load_workbook(path)["Concordance"].values
    assert [row[:3] for row in rows[:1]] == [("=Prices 😊", "soared", ". We fight on, and on.")]
    assert len(rows) == 3 and {"year", "meta.score"} < set(header)


def test_a_plain_docbin_is_read_by_its_spans(tmp_path, docs):
    DocBin(docs=docs[:1]).to_disk(path := tmp_path / "plain.spacy")
    assert [m["text"] for m in next(read_output(path))["metaphors"]] == ["soared", "fight"]
    DocBin(docs=[NLP("Not tagged")]).to_disk(path)
    with pytest.raises(InputError, match="has not been tagged"):
        list(read_output(path))


@pytest.mark.parametrize(
    "change, message",
    [({"format": 2}, "upgrade"), ({"text": "Other"}, "offsets"), ({"words": None}, "no words")],
)
def test_other_json_is_refused(tmp_path, records, change, message):
    (path := tmp_path / "out.jsonl").write_text(json.dumps(records[0] | change))
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        list(read_output(path))


def places(value):
    """Each container in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list) and key not in ("meta", "settings"):
            yield from places(value[key])


def test_every_wrong_type_is_named(tmp_path, records):
    record = records[0] | {"near": "a", "topic": "Economy", "family": "War"}
    record["provenance"] = {"version": "1", "model": "a", "checksum": "0", "settings": {}}
    expression = {"start": 10, "end": 16, "text": "soared", "head": "soared", "vividness": 1.5}
    record["expressions"] = [expression | {"family": "War", "columns": {"note": "worn"}}]
    for container, key in list(places(record)):
        right = container[key]
        for wrong in [7, "seven", [7], {"id": 7}, True]:
            numbers = type(wrong) is int and (isinstance(right, float) or key == "id")
            if type(wrong) is not type(right) and not numbers:
                container[key] = wrong
                (path := tmp_path / "out.jsonl").write_text(json.dumps(record))
                with pytest.raises(InputError, match="out.jsonl, line 1: "):
                    list(read_output(path))
        container[key] = right
    record["metaphors"][0]["family"] = 7
    path.write_text(json.dumps(record))
    with pytest.raises(
        InputError, match="the family of item 1 of metaphors is 7, which is not text"
    ):
        list(read_output(path))
