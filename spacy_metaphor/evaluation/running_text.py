"""Rebuilds a corpus's tokens into paragraphs as a person would type them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat

from spacy.attrs import SPACY
from spacy.tokens import Doc

from .. import schema
from ..text.words import token_texts

PARAGRAPH_SENTENCES = 6

_CLOSING = frozenset([*".,;:!?)]}%’”»…", "...", "''"])
_OPENING = frozenset([*"([{‘“«¿¡$£#", "``"])
_CLITICS = frozenset(["n't", "'s", "'d", "'ll", "'m", "'re", "'ve"])
# Spoken forms that the BNC splits.
_FUSED = frozenset(
    [("gon", "na"), ("wan", "na"), ("got", "ta"), ("du", "n"), ("n", "no"), ("in", "n")]
    + [("n", "it"), ("d'", "you"), ("lor", "ra")]
)


def typed_spaces(words: Sequence[str]) -> list[bool]:
    """Whether a person would type a space after each word of a tokenised sentence."""
    spaces = [True] * len(words)
    open_quotes: set[str] = set()
    for i, word in enumerate(words):
        previous, lower = words[i - 1].lower() if i else "", word.lower().replace("’", "'")
        opens = word in _OPENING
        closes = word in _CLOSING or lower in _CLITICS or (previous, lower) in _FUSED
        if word in ("'", '"'):
            possessive = word == "'" and previous.endswith("s")
            closes = word in open_quotes or possessive or i == len(words) - 1
            opens = not closes
            (open_quotes.add if opens else open_quotes.discard)(word)
        if closes and i:
            spaces[i - 1] = False
        if opens and i < len(words) - 1:
            spaces[i] = False
    return spaces


def _join(sentences: Sequence[Doc]) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    for sentence in sentences:
        own_words = list(token_texts(sentence))
        own_spaces = sentence.to_array(SPACY).astype(bool).tolist()
        # A space after every token is the mark of pre-tokenised text. Other spacing is real.
        spaces += (typed_spaces(own_words) if all(own_spaces[:-1]) else own_spaces)[:-1] + [True]
        words += own_words
    paragraph = Doc(sentences[0].vocab, words=words, spaces=[*spaces[:-1], False])
    schema.copy_annotations(sentences, paragraph)
    return paragraph


def paragraphs(docs: Iterable[Doc], lengths: Iterator[int] | None = None) -> Iterator[Doc]:
    """Join consecutive sentences of a fragment, keeping every gold token and its attributes.

    A paragraph ends after a heading (a sentence that ends in a word), at the end of a fragment,
    or when it has the next of `lengths` sentences. Docs with no fragment stand alone.
    """
    lengths = lengths or repeat(PARAGRAPH_SENTENCES)
    run: list[Doc] = []
    wanted, fragment = 0, None
    for doc in filter(len, docs):
        previous, fragment = fragment, schema.get_meta(doc).get("fragment")
        continues = fragment is not None and fragment == previous and len(run) < wanted
        if run and (not continues or run[-1][-1].text[-1].isalnum()):
            yield _join(run)
            run = []
        if not run:
            wanted = next(lengths)
        run.append(doc)
    if run:
        yield _join(run)
