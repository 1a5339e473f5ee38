"""WordNet's senses for a word that is known to be a metaphor, where the lexicon lacks it."""

import numpy as np

from ..lang.forms import lemma
from ..schema import Expression
from .basic import basic_scores
from .contextual import gloss_scores
from .explaining import Explanation, is_creative, is_idiom
from .passage import Passage
from .vectors import load_glosses, load_words, tokenise, unit
from .wordnet import Entry, Sense, Wordnet

#: What a gloss's likeness to the family or to the figurative sense adds to the ranker's score.
_LIKENESS = 4.0
#: The share of the probability among figurative senses that one needs in order to be shown.
_SURE = 0.6


def source_sense(
    wordnet: Wordnet, entry: Entry, family: str | None = None, figurative: int | None = None
) -> int:
    """The place among the entry's senses of the one in `family` that `figurative` extends."""
    vectors, words = load_glosses(wordnet).vectors(wordnet.words.synsets(entry)), load_words()
    wanted = unit(words.weighted(words.ids(tokenise(family or ""))).sum(0))
    scores = basic_scores(wordnet, entry) + _LIKENESS * vectors @ wanted
    if figurative is not None:
        scores += _LIKENESS * vectors @ vectors[figurative]
        scores[figurative] = -np.inf
    return int(scores.argmax())


def _find_entry(wordnet: Wordnet, passage: Passage, at: int) -> Entry | None:
    word = passage.words[at]
    base = lemma(word, passage.lang)
    entries = [e for pos in "nvar" if (e := wordnet.find(base, pos, word))]
    tags = passage.tags(at)
    return max(entries, key=lambda entry: tags[entry[-1]], default=None)


def _figurative(wordnet: Wordnet, entry: Entry, scores: np.ndarray, basic: int) -> int | None:
    """The best sense from another area of life than the basic one, if it is clearly the best."""
    synsets = wordnet.words.synsets(entry)
    areas = np.array([wordnet.lexfiles[synset] for synset in synsets.tolist()])
    others = (np.arange(len(synsets)) != basic) & ~wordnet.fields["proper"][synsets]
    if entry[-1] in "nv":  # WordNet does not sort its other words by area.
        others &= areas != areas[basic]
    shares = np.exp(scores - scores.max()) * others
    return int(shares.argmax()) if shares.max() > _SURE * shares.sum() else None


def _shown(wordnet: Wordnet, synset: int) -> Sense | None:
    sense = wordnet.sense(synset)
    return sense if sense["lang"] == wordnet.lang else None


def synonym(wordnet: Wordnet, entry: Entry, synset: int) -> str | None:
    """The synset's commonest other word."""
    words = wordnet.words
    members = sorted(words.members(synset).tolist(), key=lambda sense: -words.all_counts[sense])
    entries = (words.entries[words.all_entries[sense]] for sense in members)
    return next((other[:-2] for other in entries if other != entry), None)


def explain_words(
    wordnet: Wordnet, passage: Passage, words: dict[int, Expression]
) -> dict[int, Explanation]:
    """Explains the word at each position, given the expression that holds it."""
    entries = {at: e for at in sorted(words) if (e := _find_entry(wordnet, passage, at))}
    scores = gloss_scores(
        wordnet, passage.doc, {passage.tokens[at]: e for at, e in entries.items()}
    )
    explained = {}
    for at, entry in entries.items():
        synsets, family = wordnet.words.synsets(entry).tolist(), words[at].get("family")
        basic, here, fit = source_sense(wordnet, entry, family), None, scores[passage.tokens[at]]
        if len(fit) == len(synsets) and not (is_creative(words[at]) or is_idiom(words[at])):
            here = _figurative(wordnet, entry, fit, basic)
        if here is not None and (sense := _shown(wordnet, synsets[here])):
            source = _shown(wordnet, synsets[source_sense(wordnet, entry, family, here)])
            plain = synonym(wordnet, entry, synsets[here])
            plain = plain and passage.inflect(plain, entry[-1], at, [entry[:-2]])
            explained[at] = Explanation(source, sense, plain) if source else Explanation()
        else:
            explained[at] = Explanation(_shown(wordnet, synsets[basic]))
    return explained
