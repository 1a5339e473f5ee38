import zipfile

import pytest
import spacy
import srsly

from spacy_metaphor.training.wheels import find_extras


@pytest.fixture
def package(cli, tmp_path):
    part = {"All-POS": {"p": 0.5, "r": 0.75, "f": 0.6}}
    srsly.write_json(tmp_path / "scores.json", {"own tokens": part, "running text": part})
    (tmp_path / "terms.md").write_text("For study only.")
    files = ["--scores", tmp_path / "scores.json", "--terms", tmp_path / "terms.md", "-o", tmp_path]
    return lambda name, *options: cli("package", name, *files, *options)


def test_a_wheel_carries_its_model_requirements_scores_and_terms(package, tmp_path):
    assert package("demo", "--version", "1.2").code == 0
    with zipfile.ZipFile(tmp_path / "en_demo-1.2-py3-none-any.whl") as wheel:
        metadata = wheel.read("en_demo-1.2.dist-info/METADATA").decode()
        wheel.extractall(tmp_path)
    assert "Requires-Dist: spacy-metaphor<" in metadata.replace(">=", "<")
    assert "| `ALL_POS_F` | 60.00 |" in metadata
    assert "For study only." in metadata
    assert (tmp_path / "en_demo/en_demo-1.2/LICENSE").read_text() == "For study only."
    doc = spacy.load(tmp_path / "en_demo/en_demo-1.2")("The minister attacked the plan.")
    assert doc[2]._.is_metaphor
    assert "it exists" in package("demo", "--version", "1.2").err


def test_bad_input(package, tmp_path):
    assert "name must be like" in package("My model").err
    assert "version must be like" in package("demo", "--version", "one").err
    (tmp_path / "scores.json").write_text("[]")
    assert "scores.json: this is not the output" in package("demo").err


@pytest.mark.usefixtures("tiny_wordnets")
def test_extras(tiny_encoder):
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor_tagger")
    assert find_extras(nlp) == []
    nlp.add_pipe("metaphor_senses")
    assert find_extras(nlp) == ["senses"]
    model = {"@architectures": "spacy_metaphor.Contrast.v1", "name": str(tiny_encoder)}
    nlp.add_pipe("metaphor_contrast", config={"model": model})
    assert find_extras(nlp) == ["senses", "train"]
