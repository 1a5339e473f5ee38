"""Spares `spacy-metaphor review` the two seconds in which spaCy imports torch, if it is installed.

The package imports spaCy before the command line is read, so this has to come first.
"""

import sys
from pathlib import Path

match sys.orig_argv[-len(sys.argv) :]:
    case [program, "review", *_] if Path(program).stem in ("spacy-metaphor", "spacy_metaphor"):
        if "torch" not in sys.modules:
            sys.modules["torch"] = None  # type: ignore[assignment]
            import spacy  # noqa: F401

            del sys.modules["torch"]
