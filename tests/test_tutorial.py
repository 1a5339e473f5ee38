import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import srsly

ROOT = Path(__file__).parent.parent
WAR_OR_JOURNEY = re.compile(
    r"luch|batall|pele[ae]|guerr|enemig|tregua|venc|rend|rind|camin|etapa|t[uú]nel|meta\b|recta|"
    r"gan[aeé]|victori|combat|derrot|armas|atac|travesía|recorr|avan[zc]|adelante|viaje|cuesta\b|bache",
    re.IGNORECASE,
)


def label_sheet(path):
    """Step 3, which a person does."""
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.iter_rows()
    for row in rows:
        cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
        wanted = cells["guess"].value == "yes" and WAR_OR_JOURNEY.match(cells["word"].value)
        cells["metaphor"].value = "sí" if wanted else "no"
    book.save(path)


def test_the_tutorial_runs(cli, tmp_path, monkeypatch):
    page = (ROOT / "docs/adapt.md").read_text("utf-8")
    shutil.copy(ROOT / "examples/foro.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    printed = ""
    for line in re.findall(r"^spacy-metaphor (.*)", page, re.MULTILINE):
        if line.startswith("adapt"):
            label_sheet("revision.xlsx")
        result = cli(*shlex.split(line))
        assert result.code == 0, (line, result.err)
        printed += result.out
    assert "[camino] largo" in printed and "[túnel]" in printed
    assert float(re.search(r"F1 changes by (\S+)", printed)[1]) > 10
    assert len(list(srsly.read_jsonl("foro.jsonl"))) == 150
    assert "familiares" in Path("informe.html").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names := {})
    assert "luchando" in [span.text for span in names["doc"].spans["metaphor"]]
