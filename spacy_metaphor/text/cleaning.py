"""Turns a text as it is stored into the text that a person sees, with offsets back into it.

Markup, citation marks, addresses, emoji and invisible characters go. Entities and ligatures are
spelt out, words that a line end broke are joined, and words that lack a space are parted. Every
pattern takes linear time.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

#: Stands for something that parts two words, but is no space beside punctuation.
_GAP = "\x1a"
_LETTER = r"[^\W\d_]"
_ATTRIBUTES = r"(?:\s++[\w:.-]++\s*+=[^<>]{0,4000}+|\s++[\w:.-]++\s++[\w:.-]++=[^<>]{0,4000}+)?"
_BLOCK = "(?:p|div|li|h[1-6]|blockquote|tr|ul|ol|table|section|article|pre|dd|dt)"
_APART = "(?:br|hr|td|th|img|sub|sup|body|html|head|title)"
_BBCODE = (
    "(?:b|i|u|s|url|quote|color|size|font|center|left|right|list|code|spoiler|email|sub|sup|user"
    "|indent|strike|h[1-6])"
)
_EMBEDDED = "(?:img|video|youtube|media|attach)"
_ADDRESS = r"\((?:[^()\s]|\([^()\s]*+\))++(?:\s\"[^\"\n]*+\")?\)"


def _element(opening: str, closing: str) -> str:
    """From an opening to the nearest closing, unless another opening comes first."""
    return rf"{opening}(?:(?!{opening}|{closing})[\s\S])*+{closing}"


#: What each kind of markup becomes. Where two match, the first counts.
_MARKUP = {
    "\n\n": [
        rf"</{_BLOCK}>(?:\s*+</?{_BLOCK}{_ATTRIBUTES}\s*+>)*\s*+<{_BLOCK}{_ATTRIBUTES}\s*+>",
    ],
    " ": [rf"</?{_BLOCK}{_ATTRIBUTES}\s*+/?>", r"<br\s*+/?>", r"\[\*\]"],
    _GAP: [
        _element("<!--", "-->"),
        _element(r"<(?:script|style)\b", "</(?:script|style)>"),
        _element(rf"\[{_EMBEDDED}\b", rf"\[/{_EMBEDDED}\]"),
        r"<sup>[\d\s,\[\]–-]++</sup>|<[!?](?:doctype|xml)\b[^<>]*+>",
        rf"</?{_APART}{_ATTRIBUTES}\s*+/?>",
        rf"!\[[^\[\]\n]*+\]{_ADDRESS}",
        r"\[\^?\d++(?:[,;–-]\s?\d++)*+\](?!\()|\[(?:citation needed|cita requerida|edit|editar)\]",
        r"(?:https?://|(?<!\w)www\.)(?:[.,;:!?]*+(?:[^\s<>\[\]().,;:!?\"”*]|\(\w*+\)))++",
        r"(?<![\w:]):[a-z][a-z_]++:(?![\d:])",
    ],
    "": [
        rf"</?[a-z][\w:-]*+{_ATTRIBUTES}\s*+/?>",
        rf"\[/?{_BBCODE}(?:=[^\[\]\n]*+|\s\w++=[^\[\]\n]*+)?\](?!\()",
        rf"\[(?=(?:[^\[\]\n]|\[/?\w++\])*+\]{_ADDRESS})|\]{_ADDRESS}",
        r"(?<!\w)[*_~`]++|(?<![*_~`])[*_~`]++(?!\w)|(?<=[^\W_])_++(?![^\W_])",
        r"^(?:[ \t]*+(?:#{1,6}+(?=\s)|>))++",
    ],
}
_KINDS = {f"kind{i}": replacement for i, replacement in enumerate(_MARKUP)}
_ENTITY = re.compile(r"&(?:amp;)*(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_BROKEN = rf"[-‐\xad][ \t]*+(?:\r\n?|\n)[ \t]*+(?={_LETTER})"
_DOMAIN = r"(?:com|org|net|edu|gov|gob|info|co|uk|es|io|txt|pdf|docx?|html?|jpg|png)\b"
#: Informal writers leave out the space in "cansada.pero".
_RUN_ON = rf"[.!?;:()](?<={_LETTER}{{2}}.)(?!{_DOMAIN})[.!?;:()]*+(?={_LETTER})(?!s\)|[A-Za-z]\.)"
#: Most texts have nothing to clean, and one search shows that.
_SUSPECT = re.compile(
    r"[^\t\n\r !-%'-)+-;=?-Z\\^a-}\xa0-\xa3«°´·º»¿-\u024f–—‘’“”…€]"
    rf"|#\s|://|www\.|{_BROKEN}|:[a-z_]{{2,}}+:|{_RUN_ON}"
)


class Cleaned(NamedTuple):
    """Character `i` of `text` stands for `starts[i]` up to `ends[i]` of the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def substitute(self, pattern: Any, replace: Callable[[Any], str]) -> "Cleaned":
        parts, done = [], 0
        starts: list[int] = []
        ends: list[int] = []
        for match in pattern.finditer(self.text):
            if (new := replace(match)) != match[0]:
                start, end = match.span()
                # What the two have in common keeps its own offsets.
                if new.startswith(match[0]):
                    start, new = end, new[end - start :]
                parts += [self.text[done:start], new]
                starts += [*self.starts[done:start], *[self.starts[min(start, end - 1)]] * len(new)]
                ends += [*self.ends[done:start], *[self.ends[end - 1]] * len(new)]
                done = end
        if not parts:
            return self
        text = "".join([*parts, self.text[done:]])
        return Cleaned(text, [*starts, *self.starts[done:]], [*ends, *self.ends[done:]])


@cache
def _patterns() -> tuple[Any, ...]:
    """Compiled late, because clean text needs none of them."""
    import regex

    characters = regex.compile(
        r"(?P<picture>[\d#*]\ufe0f?\u20e3|[^\p{L}\p{ASCII}]\ufe0f|[ℹ⁺⁻⁽⁾²³¹⁰⁴-⁹•]"
        r"|(?!°)[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{So}\p{Co}\p{Cn}])"
        r"|(?P<invisible>\x1b\[[\d;]*m|(?![\s\x1c-\x1f])[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Me}])"
        r"|[ﬀ-ﬆĲĳＡ-Ｚａ-ｚ\U0001d400-\U0001d7ff‐‑]"
    )
    kinds = zip(_KINDS, _MARKUP.values(), strict=True)
    markup = "|".join(f"(?P<{name}>{'|'.join(patterns)})" for name, patterns in kinds)
    return (
        characters,
        re.compile(rf"(?=[<\[\]!*_~`#>:hw \t])(?:{markup})", re.IGNORECASE | re.MULTILINE),
        re.compile(rf"(?P<apart>(?<=[\w.,;:!?)»”…]){_GAP}++(?=[\w(¿¡«“]))|{_GAP}++"),
        re.compile(_BROKEN),
        re.compile(_RUN_ON),
    )


def _entity(match: re.Match[str]) -> str:
    return html.unescape("&" + match[0].removesuffix(";").rpartition(";")[2].lstrip("&") + ";")


def _character(match: Any) -> str:
    if match.lastgroup:
        # A soft hyphen at a line end is seen, and still has to join its word.
        breaks = match[0] == "\xad" and re.compile(_BROKEN).match(match.string, match.start())
        return _GAP if match.lastgroup == "picture" else match[0] if breaks else ""
    return unicodedata.normalize("NFKC", match[0]).replace("‐", "-")


def _is_compound(first: str, second: str, lang: str) -> bool:
    """Whether the hyphen between two parts is the writer's own, as in "well-known"."""
    from simplemma import is_known

    try:
        parts = all(len(part) > 2 and is_known(part, lang) for part in (first, second))
        return parts and (is_known(f"{first}-{second}", lang) or not is_known(first + second, lang))
    except ValueError:  # It has no dictionary of this language.
        return False


def _line_end(lang: str, match: re.Match[str]) -> str:
    text, (start, end) = match.string, match.span()
    first = re.search(rf"{_LETTER}*$", text[max(start - 30, 0) : start])
    second = re.match(f"{_LETTER}*", text[end : end + 30])
    if not first or not second or not first[0]:
        return match[0]
    proper = second[0][0].isupper() and not first[0].isupper()
    kept = match[0][0] != "\xad" and (proper or _is_compound(first[0], second[0], lang))
    return "-" if kept else ""


def clean(text: str, lang: str) -> Cleaned | None:
    """The text as it is read, or None if that is the text itself."""
    if not _SUSPECT.search(text):
        return None
    characters, markup, gaps, broken, run_on = _patterns()
    cleaned = (
        Cleaned(text, range(len(text)), range(1, len(text) + 1))
        .substitute(_ENTITY, _entity)
        .substitute(characters, _character)
        .substitute(markup, lambda match: _KINDS[match.lastgroup])
        .substitute(gaps, lambda match: " " if match.lastgroup else "")
        .substitute(broken, partial(_line_end, lang))
        .substitute(run_on, lambda match: match[0] + " ")
    )
    return None if cleaned.text == text else cleaned


def plain(text: str, lang: str) -> str:
    """A word or phrase as it is read: on one line, and without markup or a line end's hyphen."""
    if text.isascii() and text.isalpha():
        return text
    return " ".join((cleaned.text if (cleaned := clean(text, lang)) else text).split())
