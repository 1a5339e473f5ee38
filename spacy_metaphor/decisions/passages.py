"""The passages that people check in full, and the random order in which they are drawn.

Both depend on the text alone, so a sample holds for every model and on every coder's machine.
Changing either would void the samples that users have checked, which is why the cuts do not follow
text/sentences.py: that depends on a tokenizer, and is free to improve.
"""

import hashlib
import re

_SHORTEST, _LONGEST = 250, 900
_CUTS = re.compile(r"[.!?…][\"'”’»)]?\s+|\n\s*\n\s*"), re.compile(r"\n\s*"), re.compile(r"\s+")


def passage_edges(text: str) -> list[int]:
    """Where the text's passages start, and where it ends. A passage is a few sentences."""
    edges = [0]
    while len(text) - edges[-1] > 2 * _SHORTEST:
        first, last = edges[-1] + _SHORTEST, min(edges[-1] + _LONGEST, len(text))
        ends = (match.end() for cut in _CUTS if (match := cut.search(text, first, last)))
        # The rest of a short text stays whole sooner than be cut inside a sentence.
        rest = last == len(text) and not _CUTS[0].search(text, first, last)
        if (end := len(text) if rest else next(ends, last)) > len(text) - _SHORTEST // 5:
            break
        edges.append(end)
    return [*edges, len(text)]


def lot(key: str, start: int) -> int:
    """The passage's number in a lottery. The sample is drawn from the lowest up."""
    return int.from_bytes(hashlib.blake2b(f"{key} {start}".encode(), digest_size=7).digest())
