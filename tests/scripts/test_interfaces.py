import subprocess
import sys

import pytest

from scripts.interfaces import COMMANDS, time_interfaces
from spacy_metaphor import MetaphorError


def test_every_command_runs_on_its_inputs(cli, toy_corpus, monkeypatch):
    messages = []

    def run_here(arguments, cwd, **options):
        """Starting 64 processes would be slow, so this one runs the corpus's column."""
        code, error = 0, ""
        if cwd.name == "Corpus" and arguments[1] == "-m":
            monkeypatch.chdir(cwd)
            result = cli(*arguments[3:])
            code, error = result.code, result.err
            messages.append(error)
            monkeypatch.chdir(toy_corpus.parent)
        return subprocess.CompletedProcess(arguments, code, b"", error.encode())

    monkeypatch.setattr(subprocess, "run", run_here)
    commands = [command for command in COMMANDS if "--explain" not in command]
    table = list(time_interfaces(toy_corpus, "en", None, 50, sys.executable, commands))
    assert [line.split("`")[1] for line in table[-len(commands) :]] == commands
    assert {line.count("|") for line in table} == {6}
    assert sum(" 50 words" in message for message in messages) == 12


def test_a_failing_command_stops_the_table(toy_corpus):
    with pytest.raises(MetaphorError, match="absent.txt: there is no such file"):
        list(time_interfaces(toy_corpus, "en", None, 5, sys.executable, ["tag absent.txt"]))
