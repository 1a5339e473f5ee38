"""Cuts a spaCy pipeline's word vectors down to the bundled ones."""

import hashlib
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import spacy

from spacy_metaphor.senses.storage import quantised
from spacy_metaphor.senses.vectors import tokenise, unit
from spacy_metaphor.senses.wordnet import Wordnet
from spacy_metaphor.tables import read_records

from .semcor import Text

WIDTH = 160
#: The vocabulary: lower-case words among the pipeline's first keys, and words seen this often.
_FIRST_KEYS, _MIN_COUNT = 55_000, 4
#: A word with this share of running text has half the weight of a rare one.
_HALF_WEIGHT = 3e-4


def _whiten(vectors: np.ndarray, mass: np.ndarray) -> np.ndarray:
    """Centre and (nearly) whiten by each word's mass in running text, so that sums are topical."""
    centred = vectors - mass @ vectors
    variances, axes = np.linalg.eigh((centred * mass[:, None]).T @ centred)
    return unit(centred @ (axes[:, ::-1][:, :WIDTH] / variances[::-1][:WIDTH] ** 0.4))


def _fit_concreteness(words: list[str], vectors: np.ndarray, path: Path) -> np.ndarray:
    records = read_records(path, ["word", "conc.m"], quoted=False)
    ratings = {record["word"]: float(record["conc.m"]) for _, record in records}
    rows = [row for row, word in enumerate(words) if word in ratings]
    known, wanted = vectors[rows], np.array([ratings[words[row]] for row in rows], "float32")
    known -= known.mean(0)
    direction = np.linalg.solve(known.T @ known + np.eye(WIDTH), known.T @ wanted)
    fit = np.corrcoef(known @ direction, wanted)[0, 1]
    print(f"Concreteness: r = {fit:.2f} on the {len(rows):,} words that it was fitted to")
    return direction.astype("float32")


def fit_words(wordnet: Wordnet, texts: list[Text], pipeline: str, ratings: Path) -> dict[str, Any]:
    running = Counter(word for text in texts for word in text.words)
    counts = running.copy()
    members = [wordnet.english.entries[n][:-2] for n in wordnet.english.all_entries.tolist()]
    for lines in (wordnet.fields["en_definitions"], wordnet.fields["examples"], members):
        counts.update(tokenise(" ".join(lines)))
    vocab = spacy.load(pipeline, enable=["tok2vec"]).vocab
    rows = vocab.vectors.key2row
    first = (vocab.strings[key] for key in islice(rows, _FIRST_KEYS))
    words = sorted(
        {word for word in first if word.isalpha() and word.islower()}
        | {word for word, n in counts.items() if n >= _MIN_COUNT and vocab.strings[word] in rows}
    )
    both = np.array([[counts[word], running[word]] for word in words])
    shares = (both / both.sum(0)).mean(1) + 1e-7
    weights = _HALF_WEIGHT / (_HALF_WEIGHT + shares)
    full = unit(np.asarray(vocab.vectors.data)[[rows[vocab.strings[word]] for word in words]])
    vectors = _whiten(full, (shares * weights / (shares @ weights)).astype("float32"))
    direction = _fit_concreteness(words, vectors, ratings)
    return {
        "words": ["", *words],
        **quantised("vectors", np.pad(vectors, [(1, 0), (0, 0)]), 0.8),
        "weights": np.pad(weights, (1, 0)).astype("float16"),
        "concreteness": direction,
        "fingerprint": [hashlib.sha256(vectors.tobytes() + direction.tobytes()).hexdigest()],
    }
