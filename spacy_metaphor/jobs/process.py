"""Tunes a process that is our own: the command's or a worker's. The library never calls this."""

import atexit
import gc
import sys
from functools import cache

_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_SWITCH_SECONDS = 0.0005


@cache
def tune_process() -> None:
    # Python would search spaCy's modules, and whole corpora, for cycles again and again.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    atexit.register(gc.freeze)
    # After each call, the encoder's threads would wait 5 ms for a lemmatizer to yield the GIL.
    sys.setswitchinterval(_SWITCH_SECONDS)
