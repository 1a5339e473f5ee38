"""Turns what a workbook stores for a cell into the text that a spreadsheet shows."""

import re
from array import array
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

from ..errors import InputError
from .archives import END, START, TEXT, Archive, Event, skip_element
from .text import check_length

#: The table of a workbook's strings, which is the only part that is held in memory.
MAX_STRINGS_BYTES = 400_000_000

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def _unescape(text: str) -> str:
    if "_x" not in text:
        return text
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _show_date(value: Any) -> str:
    if isinstance(value, datetime) and value.time() != time():
        return value.isoformat(" ", "seconds")
    return value.isoformat()[:10] if isinstance(value, date) else str(value)


class Cells:
    """The strings and number formats that a workbook's sheets share, read when first needed."""

    def __init__(self, archive: Archive, book: str, from_1904: bool) -> None:
        self._archive, self._book, self._from_1904 = archive, book, from_1904
        strings = archive.linked(book, "sharedStrings", "sharedStrings.xml")
        self._unread = archive.events(strings, MAX_STRINGS_BYTES)
        # As Python's strings, these could take four times the room.
        self._strings, self._ends = bytearray(), array("Q", [0])

    def _content(self, events: Iterator[Event], element: str) -> tuple[str, str]:
        """The value and the formula in an element that has just started."""
        value, formula, inside, size = list[str](), list[str](), "", 0
        for kind, name, _ in events:
            if kind is TEXT:
                if inside in ("v", "t", "f"):
                    (formula if inside == "f" else value).append(name)
                    check_length(size := size + len(name), self._archive.path, "a cell")
            elif kind is END:
                inside = ""
                if name == element:
                    break
            elif name == "rPh":  # A guide to pronunciation.
                skip_element(events)
            else:
                inside = name
        return _unescape("".join(value)), "".join(formula)

    def _string(self, index: int) -> str:
        if index + 1 >= len(self._ends):
            for kind, name, _ in self._unread:
                if kind is START and name == "si":
                    self._strings += self._content(self._unread, name)[0].encode()
                    self._ends.append(len(self._strings))
                    if index + 1 < len(self._ends):
                        break
        return self._strings[self._ends[index] : self._ends[index + 1]].decode()

    @cached_property
    def _formats(self) -> dict[str, str]:
        """Each style's number format. Nothing else about styles matters, nor need they exist."""
        from openpyxl.styles.numbers import BUILTIN_FORMATS

        codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        formats: dict[str, str] = {}
        section = ""
        with suppress(InputError):
            part = self._archive.linked(self._book, "styles", "styles.xml")
            for name, values in self._archive.starts(part):
                if name in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
                    section = name
                elif (section, name) == ("numFmts", "numFmt"):
                    codes[values.get("numFmtId", "")] = values.get("formatCode", "")
                elif (section, name) == ("cellXfs", "xf"):
                    formats[str(len(formats))] = codes.get(values.get("numFmtId", ""), "")
        return formats

    def _number(self, value: str, style: str) -> str:
        number = int(value) if value.lstrip("-").isdecimal() else float(value)
        code = self._formats.get(style, "") if style != "0" else ""
        if code not in ("", "General"):
            from openpyxl.styles.numbers import is_date_format, is_timedelta_format
            from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

            if is_date_format(code):
                epoch = MAC_EPOCH if self._from_1904 else WINDOWS_EPOCH
                with suppress(OverflowError, ValueError):
                    return _show_date(from_excel(number, epoch, is_timedelta_format(code)))
        if number % 1 == 0:
            # The format 000 shows the number 7 as 007.
            return str(int(number)).zfill(0 if code.strip("0") else len(code))
        return str(number)

    def read(self, events: Iterator[Event], kind: str, style: str) -> str:
        """The cell that has just started. A formula that was never calculated gives itself."""
        value, formula = self._content(events, "c")
        if not value:
            return f"={formula}" if formula and kind == "n" else ""
        if kind == "s":
            return self._string(int(value))
        if kind == "b":
            return "TRUE" if value in ("1", "true") else "FALSE"
        with suppress(ValueError):
            if kind == "n":
                return self._number(value, style)
            if kind == "d":
                return _show_date(datetime.fromisoformat(value).replace(tzinfo=None))
        return value
