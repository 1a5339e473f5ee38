import io
import json
import zlib
from pathlib import Path

import docx
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_metaphor import tables
from spacy_metaphor.jobs import tagging
from spacy_metaphor.tables import Sheet, write_table

FIRST, SECOND = "Prices soared, and the café sank.", "We fight on for one more year."


def saved(name, content, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return name


def marked(record):
    return [record["text"][m["start"] : m["end"]] for m in record["metaphors"]]


def test_a_folder_of_every_format(records):
    saved("in/a.txt", f"{FIRST}\r\n", "utf-16")
    saved("in/old/b.MD", f"# {FIRST}", "cp1252")
    saved("in/c.tsv", f"id\tTEXTO\n007\t{FIRST}\n", "utf-8-sig")
    saved("in/d.jsonl", json.dumps({"Text": FIRST, "likes": [1], "meta": {"x": None}}))
    saved("in/e.json", json.dumps([{"id": 5, "body": FIRST}], indent=1))
    write_table(Path("in/f.xlsx"), Sheet("Posts", ["id", "text"], [["007", FIRST]]))
    DocBin(docs=[spacy.blank("en")(FIRST)]).to_disk("in/g.spacy")
    document = docx.Document()
    document.add_paragraph(FIRST)
    document.save("in/h.docx")
    for clutter in (".DS_Store", "~$h.docx", "Thumbs.db"):
        saved(f"in/{clutter}", b"\0\1")
    found = records("in", "in/a.txt")
    ids = ["a.txt", "007", "d.jsonl:1", "5", "007", "g.spacy:1", "h.docx", "old/b.MD"]
    assert [record["id"] for record in found] == ids
    assert all(marked(r) == ["soared", "sank"] and r["words"] == 6 for r in found)
    assert found[0]["text"] == FIRST + "\n"
    assert found[1]["meta"] == {"file": "c.tsv", "id": "007"}
    assert found[2]["meta"] == {"file": "d.jsonl", "likes": [1], "x": None}
    assert found[-1]["meta"] == {"file": "old/b.MD", "folder": "old"}


@pytest.mark.parametrize(
    "content",
    [
        'id,kind,post\n007,text,"{}"\n008,link,{}\n',
        "Forum export;;\n;;\nID ;kind;Text\n\n007;text;{}\n;;\n008;link;{}\n",
        '# Exported 2020\nDetails,Values,\nid,kind,post\n007,text,"{}"\n008,link,{}\n',
        ',id,kind,How do you feel about all of it?\n0,007,text,"{}"\n1,008,link,{}\n',
        'id,kind,text,remark,\n007,text,"{}"\n008,link,{},fine,\n',
    ],
)
def test_the_header_and_text_are_found(records, content):
    found = records(saved("t.csv", content.format(FIRST, SECOND)))
    assert [(r["id"], r["text"], r["meta"]["kind"]) for r in found] == [
        ("007", FIRST, "text"),
        ("008", SECOND, "link"),
    ]


@pytest.mark.parametrize("top", ["text\n", "post\n", "Forum export\n\npost\n", "Forum\nText\n"])
def test_one_column(records, top):
    found = records(saved("t.csv", f"{top}{FIRST}\n{SECOND}\n"))
    assert [record["text"] for record in found] == [FIRST, SECOND]


@pytest.mark.parametrize(
    "content, message",
    [
        (f"id;ask;reply\n1;{FIRST};{SECOND}", "'id', 'ask', 'reply'; name one with --text-column"),
        (f"text;Texto\n{FIRST};x", "more than one column"),
        ("id;kind\n1;a", "no column is plainly the text"),
        (f"1;{FIRST}\n2;{SECOND}", "looks like data"),
        (f"{SECOND}\n{SECOND}", "looks like data"),
        ("id;text\n", "holds no documents"),
        ("", "it is empty"),
    ],
)
def test_a_doubtful_table_gets_a_message(tag, content, message):
    result = tag(saved("t.csv", content), "-o", "out.jsonl")
    assert result.code == 1 and message in result.err
    assert list(Path().iterdir()) == [Path("t.csv")]


def test_separate_accents_read_as_joined_ones(records):
    (record,) = records(saved("t.txt", "The cafe\u0301-bar sank"))
    assert [record] == records(saved("t.txt", "The café-bar sank"))


def test_text_column(records, tag):
    saved("t.csv", f"ask;Reply\n{FIRST};{SECOND}")
    (record,) = records("t.csv", "--text-column", "reply")
    assert (record["text"], record["meta"]) == (SECOND, {"ask": FIRST})
    assert "no column 'body'; the columns are" in tag("t.csv", "--text-column", "body").err


def test_every_sheet_of_texts_is_read(records, tag):
    years = [Sheet(year, ["id", "post"], [[1, FIRST]]) for year in ("2020", "2021")]
    write_table(Path("t.xlsx"), Sheet("Read me", ["Exported"], [["by Ana"]]), *years)
    assert [record["meta"]["sheet"] for record in records("t.xlsx")] == ["2020", "2021"]
    assert "sheet 'Read me': not read" in tag("t.xlsx").err
    assert len(records("t.xlsx", "--sheet", "2021")) == 1


def test_bad_files_and_rows_are_listed_and_the_rest_is_tagged(tag):
    rows = [f"id,text\n1,{SECOND}\n2,{FIRST}\n3,\n", f"4,{'é ' * 600}\n5,"]
    saved("in/a.csv", "".join(rows).encode() + b"bad \xff\n6,The end of it all\n")
    saved("in/b.jsonl", '{"text": "half \\ud83d"}\n{"text": \n{"other": 1}\n7\n{"text": "Last"}')
    for name in ("c.docx", "d.xlsx", "e.spacy", "f.pdf", "g.txt"):
        saved(f"in/{name}", bytes(range(14, 256)))
    saved("in/h.txt", "El cáncer es una batalla.")
    result = tag("in", "-o", "out.jsonl")
    texts = [json.loads(line)["text"][:8] for line in Path("out.jsonl").read_bytes().splitlines()]
    assert texts == ["We fight", "", "é é é é ", "The end ", "half \ufffd", "Last"]
    problems = Path("out.jsonl.problems.log").read_text("utf-8").splitlines()
    assert [Path(problem.split(":")[0]).name for problem in problems] == [
        *["a.csv, line 3", "a.csv, line 6", "b.jsonl, line 2", "b.jsonl, line 3"],
        *["b.jsonl, line 4", "c.docx", "d.xlsx", "e.spacy", "f.pdf", "g.txt, line 1", "h.txt"],
    ]
    assert result.code == 3 and all(problem in result.err for problem in problems)
    assert "a.csv, line 4: it has no text" in result.err
    assert tag("--text", FIRST, "-o", "out.jsonl").code == 0
    assert not Path("out.jsonl.problems.log").exists()


def test_standard_input_and_lines(records, monkeypatch):
    for options, count in (((), 1), (("-", "--lines"), 2)):
        data = io.BytesIO(f"{FIRST}\n\n{SECOND}\n".encode("utf-16"))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(data))
        found = records(*options)
        assert len(found) == count and found[0]["text"].startswith(FIRST)
    found = records(saved("t.txt", f"{FIRST}\n\n{SECOND}"), "--lines")
    assert [(r["id"], r["text"]) for r in found] == [("t.txt:1", FIRST), ("t.txt:3", SECOND)]


def test_a_docbin_keeps_its_tokens(records):
    doc = Doc(spacy.blank("en").vocab, ["New York", "soared"], lemmas=["New York", "soar"])
    DocBin(docs=[doc]).to_disk("t.spacy")
    (record,) = records("t.spacy")
    assert (record["words"], record["metaphors"][0]["lemma"]) == (2, "soar")


def test_our_own_output_can_be_tagged_again(tag, records, posts):
    for name in ("out.jsonl", "out.spacy"):
        assert tag(posts, "-o", name).code == 0
        assert records(name) == records(posts)


def test_a_cell_longer_than_spacy_allows(records):
    text = ("Antidisestablishmentarianism" * 30 + " ") * 1200 + "and prices\nsoared"
    (record,) = records(saved("t.csv", f'id,text\n1,"{text}"\n'))
    assert len(text) > spacy.blank("en").max_length
    assert (record["text"], marked(record), record["words"]) == (text, ["soared"], 1203)


@given(st.lists(st.sampled_from(["word " * 9999, "!" * 700, "\n\n", "x" * 250_000]), max_size=6))
def test_pieces_cover_the_text(parts):
    text = "".join(parts)
    pieces = [text[start:end] for start, end in tagging.split_text(text)]
    assert "".join(pieces) == text
    assert all(len(piece) <= tagging.PIECE_CHARS and "!" * 501 not in piece for piece in pieces)


def test_input_past_the_limit_is_refused(tag, monkeypatch):
    monkeypatch.setattr(tables, "MAX_CHARS", 20)
    result = tag(saved("t.txt", FIRST), saved("t.csv", f"text\n{SECOND}\nWe sank."))
    assert (result.code, result.out) == (3, "We [sank].\n")
    assert "t.txt: one text may be" in result.err and "line 2: it is over 20" in result.err


def test_our_outputs_in_a_folder_are_not_more_text(tag, cli, records):
    saved("in/posts.csv", f"id;text\n1;{FIRST}")
    before = records("in")
    for suffix in ("jsonl", "spacy", "csv", "xlsx", "html", "conllu", "tsv"):
        assert tag("in", "-o", f"in/out.{suffix}").code == 0
    assert tag("in", "-o", "in/review.xlsx", "--review", "1").code == 0
    families = ["--save-families", "in/families.csv"]
    assert cli("report", "in/out.jsonl", "-o", "in/report.html", *families).code == 0
    saved("in/printed.txt", Path("in/out.jsonl").read_text("utf-8"), "utf-16")
    assert tag("in", "-o", "in/out.jsonl").code == 0
    assert records("in") == records("in/*") == before
    assert "out.xlsx: not read: it is a concordance" in tag("in").err
    assert len(records("in", "in/out.jsonl", "in/report.html")) == 2


def test_wildcards(tag, cli, records):
    for name in ("a.txt", "b.txt", "~$b.txt", "c.md", "more/d.txt"):
        saved(f"in [1]/{name}", FIRST)
    assert [record["id"] for record in records("in [1]/*.txt")] == ["a.txt", "b.txt"]
    assert len(records("in [1]/**/?.txt")) == 3
    assert "no such file" in tag("*.docx").err
    assert tag("in [1]", "-o", "out.jsonl").code == cli("report", "*.jsonl").code == 0


def test_a_docbins_limits_shrink_under_a_cap_on_memory(tag, monkeypatch):
    saved("t.spacy", zlib.compress(bytes(30_000_000)))
    monkeypatch.setattr("resource.getrlimit", lambda kind: (10**9, -1))
    assert "t.spacy: it unpacks to over 25 MB" in tag("t.spacy").err
    result = tag(saved("t.txt", "up " * 500_000), "-o", "out.spacy")
    assert result.code == 1 and "holds 1,333,333 characters" in result.err
