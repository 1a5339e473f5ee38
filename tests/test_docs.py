import re
from importlib.metadata import version
from pathlib import Path

import pytest
import srsly

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/component.md"])
def test_the_python_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    exec("\n".join(blocks), names := {})
    assert "attacked" in [span.text for span in names["doc"].spans["metaphor"]]


def test_the_readme_shows_what_its_example_prints(capsys):
    (block,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    exec(block, {})
    printed = capsys.readouterr().out.splitlines()
    assert printed and [line for line in printed if f"# {line}\n" not in block] == []


def test_the_citation_names_this_version():
    assert srsly.read_yaml(ROOT / "CITATION.cff")["version"] == version("spacy-metaphor")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    links = [
        ((page.parent / path).resolve() if path else page, anchor)
        for page in [*PAGES, ROOT / "data/README.md", ROOT / "assets/README.md"]
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8"))
    ]
    assert [path for path, _ in links if not path.exists()] == []
    assert [
        (path, anchor) for path, anchor in links if anchor and anchor not in anchors(path)
    ] == []
    assert set(PAGES[1:]) <= {path for path, _ in links}
