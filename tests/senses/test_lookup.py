import shutil

import numpy as np
import pytest

from spacy_metaphor import MetaphorError
from spacy_metaphor.senses.lookup import basic_sense_lineage, is_installed
from spacy_metaphor.senses.storage import BUNDLED, load_arrays, save_arrays

ROOT = ["90000005-n", "00001930-n", "00001740-n"]


def test_lineage_is_the_same_in_both_languages(tiny_wordnets):
    assert basic_sense_lineage("en", "Root", "NOUN") == basic_sense_lineage("en", "root") == ROOT
    assert basic_sense_lineage("es", "hundir", "v") == basic_sense_lineage("en", "sink", "VERB")
    assert basic_sense_lineage("en", "sink") == ["90000029-v", "90000024-v"]
    assert basic_sense_lineage("en", "zzz") == basic_sense_lineage("en", "root", "ADP") == []
    assert is_installed("en") and is_installed("es") and not is_installed("de")


@pytest.mark.parametrize(("lang", "lemma"), [("en", "cancer"), ("es", "cáncer")])
def test_a_proper_name_is_not_basic_however_concrete(tiny_wordnets, lang, lemma):
    assert basic_sense_lineage(lang, lemma)[0] == "90000011-n"


def test_nothing_is_installed_before_setup(no_wordnets):
    assert not is_installed("en")
    with pytest.raises(MetaphorError, match="spacy-metaphor setup en"):
        basic_sense_lineage("en", "root")


@pytest.fixture
def home(tiny_wordnets_home, no_wordnets):
    return shutil.copytree(tiny_wordnets_home, no_wordnets)


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_wordnet_names_setup(home, kept):
    data = (home / "wordnet-en.npz").read_bytes()
    (home / "wordnet-en.npz").write_bytes(data[: int(kept * len(data))])
    with pytest.raises(MetaphorError, match="damaged. Run: spacy-metaphor setup en"):
        basic_sense_lineage("en", "root")


def test_a_wordnet_of_another_format_names_setup(home):
    np.savez(home / "wordnet-en.npz", format=2)
    with pytest.raises(MetaphorError, match="format 2, not 1. Run: spacy-metaphor setup en"):
        basic_sense_lineage("en", "root")


def test_gloss_vectors_of_another_release_are_rebuilt(home):
    good = load_arrays(home / "glosses.npz", "")
    save_arrays(home / "glosses.npz", good | {"stamp": ["old"], "packed": -good["packed"]})
    assert basic_sense_lineage("en", "root") == ROOT
    assert (load_arrays(home / "glosses.npz", "")["packed"] == good["packed"]).all()


def test_the_bundled_models_fit_in_five_megabytes():
    assert 0 < sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 5_000_000
