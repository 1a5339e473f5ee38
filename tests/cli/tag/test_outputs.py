import io
import json
import os
import re
from importlib.metadata import version
from pathlib import Path

import pytest
import spacy
from openpyxl import load_workbook
from spacy.tokens import DocBin

from spacy_metaphor.io import docbin
from spacy_metaphor.io.saved import read_output
from spacy_metaphor.jobs import tagging
from spacy_metaphor.runtime.folder import read_model

TEXT = "Prices soared and the minister attacked the plan."
AWKWARD = "=SUM(A1) 😊\tsoared.\n# a_b\\c\x1b[31m\n\n<script>alert(1)</script> sank"


def test_the_bundled_model_gives_what_the_component_gives(cli):
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor")
    expected = "".join(
        f"[{t}]{t.whitespace_}" if t._.is_metaphor else t.text_with_ws for t in nlp(TEXT)
    )
    result = cli("tag", "--text", TEXT)
    assert (result.code, result.out.splitlines()[0], result.err) == (0, expected, "")
    assert "[" in expected


def test_a_record(records, model):
    checksum = read_model(model).fingerprint
    settings = {"threshold": 0.5, "words": "all"}
    assert records("--text", "We 😊 sank") == [
        {
            **{"id": "text", "text": "We 😊 sank", "meta": {}, "lang": "en", "words": 2},
            "metaphors": [
                {"start": 5, "end": 9, "text": "sank", "score": 0.8808, "family": "Water"}
            ],
            "format": 1,
            "provenance": {"version": version("spacy-metaphor"), "model": model.name}
            | {"checksum": checksum, "settings": settings},
        }
    ]


def test_options_reach_the_model(tag):
    text = ["--text", "Prices soared in May. We fight the cancer."]
    assert tag(*text).out == "Prices [soared] [in] May. We [fight] the cancer.\n"
    assert (
        tag(*text, "--words", "content").out == "Prices [soared] in May. We [fight] the cancer.\n"
    )
    assert tag(*text, "--near", "cancer").out == "Prices soared in May. We [fight] the cancer.\n"
    assert "[" not in tag(*text, "--threshold", "0.9").out


def test_the_terminal_gets_colour_and_no_codes_from_the_text(tag, monkeypatch):
    text = ["--text", "[red]It\x1b[2J \x9b \u202e soared"]
    assert not re.search("[\x1b\x9b\u202e]", tag(*text).out + tag(*text, "--jsonl").out)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert tag(*text).out == "[red]It\\x1b[2J \\x9b \\u202e \x1b[1;4;35msoared\x1b[0m\n"


def test_a_windows_1252_console(tag, monkeypatch):
    def printed(*options):
        with monkeypatch.context() as patch:
            patch.setattr("sys.stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
            assert tag("--text", "Café 😊 soared", *options).code == 0
        console.flush()
        return console.buffer.getvalue()

    assert printed().decode("cp1252") == "Café \\U0001f60a [soared]\n"
    assert json.loads(printed("--jsonl"))["text"] == "Café 😊 soared"


def test_explain_needs_no_setup(tag, records):
    text = ["--text", "Prices soared, and the minister attacked the plan in May.", "--explain"]
    found = records(*text)[0]["metaphors"]
    assert [word["contrast"] for word in found] == [True] * 3
    shown = re.split(r"\n  (?=\w)", tag(*text).out)[1:]
    for word, lines in zip(found, shown, strict=True):
        assert word["basic_sense"]["definition"] in lines
        assert word["contextual_sense"]["definition"] in lines


def test_explain_with_an_edited_copy_of_the_lexicon(cli, tag, records):
    assert cli("lexicon", "en", "-o", "mine.csv").code == 0
    with Path("mine.csv").open("a") as sheet:
        sheet.write("soar,,,to glide,to balloon,,,,\n")
    (record,) = records("--text", "Prices soared.", "--lexicon", "mine.csv")
    assert record["metaphors"][0]["contextual_sense"]["definition"] == "to balloon"
    assert record["provenance"]["settings"]["lexicon"] == "mine.csv"
    assert "missing.csv" in tag("--text", "Hi", "--lexicon", "missing.csv").err


def test_a_pipeline_gives_lemmas_with_a_flat_vocabulary(records, posts, monkeypatch):
    monkeypatch.setattr(tagging, "_KEPT_STRINGS", -1)
    found = records(posts, "--pipeline", "en_core_web_sm")
    assert [m["lemma"] for record in found for m in record["metaphors"]] == ["soar", "sink"] * 60


@pytest.mark.parametrize("name", ["out.jsonl", "out.spacy", "out.csv", "new/OUT.XLSX"])
def test_saved_output_holds_the_printed_records(tag, records, posts, name, monkeypatch):
    monkeypatch.setattr(tagging, "PIECE_CHARS", 30)
    result = tag(posts, "-o", name, "--near", "prices, sank")
    assert "60 documents, 420 words, 120 metaphors (285.7 per 1,000 words)" in result.err
    expected = records(posts, "--near", "prices, sank")
    for metaphor in (m for record in expected for m in record["metaphors"] if "spacy" in name):
        metaphor.pop("family", None)
    for record in expected if name.lower().endswith(("csv", "xlsx")) else ():
        assert record["meta"].pop("id") == record["id"]
    assert list(read_output(Path(name))) == expected
    assert [path for path in Path().rglob("*") if "partial" in path.name] == []


def test_spacy_reads_the_docbin(tag):
    tag("--text", "It soared. Prices sank.", "--text", "", "--near", "prices", "-o", "out.spacy")
    doc, empty = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    assert [span.text for span in doc.spans["metaphor"]] == ["sank"] and not len(empty)
    assert [token.text for token in doc if token._.is_metaphor] == ["sank"]


def test_conllu(tag):
    Path("t.jsonl").write_text(json.dumps({"id": "a\nb", "k\n": "v\tw", "text": AWKWARD}))
    assert tag("t.jsonl", "-o", "out.conllu").code == 0
    *sentences, end = Path("out.conllu").read_text("utf-8").split("\n\n")
    assert sentences[0].startswith("# newdoc id = a b\n") and "# meta::k = v w\n" in sentences[0]
    assert (len(sentences), end) == (3, "")
    found = []
    for sentence in sentences:
        rows = [line.split("\t") for line in sentence.splitlines() if line[0] != "#"]
        assert [(row[0], len(row)) for row in rows] == [(str(n + 1), 10) for n in range(len(rows))]
        text = "".join(row[1] + " " * ("SpaceAfter=No" not in row[9]) for row in rows)
        assert f"# text = {text.strip()}" in sentence.splitlines()
        found += [re.findall(r"(\d+):(\d+)", row[9])[0] for row in rows if "=Yes" in row[9]]
    assert [AWKWARD[int(start) : int(end)] for start, end in found] == ["soared", "sank"]


def test_webanno(tag):
    assert tag("--text", AWKWARD, "--text", "No!We 😊 fight", "-o", "out.tsv").code == 0
    header, body = Path("out.tsv").read_text("utf-8").split("\n\n\n")
    assert header == "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Metaphor|label"
    text, found = b"", []
    for sentence in body.split("\n\n"):
        _, line, *rows = (line.split("\t") for line in sentence.splitlines())
        begin = 2 * int(rows[0][1].split("-")[0])
        assert begin >= len(text)
        line = line[0].removeprefix("#Text=").replace("\\\\", "\\") + "\n"
        text += b" \0" * ((begin - len(text)) // 2) + line.encode("utf-16-le")
        for _, offsets, form, label, _ in rows:
            start, end = (2 * int(offset) for offset in offsets.split("-"))
            assert text[start:end].decode("utf-16-le") == re.sub(r"\\(.)", r"\1", form)
            found += [form] * (label == "METAPHOR")
    assert found == ["soared", "sank", "fight"]


def test_formulas_and_scripts_stay_text(tag):
    for name in ("out.xlsx", "out.csv", "out.html"):
        assert tag("--text", AWKWARD, "-o", name).code == 0
    cells = [cell for sheet in load_workbook("out.xlsx") for row in sheet.rows for cell in row]
    assert {cell.data_type for cell in cells if "=SUM" in str(cell.value)} == {"s"}
    assert set(re.findall(".=SUM", Path("out.csv").read_text("utf-8"))) == {"'=SUM"}
    assert "<script>alert" not in Path("out.html").read_text("utf-8")


def test_a_report_by_year_says_what_was_left_out(tag, posts):
    Path("scan.pdf").touch()
    assert tag(posts, "scan.pdf", "-o", "out.html", "--by", "year").code == 3
    page = Path("out.html").read_text("utf-8")
    assert "2021" in page and "are not counted: 1" in page


def test_ambiguous_dates_stop_a_report_before_the_tagging(tag, monkeypatch):
    Path("t.csv").write_text(f"date,text\n01/02/2020,{TEXT}\n03/04/2020,{TEXT}\n")
    report = ["t.csv", "-o", "out.html", "--by", "month"]
    with monkeypatch.context() as patch:
        patch.setattr(tagging.Tagger, "__call__", None)
        assert "--date-order" in tag(*report).err
    assert os.listdir() == ["t.csv"]
    assert tag(*report, "--date-order", "dmy").code == 0


def test_a_review_sheet(tag, posts):
    assert tag(posts, "-o", "review.xlsx", "--review", 3).code == 0
    header, *rows = load_workbook("review.xlsx").active.values
    documents = {row[header.index("document")] for row in rows}
    assert len(documents) == 3 and documents < {f"{n:03}" for n in range(60)}


def test_an_output_that_is_an_input_is_refused(tag, posts):
    before = posts.read_bytes()
    os.link(posts, "link.csv")
    for source, output in [(posts, posts), (".", posts.absolute()), (posts, "link.csv")]:
        result = tag(source, "-o", output)
        assert result.code == 1 and "also an input" in result.err
    assert "also an input" in tag("--text", TEXT, "--families", posts, "-o", posts).err
    assert posts.read_bytes() == before


def test_corrections_survive_tagging_again(tag):
    for name in ["out.xlsx", "out.csv"] * 2:
        tag("--text", TEXT, "-o", name)
    assert sorted(os.listdir()) == ["out.csv", "out.xlsx"]
    book = load_workbook("out.xlsx")
    book.active["D2"] = "no"
    book.save("out.xlsx")
    Path("out.csv").write_text("left;word")
    assert "now out.edited-1.xlsx" in tag("--text", TEXT, "-o", "out.xlsx").err
    assert "now out.edited-1.csv" in tag("--text", TEXT, "-o", "out.csv").err
    found = [next(read_output(Path(f"out{edit}.xlsx")))["metaphors"] for edit in ("", ".edited-1")]
    assert list(map(len, found)) == [2, 1]


def test_a_report_may_lie_among_the_inputs(tag, posts):
    assert [tag(".", "-o", "out.html").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "options, message",
    [
        (["-o", "out.pdf"], "name a file that ends in"),
        (["--by", "year", "-o", "out.csv"], "-o report.html"),
        (["--review", "5"], "-o review.xlsx"),
        (["missing.txt"], "no such file"),
        (["-o", "out.spacy"], "a DocBin holds 10 characters"),
    ],
)
def test_a_mistake_is_named(tag, options, message, monkeypatch):
    monkeypatch.setattr(docbin, "MAX_OUTPUT_CHARS", 10)
    result = tag("--text", TEXT, *options)
    assert result.code == 1 and message in result.err and not os.listdir()
