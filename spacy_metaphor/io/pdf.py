"""Reads the text layer of a PDF with PDFium. A PDF has only lines, so paragraphs are inferred."""

import ctypes
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

from ..errors import InputError
from ..tables.text import check_length
from .prose import Part, raised

#: PDFium puts this where a hyphen and a line end were.
_HYPHEN = re.compile("[\2\ufffe]")
_LINE = re.compile(r"[^\s\2\ufffe][^\r\n\2\ufffe]*+[\2\ufffe]?")
#: Figures that may be a reference mark. PDFium can take a raised one for a line of its own.
_FIGURES = re.compile(r"(?<=[^\s\d])(?<!\d[,.–-])(\r\n)?(\d++(?:[,–-]\d++)*+)")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)\]⁰¹²³⁴-⁹⁻,]*$")
_PAGE_NUMBER = re.compile(r"\W*(?:\w+\.? )?\d+(?: ?(?:/|\w+) ?\d+)?\W*")
#: Running heads lie within this share of a page's height from its edge.
_MARGIN = 0.12
#: A gap of this many usual line spacings parts two paragraphs.
_GAP = 1.25


class _Line(NamedTuple):
    text: str
    #: From the foot of the page, as a share of its height.
    height: float

    @property
    def pattern(self) -> str:
        return re.sub(r"\d+", "0", self.text)


def _read_lines(page: Any) -> list[_Line]:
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
            return raised(match[2]) + " " * len(match[1] or "") if high else match[0]

        lines = _LINE.finditer(_FIGURES.sub(reference, text))
        return [_Line(_HYPHEN.sub("-", line[0]).strip(), height(line.start())) for line in lines]


def _margins(lines: list[_Line]) -> list[_Line]:
    """The page's highest and lowest lines, if they stand in its margins, apart from the rest."""
    heights = [line.height for line in lines] or [0.5]
    low, high = min(min(heights) + 0.01, _MARGIN), max(max(heights) - 0.01, 1 - _MARGIN)
    body = [height for height in heights if low <= height <= high]
    low, high = min(low, min(body, default=0) - 0.02), max(high, max(body, default=1) + 0.02)
    return [line for line in lines if not low <= line.height <= high]


def _without_running_heads(pages: list[list[_Line]]) -> list[list[_Line]]:
    """They and the page numbers would fall in the middle of a sentence."""
    margins = list(map(_margins, pages))
    counts = Counter(key for lines in margins for key in {line.pattern for line in lines})

    def runs(line: _Line) -> bool:
        repeated = counts[line.pattern] >= max(2, min(len(pages) // 3, 4))
        prose = _SENTENCE_END.search(line.text) and counts[line.pattern] < 4
        return bool(_PAGE_NUMBER.fullmatch(line.text[:40]) or repeated) and not prose

    heads = [set(filter(runs, lines)) for lines in margins]
    return [[x for x in page if x not in out] for page, out in zip(pages, heads, strict=True)]


def _paragraphs(pages: list[list[_Line]]) -> Iterator[str]:
    drops = [a.height - b.height for page in pages for a, b in pairwise(page)]
    spacing = median_low([drop for drop in drops if drop > 0.005] or [1])
    width = median_low(len(line.text) for page in pages for line in page)
    paragraph: list[_Line] = []
    for page in pages:
        for n, line in enumerate(page):
            if paragraph and not line.text[0].islower():
                last = paragraph[-1]
                apart = n and last.height - line.height > _GAP * spacing
                if apart or (_SENTENCE_END.search(last.text) and len(last.text) < 0.8 * width):
                    yield "\n".join(line.text for line in paragraph)
                    paragraph = []
            paragraph.append(line)
    yield "\n".join(line.text for line in paragraph)


def read_pdf(path: Path) -> Iterator[Part]:
    from pypdfium2 import PdfDocument, PdfiumError, raw

    pages, scanned, size = [], [], 0
    try:
        with closing(PdfDocument(path.open("rb"), autoclose=True)) as document:
            for number, page in enumerate(document, 1):
                with closing(page):
                    pages.append(lines := _read_lines(page))
                    check_length(size := size + sum(len(line.text) for line in lines), path, None)
                    if not lines and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                        scanned.append(str(number))
    except PdfiumError as error:
        cause = "it is damaged, has a password or is not a PDF; save it again"
        raise InputError(path, None, cause) from error
    advice = "text layer, as after scanning; run text recognition (OCR) on it first"
    if not any(pages := _without_running_heads(pages)):
        raise InputError(path, None, f"it has no {advice}")
    if scanned:
        yield InputError(path, f"page {', '.join(scanned)}", f"it is a picture with no {advice}")
    yield from _paragraphs(pages)
