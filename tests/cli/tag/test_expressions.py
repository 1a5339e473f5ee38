import json
import re
from pathlib import Path

import pytest
import spacy
from openpyxl import load_workbook
from spacy.tokens import DocBin, Span

import spacy_metaphor
from spacy_metaphor import lang, schema
from spacy_metaphor.jobs import tagging
from spacy_metaphor.tables import read_rows

pytestmark = pytest.mark.usefixtures("no_wordnets")

TEXT = "Prices soared on the road. We fight the\nbeast of cancer.\n\nMy heart sank like a stone."


@pytest.fixture
def found(records, layered):
    def run(*options):
        (record,) = records(*layered, "--text", TEXT, *options)
        return record

    return run


def heads(record):
    return [(expression["head"], expression["family"]) for expression in record["expressions"]]


def test_a_record(found, monkeypatch):
    monkeypatch.setattr(tagging, "PIECE_CHARS", 60)
    assert (record := found())["expressions"][2] == {
        **{"start": 67, "end": 84, "text": "sank like a stone", "head": "sank", "family": "Water"},
        **{"topic": "Emotion", "kind": "simile", "vividness": 1.5, "score": 0.75},
    }
    assert record["near_misses"] == [{"start": 21, "end": 25, "text": "road", "score": 0.3}]


def test_the_terminal(tag, layered, monkeypatch):
    listed = [
        "  Economy as Up and down: soared (metaphor, vividness 1.50, score 0.75)",
        "  Illness as War: fight the beast (metaphor, vividness 1.50, score 0.75)",
        "  Emotion as Water: sank like a stone (simile, vividness 1.50, score 0.75)",
    ]
    bracketed = re.sub("soared|fight|sank", r"[\g<0>]", TEXT).split("\n")
    assert tag(*layered, "--text", TEXT).out.splitlines() == bracketed + listed
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out, lines = tag(*layered, "--text", TEXT).out, TEXT.split("\n")
    assert "\x1b[1;4;35msank\x1b[0m\x1b[1;35m like a stone\x1b[0m." in out
    shown = re.sub("\x1b.*?m", "", out).splitlines()
    assert shown == [*lines[:2], *listed[:2], *lines[2:], listed[2]]


@pytest.mark.parametrize(
    "options, kept, note",
    [
        (["--topic", "ILLNESS"], ["fight"], {"topic": "Illness"}),
        (["--family", "water", "--family", "war"], ["fight", "sank"], {"family": "Water, War"}),
        (["--family", "War,up and down", "--topic", "economy"], ["soared"], {"topic": "Economy"}),
        (["--near", "cancer"], ["fight"], {"near": "cancer"}),
    ],
)
def test_filters_keep_both_layers_alike(found, options, kept, note):
    record = found(*options)
    assert [head for head, _ in heads(record)] == [w["text"] for w in record["metaphors"]] == kept
    assert note.items() <= record.items() and record["near_misses"] == []


def test_saved_output_is_filtered_too(found, tag, layered):
    record = found(*(options := ["--topic", "Illness", "--family", "War"]))
    for name in ("out.spacy", "out.xlsx"):
        assert tag(*layered, "--text", TEXT, "-o", name, *options).code == 0
        assert list(spacy_metaphor.read(name)) == [record]


def test_a_filter_that_cannot_work_is_refused(tag, layered, cli):
    assert (
        "no topic 'Ilness'. Choose from: Illness, " in tag("--text", "a", "--topic", "Ilness").err
    )
    assert "a model that finds expressions" in tag("--text", "a", "--topic", "Illness").err
    assert re.findall(r"\[(\w+)", tag("--text", TEXT, "--family", "war").out) == ["fight"]
    tag(*layered, "--text", TEXT, "-o", "out.jsonl")
    assert "no family 'Wars'" in cli("report", "out.jsonl", "--family", "Wars").err
    assert not Path("report.html").exists()


def test_the_expression_threshold(records, tag, make_model, tmp_path):
    options = ["--text", "It soared.", "--expression-threshold", 0.95]
    assert "needs a model that finds expressions" in tag(*options).err
    options += ["--model", make_model(tmp_path / "both", layers="both")]
    (usual,), (strict,) = records(*options[:2], *options[4:]), records(*options)
    assert usual["expressions"] == strict["near_misses"] != [] == strict["expressions"]
    assert [r["provenance"]["settings"]["expression_threshold"] for r in (usual, strict)] == [
        0.5,
        0.95,
    ]


def test_only_a_users_own_rows_override_the_model(found, monkeypatch):
    shipped = lang.resource("en", "families.csv").read_text("utf-8")
    monkeypatch.setattr(schema, "set_expressions", relabelled(schema.set_expressions))
    Path("mine.csv").write_text(shipped, "utf-8")
    assert {family for _, family in heads(found("--families", "mine.csv"))} == {"Food"}
    changed = shipped.replace("\nsink,Water", "\nsink,Sailing").replace(
        "\nsoar,Up and down", "\nsoar,none"
    )
    Path("mine.csv").write_text(changed, "utf-8")
    record = found("--families", "mine.csv")
    assert heads(record) == [("soared", "Other"), ("fight", "Food"), ("sank", "Sailing")]
    assert heads(found("--families", "mine.csv", "--family", "sailing")) == [("sank", "Sailing")]


def relabelled(set_expressions):
    return lambda doc, found, *key: set_expressions(
        doc, [e | {"family": "Food"} for e in found], *key
    )


def test_a_plain_docbin_shows_the_families(tag, layered):
    tag(*layered, "--text", TEXT, "-o", "out.spacy")
    (doc,) = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    spans = doc.spans["metaphor_expressions"]
    assert [(s.label_, s._.metaphor_topic) for s in spans][1] == ("War", "Illness")
    assert doc.text == TEXT and doc[1]._.metaphor_score > 0.5


def test_conllu_and_webanno(tag, layered):
    for name in ("out.conllu", "out.tsv"):
        assert tag(*layered, "--text", TEXT, "-o", name).code == 0
    conllu = Path("out.conllu").read_text("utf-8")
    assert "".join(re.findall(r"Expression=(\w)", conllu)) == "BBIIBIII"
    assert (
        "Expression=B|ExpressionHead=fight|ExpressionFamily=War|ExpressionTopic=Illness" in conllu
    )
    lines = Path("out.tsv").read_text("utf-8").splitlines()
    layer, *features = lines[2].split("|")
    assert layer == "#T_SP=webanno.custom.MetaphorExpression"
    rows = [
        dict(zip(features, line.split("\t")[4:-1], strict=True)) for line in lines if "\t" in line
    ]
    families = [row["family"] for row in rows if row["family"] != "_"]
    assert families == ["Up and down[1]", *["War[2]"] * 3, *["Water[3]"] * 4]


def test_a_word_that_a_line_end_broke(tag, records):
    post = {"id": "cafe\u0301", "text": "They at-\ntacked <b>it</b>. <i>We</i> fight."}
    Path("t.jsonl").write_text(json.dumps(post))
    (record,) = records("t.jsonl")
    assert (record["words"], record["metaphors"][0]["family"]) == (5, "War")
    for name in ("out.conllu", "out.csv", "out.spacy"):
        tag("t.jsonl", "-o", name)
    assert list(spacy_metaphor.read("out.spacy")) == [record]
    conllu = Path("out.conllu").read_text("utf-8")
    assert "# newdoc id = caf\xe9\n" in conllu and "\n2\tattacked\t" in conllu
    assert re.findall("# text = (.*)", conllu) == ["They attacked <b>it</b>.", "<i>We</i> fight."]
    assert list(read_rows(Path("out.csv")))[1][1][1] == "attacked"
    assert next(spacy_metaphor.read("out.csv"))["metaphors"] == record["metaphors"]


def content(name):
    """A file's text, however it is packed."""
    if name.endswith(".xlsx"):
        return str([list(sheet.values) for sheet in load_workbook(name)])
    if name.endswith(".spacy"):
        return str(next(DocBin().from_disk(name).get_docs(spacy.blank("en").vocab)).user_data)
    return Path(name).read_text("utf-8")


OUTPUTS = ["out.jsonl", "out.csv", "out.xlsx", "out.spacy", "out.conllu", "out.tsv"]


def test_every_output_says_what_made_it(tag, records):
    options = ["--text", TEXT, "--threshold", 0.4321]
    provenance = records(*options)[0]["provenance"]
    for name in [*OUTPUTS, "out.html", "review.csv"]:
        assert tag(*options, "-o", name, *["--review", 1] * ("review" in name)).code == 0
        facts = [provenance[key] for key in ("version", "model", "checksum")] + ["0.4321"]
        assert [fact for fact in facts if fact not in content(name)] == [], name
    for name in OUTPUTS[:4]:
        assert next(spacy_metaphor.read(name))["provenance"] == provenance


def test_a_new_attribute_and_a_new_language_need_no_other_change(
    cli, tag, make_model, tmp_path, monkeypatch, request
):
    for name in ("_declared", "_shown"):
        monkeypatch.setattr(schema, name, dict(getattr(schema, name)))
    tones = "wry|bitter", "flat", "warm"
    schema.declare(schema.Annotation("metaphor_tone", str, "span", "tone", "Tone", tones))
    request.addfinalizer(lambda: Span.remove_extension("metaphor_tone"))
    make_model(tmp_path / "languages/nl/model", "nl", ["kelderden"], "both")
    monkeypatch.setenv(lang.PATH_VARIABLE, str(tmp_path / "languages"))

    text = "De prijzen kelderden en de winsten van het bedrijf zijn verdwenen."
    nlp = spacy.blank("nl")
    nlp.add_pipe("metaphor")
    doc = nlp(text)
    assert doc.spans["metaphor"][0].text == "kelderden"
    assert doc.spans["metaphor_expressions"][0]._.metaphor_tone == "wry|bitter"

    command = ["tag", "--lang", "nl", "--text", text]
    out = cli(*command).out
    assert "[kelderden]" in out and "tone wry|bitter" in out
    for name in [*OUTPUTS, "out.html"]:
        assert cli(*command, "-o", name).code == 0
        assert re.search("(?i)tone", content(name)) and re.search(
            "wry.{1,2}bitter", content(name)
        ), name
    for name in OUTPUTS[:4]:
        (row,) = spacy_metaphor.rows(spacy_metaphor.read(name))
        assert row["tone"] == "wry|bitter"
    assert '<select name="tone">' in content("out.html") and '["tone","tone"]' in content(
        "out.html"
    )
    assert "tone" in next(read_rows(Path("out.csv")))[1]
