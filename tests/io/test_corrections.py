import csv

import pytest
from openpyxl import load_workbook

import spacy_metaphor
from spacy_metaphor.errors import InputError
from spacy_metaphor.io.corrections import read_corrections
from spacy_metaphor.io.records import make_mark
from spacy_metaphor.schema import FAMILIES
from spacy_metaphor.tables import Sheet, write_table
from tests.marked import marked


def post(source, id, role, *phrases):
    record = marked(source, id, role=role)
    details = {"family": "War", "topic": "Illness", "kind": "metaphor", "vividness": 1.5}
    record["expressions"] = [
        make_mark(record["text"].index(text), text, 0.75, {"head": text.split()[-1]} | details)
        for text in phrases
    ]
    return record


@pytest.fixture
def records():
    return [
        post(
            "She [lost] her\n[battle], a long [road] for us.",
            "a",
            "carer",
            "lost her\nbattle",
            "road",
        ),
        post("We [fight] on in the dark.", "b", "patient", "fight"),
        post("Nothing to see.", "c", "patient"),
    ]


class Book:
    """A concordance as a person edits it, in either form."""

    def __init__(self, path):
        self.path = path
        if path.suffix == ".csv":
            with path.open(encoding="utf-8-sig", newline="") as file:
                self.sheets = {"": list(csv.DictReader(file))}
        else:
            self.sheets = {}
            for sheet in (s for s in load_workbook(path) if s.sheet_state == "visible"):
                header, *rows = sheet.values
                self.sheets[sheet.title] = [dict(zip(header, row, strict=True)) for row in rows]

    def rows(self, sheet):
        return self.sheets.get(sheet) or self.sheets[""]

    def row(self, **cells):
        return next(r for rows in self.sheets.values() for r in rows if cells.items() <= r.items())

    def rename(self, old, new):
        for row in (row for rows in self.sheets.values() for row in rows if old in row):
            row[new] = row.pop(old)

    def read(self):
        sheets = []
        for name, rows in self.sheets.items():
            header = list({key: None for row in rows for key in row})
            sheets.append(Sheet(name, header, [list(map(row.get, header)) for row in rows]))
        write_table(self.path, *sheets)
        return sorted(read_corrections(self.path), key=lambda each: each.record["id"])


@pytest.fixture(params=["csv", "xlsx"])
def book(request, tmp_path, records):
    spacy_metaphor.write(records, path := tmp_path / f"lines.{request.param}")
    return Book(path)


def texts(corrected, layer="expressions"):
    return [[mark["text"] for mark in each.record[layer]] for each in corrected]


def test_sorting_changes_nothing(book, records, capsys):
    for rows in book.sheets.values():
        rows.reverse()
    assert book.read() == [(record, record, []) for record in records]
    assert not capsys.readouterr().err


def test_predictions_and_changes_come_apart(book, records):
    book.row(expression="lost her battle").update(expression="her battle", topic="death")
    book.row(expression="road")["metaphor"] = "no"
    book.rows("Expressions").remove(book.row(expression="fight"))
    book.rows("Expressions").append(
        {"expression": "In the  dark", "document": 2, "family": "Night"}
    )
    first, second, _ = read = book.read()
    assert texts(read) == [["her\nbattle"], ["in the dark"], []]
    assert [each.predicted for each in read] == records and texts(read, "metaphors")[1] == ["fight"]
    changed, rejected = first.changes
    assert changed.before == records[0]["expressions"][0] and changed.after["topic"] == "Death"
    assert (rejected.before["text"], rejected.after) == ("road", None)
    added, deleted = second.changes
    assert (added.before, added.after["family"], added.after["score"]) == (None, "Night", 1.0)
    assert (deleted.before["text"], deleted.after) == ("fight", None)


def test_added_columns_come_back_with_their_lines(book):
    book.row(expression="road").update(code="hope", metaphor="no")
    book.row(word="fight")["Ana's note"] = "=worn"
    first, second, _ = read = book.read()
    assert first.changes[0].columns == {"code": "hope"}
    assert second.record["metaphors"][0]["columns"] == {"Ana's note": "=worn"}
    spacy_metaphor.write(records := [each.record for each in read], book.path)
    assert list(spacy_metaphor.read(book.path)) == records


@pytest.mark.parametrize("heading", ["metaphor?", "Metaphor (y/n)", " METAPHOR: "])
def test_a_heading_with_additions_is_still_ours(book, heading):
    book.row(word="road")["metaphor"] = "no"
    book.rename("metaphor", heading)
    assert texts(book.read(), "metaphors")[0] == ["lost", "battle"]


@pytest.mark.parametrize("book", ["xlsx"], indirect=True)
def test_a_name_that_is_ours_only_on_another_sheet(book):
    book.row(text="Nothing to see.").update({"topic": "none", "Score (1-5)": "2", "meta.id": "x"})
    book.row(word="fight")["kind"] = "worn"
    _, second, third = (each.record for each in book.read())
    assert third["meta"] == {"role": "patient", "topic": "none", "Score (1-5)": "2", "id": "x"}
    assert third["id"] == "c" and second["metaphors"][0]["columns"] == {"kind": "worn"}


@pytest.mark.parametrize("book", ["xlsx"], indirect=True)
def test_a_workbook_offers_every_family(book):
    sheets = load_workbook(book.path)
    rules = sheets["Expressions"].data_validations.dataValidation
    sheet, cells = next(r.formula1 for r in rules if str(r.sqref).startswith("F2")).split("!")
    assert tuple(cell.value for (cell,) in sheets[sheet][cells.replace("$", "")]) == FAMILIES


def test_a_group_is_changed_in_the_documents_own_row(book):
    book.row(text="We fight on in the dark.")["role"] = "nurse"
    assert book.read()[1].record["meta"] == {"role": "nurse"}


@pytest.mark.parametrize(
    "edit, message",
    [
        (lambda b: b.rename("metaphor", "¿metáfora?"), "no column metaphor.*¿metáfora?"),
        (lambda b: b.rename("topic", "tema"), "no column topic.*tema"),
        (lambda b: b.rename("word", "palabra"), "word"),
        (lambda b: b.rename("expression", "frase"), "expression"),
        (lambda b: b.row(word="road").update(Metaphor="no"), "two columns are called metaphor"),
        (lambda b: b.row(word="road").update(role="nurse"), "'nurse' here, but 'carer'"),
        (lambda b: b.row(word="road").update(id="b"), "id is 'b' here"),
        (lambda b: b.row(expression="road").update(vividness="high"), "not a number"),
        (lambda b: b.row(expression="road").update(vividness=1234), "from 1 to 3"),
        (lambda b: b.row(expression="road").update(expression="battle, a long road"), "overlaps"),
        (lambda b: b.row(text="Nothing to see.").update(predicted="{"), "predicted is damaged"),
        (lambda b: b.rows("Documents").pop(), "2 of its 3 documents"),
        (
            lambda b: b.rows("Concordance").append(b.row(word="road") | {"metaphor": "no"}),
            "also in",
        ),
    ],
)
def test_an_edit_that_cannot_be_applied_is_refused(book, edit, message):
    edit(book)
    with pytest.raises(InputError, match=message):
        book.read()


@pytest.mark.parametrize(
    "cells, note",
    [
        ({"metaphor": None}, "nothing under metaphor"),
        ({"correct?": "No"}, "only 'correct?' says no"),
        ({"metaphor?": "no"}, "only 'metaphor?' says no"),
        ({"metaphor": "no"}, "whose expression, in its own row, still counts: 1"),
    ],
)
def test_an_edit_without_effect_is_noted(book, cells, note, capsys):
    book.row(word="road").update(cells)
    book.read()
    assert note in capsys.readouterr().err


@pytest.mark.parametrize("book", ["xlsx"], indirect=True)
def test_copied_and_missing_sheets(book, capsys):
    book.sheets["Totals"] = [{"family": "War", "word": "fight", "count": 1}]
    book.sheets["Rejected"] = [book.sheets["Expressions"].pop()]
    assert texts(book.read())[1] == ["fight"]
    assert "sheet 'Rejected', which count unless they say no: 1" in capsys.readouterr().err
    del book.sheets["Rejected"]
    book.sheets["Concordance (2)"] = book.sheets["Concordance"][1:]
    with pytest.raises(InputError, match=r"\(2\)'.*also in sheet 'Concordance'"):
        book.read()
    del book.sheets["Concordance (2)"], book.sheets["Expressions"]
    with pytest.raises(InputError, match="no table has the column expression"):
        book.read()


def test_a_file_that_is_cut_short_anywhere_is_refused(tmp_path, records):
    spacy_metaphor.write(records, path := tmp_path / "lines.csv")
    whole = path.read_bytes().rstrip()
    ends = [i for i, byte in enumerate(whole) if byte == 10]
    for end in [*range(0, len(whole), 37), *ends, len(whole) - 2]:
        path.write_bytes(whole[:end])
        with pytest.raises(InputError):
            list(read_corrections(path))
