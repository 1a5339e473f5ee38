"""Fits the two linear rankers: of Spanish sense frequency, and of the basic sense."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from spacy_metaphor.errors import InputError, MetaphorError
from spacy_metaphor.senses.basic import basic_traits, translated_traits
from spacy_metaphor.senses.priors import frequency_traits
from spacy_metaphor.senses.table import read_vocabulary
from spacy_metaphor.senses.vectors import load_glosses
from spacy_metaphor.senses.wordnet import Entry, Wordnet, headword
from spacy_metaphor.tables import place, read_records

#: For each entry, how much each of its senses is wanted.
Gold = dict[Entry, np.ndarray]
#: Model-labelled basic senses of common Spanish words, in a clone of the repository.
OWN_LABELS = Path("data/es-basic-senses.csv")
#: The labels are too few to fit more of the gloss vectors' principal components.
_COMPONENTS = 5
#: What a model-labelled lemma counts for, beside one of FLAVORS.
_MODEL_LABELLED = 1 / 3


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


def fit_choice(
    traits: list[np.ndarray], wanted: list[np.ndarray], l2: float, worth: list[float] | None = None
) -> np.ndarray:
    """Conditional logistic regression.

    `l2` applies to standardised traits, and `worth` weighs each choice.
    """
    import torch

    if not traits:
        raise MetaphorError("The file has no word of the installed wordnet to fit to.")
    centred = [rows - rows.mean(0) for rows in traits]
    spread = np.sqrt(np.concatenate(centred).var(0) + 1e-6)

    def padded(arrays: Iterable[np.ndarray], fill: float = 0) -> torch.Tensor:
        tensors = [torch.tensor(array, dtype=torch.float64) for array in arrays]
        return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=fill)

    rows, absent = padded(part / spread for part in centred), padded((0 * w for w in wanted), -1e9)
    worths = worth or [1.0] * len(wanted)
    shares = padded(n * values / values.sum() for n, values in zip(worths, wanted, strict=True))
    weights = torch.zeros(len(spread), dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = (
            l2 * weights @ weights / 2 - (shares * (rows @ weights + absent).log_softmax(1)).sum()
        )
        value.backward()
        return value.detach()

    optimizer.step(loss)
    return weights.detach().numpy() / spread


def tuning_half(gold: Gold) -> Gold:
    return {
        entry: wanted for entry, wanted in gold.items() if wanted.any() and not is_held_out(entry)
    }


def fit_frequency(wordnet: Wordnet, counts: Path) -> np.ndarray:
    gold = tuning_half(read_counts(wordnet, counts))
    return fit_choice([frequency_traits(wordnet, entry) for entry in gold], [*gold.values()], 5)


def fit_basic(wordnet: Wordnet, vocabulary: Path, labels: Path) -> dict[str, np.ndarray]:
    """Each language's weights. Only the Spanish ones learn from the model-labelled `labels`."""
    gold, own = (tuning_half(read_basic(wordnet, path)) for path in (vocabulary, labels))
    entries, wanted = [*gold, *own], [*gold.values(), *own.values()]
    shared = [basic_traits(wordnet, entry) for entry in entries]
    english = fit_choice(shared[: len(gold)], wanted[: len(gold)], 20)

    sample = load_glosses(wordnet).vectors(np.arange(0, len(wordnet.ids), 20))
    components = np.linalg.svd(sample - sample.mean(0), full_matrices=False)[2][:_COMPONENTS].T
    width, count = components.shape
    rows = (
        np.c_[part, translated_traits(wordnet, e)] for part, e in zip(shared, entries, strict=True)
    )
    reduced = [np.c_[part[:, :-width], part[:, -width:] @ components] for part in rows]
    weights = fit_choice(reduced, wanted, 20, [1.0] * len(gold) + [_MODEL_LABELLED] * len(own))
    return {"en": english, "es": np.r_[weights[:-count], components @ weights[-count:]]}
