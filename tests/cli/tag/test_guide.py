import re
import shlex
import shutil
from pathlib import Path

from spacy_metaphor.tables import Sheet, write_table

GUIDE = (Path(__file__).parents[3] / "docs" / "guide.md").read_text("utf-8")


def test_the_guides_commands_work(cli, tag, tiny_wordnets, make_model, tmp_path, monkeypatch):
    model = make_model(tmp_path / "model", "en", ["fight", "road"], "both")
    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", lambda server: server.close())
    header, *rows = re.findall(r"^\| (\w+) \| (\S+) \| (\w+) \| (.+) \|$", GUIDE, re.MULTILINE)
    write_table(Path("posts.xlsx"), Sheet("Posts", header, rows))
    for _, _, role, text in rows:
        Path("interviews", role).mkdir(parents=True)
        Path("interviews", role, "one.txt").write_text(text)
    commands = re.findall(r"^spacy-metaphor ((?:tag|report|review) .*)", GUIDE, re.MULTILINE)
    assert len(commands) == 9
    for arguments in map(shlex.split, commands):
        if "checked.xlsx" in arguments:
            shutil.copy("concordance.xlsx", "checked.xlsx")
        result = cli(*arguments, *["--model", model] * (arguments[0] == "tag"))
        assert result.code == 0, result.err
    for page in ("report", "interviews", "checked", "illness", "explained"):
        assert "It has been a" in Path(f"{page}.html").read_text("utf-8")
    assert Path("checked-tables.xlsx").exists()
