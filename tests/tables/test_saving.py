import multiprocessing
import os
import signal
import time
from pathlib import Path

import pytest
import spacy

import spacy_metaphor
from spacy_metaphor.tables import Sheet, replacing, write_table
from spacy_metaphor.tables.saving import replacing_files
from tests.marked import marked


def names():
    return sorted(os.listdir())


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.xlsx", "a.html"])
def test_only_our_own_unchanged_file_is_replaced(name, capsys):
    def save(text):
        write = spacy_metaphor.write_report if "html" in name else spacy_metaphor.write
        write([marked(text)], name)

    (path := Path(name)).write_text("Never ours")
    save("A [road].")
    save("A long [road].")
    first, second = (path.with_stem(f"a.edited-{n}") for n in (1, 2))
    assert names() == sorted([name, first.name]) and first.read_text() == "Never ours"
    path.write_bytes(edited := path.read_bytes() + b"\n")
    save("A long [road].")
    assert second.read_bytes() == edited and f"now {second}" in capsys.readouterr().err


def test_a_report_keeps_a_concordance_that_has_its_name(cli):
    spacy_metaphor.write([marked("A [road].")], "a.jsonl")
    for name in ("lines.xlsx", "report-tables.xlsx"):
        Path(name).write_text(name)
    assert cli("report", "a.jsonl", "-o", "lines.xlsx").code == cli("report", "a.jsonl").code == 0
    kept = [path.read_text() for path in sorted(Path().glob("*.edited-1.xlsx"))]
    assert kept == ["lines.xlsx", "report-tables.xlsx"]


def test_a_pipeline_keeps_a_config_that_is_in_its_folder():
    Path("config.cfg").write_text("mine")
    for _ in range(2):
        with replacing_files(Path()) as draft:
            spacy.blank("xx").to_disk(draft)
    assert names() == ["config.cfg", "config.edited-1.cfg", "meta.json", "tokenizer", "vocab"]
    assert Path("config.edited-1.cfg").read_text() == "mine" and spacy.load(Path()).lang == "xx"


def test_a_failure_leaves_a_changed_file_in_its_place(monkeypatch):
    Path("a.txt").write_text("mine")
    monkeypatch.setattr(os, "replace", lambda *paths: 1 / 0)
    with pytest.raises(ZeroDivisionError), replacing(Path("a.txt")) as draft:
        draft.write_text("new")
    assert names() == ["a.txt"] and Path("a.txt").read_text() == "mine"


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and modes")
def test_a_draft_is_private_and_does_not_outlive_a_kill():
    def rows():
        yield ["a diagnosis"]
        (folder,) = Path().iterdir()
        if folder.stat().st_mode & 0o077 == 0 and any(folder.iterdir()):
            os.kill(os.getpid(), signal.SIGKILL)

    arguments = [Path("a.xlsx"), Sheet("", ["text"], rows())]
    (run := multiprocessing.get_context("fork").Process(target=write_table, args=arguments)).start()
    run.join()
    deadline = time.monotonic() + 30
    while names() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert (run.exitcode, names()) == (-signal.SIGKILL, [])
