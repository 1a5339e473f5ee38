"""How often the report's 95% intervals hold the true rate: in made-up studies, and with a model.

    python -m scripts coverage assets/expressions [--models FOLDER]

The folder holds the labelled development sets; --models names one with a model for each language,
in place of the bundled ones. Each study is one group of a single large corpus, so the report's own
functions compute them all at once.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly

from scripts.figures import update_figures
from spacy_metaphor import schema
from spacy_metaphor.io.records import to_record
from spacy_metaphor.pipeline.loading import load_tagger
from spacy_metaphor.report.correction import Sample, correct
from spacy_metaphor.report.rates import PER, Interval, Texts

STUDIES, _AT_ONCE = 2000, 250
#: Each family's true rate per 1,000 words, the share that the tagger finds, and its false alarms.
FAMILIES = {"80% found": (8, 0.8, 1.5), "40% found": (8, 0.4, 1.5), "rare": (0.5, 0.6, 0.1)}
#: Documents, passages in each on average, and passages checked.
DESIGNS = {
    "600 posts, 200 passages checked": (600, 2, 200),
    "600 posts, 50 checked": (600, 2, 50),
    "600 posts, 800 checked": (600, 2, 800),
    "30 interviews, 200 checked": (30, 40, 200),
}
_SETS = {"en-dev": "en", "es-dev": "es", "es-patients-dev": "es"}
_METHODS = ["Corrected", "Uncorrected", "Sample alone"]


class Passages(NamedTuple):
    """Passages in the order of their documents, with a column of counts for each family."""

    document: np.ndarray
    words: np.ndarray
    tagged: np.ndarray
    true: np.ndarray


def _marks(document: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The document and family of each thing counted."""
    rows, keys = np.nonzero(counts)
    return np.repeat(document[rows], counts[rows, keys]), np.repeat(keys, counts[rows, keys])


def _intervals(
    passages: Passages, study: np.ndarray, checked: int, random: np.random.Generator
) -> list[Interval]:
    """Each method's intervals for each study and family. `study` is that of each document."""
    studies, keys, owner = study[-1] + 1, passages.true.shape[1], study[passages.document]
    drawn = np.argsort(owner + random.random(len(owner)))
    drawn = drawn[np.arange(len(owner)) - np.searchsorted(owner, owner) < checked]
    sample = Sample(*(column[drawn] for column in passages))
    texts = Texts(np.bincount(passages.document, passages.words), study, studies)
    alone = Texts(np.bincount(sample.document, sample.words, len(study)), study, studies)
    marks = _marks(passages.document, passages.tagged)
    return [
        correct(texts, *marks, sample).rate,
        texts.rates(*marks, keys)[1],
        alone.rates(*_marks(sample.document, sample.true), keys)[1],
    ]


def measure(
    draw: Callable[[np.random.Generator, int], Passages],
    truth: np.ndarray,
    documents: int,
    checked: int,
) -> tuple[np.ndarray, np.ndarray]:
    """For each method and family: the percentage of studies covered, and the mean width."""
    random, study = np.random.default_rng(0), np.repeat(np.arange(_AT_ONCE), documents)
    rounds = range(STUDIES // _AT_ONCE)
    found = [_intervals(draw(random, len(study)), study, checked, random) for _ in rounds]
    _, low, high = np.concatenate(np.array(found), axis=2).swapaxes(0, 1)
    return 100 * ((low <= truth) & (truth <= high)).mean(axis=1), np.nanmean(high - low, axis=1)


def simulate(documents: int, length: float, checked: int) -> tuple[np.ndarray, np.ndarray]:
    """Writers differ in how much they use each family, and in how well the tagger reads them."""
    rates, recalls, alarms = np.array(list(FAMILIES.values())).T

    def draw(random: np.random.Generator, count: int) -> Passages:
        document = np.repeat(np.arange(count), random.geometric(1 / length, count))
        words = np.ceil(random.lognormal(3.9, 0.4, len(document)))
        exposure = words[:, None] / PER * random.gamma(2, 0.5, (count, len(rates)))[document]
        recall = random.beta(10 * recalls, 10 * (1 - recalls), (count, len(rates)))[document]
        true = random.poisson(exposure * rates)
        tagged = random.binomial(true, recall) + random.poisson(exposure * alarms)
        return Passages(document, words, tagged, true)

    return measure(draw, rates, documents, checked)


def _tag(path: Path, lang: str, model: Path | None) -> tuple[Passages, list[str]]:
    """A development set's counts: all expressions, and those of its commonest families."""
    rows: list[Any] = list(srsly.read_jsonl(path))
    rows.sort(key=lambda row: (row["source"], row["doc"]))
    docs = list(load_tagger(lang, model).pipe(row["text"] for row in rows))
    used = Counter(each["family"] for row in rows for each in row["expressions"])
    families = [name for name, _ in used.most_common(8)]

    def counts(lists: Iterable[list[Any]]) -> np.ndarray:
        found = ([each.get("family") for each in expressions] for expressions in lists)
        return np.array([[len(names), *map(names.count, families)] for names in found])

    document = np.unique([f"{row['source']} {row['doc']}" for row in rows], return_inverse=True)[1]
    words = np.array([to_record(doc, "")["words"] for doc in docs], dtype=float)
    tagged = counts(map(schema.get_expressions, docs))
    return Passages(document, words, tagged, counts(row["expressions"] for row in rows)), families


def _resample(labelled: Passages, documents: int, checked: int) -> tuple[np.ndarray, np.ndarray]:
    """Each study draws its documents from the labelled ones, whose rates are the truth."""
    sizes = np.bincount(labelled.document)
    order = np.argsort(labelled.document, kind="stable")

    def draw(random: np.random.Generator, count: int) -> Passages:
        chosen = random.integers(len(sizes), size=count)
        document = np.repeat(np.arange(count), sizes[chosen])
        within = np.arange(len(document)) - np.searchsorted(document, document)
        rows = order[(np.cumsum(sizes) - sizes)[chosen][document] + within]
        return Passages(document, *(column[rows] for column in labelled[1:]))

    truth = PER * labelled.true.sum(axis=0) / labelled.words.sum()
    return measure(draw, truth, documents, checked)


def _cells(covered: np.ndarray, widths: np.ndarray) -> Iterator[str]:
    """For each method: the coverage, or its range over several families, and the mean width."""
    for shares, width in zip(covered, widths, strict=True):
        ends = dict.fromkeys(f"{share:.1f}" for share in (shares.min(), shares.max()))
        yield f"{' to '.join(ends)}% ({width.mean():.1f})"


def main(sets: Path, models: Path | None = None) -> None:
    simulated: list[Any] = [["Study", "Family", *_METHODS]]
    for design, sizes in DESIGNS.items():
        covered, widths = simulate(*sizes)
        for i, family in enumerate(FAMILIES):
            simulated.append([design, family, *_cells(covered[:, [i]], widths[:, [i]])])
    real: list[Any] = [["Set", "Rate of", *_METHODS]]
    for name, lang in _SETS.items():
        labelled, families = _tag(sets / f"{name}.jsonl", lang, models and models / lang)
        covered, widths = _resample(labelled, 1000, 300)
        parts = {"All expressions": [0], " and ".join(families[:2]): [1, 2]}
        for label, keys in (parts | {"The next six families": list(range(3, 9))}).items():
            real.append([f"`{name}`", label, *_cells(covered[:, keys], widths[:, keys])])
    update_figures({"coverage-simulated": simulated, "coverage-real": real})
