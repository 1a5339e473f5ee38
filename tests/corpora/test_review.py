import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor import MetaphorError, schema
from spacy_metaphor.corpora.review import read_review, write_review
from spacy_metaphor.corpora.selection import choose_sentences
from spacy_metaphor.tables import Sheet, read_rows, unguard, write_table


def scored(nlp, text, **scores):
    doc = nlp.make_doc(text)
    schema.set_column(doc, schema.SCORE, [scores.get(t.text, 0.01) for t in doc])
    return doc


def labelled(docs):
    return [(t.text, t._.is_metaphor) for d in docs for t in d if t._.is_metaphor is not None]


def test_prefers_uncertain_and_varied_sentences(nlp):
    texts = ["Cats sleep.", "Prices soar.", "Prices soar.", "Rents soar.", "Hopes fade."]
    docs = [scored(nlp, text, soar=0.5, fade=0.45) for text in texts]
    assert [s.text for s in choose_sentences(docs, 2, 0.5)] == ["Prices soar.", "Hopes fade."]
    assert len(choose_sentences(docs, 99, 0.5)) == 4


def test_a_corrected_workbook_comes_back(nlp, tmp_path):
    doc = scored(nlp, "=Rents soar\nin the town.", soar=0.6, **{"in": 0.4})
    write_review([doc], path := tmp_path / "review.xlsx", 5, 0.5)
    book = openpyxl.load_workbook(path)
    rows = {row[1].value: row for row in book.active.iter_rows(min_row=2)}
    assert [(word, row[3].value) for word, row in rows.items()][-3:] == [
        ("soar", "yes"),
        ("in", "no"),
        ("town", "no"),
    ]
    rows["soar"][4].value, rows["town"][4].value = "Sí ", 0
    book.save(path)
    assert labelled(read_review(path, nlp.vocab)) == [("soar", True), ("town", False)]

    rows["in"][4].value = "maybe"
    book.save(path)
    with pytest.raises(MetaphorError, match=r"review.xlsx, row \d: .*'maybe'"):
        list(read_review(path, nlp.vocab))


@given(st.lists(st.sampled_from([*"=+'\",;.\t\n  ", "año", "soar", "007", "😀"]), max_size=25))
def test_any_text_survives_a_sorted_csv(nlp, tmp_path_factory, parts):
    path = tmp_path_factory.getbasetemp() / "review.csv"
    write_review([scored(nlp, "Go " + "".join(parts))], path, 9, 0.5)
    header, *rows = ([unguard(cell) for cell in row] for _, row in read_rows(path))
    write_table(path, Sheet("Review", header, [[*r[:4], "yes", *r[5:]] for r in rows[::-1]]))
    assert sorted(labelled(read_review(path, nlp.vocab))) == sorted((r[1], True) for r in rows)
