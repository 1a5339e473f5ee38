"""One record of decisions: sheets and the page write to it; reports and `adapt` read it."""

import shutil
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

import spacy_metaphor
from spacy_metaphor import schema
from spacy_metaphor.cli._decisions import decided_docs, open_intake
from spacy_metaphor.decisions.gold import gold_docs
from spacy_metaphor.decisions.log import Decision, Log, TextKeys
from spacy_metaphor.decisions.passages import passage_edges
from tests.marked import expressed

pytestmark = pytest.mark.usefixtures("no_wordnets")

OLD = "Good luck [on:Life:Other] your journey. We [fight:Illness:War] "
OLD += "and [sink:Emotion:Water] in debt."
NEW = "Good luck [on your *journey:Life:Journey]. We [fight:Illness:War] "
NEW += "[and *sink:Life:Water] in debt."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spacy_metaphor.write([expressed(OLD, "a"), expressed("No more.", "b")], "tagged.jsonl")


@pytest.fixture
def counted(cli):
    """The number of expressions for each topic and family in a report."""

    def run(*args):
        result = cli("report", *args, "-o", "t.xlsx")
        assert result.code == 0, result.err
        rows = list(load_workbook("t.xlsx")["Expressions"].values)[1:]
        return {f"{row[3]} as {row[4]}": row[5] for row in rows if "(any)" not in row[3:5]}

    return run


def decide(*decisions, path="decisions.sqlite", coder="Ana"):
    """Each is some words of the text, a verdict, and perhaps values."""
    text = expressed(OLD)["text"]
    with Log(Path(path)).writing() as new:
        for words, verdict, *values in decisions:
            start, key = text.index(words), TextKeys().next(text)
            place = start, start + len(words)
            new.append(
                Decision(key, "expressions", *place, verdict, dict(*values), words, coder=coder)
            )


def edit(name, changes):
    """Set cells of a concordance's rows of expressions, adding the columns that it lacks."""
    book = load_workbook(name)
    sheet = next(s for s in book if "expression" in next(s.values))
    for words, cells in changes.items():
        row = next(n for n, values in enumerate(sheet.values, 1) if words in values[:3])
        for column, value in cells.items():
            header = list(next(sheet.values))
            number = header.index(column) + 1 if column in header else len(header) + 1
            sheet.cell(1, number, column), sheet.cell(row, number, value)
    book.save(name)


def test_decisions_survive_a_new_model_and_new_ids(counted):
    decide(
        ("on", "rejected"),
        ("fight", "rejected"),
        ("sink", "accepted", {"topic": "Economy", "family": "Water"}),
        ("debt", "accepted", {"topic": "Life", "family": "Money"}),
    )
    assert counted("tagged.jsonl") == {"Economy as Water": 1, "Life as Money": 1}
    spacy_metaphor.write([expressed("Other."), expressed(NEW, "renamed")], "again.jsonl")
    assert counted("again.jsonl") == {
        "Economy as Water": 1,
        "Life as Money": 1,
        "Life as Journey": 1,
    }
    assert counted("again.jsonl", "--topic", "Life") == {"Life as Money": 1, "Life as Journey": 1}
    assert counted("again.jsonl", "--near", "luck") == {"Life as Journey": 1}
    assert len(counted("again.jsonl", "--decisions", "none.sqlite")) == 3


def test_a_checked_passage_holds_only_what_was_accepted(counted):
    whole = expressed(OLD)["text"]
    decide(("sink", "accepted"))
    decide((whole, "checked"), ("fight", "accepted", {"family": "Sport and games"}))
    spacy_metaphor.write([expressed(NEW)], "again.jsonl")
    assert counted("again.jsonl") == {"Illness as Sport and games": 1}


def test_a_corrected_concordance_writes_to_the_record(cli, counted):
    spacy_metaphor.write(spacy_metaphor.read("tagged.jsonl"), "lines.xlsx")
    shutil.copy("lines.xlsx", "copy.xlsx")
    assert len(counted("lines.xlsx")) == 3 and not Path("decisions.sqlite").exists()
    edit(
        "lines.xlsx",
        {"on": {"metaphor": "no"}, "sink": {"topic": "economy"}, "fight": {"stance": "brave"}},
    )
    corrected = {"Illness as War": 1, "Economy as Water": 1}
    assert counted("lines.xlsx", "--coder", "Ben") == counted("tagged.jsonl") == corrected
    assert counted("lines.xlsx", "tagged.jsonl") == corrected and len(counted("copy.xlsx")) == 3
    log = Log(Path("decisions.sqlite"))
    assert [(d.coder, d.source) for d in log.since(0)] == [("Ben", "lines.xlsx")] * 3
    cli("report", "tagged.jsonl")
    assert '"column:stance":"brave"' in Path("report.html").read_text("utf-8")

    # The page has the last word, however often the sheet is read. A sheet can take back its own.
    decide(("sink", "rejected"))
    edit("lines.xlsx", {"on": {"metaphor": "yes"}})
    assert (
        counted("lines.xlsx")
        == counted("tagged.jsonl")
        == {"Illness as War": 1, "Life as Other": 1}
    )
    edit("lines.xlsx", {"fight": {"metaphor": "no"}})
    counted("lines.xlsx")
    spacy_metaphor.write(spacy_metaphor.read("tagged.jsonl", decisions=False), "lines.xlsx")
    assert counted("lines.xlsx") == {"Life as Other": 1}


def test_python_reads_the_decisions_too(cli):
    money = {"topic": "Life", "family": "Money", "note": "new"}
    decide(("on", "rejected"), ("debt", "accepted", money))
    rows = spacy_metaphor.rows(spacy_metaphor.read("tagged.jsonl", topic="Life"))
    assert [(row["expression"], row["score"], row["note"]) for row in rows] == [("debt", 1, "new")]
    untouched = next(spacy_metaphor.read("tagged.jsonl", decisions=False))
    assert untouched["expressions"] == expressed(OLD)["expressions"]
    spacy_metaphor.write(spacy_metaphor.read("tagged.jsonl"), "decided.jsonl")
    cli("report", "decided.jsonl")
    page = Path("report.html").read_text("utf-8")
    assert "decisions in them" in page and "0 of the 0 passages" in page


def test_a_note_leaves_the_verdict(counted):
    decide(("on", "rejected"), ("on", "open", {"note": "why?"}))
    assert len(counted("tagged.jsonl")) == 2


def test_a_sheet_whose_line_breaks_were_changed_still_corrects_its_text(counted, monkeypatch):
    monkeypatch.setattr("spacy_metaphor.report.index.PART_CHARS", 500)
    source = "".join(f"A [road:T{n}:Journey], or line {n}.\r\n\r\n\r\n" for n in range(40))
    spacy_metaphor.write([expressed(source)], "tagged.jsonl")
    spacy_metaphor.write([expressed(source.replace("\r", ""))], "lines.xlsx")
    book = load_workbook("lines.xlsx")
    book["Expressions"]["D37"] = "no"
    book.save("lines.xlsx")
    expected = {f"T{n} as Journey": 1 for n in range(40) if n != 35}
    assert counted("tagged.jsonl", "lines.xlsx") == counted("tagged.jsonl") == expected


def test_the_first_releases_sheets_write_to_the_record(cli):
    shutil.copytree(Path(__file__).parents[1] / "released/0.1.0", ".", dirs_exist_ok=True)
    book = load_workbook("concordance.xlsx")
    book["Concordance"]["D2"] = "no"
    book.save("concordance.xlsx")
    assert "Metaphors: 4 " in cli("report", "concordance.xlsx").out
    book = load_workbook("review.xlsx")
    for row in book.active.iter_rows(min_row=2):
        row[4].value = {"fight": "no", "Prices": "yes"}.get(row[1].value)
    book.save("review.xlsx")
    assert "name the tagged file as well" in cli("report", "review.xlsx").err
    cli("report", "tagged.jsonl", "-o", "t.xlsx")
    words = {row[0]: row[3] for row in list(load_workbook("t.xlsx")["Words"].values)[1:]}
    assert words == {"sink": 2, "attack": 1, "price": 1}


def test_another_coders_record_is_merged_once(counted):
    decide(("on", "rejected"), path="ben.sqlite", coder="Ben")
    for _ in range(2):
        assert len(counted("tagged.jsonl", "ben.sqlite")) == 2
    assert [d.coder for d in Log(Path("decisions.sqlite")).since(0)] == ["Ben"]


def test_a_damaged_record_is_named_and_left_alone(cli):
    Path("decisions.sqlite").write_text("not a database " * 100)
    assert "decisions.sqlite: the record of decisions cannot" in cli("report", "tagged.jsonl").err
    assert Path("decisions.sqlite").read_text().startswith("not a")


def inside(doc):
    return dict(zip(map(str, doc), schema.get_column(doc, schema.INSIDE), strict=True))


def test_what_adapt_learns():
    def docs():
        return list(gold_docs(spacy_metaphor.read("tagged.jsonl"), Log(Path("decisions.sqlite"))))

    decide(("sink", "open", {"note": "unsure"}))
    assert docs() == []
    decide(("on", "rejected"), ("your journey", "accepted", {"family": "Mine", "head": "journey"}))
    (doc,) = docs()
    judged = {word: label for word, label in inside(doc).items() if label is not None}
    assert judged == {"on": False, "your": True, "journey": True}
    values = {"text": "your journey", "head": "journey", "family": "Mine"}
    assert schema.get_expressions(doc) == [{"start": 13, "end": 25, **values}]
    assert schema.get_meta(doc)["fragment"] == "a" and doc[0]._.is_metaphor is None

    decide((doc.text, "checked"), ("fight", "accepted", {"topic": "Illness"}))
    (doc,) = docs()
    assert [word for word, label in inside(doc).items() if label is not False] == ["fight"]


def test_corrections_alone_come_with_what_was_left_standing():
    spacy_metaphor.write([expressed(OLD, str(n)) for n in range(31)], "many.jsonl")
    spacy_metaphor.write(spacy_metaphor.read("many.jsonl"), "many.xlsx")
    book = load_workbook("many.xlsx")
    for row in book["Expressions"].iter_rows(min_row=2, max_row=91):
        row[3].value = "no" if row[1].value == "on" else "yes"
    book.save("many.xlsx")
    docs = decided_docs(open_intake([Path("many.xlsx")], None, "Ana"))
    assert len(docs) == 30 and None not in inside(docs[0]).values()
    assert schema.get_expressions(docs[0]) == [
        {"start": 30, "end": 35, "text": "fight"},
        {"start": 40, "end": 44, "text": "sink"},
    ]


def test_adapt_reads_the_record_and_notes_what_has_learnt_it(cli, monkeypatch):
    assert "holds no decision on its texts" in cli("adapt", "tagged.jsonl", "-o", "model").err
    decide(("on", "rejected"))
    assert "Too few labels" in cli("adapt", "tagged.jsonl", "-o", "model").err

    def unchanged(model, docs):
        assert [inside(doc)["on"] for doc in docs] == [False]
        return SimpleNamespace(model=model, results={}, attributes={}, method="unchanged")

    monkeypatch.setattr("spacy_metaphor.training.adapt.adapt", unchanged)
    assert cli("adapt", "tagged.jsonl", "-o", "model").code == 0
    (lesson,) = Log(Path("decisions.sqlite")).about("")
    assert lesson.model == spacy_metaphor.tag("A", model="model")[0]["provenance"]["checksum"]


@given(st.lists(st.sampled_from(["word ", "Ends. ", "\n", "\n\n", "x" * 400, "a b c d " * 30])))
def test_passages_tile_a_text(pieces):
    edges = passage_edges(text := "".join(pieces))
    sizes = [end - start for start, end in pairwise(edges)]
    assert edges[0] == 0 and edges[-1] == len(text) and max(sizes) <= 950
    assert len(sizes) == 1 or min(sizes) >= 50


def test_passages_stay_as_users_have_checked_them():
    assert passage_edges("One more short sentence ends. " * 30) == [0, 270, 540, 900]
