"""Reads the text that a browser would show of a page.

html-text parts a word whose letters differ in style, and keeps hidden text, so this is lxml alone.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..tables.archives import START, TEXT, parse_markup, skip_element
from .prose import raised

_UNSEEN = {
    *("title", "script", "style", "template", "noscript", "svg", "iframe", "object", "video"),
    *("audio", "nav", "button", "select", "datalist", "del", "rt", "xml"),
}
_BLOCKS = {
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ul", "ol", "dl", "dt", "dd", "pre"),
    *("blockquote", "table", "caption", "tr", "td", "th", "hr", "section", "article", "aside"),
    *("main", "header", "footer", "figure", "figcaption", "details", "summary", "address"),
    *("form", "fieldset", "legend", "center", "textarea", "body"),
}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n\f]+")
_BLOCK_CHARS = 1 << 16


def _is_unseen(name: str, values: Mapping[str, str]) -> bool:
    return name in _UNSEEN or "hidden" in values or bool(_HIDING.search(values.get("style", "")))


def _paragraph(pieces: list[str]) -> str:
    return re.sub(" ?\n ?", "\n", re.sub("  +", " ", "".join(pieces))).strip()


def read_page(path: Path, page: str) -> Iterator[str]:
    """The paragraphs, without the menus."""
    from lxml.etree import HTMLParser

    # The parser refuses an empty page, and would believe a <meta> that names another encoding.
    starts = range(0, len(page), _BLOCK_CHARS)
    blocks = (page[at : at + _BLOCK_CHARS].encode() for at in starts) if page else [b" "]
    events = parse_markup(path, blocks, HTMLParser, encoding="utf-8", huge_tree=True)
    pieces: list[str] = []
    depth = {"pre": 0, "sup": 0}
    for kind, name, values in events:
        if kind is TEXT:
            text = name if depth["pre"] else _SPACE.sub(" ", name)
            pieces.append(raised(text) if depth["sup"] else text)
        elif kind is START and _is_unseen(name, values):
            skip_element(events)
        else:
            if name in depth:
                depth[name] += 1 if kind is START else -1
            if name in _BLOCKS and pieces:
                yield _paragraph(pieces)
                pieces = []
            elif kind is START and name in ("br", "img"):
                pieces.append("\n" if name == "br" else " ")
    yield _paragraph(pieces)
