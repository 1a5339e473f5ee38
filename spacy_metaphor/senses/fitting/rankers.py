"""Fits the two linear rankers: of Spanish sense frequency, and of the basic sense."""

import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np

from ...errors import InputError, MetaphorError
from ...tables import place, read_records
from ..basic import basic_traits
from ..priors import frequency_traits
from ..table import read_vocabulary
from ..wordnet import Entry, Wordnet, headword

#: For each entry, how much each of its senses is wanted.
Gold = dict[Entry, np.ndarray]


def is_held_out(entry: Entry) -> bool:
    """Half of all lemmas take no part in fitting or tuning."""
    return zlib.crc32(entry[:-2].encode()) % 2 == 1


def read_counts(wordnet: Wordnet, path: Path) -> Gold:
    """A Tag_Count file's counts, for ambiguous words. In it, 109876454 is 09876454-n."""
    counts: dict[Entry, dict[str, int]] = defaultdict(dict)
    for line, record in read_records(path, ["synset", "pos", "word", "tag count"]):
        if not record["tag count"].isdecimal():
            raise InputError(path, place(path, line), "the count is not a whole number")
        entry = f"{headword(record['word'])} {record['pos']}"
        counts[entry][f"{record['synset'][1:]}-{record['pos']}"] = int(record["tag count"])
    gold = {
        entry: np.array([found.get(wordnet.ids[s], 0) for s in wordnet.words.synsets(entry)])
        for entry, found in counts.items()
        if entry in wordnet.words.numbers
    }
    return {entry: wanted for entry, wanted in gold.items() if len(wanted) > 1 and wanted.any()}


def read_basic(wordnet: Wordnet, path: Path) -> Gold:
    """Which senses the FLAVORS vocabulary calls basic. For many entries that is none of them."""
    gold: Gold = {}
    for key, ids in read_vocabulary(path).items():
        if entry := wordnet.find(*key.rsplit(" ", 1)):
            wanted = np.array([wordnet.ids[s] in ids for s in wordnet.words.synsets(entry)])
            gold[entry] = gold.get(entry, False) | wanted
    return gold


def fit_choice(traits: list[np.ndarray], wanted: list[np.ndarray], l2: float) -> np.ndarray:
    """Conditional logistic regression, by Newton's method. `l2` applies to standardised traits."""
    if not traits:
        raise MetaphorError("The file has no word of the installed wordnet to fit to.")
    sizes = np.array([len(rows) for rows in traits])
    starts, owners = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
    rows = np.concatenate([rows - rows.mean(0) for rows in traits])
    shares = np.concatenate([values / values.sum() for values in wanted])
    penalty, weights = l2 * (rows.var(0) + 1e-6), np.zeros(rows.shape[1])
    for _ in range(30):
        odds = np.exp(rows @ weights)
        chances = odds / np.add.reduceat(odds, starts)[owners]
        weighted = rows * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        hessian = weighted.T @ rows - means.T @ means + np.diag(penalty)
        weights -= 0.5 * np.linalg.solve(hessian, rows.T @ (chances - shares) + penalty * weights)
    return weights


def tuning_half(gold: Gold) -> Gold:
    return {
        entry: wanted for entry, wanted in gold.items() if wanted.any() and not is_held_out(entry)
    }


def fit_frequency(wordnet: Wordnet, counts: Path) -> np.ndarray:
    gold = tuning_half(read_counts(wordnet, counts))
    return fit_choice([frequency_traits(wordnet, entry) for entry in gold], [*gold.values()], 5)


def fit_basic(wordnet: Wordnet, vocabulary: Path) -> np.ndarray:
    gold = tuning_half(read_basic(wordnet, vocabulary))
    return fit_choice([basic_traits(wordnet, entry) for entry in gold], [*gold.values()], 20)
