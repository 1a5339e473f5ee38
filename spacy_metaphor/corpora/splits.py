"""Holds out development data."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..annotations import get_meta


def document_ids(docs: Sequence[Doc]) -> list[str]:
    """The document that each Doc comes from: its fragment, or else itself."""
    return [str(get_meta(doc).get("fragment") or f"#{i}") for i, doc in enumerate(docs)]


def hold_out(docs: Sequence[Doc], every: int) -> tuple[list[Doc], list[Doc]]:
    """Train and development Docs. Every `every`-th whole document goes to development."""
    ids = document_ids(docs)
    held = set(list(dict.fromkeys(ids))[every // 2 :: every])
    train = [doc for doc, name in zip(docs, ids, strict=True) if name not in held]
    return train, [doc for doc, name in zip(docs, ids, strict=True) if name in held]
