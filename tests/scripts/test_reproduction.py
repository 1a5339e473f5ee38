import runpy
from pathlib import Path

import pytest
import spacy
import srsly

from scripts.reproduction.session import Session

PROJECT = Path(__file__).parents[1] / "project"


@pytest.fixture
def project(tmp_path, cli, monkeypatch):
    """The real plan, with the rows of Table 8 and one other, and a few steps for each."""
    runpy.run_path(PROJECT / "tiny_project.py")["main"](tmp_path)
    monkeypatch.chdir(tmp_path)
    convert = ["convert", "--format", "vuamc"]
    cli(*convert, "assets/vuamc/vuamc_corpus_train.csv", "c/train.spacy", "--dev", "c/dev.spacy")
    cli(*convert, "assets/vuamc/vuamc_corpus_test.csv", "c/test.spacy")
    plan = srsly.read_yaml("configs/tables.yml")
    plan["splits"]["random"]["held_out"] = 20
    plan["tables"][5]["rows"] = plan["tables"][5]["rows"][2:3]
    plan["overrides"] |= {"training.max_epochs": 2}
    srsly.write_yaml("configs/tables.yml", plan)


def reproduce(script, *options):
    data = ["--vectors", "vectors", "--ratings", "assets/concreteness/brysbaert.txt"]
    return script("reproduction", "configs/tables.yml", "c", "out/tables.md", *data, *options)


@pytest.mark.usefixtures("project")
def test_resumes_and_reports_beside_the_paper(script, monkeypatch):
    train, trained = Session.train, []

    def interrupted(self, config, *examples):
        trained.append(config)
        if len(trained) == 2:
            raise OSError("power cut")
        return train(self, config, *examples)

    monkeypatch.setattr(Session, "train", interrupted)
    assert "power cut" in reproduce(script, "--table", 8, "--seeds", 1)
    result = reproduce(script, "--table", 1, "--table", 8, "--seeds", 1)
    names = [line.partition(",")[0] for line in result.splitlines()[:-1]]
    assert names == ["final-bigram", "final-union", "final-mean"]
    report = Path("out/tables.md").read_text()
    assert "| 1 to 2 | 38,262 | 54 |" in report
    assert "| Combined (union) | 59.5 | 68.0 | 63.5 | " in report
    assert "| Union against the BiLSTM alone | +2.0 | " in report
    assert Path("out/tables.png").read_bytes().startswith(b"\x89PNG")
    assert spacy.load("training/tables/final-mean/seed-0")("Hopes fell")[1]._.metaphor_score > 0

    def runs(*options):
        before = len(trained)
        assert "Wrote" in reproduce(script, "--table", 5, *options)
        return trained[before:]

    assert [config["training"]["seed"] for config in runs("--seeds", 2)] == [0, 1]
    features = trained[-1]["components"]["metaphor_tagger"]["model"]["features"]
    assert (features["ratings"], features["max_length"]) == (trained[0]["paths"]["ratings"], 50)
    (row,) = srsly.read_json("out/tables.json")["tables"][0]["rows"]
    assert row["ours"]["f"] == pytest.approx(sum(row["ours"]["f_by_seed"]) / 2)
    assert len(runs("--seeds", 1, "--epochs", 1)) == 1
    assert "no table 9" in reproduce(script, "--table", 9)
