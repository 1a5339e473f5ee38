import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from spacy_metaphor import tables
from spacy_metaphor.tables import Sheet, write_table

RISKY = ["=SUM(A1)", "+1+1", "-a", "@cmd", " =1", "\t1", "{=A1}", "<r>x</r>", "http://a.b", "007"]


def test_text_stays_text_in_a_workbook(tmp_path):
    write_table(path := tmp_path / "t.xlsx", Sheet("a/b", RISKY, [RISKY, [1.5, True, None]]))
    header, risky, typed = load_workbook(path).active.rows
    assert [(cell.value, cell.data_type) for cell in header + risky] == [
        (t, "s") for t in RISKY * 2
    ]
    assert [cell.value for cell in typed[:3]] == [1.5, True, None]


def test_text_stays_text_in_csv(tmp_path):
    write_table(path := tmp_path / "t.csv", Sheet("", RISKY, [RISKY, ["-5", -5]]))
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, risky, numbers = csv.reader(file)
    assert header == risky == ["'" + cell for cell in RISKY[:6]] + RISKY[6:]
    assert numbers == ["-5", "-5"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@given(st.lists(st.text("='-5 \t\r\n\0\x1b\",;é😊_x0D", max_size=9), min_size=1, max_size=4))
def test_cells_come_back(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.getbasetemp() / f"cells{suffix}"
    write_table(path, Sheet("t", ["n", "text"], enumerate(texts)))
    read = [row["text"] for _, row in tables.read_records(path, ["n", "text"])]
    assert (list(map(tables.unguard, read)) if suffix == ".csv" else read) == texts


def test_rows_go_on_to_another_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(tables.writing, "MAX_SHEET_ROWS", 3)
    rows = Sheet("Rows", ["n"], ([n] for n in range(5)))
    write_table(path := tmp_path / "t.xlsx", rows, Sheet("Other", ["m"], [["x" * 40_000]]))
    book = load_workbook(path)
    assert book.sheetnames == ["Rows", "Rows 2", "Rows 3", "Other"]
    assert [row["n"] for _, row in tables.read_records(path, ["n"])] == list("01234")
    assert "cut" in book["Other"]["A2"].value


def test_a_failure_leaves_the_old_file(tmp_path):
    (path := tmp_path / "t.csv").write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_table(path, Sheet("", ["n"], ([1 / n] for n in (1, 0))))
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
