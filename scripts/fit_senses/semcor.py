"""English text tagged with senses: SemCor, from NLTK, and WordNet's own examples."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.senses.vectors import tokenise
from spacy_metaphor.senses.wordnet import Wordnet, headword


class Text(NamedTuple):
    name: str
    words: list[str]
    #: By position, the right senses, as places in the wordnet's `all_` arrays.
    tags: dict[int, list[int]]


def sense_keys(wordnet: Wordnet) -> dict[str, int]:
    """Each English sense by its key, such as "attack%2:33:00::"."""
    english = wordnet.english
    pairs = zip(english.all_entries.tolist(), wordnet.fields["en_keys"], strict=True)
    return {
        f"{english.entries[entry][:-2].replace(' ', '_')}%{key}": sense
        for sense, (entry, key) in enumerate(pairs)
    }


def read_semcor(wordnet: Wordnet) -> list[Text]:
    """SemCor's texts. A multiword unit is tagged on its first word, and names are not tagged."""
    from nltk.corpus import semcor

    try:
        names = semcor.fileids()
    except LookupError:
        raise MetaphorError("SemCor is missing. Run: python -m nltk.downloader semcor") from None
    keys, texts = sense_keys(wordnet), []
    for name in names:
        text = Text(name, [], {})
        for token in semcor.xml(name).iterfind(".//s/*"):
            words = (token.text or "").lower().replace("_", " ").split()
            if words and token.get("lexsn") and not token.get("pn"):
                lemma = headword(token.get("lemma", "")).replace(" ", "_")
                given = [f"{lemma}%{key}" for key in token.get("lexsn").split(";")]
                if senses := [keys[key] for key in given if key in keys]:
                    text.tags[len(text.words)] = senses
            text.words.extend(words)
        texts.append(text)
    return texts


def read_examples(wordnet: Wordnet) -> Iterator[Text]:
    """Each example sentence, tagged on the first form in it of one of its synset's words."""
    english = wordnet.english
    for synset, examples in enumerate(wordnet.fields["examples"]):
        for example in filter(None, examples.split("; ")):
            words, tags = [*tokenise(example), "."], {}
            for sense in english.members(synset).tolist():
                lemma = english.entries[english.all_entries[sense]][:-2]
                stem = lemma[: max(3, len(lemma) - 1)]
                for i, word in enumerate(words):
                    if word.startswith(stem) and len(word) <= len(lemma) + 4:
                        tags[i] = [sense]
                        break
            yield Text("", words, tags)
