"""One command for each bundled model. Each needs those before it, and `setup es`."""

from pathlib import Path

import typer

from spacy_metaphor.errors import require_extra
from spacy_metaphor.runtime.folder import find_model, read_model
from spacy_metaphor.senses.lexicon import lexicon_path, shipped_rows, write_sheet
from spacy_metaphor.senses.storage import BUNDLED, save_arrays
from spacy_metaphor.senses.uses import FILE
from spacy_metaphor.senses.wordnet import load_wordnet

from . import rankers
from .ids import tie_ids
from .semcor import read_semcor
from .tags import count_tags
from .words import fit_words

main = typer.Typer(add_completion=False, no_args_is_help=True, help=__doc__)


@main.command()
def words(ratings: Path, pipeline: str = "en_core_web_lg") -> None:
    """Reduce a pipeline's word vectors, and fit concreteness to Brysbaert's ratings."""
    wordnet = load_wordnet("en")
    save_arrays(BUNDLED / "words.npz", fit_words(wordnet, read_semcor(wordnet), pipeline, ratings))


@main.command()
def network(epochs: int = 2) -> None:
    """Train the contextual network on SemCor and WordNet's examples."""
    require_extra("train", "Fitting the network")
    from .network import fit_network

    wordnet = load_wordnet("en")
    save_arrays(BUNDLED / "network.npz", fit_network(wordnet, read_semcor(wordnet), epochs))


@main.command()
def frequency(counts: Path) -> None:
    """Fit the estimate of Spanish sense frequencies to AnCora's counts."""
    weights = rankers.fit_frequency(load_wordnet("es"), counts)
    save_arrays(BUNDLED / "frequency.npz", {"weights": weights})


@main.command()
def basic(vocabulary: Path, labels: Path = rankers.OWN_LABELS) -> None:
    """Fit the basic-sense ranker to the FLAVORS vocabulary and the project's own labels."""
    save_arrays(BUNDLED / "basic.npz", rankers.fit_basic(load_wordnet("es"), vocabulary, labels))


@main.command()
def tags(lang: str, passages: list[Path], heads: int = 11_000) -> None:
    """Count the clues to a word's part of speech in passages labelled with expressions."""
    save_arrays(lexicon_path(lang).with_name("tags.npz"), count_tags(lang, passages, heads))


@main.command()
def meanings(lang: str, passages: Path) -> None:
    """Fit the choice among the lexicon's meanings, and renew the bundled model's family hints."""
    require_extra("train", "Fitting the meanings")
    from spacy_metaphor.training.export import with_hints

    from .meanings import fit_meanings

    with_hints(read_model(folder := find_model(lang))).write(folder)
    save_arrays(lexicon_path(lang).with_name(FILE), fit_meanings(lang, passages))


@main.command()
def ids(lang: str) -> None:
    """Fill in the lexicon's WordNet ids afresh."""
    path = lexicon_path(lang)
    rows = tie_ids(load_wordnet(lang), shipped_rows(lang))
    path.unlink()  # Or it would be kept as a file that a person has edited.
    write_sheet(path, rows)
