"""Metaphor detection for spaCy, in English and Spanish."""

from typing import Any

from . import _startup  # noqa: F401
from .errors import MetaphorError
from .schema import rebuild_spans

#: spaCy imports this package whenever it starts, so these wait until they are used.
_API = ["from_docs", "read", "rows", "tag", "tag_files", "write", "write_report"]
__all__ = ["MetaphorError", "rebuild_spans", *_API]


def __getattr__(name: str) -> Any:
    if name not in _API:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_API})
