import openpyxl
import pytest

from spacy_metaphor.io.concordance import write_concordance
from spacy_metaphor.io.records import to_line
from tests.marked import expressed, marked

pytestmark = pytest.mark.usefixtures("no_wordnets")


@pytest.fixture
def records():
    texts = {
        "2020": ["I [fight] cancer [in] bed.", "We [fight] on today.", "No metaphor."],
        "2021": ["A long [road] of cancer. Prices [zoom].", "Our [road] home."],
    }
    role = "=SUM(A1)"
    return [marked(t, date=f"{year}-06-01", role=role) for year in texts for t in texts[year]]


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(records):
        (tmp_path / "tagged.jsonl").write_text("".join(map(to_line, records)), encoding="utf-8")
        return "tagged.jsonl"

    return write


def worksheet(path, name):
    sheet = openpyxl.load_workbook(path)[name]
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def column(rows, key, value, **where):
    return {row[key]: row[value] for row in rows if where.items() <= row.items()}


def test_the_page_comes_with_its_tables(cli, records, save, tmp_path):
    saved = save(records)
    result = cli("report", saved, f"./{saved}", "--by", "year", "--by", "family", "--by", "role")
    assert "Texts: 5. Words: 21. Metaphors: 6 (285.7 per" in result.out
    written = {path.name for path in tmp_path.iterdir()}
    assert written == {saved, "report.html", "report-tables.xlsx"}
    rates = worksheet("report-tables.xlsx", "Rates")
    assert column(rates, "group", "words", grouping="year") == {"2020": 11, "2021": 10}
    assert column(rates, "group", "content words: metaphors", grouping="role") == {"=SUM(A1)": 5}
    families = worksheet("report-tables.xlsx", "Families")
    late = column(families, "family", "per 1,000 words", group="2021")
    assert late == {"War": 0, "Journey": 200, "(unassigned)": 100}
    shares = column(families, "family", "% of content-word metaphors", grouping="overall")
    assert shares == {"War": 40, "Journey": 40, "(unassigned)": 20}


def test_lemmas_are_counted_together(cli, save):
    record = marked("We [fought] and [Fight] [in] [Waves].")
    for metaphor in record["metaphors"][:2]:
        metaphor["lemma"] = "fight"
    cli("report", save([record]), "-o", "only.xlsx")
    rows = worksheet("only.xlsx", "Words")
    counts = [(row["word"], row["kind"], row["metaphors"]) for row in rows]
    assert counts == [("fight", "content", 2), ("wave", "content", 1), ("in", "function", 1)]


def test_typed_family_names_are_counted_together(cli, save):
    cli("report", save([marked("[a:War] [b:war ] [c:WAR.] [d:None]")]), "-o", "t.xlsx")
    families = column(worksheet("t.xlsx", "Families"), "family", "metaphors")
    assert families == {"War": 3, "(unassigned)": 1}


def test_one_writers_habit_is_not_typical(cli, save):
    ours = ["[storm] " * 40, "[storm] [see]"] + ["a [battle] [see] [in] it"] * 8
    records = [marked(text, group="a") for text in ours]
    records += [marked("a [road] [see] by it and so on", group="b")] * 10
    cli("report", save(records), "--by", "group", "-o", "t.xlsx")
    typical = [(row["group"], row["word"]) for row in worksheet("t.xlsx", "Typical words")]
    assert typical == [("a", "battle"), ("b", "road")]


def test_expressions_are_counted_by_kind_and_vividness(cli, records, save):
    assert "these texts have none" in cli("report", save(records), "--kind", "simile").err
    saved = save([expressed("[a:Life:War:1.4] [b:Life:War:1.5] [like c:Life:Water:3:simile]")])
    assert "\n2 expressions" in cli("report", saved, "--vividness", 2, "--by", "topic").out
    assert "\n1 expression," in cli("report", saved, "--kind", "Simile").out
    assert "whose kind is simile" in worksheet("report-tables.xlsx", "Notes")[0]["note"]
    assert "searched for expressions" not in str(worksheet("report-tables.xlsx", "Notes"))
    cli("report", save([*records, expressed("[a:Life:War]")]))
    assert "searched for expressions" in worksheet("report-tables.xlsx", "Notes")[0]["note"]


def test_near_is_applied_and_stated(cli, records, save, tmp_path):
    assert "Words: 21. Metaphors: 3 " in cli("report", save(records), "--near", "Cancer").out
    assert "topic word are counted (Cancer)" in (tmp_path / "report.html").read_text("utf-8")
    assert "(Cancer)" in worksheet("report-tables.xlsx", "Notes")[0]["note"]


def test_editing_the_families(cli, records, save):
    cli("report", save(records), "--save-families", "mine.xlsx")
    book = openpyxl.load_workbook("mine.xlsx")
    assert (book.active["A2"].value, book.active["B2"].value) == ("zoom", None)
    book.active["B2"] = "Speed"
    book.save("mine.xlsx")
    assert "name is taken" in cli("report", save(records), "--save-families", "mine.xlsx").err
    cli("report", save(records), "--families", "mine.xlsx")
    words = column(worksheet("report-tables.xlsx", "Words"), "word", "family", kind="content")
    assert words == {"fight": "War", "road": "Journey", "zoom": "Speed"}


def test_a_corrected_concordance(cli, records, save, tmp_path):
    write_concordance(lambda: records, tmp_path / "lines.xlsx")
    book = openpyxl.load_workbook("lines.xlsx")
    header, first, second, third, *_ = book["Concordance"].rows
    names = [cell.value for cell in header]
    first[names.index("family")].value = "Boxing"
    second[names.index("metaphor")].value = third[names.index("metaphor")].value = "no"
    book.save("lines.xlsx")
    assert "Texts: 5. Words: 21. Metaphors: 4 " in cli("report", "lines.xlsx", "--by", "year").out
    families = worksheet("report-tables.xlsx", "Families")
    assert column(families, "family", "metaphors", group="2020") == {"Boxing": 1, "(unassigned)": 0}
    assert "also an input" in cli("report", "lines.xlsx", "-o", "lines.xlsx").err


@pytest.mark.parametrize(
    "args, message",
    [
        (["-o", "report.pdf"], "a report is a .html file"),
        (["missing.jsonl"], "missing.jsonl: No such file"),
        (["--by", "\x1b[2J"], "no column '\\x1b[2J'. The columns are: 'date', 'role'"),
        (["--save-families", "report-tables.xlsx"], "name is taken"),
    ],
)
def test_a_refusal_leaves_the_old_report(cli, records, save, tmp_path, args, message):
    (tmp_path / "report.html").write_text("old")
    result = cli("report", save(records), *args)
    assert result.code == 1 and message in result.err
    assert (tmp_path / "report.html").read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_an_empty_input_is_refused(cli, save):
    assert "no texts" in cli("report", save([])).err
