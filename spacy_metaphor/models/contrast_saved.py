"""The encoded definitions that are saved with a contrast model, so that it starts warm."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import srsly
from thinc.api import deserialize_attr, serialize_attr

from .contrast_inputs import Entry

_FORMAT = 1


def entry_key(entry: Entry) -> bytes:
    """A hash, so that a saved pipeline does not pass on the wordnet's text, which has a licence."""
    return hashlib.blake2b("\0".join(entry).encode(), digest_size=12).digest()


@dataclass(frozen=True)
class SavedDefinitions:
    """Each key's row of the float16 `vectors`, for the encoder that has this `fingerprint`."""

    fingerprint: bytes = b""
    rows: dict[bytes, int] = field(default_factory=dict)
    vectors: np.ndarray = field(default_factory=lambda: np.empty(0, "float16"))

    def find(self, entries: Iterable[Entry]) -> dict[Entry, int]:
        """The rows of those entries that are here."""
        return {e: row for e in entries if (row := self.rows.get(entry_key(e))) is not None}


@serialize_attr.register(SavedDefinitions)
def _to_bytes(_: Any, saved: SavedDefinitions, name: str, model: Any) -> bytes:
    fields = {"fingerprint": saved.fingerprint, "keys": list(saved.rows)}
    return srsly.msgpack_dumps({"format": _FORMAT, **fields, "vectors": saved.vectors})


@deserialize_attr.register(SavedDefinitions)
def _from_bytes(_: Any, data: bytes, name: str, model: Any) -> SavedDefinitions:
    saved: Any = srsly.msgpack_loads(data)
    if saved["format"] != _FORMAT:  # The model gives its scores without them, only more slowly.
        return SavedDefinitions()
    rows = {key: row for row, key in enumerate(saved["keys"])}
    return SavedDefinitions(saved["fingerprint"], rows, saved["vectors"])
