import pytest

from scripts.__main__ import main


@pytest.fixture
def script(capsys):
    """Runs `python -m scripts ARGS` in this process, and returns what it printed or its error."""

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        out = capsys.readouterr().out
        return str(stop.value.code or out)

    return run
