"""The findings as tables, one row per observation, ready for a pivot table or for R."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..tables import Sheet, write_table
from .accuracy import Accuracy
from .findings import Figure, Findings, Group, Groups, Rate
from .lines import CONTENT, EXPRESSION, FUNCTION, UNASSIGNED

MAX_TYPICAL = 100
#: A grouping gets rows for its commonest pairs of topic and family, up to about this many.
MAX_PAIR_ROWS = 100_000
#: With more groups than this, most counts of expressions are zero, and those get no row.
MAX_FULL_GROUPS = 200
Row = list[Any]
_RATE = ["per 1,000 words", "95% low", "95% high"]
_CORRECTED = [f"corrected: {name}" for name in _RATE]
_GROUP = ["grouping", "group"]


def _rounded(values: Iterable[float | None]) -> Row:
    return [None if value is None else round(value, 4) for value in values]


def _cells(figure: Figure) -> Row:
    return [figure.lines, *_rounded(figure.rate)]


def _corrected(figure: Figure) -> Row:
    return _rounded(figure.corrected or [None] * len(_CORRECTED))


def _groups(findings: Findings) -> Iterator[tuple[Row, Groups, Group]]:
    for split in (findings.overall, *findings.splits):
        yield from (([split.name, group.name], split, group) for group in split.groups)


def _expressions(findings: Findings) -> Iterator[Row]:
    yield [*_GROUP, "words", "topic", "family", "expressions", *_RATE, *_CORRECTED]
    for names, split, group in _groups(findings):
        most = max(MAX_PAIR_ROWS // len(split.groups), 40)
        for by in (), ("topic",), ("family",), ("topic", "family"):
            for figure in findings.table(EXPRESSION, by, split, most).in_group(group):
                if (
                    figure.lines
                    or figure.corrected
                    or len(split.groups) <= MAX_FULL_GROUPS
                    or not by
                ):
                    labels = (figure.query.get(key, "(any)") for key in ("topic", "family"))
                    yield [*names, group.words, *labels, *_cells(figure), *_corrected(figure)]


def _rates(findings: Findings) -> Iterator[Row]:
    counts = ["metaphors", *_RATE]
    content = [f"content words: {name}" for name in (*counts, *_CORRECTED)]
    yield [*_GROUP, "texts", "words", *counts, *content]
    for names, split, group in _groups(findings):
        words, figure = (findings.table(u, (), split).figure(group) for u in ("word", CONTENT))
        every = [None] * len(counts) if findings.corpus.facts.content_only else _cells(words)
        yield [*names, group.texts, group.words, *every, *_cells(figure), *_corrected(figure)]


def _families(findings: Findings) -> Iterator[Row]:
    yield [*_GROUP, "family", "metaphors", *_RATE, "% of content-word metaphors", *_CORRECTED]
    for names, split, group in _groups(findings):
        figures = {f.name: f for f in findings.table(CONTENT, ("family",), split).in_group(group)}
        figures[UNASSIGNED] = figures.pop(UNASSIGNED, Figure(UNASSIGNED, {}, 0, Rate(0)))
        total = max(sum(figure.lines for figure in figures.values()), 1)
        for name, figure in figures.items():
            share = round(100 * figure.lines / total, 2)
            yield [*names, name, *_cells(figure), share, *_corrected(figure)]


def _words(findings: Findings) -> Iterator[Row]:
    yield ["word", "kind", "family", "metaphors", "texts", "per 1,000 words"]
    for kind in (CONTENT, FUNCTION):
        for word in findings.commonest(kind, "lemma", "family"):
            family = word.query["family"].removeprefix(UNASSIGNED)
            yield [word.name, kind, family, word.lines, word.texts, round(word.rate, 4)]


def _typical(findings: Findings, unit: str, by: tuple[str, ...], *heading: str) -> Iterator[Row]:
    yield [*_GROUP, *heading, "texts", "per 1,000 words", "in other groups", "keyness"]
    for split in findings.splits:
        for number, found in sorted(findings.typical(split, unit, *by).items()):
            for name, _, uses, texts, *figures in found[:MAX_TYPICAL]:
                yield [split.name, split.groups[number].name, name, uses, texts, *_rounded(figures)]


def _accuracy(accuracy: Accuracy) -> Iterator[Row]:
    yield ["family", "measure", "right", "of", "share", "95% low", "95% high"]
    findings = accuracy.findings
    for family in (None, *(each.name for each in findings.figures(findings.unit, "family"))):
        for name, share in zip(("precision", "recall"), accuracy.scores(family), strict=True):
            if share.rate:
                yield [family or "(any)", name, share.hits, share.tries, *_rounded(share.rate)]


def _sheet(name: str, rows: Iterator[Row]) -> Sheet:
    widths = {"grouping": 18, "group": 24, "topic": 18, "family": 24, "word": 18, "note": 120}
    return Sheet(name, next(rows), rows, widths, {"note": {"text_wrap": True}})


def write_workbook(accuracy: Accuracy, notes: Iterable[str], path: Path) -> None:
    findings, sheets = accuracy.findings, {}
    if findings.unit == EXPRESSION:
        sheets["Expressions"] = _expressions(findings)
        pairs = _typical(
            findings, EXPRESSION, ("topic", "family"), "topic as family", "expressions"
        )
        sheets["Typical expressions"] = pairs
    sheets |= {
        "Rates": _rates(findings),
        "Families": _families(findings),
        "Words": _words(findings),
    }
    sheets["Typical words"] = _typical(findings, CONTENT, ("lemma",), "word", "metaphors")
    if accuracy.passages:
        sheets["Accuracy"] = _accuracy(accuracy)
    by_split = (f"{split.name}: {note}" for split in findings.splits for note in split.notes)
    sheets["Notes"] = ([note] for note in ("note", *notes, *by_split))
    write_table(path, *(_sheet(name, rows) for name, rows in sheets.items()))
