"""Workbooks, tables and JSON as other programs save them."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_metaphor import tables

FIRST, SECOND = "Prices soared and the café sank.", "We fight on for one more year."


def workbook(rows, edit=lambda sheet: None, change=lambda name, data: data):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        edit(sheet)
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(name, data)
    return changed.getvalue()


@pytest.mark.parametrize(
    "change",
    [
        lambda name, data: data.replace(
            b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
        ).replace(b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml"),
        lambda name, data: None if "styles" in name else data.replace(b"<c ", b'<c s="7" '),
        lambda name, data: b"" if "styles" in name else data.replace(b"<c ", b'<c s="7" '),
        lambda name, data: data.replace(b"<fill>", b"<fill/><fill>"),
        lambda name, data: data.replace(b" r=", b" x="),
    ],
    ids=["strict", "no styles", "empty styles", "odd styles", "no addresses"],
)
def test_any_programs_workbook_is_read(read, change):
    found = read("t.xlsx", workbook([["id", "text"], [1, FIRST], [2, SECOND]], change=change))
    assert (found.texts, found.meta) == ([FIRST, SECOND], [{"id": "1"}, {"id": "2"}])


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["_x000D_", "_x005F", "\r", "é", "😊", "<&", "\x07", " "])))
def test_a_cell_is_unescaped_once(read, pieces):
    text = f"a{''.join(f'{piece}.' for piece in pieces)}"
    assert read("t.xlsx", workbook([["text"], [text]])).texts == [text]


def test_merged_cells_share_their_value_but_a_text_counts_once(read):
    def merge(sheet):
        for cells in ("A1:D1", "A3:A5", "B3:C3", "D4:D5"):
            sheet.merge_range(cells, "")

    rows = [["Our survey"], ["role", "ward", "site", "text"], ["carer", "none", None, FIRST]]
    found = read("t.xlsx", workbook([*rows, [None, "1", "2", SECOND], [None, "3", "4"]], merge))
    assert found.texts == [FIRST, SECOND] and "share a merged text" in found.notes
    assert [list(meta.values()) for meta in found.meta] == [
        ["carer", "none", "none"],
        ["carer", "1", "2"],
    ]


def test_hidden_rows_and_columns_are_left_out_unless_named(read, tmp_path):
    def hide(sheet):
        sheet.set_column("A:B", options={"hidden": True})
        sheet.set_row(2, options={"hidden": True})

    rows = [["name", "remark", "text"], ["Jane", SECOND, FIRST], ["Ana", "", "Withdrawn"]]
    found = read("t.xlsx", content := workbook(rows, hide))
    assert (found.texts, found.meta) == ([FIRST], [{}])
    assert "'name', 'remark'" in found.notes and "rows are not read: 1" in found.notes
    found = read("t.xlsx", content, text_column="Remark", columns=["NAME"])
    assert (found.texts, found.meta) == ([SECOND], [{"name": "Jane", "text": FIRST}])
    # A filter on a sheet of corrections must not undo them.
    (path := tmp_path / "t.xlsx").write_bytes(content)
    assert [row["name"] for _, row in tables.read_records(path, ["name"])] == ["Jane", "Ana"]


def test_an_error_is_not_text(read):
    def fail(sheet):
        sheet.write_formula("B2", "=-tired", value="#NAME?")
        sheet.write_formula("A3", "=NA()", value="#N/A")

    saved = f"role,text\n,#¿NOMBRE?\n#N/A,{FIRST}\n,#HELP!"
    rows = [["role", "text"], [], [None, FIRST], [None, "#HELP!"]]
    for found in read("t.xlsx", workbook(rows, fail)), read("t.csv", saved):
        assert (found.texts, found.meta[0]) == ([FIRST, "#HELP!"], {"role": ""})
        assert " 2: the text is the error #" in found.problems and "'role'" in found.notes


def test_a_stray_cell_in_the_far_corner_costs_one_row(tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_bytes(workbook([["text"], [FIRST]], lambda sheet: sheet.write("XFD1048576", "x")))
    sizes = [(number, len(row)) for number, row in tables.read_rows(path)]
    assert sizes == [(1, 1), (2, 1), (1_048_576, 16_384)]


@pytest.mark.parametrize(
    "top",
    [
        'ResponseId,Q1\nResponse ID,How was it for you?\n"{""ImportId"":""_recordId""}",x\n',
        'V1,Q1\nNumber,How was it for you?\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\n',
        "ResponseId,Q1\nResponse ID,How was it for you?\n",
        "Respondent ID,Tell us all about the last year\n,Open-Ended Response\n",
    ],
)
def test_a_surveys_header_rows_are_not_answers(read, top):
    found = read("t.csv", f"{top}R_1,{FIRST}\nR_2,{SECOND}\n")
    assert (found.texts, found.problems) == ([FIRST, SECOND], "")


def test_headers_units_and_totals_are_not_texts(read):
    found = read("t.csv", f"age,text\n(years),\n1,{FIRST}\nage,text\n2,{SECOND}\n3,\nTotal,")
    assert found.texts == [FIRST, SECOND, ""] and "totals or units are not read: 2" in found.notes


POSTS = [{"id": 1, "body": FIRST}, {"id": 2, "body": SECOND}]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "value",
    [
        {"name": "Our group of carers and friends", "people": [{"name": "Ana"}], "posts": POSTS},
        {"data": {"count": 2, "items": POSTS}},
        {"data": POSTS},
        [{"tweet": post} for post in POSTS],
        [FIRST, SECOND],
        {"messages": [{"text": [FIRST[:7], {"text": FIRST[7:]}]}, {"text": SECOND}]},
    ],
)
def test_the_list_of_texts_is_found(read, value, indent):
    content = json.dumps(value, indent=indent)
    for saved in content, f"```json\n// Exported\n{content[:-1]},{content[-1]}\n```":
        found = read("t.json", saved)
        assert (found.texts, found.problems) == ([FIRST, SECOND], "")


def test_an_object_may_be_the_text_or_be_ambiguous(read):
    assert read("t.json", json.dumps({"text": FIRST, "tags": [{"text": "a"}]})).texts == [FIRST]
    assert read("t.json", json.dumps({"body": FIRST, "replies": POSTS})).texts == [FIRST]
    assert "'a', 'b' all hold" in read("t.json", json.dumps({"a": POSTS, "b": POSTS})).problems


@pytest.mark.parametrize(
    "tweet",
    [
        {"text": "Prices soared and the…", "extended_tweet": {"full_text": FIRST}},
        {"text": "Prices soared and th… https://t.co/x", "note_tweet": {"text": FIRST}},
        {"text": "RT @ana: Prices soared…", "retweeted_status": {"full_text": FIRST}},
        {"text": "Prices soared", "full_text": FIRST},
        {"full_text": FIRST},
    ],
)
def test_a_text_that_was_cut_short_gives_way_to_the_whole(read, tweet):
    other = {"text": "Well…", "quoted_status": {"full_text": SECOND}}
    found = read("t.jsonl", f"{json.dumps(other)}\n{json.dumps(tweet)}")
    assert found.texts == ["Well…", FIRST] and "cut short" in found.notes


def test_the_longest_copy_counts_and_a_name_is_no_copy(read):
    inner = {"text": f"{FIRST[:20]}…", "extended_tweet": {"full_text": FIRST}}
    tweets = [{"text": f"RT @a: {FIRST[:16]}…", "retweeted_status": inner}]
    tweets += [{"text": "No...", "name": "Norma Ruiz"}]
    assert read("t.json", json.dumps(tweets)).texts == [FIRST, "No..."]


def test_a_listing_of_wrapped_objects(read):
    posts = [{"kind": "t1", "data": {"body": text}} for text in (FIRST, SECOND)]
    listing = {"kind": "Listing", "data": {"after": None, "children": posts}}
    assert read("t.json", json.dumps(listing)).texts == [FIRST, SECOND]


def test_a_table_has_whole_texts_too_unless_its_column_is_named(read):
    content = f"text,Full Text\nPrices soared...,{FIRST}\n{SECOND},"
    assert read("t.csv", content).texts == [FIRST, SECOND]
    assert read("t.csv", content, text_column="text").texts[0] == "Prices soared..."


@pytest.mark.parametrize("wrong", ["cp1252", "latin-1", "mac-roman"])
def test_garbled_text_is_repaired(read, wrong):
    text = "Ya veo la luz al final del túnel… después de un año."
    content = f"\ufeffaño,texto\nmédica,{text}\nSÃO PAULO,Le château âgé"
    found = read("t.csv", content.encode().decode(wrong))
    assert (found.texts[0], found.meta[0]) == (text, {"año": "médica"}) and "garbled" in found.notes
    found = read("t.csv", content)
    assert (found.texts[1], found.meta[1], found.notes) == (
        "Le château âgé",
        {"año": "SÃO PAULO"},
        "",
    )


def test_a_file_may_mix_two_encodings(read):
    assert read("t.txt", "El túnel\n".encode() + "Un año".encode("cp1252")).texts == [
        "El túnel\nUn año"
    ]


def test_the_first_releases_outputs_are_not_more_text(read, tmp_path):
    released = Path(__file__).parents[1] / "released" / "0.1.0"
    for path in released.glob("*.*"):
        if path.is_file():
            shutil.copy(path, tmp_path)
    policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-x'"
    page = f'<meta http-equiv="Content-Security-Policy" content="{policy}"><p>{FIRST}'
    (tmp_path / "report.html").write_text(page, "utf-8")
    found = read(tmp_path)
    assert found.texts == read(released / "posts.csv").texts and not found.problems
    assert found.notes.count("from spacy-metaphor") == 7


def test_a_text_whose_accents_are_lost_is_left_out(read):
    found = read("t.txt", "El t\ufffdnel, un a\ufffd\ufffdo\nOne sl\ufffdp", lines=True)
    assert found.texts == ["One sl\ufffdp"] and "line 1: a wrong encoding" in found.problems
