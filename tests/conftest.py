from dataclasses import dataclass

import pytest
from hypothesis import settings

from spacy_metaphor.cli import main

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@dataclass
class Result:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs `spacy-metaphor ARGS` in this process."""

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        out, err = capsys.readouterr()
        code = stop.value.code or 0
        return Result(1, out, err + code) if isinstance(code, str) else Result(code, out, err)

    return run
