"""Lays decisions over a model's predictions, whichever model they were made on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from ..io.records import EXPRESSIONS, NEAR_MISSES, WORDS, Mark, make_mark
from ..lang import is_function_word
from .log import ACCEPTED, CHECKED, OPEN, REJECTED, Decision, Log, TextKeys

#: The status of a near miss that nobody has decided on.
NEAR = "near"
#: The values that accepting a mark vouches for. The others stay the model's until changed.
JUDGED = {EXPRESSIONS: ("topic", "family", "head"), WORDS: ("family",)}
#: The values that say nothing about whether a mark is right.
REMARKS = ("note", "codes", "columns")
_ABOUT_DECISION = ("status", "coder", "time", "decided")
#: In a record's provenance: its marks are no longer the model's own.
DECIDED = "decided"


def is_checkable(mark: Mapping[str, Any], layer: str, lang: str) -> bool:
    """Whether checking a passage judges the mark. Nobody is asked about function words."""
    return layer != WORDS or bool(mark.get("family")) or not is_function_word(mark["text"], lang)


def _mark(decision: Decision) -> Mark:
    place = {"start": decision.start, "end": decision.end, "text": decision.quote}
    values = decision.values
    if decision.verdict != ACCEPTED:
        values = {key: values[key] for key in REMARKS if key in values}
    by = {"coder": decision.coder, "time": decision.time, "decided": list(values)}
    return values | place | by | {"status": decision.verdict}


def standing(decisions: Iterable[Decision], lang: str) -> list[Decision]:
    """One layer's decisions on marks, without those that later ones replaced.

    A later decision inherits the values that it does not give, so a note outlives a verdict,
    and a note alone leaves the verdict as it was.
    """
    kept: list[Decision] = []
    for new in decisions:
        met = [old for old in kept if old.overlaps(new.start, new.end)]
        kept = [old for old in kept if not old.overlaps(new.start, new.end)]
        if new.verdict == CHECKED:
            for old in met:
                is_judged = old.start >= new.start and is_checkable(_mark(old), old.layer, lang)
                kept.append(old._replace(verdict=REJECTED) if is_judged else old)
        elif new.verdict == OPEN and met:
            kept += [old._replace(values=old.values | new.values) for old in met]
        else:
            kept.append(new._replace(values=met[0].values | new.values) if met else new)
    return kept


def _concerns(decision: Decision, mark: Mark) -> bool:
    """Rejecting "on" says nothing against a later model's "on your journey"."""
    if decision.verdict == ACCEPTED:
        return decision.overlaps(mark["start"], mark["end"])
    head = mark.get("head") or mark["text"]
    start = mark["start"] + max(mark["text"].find(head), 0)
    return decision.overlaps(start, start + len(head))


def judge(
    predicted: Sequence[Mark],
    near: Sequence[Mark],
    decisions: Sequence[Decision],
    layer: str,
    lang: str,
) -> list[Mark]:
    """Every mark of a layer in order, each with its status: open, accepted, rejected or near."""
    decisions = [each for each in decisions if each.layer == layer]
    if not decisions:
        undecided = [each | {"status": OPEN} for each in predicted]
        undecided += [each | {"status": NEAR} for each in near]
        return sorted(undecided, key=itemgetter("start")) if near else undecided
    checked = [each for each in decisions if each.verdict == CHECKED]
    decided = standing(decisions, lang)
    marks, bases = [], dict[int, Mark]()
    for status, candidates in (OPEN, predicted), (NEAR, near):
        for candidate in candidates:
            mark: Mark = candidate | {"status": status}
            own = [each for each in decided if _concerns(each, mark)]
            if any(each.start <= mark["start"] < each.end for each in checked):
                mark["status"] = REJECTED if is_checkable(mark, layer, lang) else status
            for each in own:
                bases.setdefault(each.number, mark)
            if not own:
                marks += [mark] if status == OPEN or mark["status"] == NEAR else []
            elif all(each.verdict != ACCEPTED for each in own):
                place = {key: mark[key] for key in ("start", "end", "text")}
                verdict = {"status": mark["status"]} if own[-1].verdict == OPEN else {}
                marks.append(mark | _mark(own[-1]) | place | verdict)
    for each in decided:
        if each.verdict == ACCEPTED:
            marks.append(bases.get(each.number, {}) | _mark(each))
        elif not any(each.overlaps(mark["start"], mark["end"]) for mark in marks):
            marks.append(_mark(each) | {"status": REJECTED})
    return sorted(marks, key=itemgetter("start"))


def amender(log: Log, heed: Callable[[Decision], bool]) -> Callable[[Any], None]:
    """A function that leaves each record of a corpus, in turn, with the marks that count."""
    keys = TextKeys()

    def amend(record: Any) -> None:
        text = record["text"]
        if not (found := list(filter(heed, log.on_text(keys.next(text), record["id"], text)))):
            return
        unknown = {"version": "", "model": "", "checksum": "", "settings": {}}
        record["provenance"] = record.get("provenance", unknown) | {DECIDED: True}
        near = record.get(NEAR_MISSES, [])
        for layer in record.keys() & JUDGED:
            marks = judge(
                record[layer], near if layer != WORDS else [], found, layer, record["lang"]
            )
            record[layer] = [_plain(m) for m in marks if m["status"] in (OPEN, ACCEPTED)]
            if near and layer != WORDS:
                record[NEAR_MISSES] = [_plain(m) for m in marks if m["status"] == NEAR]

    return amend


def _plain(mark: Mark) -> Mark:
    """A judged mark as records have them. Notes and codes are columns of the user's own."""
    columns = mark.get("columns", {}) | {k: mark[k] for k in ("note", "codes") if mark.get(k)}
    details = {k: v for k, v in mark.items() if k not in (*REMARKS, *_ABOUT_DECISION)}
    details |= {"columns": columns} if columns else {}
    return make_mark(mark["start"], mark["text"], mark.get("score"), details)
