import pytest
import spacy

from spacy_metaphor import MetaphorError
from spacy_metaphor.corpora.gold import make_gold, save_docs
from spacy_metaphor.training.sentences import configure_reader


def test_reads_annotated_sentences(tmp_path):
    nlp, path = spacy.blank("en"), tmp_path / "gold.spacy"
    words = ["Hopes", "fell", ".", "Oh", "!", "Kites", "rose"]
    doc = make_gold(nlp.vocab, words, [False, True, False, None, None, False, False], {})
    doc[1]._.metaphor_target = "verb"
    save_docs([doc], path)

    def labels(**settings):
        examples = configure_reader(path, **settings)(nlp)
        assert not any(token._.is_metaphor for eg in examples for token in eg.predicted)
        return [[token._.is_metaphor for token in eg.reference] for eg in examples]

    assert labels() == [[False, True, False], [False, False]]
    assert labels(targets_only=True) == [[None, True, None]]
    assert labels(min_sentences=5) == labels() * 3


def test_a_corpus_without_target_lists_says_so(toy_corpus):
    with pytest.raises(MetaphorError, match="toy.spacy.*targets_only = false"):
        configure_reader(toy_corpus, targets_only=True)(spacy.blank("en"))
