import zipfile
from datetime import datetime

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor import tables
from spacy_metaphor.errors import InputError


def saved(folder, content, name="t.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def cells(path, **options):
    return [row for _, row in tables.read_rows(path, **options)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["€", "a£b", "¿Qué año?\n", "plain " * 9000 + "señal…", ""])
def test_encodings(tmp_path, encoding, text):
    assert tables.read_text(saved(tmp_path, text.encode(encoding))) == text


@given(st.integers(500, 1030), st.text("é😊表a", min_size=1), st.sampled_from(["utf-8", "utf-16"]))
def test_a_character_may_straddle_any_byte(offset, text, encoding):
    text = "x" * offset + text
    assert tables.decode_text(text.encode(encoding), "test") == text


@pytest.mark.parametrize("data", [bytes(range(11, 256)), "Some text".encode("utf-16-le")])
def test_other_bytes_are_refused(tmp_path, data):
    with pytest.raises(InputError, match="save it again as UTF-8"):
        tables.read_text(saved(tmp_path, data))


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n007,"Up, up\nand away"\n',
        'id;text\r\n\r\n007;"Up, up\nand away"\r\n;\r\n',
        'id\ttext\r007\t"Up, up\nand away"',
        '```csv\nid,text\n007,"Up, up\nand away"\n```\n',
        'sep=;\nid;text\n007;"Up, up\nand away"\n',
        'id, text\n007, "Up, up\nand away"\n',
        'Posts, 2020\n\n ID ,TEXT,\n007,"Up, up\nand away",\n',
    ],
)
def test_dialects(tmp_path, content):
    ((_, record),) = tables.read_records(saved(tmp_path, content), ["id", "text"])
    assert (record["id"], record["text"]) == ("007", "Up, up\nand away")


def test_one_column_keeps_its_commas(tmp_path):
    lines = ["post", "Up, up and away", "Down, down we go", '"Yes" she said, twice']
    assert cells(saved(tmp_path, "\n".join(lines))) == [[line] for line in lines]


def test_quotes_can_be_text(tmp_path):
    path = saved(tmp_path, '"\tO\nup\tB\n"\tO\n')
    assert cells(path, quoted=False) == [['"', "O"], ["up", "B"], ['"', "O"]]


def test_a_stray_quote_costs_one_row(tmp_path):
    with tables.open_tables(saved(tmp_path, 'id,text\n1,"open\n2,b\n3,"c, d"\n4,e\n')) as (table,):
        header, error, *rest = table.rows
    assert error.place == "line 2"
    assert rest == [(3, ["2", "b"]), (4, ["3", "c, d"]), (5, ["4", "e"])]


def test_a_ragged_row_is_named(tmp_path):
    with pytest.raises(InputError, match="line 3: 3 cells under 2 columns"):
        list(tables.read_records(saved(tmp_path, "a,b\n1,2\n1,2,3\n"), ["a"]))


def test_workbook_cells_read_as_shown(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.XLSX") as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet()
        sheet.write(2, 0, 7, book.add_format({"num_format": "000"}))
        sheet.write(2, 1, datetime(2020, 3, 1), book.add_format({"num_format": "dd/mm/yy"}))
        sheet.write_row(2, 2, [2020.0, 1.5, True, "a\r\nb"])
        sheet.write_formula(2, 6, '="x"&"y"', value="xy")
    expected = ["007", "2020-03-01", "2020", "1.5", "TRUE", "a\r\nb", "xy"]
    assert list(tables.read_rows(path)) == [(3, expected)]


def test_a_formula_that_was_never_calculated_is_kept(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["=SUM(A1) soared"])
    book.save(path := tmp_path / "t.xlsx")
    assert cells(path) == [["=SUM(A1) soared"]]


def test_bad_workbooks_are_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="damaged, has a password"):
        cells(saved(tmp_path, "a,b", "t.xlsx"))
    with zipfile.ZipFile(path := tmp_path / "z.xlsx", "w") as archive:
        archive.writestr("other", "x" * 100)
    with pytest.raises(InputError, match="is not a workbook"):
        cells(path)
    tables.write_table(path, tables.Sheet("Posts", ["text"], []))
    monkeypatch.setattr(tables.workbooks, "MAX_SHEET_BYTES", 99)
    with pytest.raises(InputError, match="unpacks to over"):
        cells(path)
