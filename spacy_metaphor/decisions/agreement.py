"""How far two coders agree on the passages that both have checked."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from ..io.records import Mark
from ..matching import match
from .log import ACCEPTED, CHECKED, Decision


class Check(NamedTuple):
    """A passage as one coder left it. Settling a difference later does not raise agreement."""

    passage: Decision
    marks: list[Mark]


class Difference(NamedTuple):
    passage: Decision
    first: Mark | None
    second: Mark | None


class Measure(NamedTuple):
    name: str
    cases: int
    share: float
    #: Cohen's kappa, where chance is defined.
    kappa: float | None


@dataclass
class Agreement:
    coders: tuple[str, str]
    passages: int
    measures: list[Measure]
    differences: list[Difference]


def _measure(name: str, answers: Sequence[tuple[Hashable, Hashable]]) -> Measure:
    first, second = (Counter(side) for side in zip(*answers, strict=True))
    share = sum(a == b for a, b in answers) / len(answers)
    chance = sum(count * second[label] for label, count in first.items()) / len(answers) ** 2
    return Measure(
        name, len(answers), share, (share - chance) / (1 - chance) if chance < 1 else None
    )


def _inside(check: Check) -> list[bool]:
    starts = (check.passage.start + m.start() for m in re.finditer(r"\w+", check.passage.quote))
    return [any(mark["start"] <= start < mark["end"] for mark in check.marks) for start in starts]


def _compare(
    coders: tuple[str, str], both: list[tuple[Check, Check]], keys: Sequence[str]
) -> Agreement:
    pairs = [Difference(a.passage, x, y) for a, b in both for y, x in match(b.marks, a.marks)]
    shared = [(a, b) for _, a, b in pairs if a and b]
    answers: dict[str, list[tuple[Hashable, Hashable]]] = {
        "words": [pair for a, b in both for pair in zip(_inside(a), _inside(b), strict=True)]
    }
    answers |= {key: [(a.get(key), b.get(key)) for a, b in shared] for key in keys}
    measures = [_measure(name, found) for name, found in answers.items() if found]
    if pairs:
        f1 = 2 * len(shared) / (len(pairs) + len(shared))
        measures.insert(0, Measure("marks", len(pairs), f1, None))
    differences = [
        Difference(passage, a, b)
        for passage, a, b in pairs
        if not (a and b) or any(a.get(key) != b.get(key) for key in ("start", "end", *keys))
    ]
    return Agreement(coders, len(both), measures, differences)


def agreements(decisions: Iterable[Decision], keys: Sequence[str]) -> list[Agreement]:
    """For each two coders with a passage in common. `keys` are the annotations to compare."""
    checks: dict[str, dict[tuple[str, int], Check]] = defaultdict(dict)
    actions: dict[int, Check] = {}
    for each in decisions:
        if each.verdict == CHECKED:
            actions[each.action] = checks[each.coder][each.key, each.start] = Check(each, [])
        elif each.verdict == ACCEPTED and each.action in actions:
            place = {"start": each.start, "end": each.end, "text": each.quote}
            actions[each.action].marks.append(each.values | place)
    return [
        _compare((a, b), both, keys)
        for a, b in combinations(sorted(checks), 2)
        if (both := [(check, checks[b][at]) for at, check in checks[a].items() if at in checks[b]])
    ]
