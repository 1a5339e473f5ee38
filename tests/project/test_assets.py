import hashlib
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import srsly
from weasel.util import load_project_config

ROOT = Path(__file__).parents[2]
CONTENT = b"a corpus\n"
MD5 = hashlib.md5(CONTENT).hexdigest()


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project whose assets come from a server of its own."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (served := tmp_path / "served").mkdir()
    (served / "good.csv").write_bytes(CONTENT)
    (served / "changed.csv").write_bytes(b"something else")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        assets = [
            {"dest": f"assets/{name}/{name}.csv", "url": f"{url}/{name}.csv", "checksum": MD5}
            for name in ("good", "changed", "dead")
        ]
        assets.append({"dest": "assets/good/private", "description": "Ask Ann.", "extra": True})
        srsly.write_yaml(tmp_path / "project.yml", {"assets": assets})
        yield tmp_path
        server.shutdown()


def test_downloads_what_is_missing_and_keeps_what_is_corrupt(cli, project):
    path = project / "assets/good/good.csv"
    assert cli("assets", "assets/good", "--project", project).code == 0
    assert path.read_bytes() == CONTENT
    path.write_text("edited")
    result = cli("assets", "assets/good", "--project", project)
    assert result.code == 1
    assert f"not {MD5}" in result.err
    assert f"/good.csv\n  Put it at {path}" in result.err
    assert path.read_text() == "edited"


def test_names_every_failed_download_and_leaves_no_file(cli, project):
    result = cli("assets", "--project", project)
    assert result.code == 1
    assert "changed.csv: it is missing, and the download failed: its MD5 is" in result.err
    assert "404" in result.err.partition("dead.csv: it is missing")[2]
    assert result.err.count("Get it from http://127.0.0.1") == 2
    assert [p.name for p in (project / "assets").rglob("*") if p.is_file()] == ["good.csv"]


def test_a_private_asset(cli, project):
    check = partial(cli, "assets", "assets/good/private", "--project", project)
    assert "it is missing.\n  Ask Ann.\n  Put it at" in check().err
    (project / "assets/good/private").mkdir(parents=True)
    assert "it is empty" in check().err
    (project / "assets/good/private/post").write_text("text")
    assert check().code == 0
    assert "no asset at assets/typo" in cli("assets", "assets/typo", "--project", project).err


def test_every_workflow_checks_or_makes_what_its_steps_need(tmp_path):
    (tmp_path / "project.yml").write_bytes((ROOT / "project.yml").read_bytes())
    project = load_project_config(tmp_path)
    assert all("checksum" in asset or asset["extra"] for asset in project["assets"])
    commands = {command["name"]: command for command in project["commands"]}
    for workflow, steps in project["workflows"].items():
        ready = set()
        for command in map(commands.__getitem__, steps):
            for path in map(Path, command.get("deps", [])):
                made = path.parts[0] in project["directories"]
                found = ready & {path, *path.parents} if made else (ROOT / path).exists()
                assert found, (workflow, command["name"], path)
            ready |= set(map(Path, command.get("outputs", [])))
            for line in command["script"]:
                ready |= set(map(Path, line.partition("spacy_metaphor assets ")[2].split()))
                for path in map(Path, re.findall(r"assets/\S+", line)):
                    assert ready & {path, *path.parents}, (workflow, command["name"], path)


def test_every_asset_and_script_is_used():
    text = (ROOT / "project.yml").read_text("utf-8")
    commands = text.partition("\ncommands:")[2]
    fetched = {Path(path) for path in re.findall(r"assets/\S+", commands)}
    assets = map(Path, re.findall(r"dest: (\S+)", text))
    assert [path for path in assets if not fetched & {path, *path.parents}] == []
    scripts = {path.stem for path in (ROOT / "scripts").glob("[!_.]*")}
    assert set(re.findall(r"python -m scripts[ .](\w+)", commands)) == scripts
