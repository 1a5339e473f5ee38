"""The review server, as a program on this machine meets it. Each test starts its own."""

import json
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from spacy_metaphor.io.records import to_line

REJECTION = {"part": 1, "layer": "expressions", "start": 18, "end": 33, "seen": 0}
REJECTION |= {"verdict": "rejected", "values": {}}


def ask(address, path, body=None, query=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.hostname, parts.port)
    headers = {"Content-Type": "application/json"} | headers
    target = f"{path}?{parts.query if query is None else query}"
    connection.request("POST" if body else "GET", target, body and json.dumps(body), headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_only_its_own_address_on_loopback_is_answered(serve, posts):
    served = serve(posts)
    address, port = served.address, urlsplit(served.address).port
    assert served.server.socket.getsockname() == ("127.0.0.1", port)
    strangers = [{"query": ""}, {"query": "token=guess"}, {"query": "token=%C3%B1"}]
    strangers += [{"Host": f"elsewhere.invalid:{port}"}, {"Host": "127.0.0.1"}]
    strangers += [{"Origin": origin} for origin in ("null", f"http://127.0.0.1:{port + 1}")]
    for stranger in strangers:
        for path, body in ("/", None), ("/lines", None), ("/nothing", None), ("/decide", REJECTION):
            status, text = ask(address, path, body, **stranger)
            assert status == 403 and "battle" not in text
    assert not served.corpus.log.live
    assert ask(address, "/decide", REJECTION, Origin=f"http://127.0.0.1:{port}")[0] == 200


@pytest.mark.parametrize(
    "change, status",
    [
        ({"part": 99}, 404),
        ({"start": "18"}, 400),
        ({"end": 9999}, 400),
        ({"verdict": "checked"}, 400),
        ({"values": {"start": 3}}, 400),
        ({"values": {"vividness": "high"}}, 400),
        ({"values": {"note": "x" * 10_001}}, 400),
        ({"values": {"head": "absent"}}, 400),
    ],
)
def test_a_faulty_decision_is_refused(serve, posts, change, status):
    served = serve(posts)
    assert ask(served.address, "/decide", REJECTION | change)[0] == status
    assert not served.corpus.log.live


def test_a_confirmed_decision_survives_a_kill(cli, posts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tagged.jsonl").write_text("".join(map(to_line, posts)), "utf-8")
    command = [sys.executable, "-m", "spacy_metaphor", "review", "tagged.jsonl", "--coder", "Ana"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stdout if "http" in line).split()[1]
            assert ask(address, "/decide", REJECTION)[0] == 200
        finally:
            process.kill()
    printed = cli("report", "tagged.jsonl").out
    assert "5 expressions" in printed and "Decisions applied from decisions.sqlite: 1." in printed


def test_the_index_is_kept_until_the_file_changes(cli, posts, tmp_path, monkeypatch):
    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", lambda server: server.close())
    (path := tmp_path / "tagged.jsonl").write_text("".join(map(to_line, posts)), "utf-8")
    assert ["Indexing" in cli("review", path, *by).err for by in ([], ["--by", "role"])] == [1, 0]
    path.write_text(to_line(posts[0]), "utf-8")
    assert "Indexing" in cli("review", path).err
    (tmp_path / "tagged.jsonl.index.sqlite").write_text("damaged " * 100)
    assert "Indexing" in (result := cli("review", path)).err and result.code == 0


def test_the_index_is_as_private_as_the_texts(cli, posts, tmp_path, monkeypatch):
    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", lambda server: server.close())
    (path := tmp_path / "tagged.jsonl").write_text(to_line(posts[0]), "utf-8")
    path.chmod(0o600)
    cli("review", path)
    assert (tmp_path / "tagged.jsonl.index.sqlite").stat().st_mode & 0o777 == 0o600
