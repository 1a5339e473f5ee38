"""Counts a corpus: rates, families, and the commonest and most typical metaphors."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple

from .groupings import Grouping, Label
from .rates import PER, Rate, Sums
from .spool import Document, Word

#: Of a grouping's groups, this many are counted apart. Smaller ones are counted together.
MAX_GROUPS = 5000
_ALL, _CONTENT = 0, 1
#: The 95th percentile of chi-squared with one degree of freedom.
_NOTABLE = 3.84


class Group:
    """The counts for a set of documents."""

    def __init__(self, label: Label) -> None:
        self.name, self.position = label
        self.sums = Sums()
        #: For each content word: its uses, its texts, and the sum of squared uses per text.
        self.uses: dict[str, tuple[int, int, int]] = {}

    def add(self, words: int, counts: Counter[Hashable], uses: Counter[str]) -> None:
        self.sums.add(words, counts)
        for word, count in uses.items():
            total, texts, squares = self.uses.get(word, (0, 0, 0))
            self.uses[word] = total + count, texts + 1, squares + count * count

    @cached_property
    def all_words(self) -> Rate:
        return self.sums.rate(_ALL)

    @cached_property
    def content_words(self) -> Rate:
        return self.sums.rate(_CONTENT)

    def family(self, name: str) -> Rate:
        """The rate of a family, or of unassigned content words if `name` is empty."""
        return self.sums.rate(name)

    def share(self, family: str) -> float:
        """The percentage of content-word metaphors that are in a family."""
        return 100 * self.family(family).count / max(self.content_words.count, 1)


class Typical(NamedTuple):
    word: str
    uses: int
    texts: int
    rate: float
    rate_elsewhere: float
    keyness: float


@dataclass
class Split:
    """The groups of one grouping, in order."""

    grouping: Grouping
    groups: list[Group]
    notes: list[str]


def _natural_order(group: Group) -> tuple[bool, int, list[tuple[int, str]]]:
    parts = re.findall(r"([0-9]{1,18})|([^0-9]+)", group.name.casefold())
    words = [(int(digits) if digits else 10**18, letters) for digits, letters in parts]
    return group.name.startswith("("), group.position or 0, words


class _Splitter:
    def __init__(self, grouping: Grouping, documents: Iterable[Document]) -> None:
        self.grouping = grouping
        sizes: Counter[Label] = Counter()
        for document in documents:
            sizes[grouping.label(document)] += document.words
        self.groups = {label: Group(label) for label, _ in sizes.most_common(MAX_GROUPS)}
        self.rest = Group(Label(f"({len(sizes) - MAX_GROUPS:,} smaller groups)"))

    def group(self, document: Document) -> Group:
        return self.groups.get(self.grouping.label(document), self.rest)

    def finish(self) -> Split:
        groups, notes = sorted(self.groups.values(), key=_natural_order), [*self.grouping.notes]
        if self.rest.sums.texts:
            groups.append(self.rest)
            notes.append(f"Groups past the largest {MAX_GROUPS:,} are counted together.")
        return Split(self.grouping, groups, notes)


class Findings:
    def __init__(self, documents: Iterable[Document], groupings: list[Grouping]) -> None:
        splitters = [_Splitter(grouping, documents) for grouping in groupings]
        self.whole = Group(Label("all texts"))
        totals: Counter[tuple[str, str, bool]] = Counter()
        self.texts_with: Counter[tuple[str, str, bool]] = Counter()
        for document in documents:
            counts: Counter[Hashable] = Counter()
            uses: Counter[str] = Counter()
            for name, family, is_function, count in document.uses:
                totals[name, family, is_function] += count
                self.texts_with[name, family, is_function] += 1
                counts[_ALL] += count
                if not is_function:
                    counts[_CONTENT] += count
                    counts[family] += count
                    uses[name] += count
            for group in (self.whole, *(splitter.group(document) for splitter in splitters)):
                group.add(document.words, counts, uses)
        self.splits = [splitter.finish() for splitter in splitters]
        #: Every metaphor with its count, commonest first.
        self.words = [(Word(*w), n) for w, n in sorted(totals.items(), key=lambda x: (-x[1], x[0]))]
        members = defaultdict(list)
        for word, _ in self.words:
            if not word.is_function:
                members[word.family].append(word.name)
        self.unassigned: list[str] = members.pop("", [])
        #: Each family that occurs, commonest first, with its words.
        self.families = dict(
            sorted(members.items(), key=lambda item: (-self.whole.family(item[0]).count, item[0]))
        )

    def typical(self, group: Group) -> list[Typical]:
        """The content words that the group uses more than the other groups do, clearest first.

        Keyness is the log-likelihood ratio, divided by how much the word repeats within a text,
        so that one writer's habit does not stand for the group.
        """
        here, everywhere = group.sums.words, self.whole.sums.words
        if not 0 < here < everywhere:
            return []
        found = []
        for word, (uses, texts, squares) in group.uses.items():
            total = self.whole.uses[word][0]
            expected, others = total * here / everywhere, total - uses
            if uses <= max(expected, 1) or texts < min(2, group.sums.texts):
                continue
            ratio = uses * log(uses / expected)
            ratio += others * log(others / (total - expected)) if others else 0
            if (keyness := 2 * ratio * uses / squares) >= _NOTABLE:
                rates = PER * uses / here, PER * others / (everywhere - here)
                found.append(Typical(word, uses, texts, *rates, keyness))
        return sorted(found, key=lambda typical: (-typical.keyness, typical.word))
