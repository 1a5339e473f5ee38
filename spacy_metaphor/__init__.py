"""Word-level metaphor detection for spaCy, in English and Spanish."""

from .annotations import rebuild_spans
from .errors import MetaphorError

__all__ = ["MetaphorError", "rebuild_spans"]
