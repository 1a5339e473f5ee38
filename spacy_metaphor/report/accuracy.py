"""What the checked sample says of the tagger, and of the coders."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..decisions.agreement import Agreement, agreements
from ..decisions.judging import JUDGED
from ..io.records import Mark
from ..matching import match
from .corpus import Rows
from .findings import Figure, Findings, Rate, rate_at
from .rates import proportion, totals


class Share(NamedTuple):
    hits: int
    tries: int
    rate: Rate | None


class Outlook(NamedTuple):
    """How far a corrected rate's interval reaches on average, for each size of sample."""

    figure: Figure
    reaches: list[float]


class Accuracy:
    def __init__(self, findings: Findings) -> None:
        self.findings, self.corpus = findings, findings.corpus
        #: A check does not settle kind or vividness, so it says nothing of rates narrowed by them.
        self.applies = findings.only.keys() <= {*JUDGED[self.corpus.layer]}
        self.sample = findings.overall.sample[: None if self.applies else 0]
        self.keys = [key for key in JUDGED[self.corpus.layer] if key != "head"]
        self.passages, self.all_passages = len(self.sample), len(self.corpus.draw)
        self.words = round(self.corpus.passage_words[self.sample].sum())
        #: Checked passages that come after an unchecked one in the draw.
        self.waiting = sum(map(bool, self.corpus.checkers.values())) - self.passages

    def _marks(self, rows: Rows) -> dict[int, list[Mark]]:
        marks, names = defaultdict(list), ("passage", "start", "end", *self.keys)
        inside = np.isin(rows["passage"], self.sample)
        for values in zip(*(rows[name][inside].tolist() for name in names), strict=True):
            marks[values[0]].append(dict(zip(names, values, strict=True)))
        return marks

    @cached_property
    def _pairs(self) -> list[tuple[int, Mark | None, Mark | None]]:
        """The document of each of the tagger's marks or the coder's in the sample, and both."""
        tagged, true = (
            self._marks(self.findings.counted(self.corpus.unit, t)) for t in (True, False)
        )
        return [
            (self.corpus.passage_documents[passage], ours, theirs)
            for passage in self.sample.tolist()
            for theirs, ours in match(true[passage], tagged[passage])
        ]

    def _share(self, outcomes: list[tuple[int, bool]]) -> Share:
        if not outcomes:
            return Share(0, 0, None)
        documents, hits = np.array(outcomes).T
        _, row = np.unique(documents, return_inverse=True)
        counts = totals(row, np.stack([hits, np.ones_like(hits)], axis=1), row.max() + 1)
        interval = proportion(counts[:, :1], counts[:, 1:], np.zeros(len(counts), int), 1)
        return Share(int(hits.sum()), len(hits), rate_at(interval, 0, 0))

    def scores(self, family: str | None = None) -> tuple[Share, Share]:
        """Precision and recall. Within a family, a mark is right only if its family is too."""
        code = self.corpus.codes.vocabularies["family"].get(family)

        def counts(mark: Mark | None) -> bool:
            return bool(mark and (family is None or mark["family"] == code))

        precision = [(at, counts(true)) for at, tagged, true in self._pairs if counts(tagged)]
        recall = [(at, counts(tagged)) for at, tagged, true in self._pairs if counts(true)]
        return self._share(precision), self._share(recall)

    def right(self, key: str) -> Share:
        """How often a mark that was rightly found also has the right value."""
        return self._share([(at, a[key] == b[key]) for at, a, b in self._pairs if a and b])

    @property
    def larger_samples(self) -> list[int]:
        sizes = (min(self.passages * times, self.all_passages) for times in (1, 2, 4))
        return sorted({*sizes, self.all_passages})

    def outlook(self, by: tuple[str, ...], most: int) -> list[Outlook]:
        table = self.findings.table(self.corpus.unit, by)
        if not (correction := table.correction):
            return []
        shrunk = [correction.narrowing(size / self.passages)[0] for size in self.larger_samples]
        reach = (correction.rate.high - correction.rate.low)[0] / 2
        figures = enumerate(table.in_group(self.findings.whole)[:most])
        return [Outlook(f, [reach[n] * s[n] for s in shrunk]) for n, f in figures if f.corrected]

    @cached_property
    def agreements(self) -> list[Agreement]:
        """On the passages of this corpus."""
        ours = (each for decisions in self.corpus.decisions.values() for each in decisions)
        on_layer = (each for each in ours if each.layer == self.corpus.layer)
        return agreements(sorted(on_layer, key=lambda each: each.number), self.keys)
