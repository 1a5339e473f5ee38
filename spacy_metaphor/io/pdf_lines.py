"""Prints the lines of the PDF on standard input, as one JSON list a page.

This is a program of its own, because PDFium ends its process when a small file unpacks to more
than the memory. It imports nothing of ours, to start quickly. Its argument is `FIGURES`, raised.
"""

import ctypes
import json
import os
import re
import sys
from bisect import bisect_left
from contextlib import closing, suppress
from typing import Any

FIGURES = "0123456789–-"
#: What a PDF may take, beyond its own size.
MAX_BYTES = 1_000_000_000

#: PDFium puts this where a hyphen and a line end were.
_HYPHEN = re.compile("[\2\ufffe]")
_LINE = re.compile(r"[^\s\2\ufffe][^\r\n\2\ufffe]*+[\2\ufffe]?")
#: Figures that may be a reference mark. PDFium can take a raised one for a line of its own.
_REFERENCE = re.compile(r"(?<=[^\s\d])(?<!\d[,.–-])(\r\n)?(\d++(?:[,–-]\d++)*+)")


def _read_lines(page: Any, raising: dict[int, int]) -> list[tuple[str, float]]:
    from pypdfium2 import raw

    _, foot, _, top = page.get_bbox()
    with closing(page.get_textpage()) as layer:
        text = layer.get_text_range()
        # PDFium counts an emoji as two.
        pairs = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]

        def height(at: int) -> float:
            index = raw.FPDFText_GetCharIndexFromTextIndex(layer, at + bisect_left(pairs, at))
            raw.FPDFText_GetCharOrigin(layer, index, ctypes.c_double(), y := ctypes.c_double())
            return (y.value - foot) / (top - foot or 1)

        def reference(match: re.Match[str]) -> str:
            high = 0.002 < height(match.start(2)) - height(match.start() - 1) < 0.01
            return match[2].translate(raising) + " " * len(match[1] or "") if high else match[0]

        lines = _LINE.finditer(_REFERENCE.sub(reference, text))
        return [(_HYPHEN.sub("-", line[0]).strip(), height(line.start())) for line in lines]


def _print_pages(raised: str) -> None:
    """Each page's lines with their heights, or null if it is only a picture."""
    from pypdfium2 import PdfDocument, raw

    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold the text.
        with suppress(ValueError, OSError):  # There is a lower limit already.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES + os.fstat(0).st_size,) * 2)
    for page in PdfDocument(sys.stdin.buffer):
        with closing(page):
            lines = _read_lines(page, str.maketrans(FIGURES, raised))
            scanned = not lines and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            print(json.dumps(None if scanned else lines))


if __name__ == "__main__":
    _print_pages(sys.argv[1])
