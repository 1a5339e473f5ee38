"""Reads the text layer of a PDF with PDFium. A PDF has only lines, so paragraphs are inferred."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from subprocess import DEVNULL, PIPE, Popen
from typing import NamedTuple

from ..errors import InputError
from ..tables.text import check_length
from . import pdf_lines
from .prose import Part, raised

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


def _read_pages(path: Path) -> Iterator[list[_Line] | None]:
    """None stands for a page that is only a picture."""
    command = [sys.executable, "-P", pdf_lines.__file__, raised(pdf_lines.FIGURES)]
    with path.open("rb") as file, Popen(command, stdin=file, stdout=PIPE, stderr=DEVNULL) as reader:
        for page in map(json.loads, (line for line in reader.stdout or () if line[-1:] == b"\n")):
            yield page and [_Line(*line) for line in page]
    if reader.returncode:
        cause = "it is damaged, has a password, is not a PDF or has a page too large to unpack"
        raise InputError(path, None, f"{cause}; save it again")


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
    pages, scanned, size = [], [], 0
    for number, lines in enumerate(_read_pages(path), 1):
        if lines is None:
            scanned.append(str(number))
        pages.append(lines or [])
        check_length(size := size + sum(len(line.text) for line in pages[-1]), path, None)
    advice = "text layer, as after scanning; run text recognition (OCR) on it first"
    if not any(pages := _without_running_heads(pages)):
        raise InputError(path, None, f"it has no {advice}")
    if scanned:
        yield InputError(path, f"page {', '.join(scanned)}", f"it is a picture with no {advice}")
    yield from _paragraphs(pages)
