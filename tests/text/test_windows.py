import numpy as np
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_metaphor.runtime.folder import find_model
from spacy_metaphor.runtime.pieces import Splitter, plain_tokenizer
from spacy_metaphor.text.reading import read
from spacy_metaphor.text.windows import WindowSpans, split_windows

NLP = spacy.blank("en")
PARTS = st.sampled_from(["word", "Ünï", "LOUD", ".", ",", "“", " ", " ", " ", "\n", "\n\n", "😀"])
TEXTS = st.lists(PARTS | st.text(max_size=5), max_size=120).map("".join)


@given(TEXTS, st.integers(32, 200))
def test_windows_hold_each_visible_token_once_and_fit(text, size):
    doc = NLP(text)
    windows = list(split_windows(doc, size))
    indices = [i for w in windows for i in w.indices]
    assert indices == sorted(set(read(doc).whole.indices))
    for window in windows:
        assert len(window.text.encode()) <= size or len(window.words) == 1


@given(TEXTS)
def test_the_span_getter_covers_every_token(text):
    doc = NLP(text)
    (spans,) = WindowSpans(64)([doc])
    assert [token.i for span in spans for token in span] == list(range(len(doc)))


def test_windows_end_with_sentences():
    doc = NLP('One two three. "Four five six," he said.\n\nA heading\n\nSeven eight nine ten more.')
    assert [window.text for window in split_windows(doc, 36)] == [
        "One two three.",
        '"Four five six," he said.',
        "A heading",
        "Seven eight nine ten more.",
    ]


@given(st.lists(st.text("abcxyz", min_size=1, max_size=9), min_size=1, max_size=20))
def test_each_word_owns_the_pieces_that_spell_it(words):
    tokenizer = plain_tokenizer((find_model("en") / "tokenizer.json").read_text(encoding="utf-8"))
    (window,) = split_windows(Doc(NLP.vocab, words=words))
    pieces = Splitter(tokenizer)(window)
    owned = (pieces.ids[a:b].tolist() for a, b in zip(pieces.starts, pieces.ends, strict=True))
    assert [tokenizer.decode(ids) for ids in owned] == words
    hidden = np.random.default_rng(0).normal(size=(len(pieces.ids), 3))
    rows = [hidden[a:b] for a, b in zip(pieces.starts, pieces.ends, strict=True)]
    for pooling, wanted in (("mean", [r.mean(0) for r in rows]), ("first", [r[0] for r in rows])):
        pooled = pieces.pool(hidden, pooling)
        assert np.allclose(pooled, wanted)
