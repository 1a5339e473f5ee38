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
from html.entities import html5
from typing import Any, NamedTuple

#: Stands for something that parts two words, but is no space beside punctuation.
_GAP = "\x1a"
_LETTER = r"[^\W\d_]"
_VALUES = r'(?:"[^"<]*+"|[^<>]){0,4000}+'
_ATTRIBUTES = rf"(?:(?:\s++[\w:.-]++){{1,2}}\s*+={_VALUES})?"
_BLOCK = "(?:p|div|li|h[1-6]|blockquote|tr|ul|ol|table|section|article|pre|dd|dt)"
_APART = (
    "(?:br|hr|td|th|img|sub|sup|body|html|head|title|meta|link|input|center|tbody|thead|figure"
    "|figcaption|header|footer|nav|main)"
)
_INLINE = "(?:[abiqsu]|abbr|big|cite|code|del|em|font|ins|mark|small|span|strike|strong|tt|wbr)"
_BBCODE = "(?:[bisu]|url|colou?r|size|font|strike)"
_OPTIONS = r"(?:[=:][^\[\]\n]*+|\s\w++=[^\[\]\n]*+)?"
_EMBEDDED = "(?:img|video|youtube|media|attach)"
_ADDRESS = r"\((?:[^()\s]|\([^()\s]*+\))++(?:\s\"[^\"\n]*+\"|\s'[^'\n]*+')?\)"
_SIGNS = "[|^†‡←-⇿]"


def _element(opening: str, closing: str) -> str:
    """From an opening to the nearest closing, unless another opening comes first."""
    return rf"{opening}(?:(?!{opening}|{closing})[\s\S])*+{closing}"


#: What each kind of markup becomes. Where two match, the first counts.
_MARKUP = {
    "\n\n": [
        rf"</{_BLOCK}>(?:\s*+</?{_BLOCK}{_ATTRIBUTES}\s*+>){{0,9}}\s*+<{_BLOCK}{_ATTRIBUTES}\s*+>",
        r"<br\s*+/?>\s*+<br\s*+/?>|(?:(?:\\r)?\\n){2}",
    ],
    " ": [rf"</?{_BLOCK}{_ATTRIBUTES}\s*+/?>", r"<br\s*+/?>", r"\[\*\]|(?:\\r)?\\n"],
    _GAP: [
        _element("<!--", "-->"),
        _element(r"<(?:script|style)\b", "</(?:script|style)>"),
        _element(rf"\[{_EMBEDDED}\b", rf"\[/{_EMBEDDED}\]"),
        r"<sup>[\d\s,\[\]–-]++</sup>|<[!?](?:doctype|xml)\b[^<>]*+>|<!\[CDATA\[|\]\]>",
        rf"</?{_APART}{_ATTRIBUTES}\s*+/?>|\[(?:quote|spoiler|center|list|hr|br){_OPTIONS}\]",
        rf"</(?!{_INLINE}>)[a-z][\w:-]*+\s*+>|\[/(?!{_BBCODE}\b)[a-z*][\w:]*+\]",
        rf"<(?!{_INLINE}\b)[a-z][\w:-]*+(?:\s*+/|\s++[\w:.-]++=(?=[\"']){_VALUES})>",
        rf"!\[[^\[\]\n]*+\]{_ADDRESS}",
        r"\[\^?\d++(?:[,;–-]\s?\d++)*+\](?!\()|\[(?:citation needed|cita requerida|edit|editar)\]",
        r"(?<=[\w.,])\[(?:(?![bisu])[a-z]|\d++[a-z]|not[ae] \d++)\](?!\()|<https?://[^\s<>]*+>",
        rf"(?:https?://|(?<!\w)www\.)(?:[.,;:!?]*+(?:[^\s{_GAP}<>\[\]().,;:!?\"”*]|\(\w*+\)))++",
        r"(?<![\w:]):[a-z][a-z_]++:(?![\d:])",
    ],
    "": [
        rf"</?{_INLINE}{_ATTRIBUTES}\s*+/?>|\[/?{_BBCODE}{_OPTIONS}\](?!\()",
        r"\\(?=[*_~`\[\]()#>.!-])|\*{2,}+",
        rf"\[(?=(?:[^\[\]]|\[/?\w++\])*+\]{_ADDRESS})|\]{_ADDRESS}",
        r"(?<!\w)[*_~`]++|(?<![*_~`])[*_~`]++(?!\w)|(?<=[^\W_])_++(?![^\W_])",
        r"^(?:[ \t]*+(?:#{1,6}+(?=\s)|>))++",
    ],
}
_KINDS = {f"kind{i}": replacement for i, replacement in enumerate(_MARKUP)}
#: Any other name in brackets is a tag only if the text closes it: "<sigh>" and "[left]" are words.
_OPENING = re.compile(r"(<\w[\w:-]*+)(?:\s[^<>]*+)?>|(\[\w++)(?:[\s=:][^\[\]\n]*+)?\]")
_CLOSING = re.compile(r"(<)/(\w[\w:-]*+)|(\[)/(\w++)")
#: Signs that a tokenizer would leave on a word.
_GLUED = rf"(?<=\w){_SIGNS}++|(?<!{_SIGNS}){_SIGNS}++(?={_LETTER})"
_BRACKETED = rf"{_LETTER}[.,]?(?=[<\[])|[>\]](?={_LETTER}|\[)|>!(?={_LETTER})"
_ENTITY = re.compile(r"&(?:amp;)*(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_BROKEN = rf"[-‐\xad][ \t]*+(?:\r\n?|\n)[ \t]*+(?={_LETTER})"
_DOMAIN = r"(?:com|org|net|edu|gov|gob|info|co|uk|es|io|txt|pdf|docx?|html?|jpg|png)\b"
#: Informal writers leave out the space in "cansada.pero", and a pasted article in "soared.12".
_RUN_ON = (
    rf"[.!?;:()](?<={_LETTER}{{2}}.)(?!{_DOMAIN})[.!?;:()]*+(?={_LETTER})(?!s\)|[A-Za-z]\.)"
    rf"|[.,(](?=\d)(?<={_LETTER}{{3}}.)"
)
#: Most texts have nothing to clean, and one search shows that.
_SUSPECT = re.compile(
    r"[^\t\n\r !-%'-)+-;=?-Za-{}\xa0-\xa3«°´·º»¿-\u024f–—‘’“”…€]"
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
        r"(?P<picture>[\d#*]\ufe0f?\u20e3|[^\p{L}\p{ASCII}]\ufe0f|[ℹ⁺⁻⁽⁾²³¹⁰⁴-⁹ⁱⁿᴬ-ᵡᶜ-ᶿ•]"
        r"|(?!°)[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{So}\p{Co}\p{Cn}])"
        r"|(?P<misread>[\x91-\x94\x96\x97])"
        r"|(?P<invisible>\x1b\[[\d;]*m|(?![\s\x1c-\x1f])[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Me}])"
        r"|[ﬀ-ﬆĲĳＡ-Ｚａ-ｚ\U0001d400-\U0001d7ff‐‑]"
    )
    kinds = zip(_KINDS, _MARKUP.values(), strict=True)
    markup = "|".join(f"(?P<{name}>{'|'.join(patterns)})" for name, patterns in kinds)
    return (
        characters,
        re.compile(rf"(?=[<\[\]!*_~`#>:hw \t\\])(?:{markup})", re.IGNORECASE | re.MULTILINE),
        re.compile(rf"(?P<apart>(?<=[\w.,;:!?)»”…]){_GAP}++(?=[\w(¿¡«“]))|{_GAP}++"),
        re.compile(_BROKEN),
        # The tokenizer's time grows with the square of a run of signs, which markup may hide.
        re.compile(rf"{_RUN_ON}|{_BRACKETED}|[^\w\s]{{100}}(?=[^\w\s])"),
        re.compile(_GLUED),
    )


def _entity(match: re.Match[str]) -> str:
    name = match[0].removesuffix(";").rpartition(";")[2].lstrip("&") + ";"
    return html.unescape(f"&{name}") if name[0] == "#" or name in html5 else match[0]


def _opening(closed: set[str], match: re.Match[str]) -> str:
    return _GAP if (match[1] or match[2]).lower() in closed else match[0]


def _character(match: Any) -> str:
    if match.lastgroup == "misread":  # Windows' quotes and dashes, once taken for Latin-1.
        return match[0].encode("latin-1").decode("cp1252")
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
    characters, markup, gaps, broken, run_on, glued = _patterns()
    cleaned = Cleaned(text, range(len(text)), range(1, len(text) + 1))
    cleaned = cleaned.substitute(_ENTITY, _entity).substitute(characters, _character)
    closed = {"".join(parts).lower() for parts in _CLOSING.findall(cleaned.text)}
    cleaned = (
        cleaned.substitute(markup, lambda match: _KINDS[match.lastgroup])
        .substitute(_OPENING, partial(_opening, closed))
        .substitute(glued, lambda _: _GAP)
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
