"""The findings as tables, one row per observation, ready for a pivot table or for R."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..tables import Sheet, write_table
from .findings import Findings, Group
from .rates import PER, Rate

UNASSIGNED = "(unassigned)"
MAX_TYPICAL = 100
Row = list[Any]
_RATE = ["metaphors", "per 1,000 words", "95% low", "95% high"]
_GROUP = ["grouping", "group"]


def _cells(rate: Rate) -> Row:
    bounds = (rate.value, rate.low, rate.high)
    return [rate.count, *(None if value is None else round(value, 4) for value in bounds)]


def _groups(findings: Findings) -> Iterator[tuple[Row, Group]]:
    yield ["overall", findings.whole.name], findings.whole
    for split in findings.splits:
        yield from (([split.grouping.name, group.name], group) for group in split.groups)


def _rates(findings: Findings) -> Iterator[Row]:
    yield [*_GROUP, "texts", "words", *_RATE, *(f"content words: {name}" for name in _RATE)]
    for names, group in _groups(findings):
        rates = [*_cells(group.all_words), *_cells(group.content_words)]
        yield [*names, group.sums.texts, group.sums.words, *rates]


def _families(findings: Findings) -> Iterator[Row]:
    yield [*_GROUP, "family", *_RATE, "% of content-word metaphors"]
    for names, group in _groups(findings):
        for family in (*findings.families, ""):
            share = round(group.share(family), 2)
            yield [*names, family or UNASSIGNED, *_cells(group.family(family)), share]


def _words(findings: Findings) -> Iterator[Row]:
    yield ["word", "kind", "family", "metaphors", "texts", "per 1,000 words"]
    for word, count in sorted(findings.words, key=lambda pair: pair[0].is_function):
        kind = "function" if word.is_function else "content"
        rate = round(PER * count / max(findings.whole.sums.words, 1), 4)
        yield [word.name, kind, word.family, count, findings.texts_with[word], rate]


def _typical(findings: Findings) -> Iterator[Row]:
    yield [*_GROUP, "word", "metaphors", "texts", "per 1,000 words", "in other groups", "keyness"]
    for names, group in _groups(findings):
        for word, uses, texts, *figures in findings.typical(group)[:MAX_TYPICAL]:
            yield [*names, word, uses, texts, *(round(figure, 4) for figure in figures)]


def _sheet(name: str, rows: Iterator[Row]) -> Sheet:
    widths = {"grouping": 18, "group": 24, "family": 24, "word": 18, "note": 120}
    return Sheet(name, next(rows), rows, widths, {"note": {"text_wrap": True}})


def write_workbook(findings: Findings, notes: Iterable[str], path: Path) -> None:
    by_split = (f"{s.grouping.name}: {note}" for s in findings.splits for note in s.notes)
    write_table(
        path,
        _sheet("Rates", _rates(findings)),
        _sheet("Families", _families(findings)),
        _sheet("Words", _words(findings)),
        _sheet("Typical words", _typical(findings)),
        _sheet("Notes", ([note] for note in ("note", *notes, *by_split))),
    )
