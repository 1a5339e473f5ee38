import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_metaphor import schema
from spacy_metaphor.corpora.gold import make_gold
from spacy_metaphor.corpora.splits import hold_out, split_words, without_copies
from spacy_metaphor.errors import MetaphorError


@pytest.fixture(scope="module")
def docs():
    """250 labelled words of 83 lemmas, some written in two ways. A fifth are metaphors."""
    vocab, docs = Vocab(), []
    for start in range(0, 250, 10):
        numbers = range(start, start + 10)
        lemmas = [f"L{n % 83} él" if n % 2 else f"l{n % 83}" for n in numbers]
        labels = [n % 5 == 0 for n in numbers]
        meta = {"fragment": f"post{start // 50}"}
        docs.append(make_gold(vocab, list(map(str, numbers)), labels, meta, lemmas=lemmas))
        schema.set_column(docs[-1], schema.VOTES, [{"a": label} for label in labels])
    return docs


def labelled(docs):
    return [token for doc in docs for token in doc if token._.is_metaphor is not None]


def test_the_random_split_is_stratified_and_repeatable(docs):
    parts = split_words(docs, "random")
    sizes = {name: [t._.is_metaphor for t in labelled(part)] for name, part in parts.items()}
    assert {name: (len(v), sum(v)) for name, v in sizes.items()} == {
        "train": (160, 32),
        "dev": (40, 8),
        "test": (50, 10),
    }
    again, other = (split_words(docs, "random", seed)["test"] for seed in (0, 1))
    texts = [[token.text for token in labelled(part)] for part in (parts["test"], again, other)]
    assert texts[0] == texts[1] != texts[2]


@settings(max_examples=8)
@given(seed=st.integers())
def test_no_lemma_crosses_the_lemma_split(docs, seed):
    parts = [labelled(part) for part in split_words(docs, "lemma", seed).values()]
    assert sorted(int(token.text) for part in parts for token in part) == list(range(250))
    assert sum(len({int(token.text) % 83 for token in part}) for part in parts) == 83
    assert 45 <= len(parts[2]) <= 50 and 35 <= len(parts[1]) <= 42


def test_a_part_holds_no_trace_of_the_other_labels(docs):
    for doc in split_words(docs, "random")["train"]:
        assert [t._.metaphor_votes is None for t in doc] == [t._.is_metaphor is None for t in doc]
        assert [span.start for span in doc.spans["metaphor"]] == [
            t.i for t in doc if t._.is_metaphor
        ]
    assert len(labelled(docs)) == 250


def test_impossible_splits_are_refused(docs):
    with pytest.raises(MetaphorError, match="too small"):
        split_words(docs[:1], "random")
    with pytest.raises(MetaphorError, match="needs a lemma"):
        split_words([make_gold(Vocab(), ["a"], [True], {})], "lemma")


def test_whole_documents_are_held_out(docs):
    train, dev = hold_out(docs, 5)
    assert dev == docs[10:15] and train == docs[:10] + docs[15:]


def test_copies_are_dropped(docs):
    respaced = make_gold(Vocab(), ["01234", "56789"], [None, None], {})
    assert without_copies(docs, [respaced]) == docs[1:]
