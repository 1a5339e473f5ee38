"""Spares a command the two seconds and 200 MB in which spaCy imports torch, if it is installed.

The package imports spaCy before the command line is read, so this has to come first. Only a model
or pipeline of the user's own can need torch.
"""

import sys
from pathlib import Path

match sys.orig_argv[-len(sys.argv) :]:
    case [program, "tag" | "report" | "review", *rest] if "torch" not in sys.modules:
        own = any(argument.startswith(("--model", "--pipeline")) for argument in rest)
        if Path(program).stem in ("spacy-metaphor", "spacy_metaphor") and not own:
            sys.modules["torch"] = None  # type: ignore[assignment]
            import spacy  # noqa: F401

            del sys.modules["torch"]
