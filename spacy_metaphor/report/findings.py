"""Every figure of the report: rates and corrected rates by group, and what is common or typical."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from ..decisions.judging import JUDGED
from ..errors import MetaphorError
from .corpus import Corpus, Rows
from .correction import Correction, Sample, correct, counts_in
from .groupings import Split
from .lines import EXPRESSION, FUNCTION, UNASSIGNED, Line
from .rates import PER, Interval, Texts, divide
from .search import Query, level, lines_at, select

#: The 95th percentile of chi-squared with one degree of freedom.
_NOTABLE = 3.84


class Rate(NamedTuple):
    """A value and its 95% interval, if the texts allow one."""

    value: float
    low: float | None = None
    high: float | None = None


def rate_at(interval: Interval, *at: int) -> Rate | None:
    value, low, high = (float(array[at]) for array in interval)
    return None if isnan(value) else Rate(value) if isnan(high) else Rate(value, low, high)


class Figure(NamedTuple):
    name: str
    #: The query whose lines it counts.
    query: Query
    lines: int
    rate: Rate
    corrected: Rate | None = None


class Group(NamedTuple):
    number: int
    name: str
    position: int | None
    texts: int
    words: int
    query: Query


class Common(NamedTuple):
    name: str
    query: Query
    lines: int
    texts: int
    rate: float
    #: Only for what is typical of a group.
    rate_elsewhere: float = 0
    keyness: float = 0


class Groups:
    """One way to divide the corpus."""

    def __init__(self, corpus: Corpus, split: Split, key: str | None) -> None:
        self.name, self.notes, self.key, self.of = split.name, split.notes, key, split.of
        self.texts = Texts(corpus.document_words, split.of, len(split.names))
        sizes = zip(np.bincount(split.of).tolist(), self.texts.group_words[:, 0], strict=True)
        self.groups = [
            Group(n, name, split.positions[n], texts, int(words), {key: name} if key else {})
            for n, (name, (texts, words)) in enumerate(zip(split.names, sizes, strict=True))
        ]
        # A group's sample is its passages in the order of the draw, up to the first unchecked
        # one. So nothing that a person chose to look at, or to skip, can get into it.
        checked = np.zeros(len(corpus.passage_words), bool)
        checked[[passage for passage, coders in corpus.checkers.items() if coders]] = True
        draw = corpus.draw
        group, places = split.of[corpus.passage_documents[draw]], np.arange(len(draw))
        stop, waiting = np.full(len(self.groups), len(draw)), ~checked[draw]
        np.minimum.at(stop, group[waiting], places[waiting])
        self.sample = draw[places < stop[group]]
        #: The texts without the passages that the model has learnt, for correcting its rates.
        words = np.bincount(corpus.passage_documents, corpus.passage_words * ~corpus.learnt)
        self.unlearnt = Texts(words, split.of, len(split.names))


@dataclass
class Table:
    """The rates of several things, commonest first, in each group."""

    names: list[str]
    queries: list[Query]
    counts: np.ndarray
    rates: Interval
    correction: Correction | None

    def figure(self, group: Group, key: int = 0) -> Figure:
        at = group.number, key
        corrected = self.correction and rate_at(self.correction.rate, *at)
        query, rate = {**self.queries[key], **group.query}, rate_at(self.rates, *at) or Rate(0)
        return Figure(self.names[key], query, int(self.counts[at]), rate, corrected or None)

    def in_group(self, group: Group) -> list[Figure]:
        return [self.figure(group, key) for key in range(len(self.names))]

    def across(self, groups: list[Group], key: int = 0) -> list[Figure]:
        return [self.figure(group, key)._replace(name=group.name) for group in groups]


class Findings:
    """The figures for the corpus as it is now, each computed when it is first asked for.

    `only` narrows them all, as in {"kind": "simile"}. `by` is always a tuple of keys of a line.
    """

    def __init__(self, corpus: Corpus, only: Query | None = None) -> None:
        self.corpus, self.only, self.unit = corpus, dict(only or {}), corpus.unit
        if self.only.keys() - {"family", "score"} and self.unit != EXPRESSION:
            raise MetaphorError(
                f"Only expressions have a {min(self.only)}, and these texts have none."
            )
        everything = np.zeros(len(corpus.document_words), int)
        self.overall = Groups(corpus, Split("overall", ["all texts"], [None], [], everything), None)
        self.whole = self.overall.groups[0]
        self.splits = [Groups(corpus, split, f"g{n}") for n, split in enumerate(corpus.splits, 1)]
        self.table, self._keyed = cache(self._table), cache(self._key_rows)
        self.counted = cache(self._counted)

    def warnings(self) -> list[str]:
        only = (f"{key} is {value.replace(',', ' or ')}" for key, value in self.only.items())
        return self.corpus.facts.warnings() + [
            f"Only metaphors whose {o} are counted." for o in only
        ]

    def query(self, unit: str) -> Query:
        return {"unit": unit, **(self.only if unit == self.unit else {})}

    def _counted(self, unit: str, predicted: bool = False) -> Rows:
        """The rows that count: as decided, or as the tagger left them."""
        rows = self.corpus.predicted if predicted else self.corpus.rows
        found = select(self.corpus, rows, self.query(unit))
        return _Columns(rows, found)

    def _labels(self, key: str) -> tuple[list[str], np.ndarray]:
        """The distinct labels of a column, and the number of each code's label."""
        values = self.corpus.codes.values(key)
        labels = [level(v) if isinstance(v, float) else v or UNASSIGNED for v in values]
        numbers = {label: n for n, label in enumerate(dict.fromkeys(labels))}
        return list(numbers), np.array([numbers[label] for label in labels], np.int64)

    def _combine(self, rows: Rows, by: tuple[str, ...]) -> np.ndarray:
        combined = np.zeros(len(rows["part"]), np.int64)
        for key in by:
            labels, numbers = self._labels(key)
            combined = combined * len(labels) + numbers[rows[key]]
        return combined

    def _key_rows(self, unit: str, by: tuple[str, ...]) -> tuple[list[Query], Any, Any]:
        """The combinations of values that occur, commonest first; their codes; each row's."""
        if not by:
            return [{}], np.zeros(1, int), self._combine(self.counted(unit), by)
        codes, inverse, counts = np.unique(
            self._combine(self.counted(unit), by), return_inverse=True, return_counts=True
        )
        labels = [self._labels(key)[0] for key in by]
        parts = np.unravel_index(codes, [max(len(names), 1) for names in labels])
        columns = [
            [names[n] for n in part.tolist()] for names, part in zip(labels, parts, strict=True)
        ]
        values, sizes = list(zip(*columns, strict=True)), counts.tolist()
        order = np.array(sorted(range(len(codes)), key=lambda n: (-sizes[n], values[n])), int)
        keys: list[Query] = [dict(zip(by, values[n], strict=True)) for n in order.tolist()]
        return keys, codes[order], np.argsort(order)[inverse]

    def _documents(self, rows: Rows) -> np.ndarray:
        return self.corpus.part_documents[rows["part"]]

    def _table(
        self, unit: str, by: tuple[str, ...] = (), split: Groups | None = None, most: int = 1000
    ) -> Table:
        split, rows = split or self.overall, self.counted(unit)
        keys, codes, key = self._keyed(unit, by)
        keys, codes, kept = keys[:most], codes[:most], key < most
        counts, rates = split.texts.rates(self._documents(rows)[kept], key[kept], len(keys))
        is_judged = unit == self.unit and {*by, *self.only} <= {*JUDGED[self.corpus.layer]}
        correction = None
        if len(split.sample) and keys and is_judged:
            correction = self._correction(split, by, codes, (rows["passage"][kept], key[kept]))
        queries: list[Query] = [{**self.query(unit), **key} for key in keys]
        return Table(list(map(_name, keys)), queries, counts, rates, correction)

    def _correction(self, split: Groups, by: tuple[str, ...], codes: Any, true: Any) -> Correction:
        """`codes` are the table's keys, and `true` each decided mark's passage and key."""
        corpus, rows = self.corpus, self.counted(self.unit, True)
        found, order = self._combine(rows, by), np.argsort(codes)
        key = order[np.searchsorted(codes, found, sorter=order).clip(max=len(codes) - 1)]
        known = (codes[key] == found) & ~corpus.learnt[rows["passage"]]
        passage, key = rows["passage"][known], key[known]
        sample = Sample(
            corpus.passage_documents[split.sample],
            corpus.passage_words[split.sample],
            counts_in(split.sample, passage, key, len(codes)),
            counts_in(split.sample, true[0], true[1], len(codes)),
        )
        return correct(split.unlearnt, corpus.passage_documents[passage], key, sample)

    def total(self, unit: str) -> Figure:
        return self.table(unit).figure(self.whole)

    @property
    def has_function_words(self) -> bool:
        """Whether the tagger marked them, so that there is a rate for words of all kinds."""
        units = self.corpus.codes.vocabularies["unit"]
        return FUNCTION in units and not self.corpus.facts.content_only

    def figures(self, unit: str, *by: str) -> list[Figure]:
        return self.table(unit, by).in_group(self.whole)

    def _uses(self, unit: str, by: tuple[str, ...], split: Groups) -> list[np.ndarray]:
        """For each group and key that meet: the two, the uses, texts, and squared uses by text."""
        keys, _, key = self._keyed(unit, by)
        size = max(len(keys), 1)
        pairs, uses = np.unique(
            self._documents(self.counted(unit)) * size + key, return_counts=True
        )
        cells, cell = np.unique(split.of[pairs // size] * size + pairs % size, return_inverse=True)
        sums = (np.bincount(cell, weights).astype(int) for weights in (uses, None, uses**2))
        return [*np.divmod(cells, size), *sums]

    def commonest(self, unit: str, *by: str, most: int | None = None) -> list[Common]:
        _, _, uses, texts, _ = self._uses(unit, by, self.overall)
        keys, words = self._keyed(unit, by)[0][:most], max(self.whole.words, 1)
        return [
            Common(_name(key), {**self.query(unit), **key}, count, in_texts, PER * count / words)
            for key, count, in_texts in zip(keys, uses.tolist(), texts.tolist(), strict=False)
        ]

    def typical(self, split: Groups, unit: str, *by: str) -> dict[int, list[Common]]:
        """For each group's number, what it uses more than the other groups do, clearest first.

        Keyness is the log-likelihood ratio, divided by how much the thing repeats within a text,
        so that one writer's habit does not stand for the group.
        """
        group, key, uses, texts, squares = self._uses(unit, by, split)
        here, everywhere = split.texts.group_words[group, 0], max(self.whole.words, 1)
        total = np.bincount(key, uses)[key]
        expected, others = total * here / everywhere, total - uses
        ratio = uses * np.log(divide(uses, expected, 1))
        ratio += others * np.log(divide(others.clip(1), total - expected, 1))
        keyness = 2 * ratio * uses / squares
        spread = texts >= np.minimum(2, np.bincount(split.of)[group])
        notable = np.flatnonzero((uses > expected.clip(1)) & spread & (keyness >= _NOTABLE))
        rates = PER * divide(uses, here), PER * divide(others, everywhere - here)
        found, keys = defaultdict(list), self._keyed(unit, by)[0]
        for n in notable[np.argsort(-keyness[notable], kind="stable")]:
            query = {**self.query(unit), **keys[key[n]], **split.groups[group[n]].query}
            figures = (array[n].item() for array in (uses, texts, *rates, keyness))
            found[int(group[n])].append(Common(_name(keys[key[n]]), query, *figures))
        return found

    @cached_property
    def vivid(self) -> list[Line]:
        """The most vivid expressions that the tagger is sure of, with no head word twice."""
        corpus, rows = self.corpus, self.corpus.rows
        found = select(corpus, rows, {"vividness": "2,3", **self.query(self.unit)})
        vividness, score = (
            np.array([value or 1.0 for value in corpus.codes.values(key)])[rows[key][found]]
            for key in ("vividness", "score")
        )
        found = found[np.lexsort((rows["first"][found], -(vividness + score)))]
        firsts = np.sort(np.unique(rows["lemma"][found], return_index=True)[1])
        return list(lines_at(corpus, found[firsts[:6]]))


class _Columns(dict[str, np.ndarray]):
    """Some of a table's rows. A column is cut only when it is asked for."""

    def __init__(self, rows: Rows, found: np.ndarray) -> None:
        self._rows, self._found = rows, found

    def __missing__(self, name: str) -> np.ndarray:
        return self.setdefault(name, self._rows[name][self._found])


def _name(key: Query) -> str:
    """A lemma, a label, or a topic and a family: "Illness as War"."""
    return key.get("lemma") or " as ".join(key.values())
