"""`metaphor_senses`: each word's basic and contextual WordNet sense."""

from collections.abc import Collection, Iterable
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token

from .. import schema
from ..errors import MetaphorError
from ..senses import basic as basic_senses
from ..senses import contextual as contextual_senses
from ..senses.lemmatizer import default_pipeline, load_lemmatizer, missing_annotation
from ..senses.table import Table, look_up, read_table
from ..senses.wordnet import (
    WORDNET_POS,
    Entry,
    Sense,
    Wordnet,
    headword,
    load_wordnet,
    require_wordnet,
)

__all__ = ["MetaphorSenses", "load_lemmatizer"]

_FORMAT = 1
_SAVED = "senses.json"


def _check_choice(setting: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise MetaphorError(f"{setting} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def _find_entry(wordnet: Wordnet, token: Token) -> Entry | None:
    if token.pos_ not in WORDNET_POS:
        return None
    if token.pos_ == "VERB":
        # A phrasal verb is one unit, also around a pronoun: "broke down", "gave it up".
        for after in token.doc[token.i + 1 : token.i + 3]:
            phrasal = f"{headword(token.lemma_)} {after.lower_} v"
            if after.tag_ == "RP" and phrasal in wordnet.words.numbers:
                return phrasal
            if after.pos_ != "PRON":
                break
    return wordnet.find(token.lemma_, token.pos_, token.text)


class MetaphorSenses(Pipe):
    """Gives nouns, verbs, adjectives and adverbs their basic and their contextual sense.

    Sets `token._.basic_sense` and `token._.contextual_sense` to `{"id", "definition", "lang"}`,
    or to None for other words. It needs lemmas, parts of speech and `spacy-metaphor setup LANG`.

        nlp = spacy.load("en_core_web_sm")
        nlp.add_pipe("metaphor_senses")
        nlp("The minister attacked the plan.")[2]._.contextual_sense["definition"]
    """

    def __init__(
        self,
        lang: str,
        name: str = "metaphor_senses",
        *,
        contextual: str = "glosses",
        basic: str = "ranker",
        basic_table: str | Path | None = None,
        words: str = "all",
    ) -> None:
        self.lang, self.name, self.basic_table = lang, name, basic_table
        self.contextual = _check_choice("contextual", contextual, contextual_senses.METHODS)
        self.basic = _check_choice("basic", basic, basic_senses.METHODS)
        self.words = _check_choice("words", words, ["all", "metaphors"])
        self._table: Table | None = None
        require_wordnet(lang)

    @property
    def table(self) -> Table:
        """The curated senses. They are read late, because a saved pipeline brings its own copy."""
        if self._table is None:
            path = self.basic_table
            self._table = read_table(Path(path), load_wordnet(self.lang)) if path else {}
        return self._table

    def _tokens(self, doc: Doc) -> list[Token]:
        if missing := missing_annotation(doc):
            raise MetaphorError(
                f"{self.name} needs lemmas and parts of speech, but this Doc has no {missing}. "
                f"Add it at the end of a pipeline such as {default_pipeline(self.lang)}. "
                f"`spacy-metaphor setup {self.lang}` installs it."
            )
        if self.words == "all":
            return list(doc)
        labels = schema.get_column(doc, schema.IS_METAPHOR)
        if labels and all(label is None for label in labels):
            raise MetaphorError(
                f'With words="metaphors", {self.name} must follow a metaphor tagger.'
            )
        return [doc[i] for i, label in enumerate(labels) if label]

    def __call__(self, doc: Doc) -> Doc:
        wordnet, table = load_wordnet(self.lang), self.table
        choose_basic = basic_senses.METHODS[self.basic]
        basic: list[Sense | None] = [None] * len(doc)
        contextual = basic.copy()
        targets = {}
        for token in self._tokens(doc):
            if entry := _find_entry(wordnet, token):
                targets[token.i] = entry
            if table and (curated := look_up(table, self.lang, token.lemma_, token.pos_)):
                basic[token.i] = dict(curated)
            elif entry:
                basic[token.i] = wordnet.sense(choose_basic(wordnet, entry))
        chosen = contextual_senses.METHODS[self.contextual](wordnet, doc, targets)
        for i, synset in zip(targets, chosen, strict=True):
            contextual[i] = wordnet.sense(synset)
        schema.set_column(doc, schema.BASIC_SENSE, basic)
        schema.set_column(doc, schema.CONTEXTUAL_SENSE, contextual)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        saved = {"format": _FORMAT, "source": str(self.basic_table), "table": self.table}
        return srsly.json_dumps(saved).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "MetaphorSenses":
        saved = srsly.json_loads(data)
        if saved["format"] > _FORMAT:
            raise MetaphorError(f"{self.name} was saved by a later spacy-metaphor: upgrade it.")
        # Another table, given to `spacy.load` as an override, takes the place of the saved one.
        if not self.basic_table or str(self.basic_table) == saved["source"]:
            self._table = saved["table"]
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _SAVED).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "MetaphorSenses":
        return self.from_bytes(Path(path, _SAVED).read_bytes())


@Language.factory(
    "metaphor_senses",
    requires=["token.lemma", "token.pos"],
    assigns=[f"token._.{schema.BASIC_SENSE}", f"token._.{schema.CONTEXTUAL_SENSE}"],
    default_config={
        "contextual": "glosses",
        "basic": "ranker",
        "basic_table": None,
        "words": "all",
    },
)
def make_senses(
    nlp: Language, name: str, contextual: str, basic: str, basic_table: str | None, words: str
) -> MetaphorSenses:
    return MetaphorSenses(
        str(nlp.lang),
        name,
        contextual=contextual,
        basic=basic,
        basic_table=basic_table,
        words=words,
    )
