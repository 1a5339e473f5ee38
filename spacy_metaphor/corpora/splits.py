"""Holds out development and test data: whole documents, or labelled words."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from spacy.tokens import Doc

from .. import schema
from ..errors import MetaphorError
from ..schema import get_meta

#: The number of a Doc, and of a token in it.
Place = tuple[int, int]

SPLITS = ("random", "lemma")
HELD_SHARE = 0.2
_LABELS = (schema.IS_METAPHOR, schema.SCORE, schema.VOTES, schema.DOMAINS)


def document_ids(docs: Sequence[Doc]) -> list[str]:
    """The document that each Doc comes from: its fragment, or else itself."""
    return [str(get_meta(doc).get("fragment") or f"#{i}") for i, doc in enumerate(docs)]


def hold_out(docs: Sequence[Doc], every: int) -> tuple[list[Doc], list[Doc]]:
    """Train and development Docs. Every `every`-th whole document goes to development."""
    ids = document_ids(docs)
    return set_aside(docs, set(list(dict.fromkeys(ids))[every // 2 :: every]))


def set_aside(docs: Sequence[Doc], held: Collection[str]) -> tuple[list[Doc], list[Doc]]:
    """The Docs of the other documents, and those of the `held` ones."""
    named = list(zip(docs, document_ids(docs), strict=True))
    rest = [doc for doc, name in named if name not in held]
    return rest, [doc for doc, name in named if name in held]


def without_copies(docs: Iterable[Doc], others: Iterable[Doc]) -> list[Doc]:
    """The Docs whose text, case and spacing aside, is not that of any of `others`."""

    def key(doc: Doc) -> str:
        return "".join(doc.text.lower().split())

    taken = set(map(key, others))
    return [doc for doc in docs if key(doc) not in taken]


def lemma_key(lemma: str) -> str:
    """A lemma without its case, or the pronoun that Spanish pipelines append ("meter él")."""
    return lemma.strip().lower().partition(" ")[0]


def labelled_words(docs: Iterable[Doc]) -> dict[Place, bool]:
    return {
        (d, i): label
        for d, doc in enumerate(docs)
        for i, label in enumerate(schema.get_column(doc, schema.IS_METAPHOR))
        if label is not None
    }


def keep_labels(doc: Doc, indices: Collection[int]) -> Doc:
    """A copy in which every token but these is unannotated."""
    copy = doc[:].as_doc()
    copy.user_data.update(doc.user_data)
    for name in _LABELS:
        column = schema.get_column(doc, name)
        if any(value is not None for value in column):
            kept = [value if i in indices else None for i, value in enumerate(column)]
            schema.set_column(copy, name, kept)
    return schema.rebuild_spans(copy)


def keep_words(docs: Sequence[Doc], places: Iterable[Place]) -> list[Doc]:
    """Copies of the Docs that hold these words, with only these words annotated."""
    chosen = defaultdict(set)
    for d, i in places:
        chosen[d].add(i)
    return [keep_labels(docs[d], chosen[d]) for d in sorted(chosen)]


def _draw(groups: Sequence[dict[Place, bool]], chance: random.Random) -> set[Place]:
    """Whole groups, in random order, while they fit in the quota of each label."""
    totals = Counter(label for group in groups for label in group.values())
    room = Counter({label: round(HELD_SHARE * count) for label, count in totals.items()})
    held: set[Place] = set()
    for group in chance.sample(groups, len(groups)):
        if (size := Counter(group.values())) <= room:
            room -= size
            held.update(group)
    return held


def split_words(docs: Sequence[Doc], by: str, seed: int = 0) -> dict[str, list[Doc]]:
    """The labelled words as "train", "dev" and "test", each with the same share of metaphors.

    Test is a fifth of the words, and dev a fifth of the rest. With `by="lemma"`, all the uses of a
    lemma go to one part. A sentence is context in every part that has one of its words.
    """
    if by not in SPLITS:
        raise MetaphorError(f"There is no split '{by}'. Choose {' or '.join(SPLITS)}.")
    rest, chance, parts = labelled_words(docs), random.Random(seed), {}
    if by == "lemma" and not all(docs[d][i].lemma_ for d, i in rest):
        raise MetaphorError("The lemma split needs a lemma on every labelled word.")
    for name in ("test", "dev"):
        groups: dict[object, dict[Place, bool]] = defaultdict(dict)
        for (d, i), label in rest.items():
            groups[lemma_key(docs[d][i].lemma_) if by == "lemma" else (d, i)][d, i] = label
        held = _draw(list(groups.values()), chance)
        if len({rest[place] for place in held}) < 2:
            raise MetaphorError(
                f"The corpus is too small for a {by} split: {name} would not have both "
                "metaphors and literal words."
            )
        parts[name] = keep_words(docs, held)
        rest = {place: label for place, label in rest.items() if place not in held}
    return {"train": keep_words(docs, rest), "dev": parts["dev"], "test": parts["test"]}
