import csv
import json
from pathlib import Path

import pytest

from scripts import score_explanations as scores
from scripts.fit_senses.ids import tie_ids
from scripts.fit_senses.tags import count_tags
from spacy_metaphor.senses.lexicon import Row
from spacy_metaphor.senses.wordnet import load_wordnet


@pytest.fixture
def passages(tmp_path):
    expression = {"start": 11, "end": 17, "head": [11, 17]}
    passage = {"source": "s", "doc": "1", "text": "So, prices soared in May.", "pick": "random"}
    line = json.dumps(passage | {"expressions": [expression]})
    (path := tmp_path / "passages.jsonl").write_text(f"{line}\n{line}\n")
    return path


def test_a_sample_shows_each_expression_with_its_explanation(passages, tmp_path):
    scores.sample(passages, sheet := tmp_path / "sample.csv")
    first, _ = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    assert first["passage"] == "So, prices [[soared]] in May."
    assert "fly" in first["basic"] and first["paraphrase"].split()[0].endswith("ed")


def test_verdicts_count_a_missing_meaning_as_neither_right_nor_wrong(tmp_path):
    rows = ["source doc basic contextual contrast paraphrase", "s 1 yes yes yes no"]
    rows += ["s 2 yes no yes no", "s 3 yes   ", "s 4 yes yes no yes"]
    (path := tmp_path / "en.tsv").write_text("\n".join(rows).replace(" ", "\t"))
    _, *shares = scores.score_verdicts(path).values()
    assert [share[0] for share in shares] == [25, 25, 25, 25]


def test_munch_is_scored_on_test_fragments_by_lemma(tiny_wordnets, tmp_path):
    rows = ["s0,sid,human_ans", "Our <b>goals</b> differ.,a-f1-1,aim target"]
    rows += ["A long <b>battle</b>.,a-f1-2,fight", "A long <b>battle</b>.,b-f1-1,struggle"]
    (answers := tmp_path / "munch.csv").write_text("\n".join(rows))
    (test := tmp_path / "test.csv").write_text("txt_id,sentence_id\na-f1,1\n")
    found = scores.score_munch(answers, test, None)
    assert (found["count"], found["paraphrase"], found["first WordNet synonym"]) == (2, 50, 50)
    assert found["paraphrase, letter for letter"] == 0


def test_a_meaning_is_tied_only_to_a_synset_that_fits(tiny_wordnets):
    basic = "the part of a plant that grows in the soil"
    meanings = ["the cause or origin of a problem", "a noisy musical celebration"]
    rows = [Row("root", "n", "", basic, meaning, "", "", "", "") for meaning in meanings]
    ids = [row[-2:] for row in tie_ids(load_wordnet("en"), rows)]
    assert ids == [("90000005-n", "90000004-n"), ("90000005-n", "")]


def test_tags_are_counted_by_word_and_neighbour(passages):
    fields = count_tags("en", [Path(passages)], 10)
    counts = dict(zip(fields["clues"], fields["counts"].tolist(), strict=True))
    assert counts["=soared"] == counts["<prices"] == [0, 2, 0, 0]
