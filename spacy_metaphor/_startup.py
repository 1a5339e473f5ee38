"""Makes the command start sooner. The package imports spaCy, so this has to come before that."""

import gc
import sys
from pathlib import Path

_program, *_arguments = sys.orig_argv[-len(sys.argv) :] or [""]

if Path(_program).stem in ("spacy-metaphor", "spacy_metaphor"):
    gc.disable()  # Imports leave no garbage. `tune_process` turns it on again.
    # Where torch is installed, spaCy spends two seconds and 200 MB on importing it. Only a model
    # or pipeline of the user's own can need it.
    _own = any(argument.startswith(("--model", "--pipeline")) for argument in _arguments)
    if _arguments[:1] in (["tag"], ["report"], ["review"]) and not (_own or "torch" in sys.modules):
        sys.modules["torch"] = None  # type: ignore[assignment]
        import spacy  # noqa: F401

        del sys.modules["torch"]
