"""Prepares the experiment's splits, with the senses of each condition."""

import random
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc

from spacy_metaphor.corpora import flavors_instances as instances
from spacy_metaphor.corpora.cometa import read_cometa
from spacy_metaphor.corpora.flavors import read_flavors
from spacy_metaphor.corpora.flavors_table import read_flavors_table
from spacy_metaphor.corpora.gold import save_docs
from spacy_metaphor.corpora.splits import SPLITS, keep_words, split_words
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.pipeline.senses import MetaphorSenses, load_lemmatizer
from spacy_metaphor.senses.lexicon import shipped_rows
from spacy_metaphor.senses.wordnet import spellings
from spacy_metaphor.tables import Sheet, write_table

#: Each condition's method for the basic sense. "manual" puts the vocabulary's sense before it,
#: "lexicon" that of the package's lexicon, and "control" gives the model no sense at all.
CONDITIONS = {"control": None, "manual": "first", "first": "first"}
CONDITIONS |= {"ranker": "ranker", "lexicon": "first"}
PAPER_CONDITIONS = ("control", "manual", "first")


def draw_stand_in(docs: Sequence[Doc], size: int, seed: int = 0) -> list[Doc]:
    """`size` words of another corpus, with the paper's share of metaphors.

    As in FLAVORS-AECC, they are uses of the lemmas that are a metaphor somewhere. Other verbs,
    nouns and adjectives make up any shortfall. Sentences are drawn in random order.
    """
    candidates = instances.single_words(docs)
    marked = {instances.lemma_at(docs, place) for place, label in candidates.items() if label}
    ranks = random.Random(seed).sample(range(len(docs)), len(docs))
    metaphors = round(size * instances.PAPER_METAPHOR_SHARE)
    chosen = []
    for label, wanted in ((True, metaphors), (False, size - metaphors)):
        places = [place for place, own in candidates.items() if own == label]
        if len(places) < wanted:
            kind = "metaphors" if label else "literal uses"
            raise MetaphorError(f"A stand-in needs {wanted:,} {kind}; found {len(places):,}.")
        places.sort(
            key=lambda place: (instances.lemma_at(docs, place) not in marked, ranks[place[0]])
        )
        chosen += places[:wanted]
    return keep_words(docs, chosen)


def read_instances(
    corpus: Path, vocabulary: Path, stand_in: int | None, pipeline: str | None
) -> list[Doc]:
    """The words to classify: from a folder of `.conllup` files, a Table 1 file, or CoMeta."""
    lemmatizer = load_lemmatizer("es", pipeline)
    if stand_in:
        sentences = read_cometa(corpus, lemmatizer.vocab, natural=True)
        docs = list({doc.text: doc for doc in sentences}.values())
    else:
        reader = read_flavors if corpus.is_dir() else read_flavors_table
        docs = list(reader(corpus, lemmatizer.vocab))
    instances.add_lemmas(docs, lemmatizer)
    if stand_in:
        return draw_stand_in(docs, stand_in)
    if corpus.is_dir():
        return instances.paper_filter(docs, instances.read_lemmas(vocabulary))
    return docs


def split_path(output: Path, split: str, condition: str, part: str) -> Path:
    # The control ignores senses, so it can read any condition's files.
    senses = condition if CONDITIONS[condition] else "first"
    return output / "splits" / split / senses / f"{part}.spacy"


def _lexicon_table(path: Path) -> Path:
    """Each word's first basic meaning, which holds for all its uses and so gives no label away."""
    rows = [row for row in shipped_rows("es") if row.word.isalpha() and row.pos in tuple("nvar")]
    first = {(spellings("es", row.word)[0], row.pos): row.basic for row in reversed(rows)}
    listed = ([*key, basic] for key, basic in first.items())
    write_table(path, Sheet("Basic", ["lemma", "pos", "definition"], listed))
    return path


def save_splits(
    docs: Sequence[Doc], output: Path, condition: str, vocabulary: Path, contextual: str
) -> None:
    """Senses come from the text and the lemma alone. The splits are the same in all conditions."""
    table = _lexicon_table(output / "lexicon.csv") if condition == "lexicon" else None
    senses = MetaphorSenses(
        "es",
        contextual=contextual,
        basic=CONDITIONS[condition] or "first",
        basic_table=vocabulary if condition == "manual" else table,
    )
    docs = list(senses.pipe(docs))
    for split in SPLITS:
        for part, members in split_words(docs, split).items():
            save_docs(members, split_path(output, split, condition, part))
