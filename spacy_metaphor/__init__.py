"""Word-level metaphor detection for spaCy, in English and Spanish."""

from .errors import MetaphorError
from .schema import rebuild_spans

__all__ = ["MetaphorError", "rebuild_spans"]
