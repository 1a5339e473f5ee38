"""Tunes a process that is our own: the command's or a worker's. The library never calls this."""

import atexit
import gc
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import catalogue
import srsly

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_SWITCH_SECONDS = 0.0005


def _until_something_registers(search: Callable[[], Any]) -> Callable[[], Any]:
    remembered = lru_cache(maxsize=1)(lambda size: search())
    return lambda: remembered(len(catalogue.REGISTRY))


@cache
def tune_process() -> None:
    # Python would search spaCy's modules, and whole corpora, for cycles again and again.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # After each window, the encoder's threads would wait 5 ms for a lemmatizer to yield the GIL.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # srsly searches every entry point for plug-ins three times for each Doc of a DocBin.
    for name in ("msgpack_encoders", "msgpack_decoders"):
        if registry := getattr(srsly, name, None):
            registry.get_all = _until_something_registers(registry.get_all)
