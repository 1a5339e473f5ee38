"""The corrected rates: honest in simulated studies, and blind to decisions outside the sample."""

import numpy as np
import pytest
from openpyxl import load_workbook

from scripts.coverage import DESIGNS, simulate
from spacy_metaphor.decisions.intake import Intake
from spacy_metaphor.report import write_report
from spacy_metaphor.report.accuracy import Accuracy
from spacy_metaphor.report.editing import Editor
from spacy_metaphor.report.findings import Findings
from tests.marked import expressed


@pytest.mark.parametrize(
    "design", ["600 posts, 200 passages checked", "30 interviews, 200 checked"]
)
def test_intervals_cover_the_true_rates(design):
    """The tagger finds 80% of the first family and 40% of the second. The third is rare."""
    (corrected, uncorrected, _), (width, _, alone) = simulate(*DESIGNS[design])
    assert all(93 <= share <= 97 for share in corrected[:2]) and 93 <= corrected[2] <= 98
    assert uncorrected[1] < 50 and all(width < alone)


def study(posts=400):
    """The tagger misses every "road" of the carers, and marks the patients' real wars."""
    random = np.random.default_rng(0)
    for n in range(posts):
        role, own = (
            ("carer", "[?road:Life:Journey]") if n % 4 == 0 else ("patient", "[war:Life:War]")
        )
        marks = ["[fight:Illness:War]"] * random.poisson(1) + [own] * random.poisson(1)
        yield expressed(f"Post {n} has " + " and ".join(marks) + " words" * 20, str(n), role=role)


def correct(editor, line, part, blind=True):
    if verdict := {"road": "accepted", "war": "rejected"}.get(line["text"]):
        place = line["start"], line["end"]
        editor.decide(part, "expressions", place, verdict, {}, editor.log.last, blind)


def check(corpus, count, **query):
    editor = Editor(corpus, "Ana")
    for _ in range(count):
        corpus.refresh()
        drawn = editor.next_passage(query)
        for line in drawn["page"]["lines"]:
            line["unit"] == "expression" and correct(editor, line, drawn["page"]["about"]["part"])
        editor.check(drawn["passage"], editor.log.last)
    corpus.refresh()
    return Findings(corpus)


@pytest.fixture
def corpus(open_corpus):
    corpus = open_corpus(study(), ["role"])
    with corpus.log.writing():
        pass
    corpus.log._connection.execute("PRAGMA synchronous = OFF")
    return corpus


def corrected(findings):
    split = findings.splits[0]
    table = findings.table("expression", ("family",), split)
    return {(g.name, f.name): f.corrected for g in split.groups for f in table.in_group(g)}


def test_each_group_is_corrected_for_its_own_errors(corpus, tmp_path):
    findings = check(corpus, 80)
    rates = corrected(findings)
    for group in findings.splits[0].groups:
        once_a_post = 1000 * group.texts / group.words
        war, journey = rates[group.name, "War"], rates[group.name, "Journey"]
        assert war.low < once_a_post < war.high < 1.6 * once_a_post
        assert journey.low <= once_a_post * (group.name == "carer") < journey.high

    write_report(study(), tmp_path / "t.xlsx", ["role"], decisions=corpus.log.path)
    rows = {
        row[1:2] + row[3:5]: row[-3:]
        for row in load_workbook(tmp_path / "t.xlsx")["Expressions"].values
    }
    assert rows["carer", "(any)", "Journey"] == pytest.approx(rates["carer", "Journey"], abs=1e-4)


def test_decisions_outside_the_sample_change_the_counts_only(corpus):
    before, editor = check(corpus, 60), Editor(corpus, "Ana")
    rates, count, scores = (
        corrected(before),
        before.total("expression").lines,
        Accuracy(before).scores(),
    )
    for passage in corpus.draw[61:160].tolist():
        lines = corpus.page(part := int(corpus.passage_parts[passage]))["lines"]
        if wars := [
            line for line in lines if (line["text"], line["unit"]) == ("war", "expression")
        ]:
            correct(editor, wars[0], part, blind=False)
            editor.check(passage, editor.log.last)
    corpus.refresh()
    after = Findings(corpus)
    assert after.total("expression").lines < count - 30 and Accuracy(after).waiting > 30
    assert corrected(after)["carer", "War"] == rates["carer", "War"]
    assert after.total("expression").corrected == before.total("expression").corrected
    assert Accuracy(after).scores() == scores


def test_checking_one_group_more_does_not_tilt_the_whole(corpus):
    before = check(corpus, 40)
    rates, sampled = corrected(before), len(before.overall.sample)
    after = check(corpus, 50, g1="carer")
    narrow, wide = (found["carer", "Journey"] for found in (corrected(after), rates))
    assert narrow.high - narrow.low < 0.7 * (wide.high - wide.low)
    assert sampled <= len(after.overall.sample) < sampled + 4


def test_more_checking_narrows_the_interval_as_foretold(corpus):
    (foretold,) = Accuracy(check(corpus, 100)).outlook((), 1)
    assert Accuracy(Findings(corpus)).larger_samples == [100, 200, 400]
    for more, reach in zip([100, 200], foretold.reaches[1:], strict=True):
        total = check(corpus, more).total("expression")
        assert (total.corrected.high - total.corrected.low) / 2 == pytest.approx(reach, rel=0.2)
    assert total.corrected.value == pytest.approx(total.rate.value)


def test_a_model_is_not_measured_on_the_passages_that_it_learnt(corpus, open_corpus):
    learnt = set(check(corpus, 30).overall.sample)
    Intake([], corpus.log, "Ana").note_learnt("adapted")
    assert Findings(open_corpus(study())).total("expression").corrected
    again = open_corpus(record | {"provenance": {"checksum": "adapted"}} for record in study())
    assert Findings(again).total("expression").corrected is None
    after = check(again, 10)
    assert after.total("expression").corrected and not learnt & set(after.overall.sample)


def test_too_small_a_sample_corrects_nothing(corpus):
    assert check(corpus, 9).total("expression").corrected is None
    assert check(corpus, 1).total("expression").corrected
    assert Findings(corpus, {"kind": "metaphor"}).total("expression").corrected is None
