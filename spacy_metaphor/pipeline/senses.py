"""`metaphor_senses`: each word's basic and contextual sense, and each expression's."""

from collections.abc import Collection, Iterable
from itertools import compress, count, repeat
from operator import itemgetter
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token

from .. import schema
from ..errors import MetaphorError
from ..lang import resource
from ..senses import basic as basic_senses
from ..senses import contextual as contextual_senses
from ..senses.explaining import Explanation
from ..senses.lemmatizer import default_pipeline, load_lemmatizer, missing_annotation
from ..senses.lexicon import Row, changed_rows, load_lexicon
from ..senses.lookup import is_installed
from ..senses.marked import explain_marks
from ..senses.passage import Passage
from ..senses.table import Table, look_up, read_table
from ..senses.uses import load_uses
from ..senses.wordnet import (
    WORDNET_POS,
    Entry,
    Sense,
    Wordnet,
    headword,
    load_wordnet,
    require_wordnet,
)
from .metaphor import Metaphor

__all__ = ["MetaphorSenses", "load_lemmatizer"]

_FORMAT = 1
_SAVED = "senses.json"
_NOTHING = Explanation()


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
    """Gives words and expressions their basic and their contextual sense.

    Sets `basic_sense` and `contextual_sense` to `{"id", "definition", "lang"}` or None, on tokens
    and on the expressions of an earlier tagger. An expression also gets `metaphor_paraphrase`.

        nlp.add_pipe("metaphor")
        nlp.add_pipe("metaphor_senses", config={"words": "metaphors"})
        nlp("She lost her battle.").spans["metaphor_expressions"][0]._.metaphor_paraphrase

    words: "metaphors" explains the marked words, from the package's lexicon. "all" gives every
        noun, verb, adjective and adverb its WordNet senses, without looking at the labels. That
        needs lemmas, parts of speech and `spacy-metaphor setup LANG`.
    lexicon: A sheet whose rows replace the lexicon's.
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
        lexicon: str | Path | None = None,
    ) -> None:
        self.lang, self.name, self.basic_table, self.lexicon = lang, name, basic_table, lexicon
        self.contextual = _check_choice("contextual", contextual, contextual_senses.METHODS)
        self.basic = _check_choice("basic", basic, basic_senses.METHODS)
        self.words = _check_choice("words", words, ["all", "metaphors"])
        self._table: Table | None = None
        self._rows: tuple[Row, ...] | None = None
        self.needs_wordnet = words == "all" or bool(basic_table)
        if self.needs_wordnet:
            require_wordnet(lang)
        elif not (lexicon or resource(lang, "lexicon.csv") or is_installed(lang)):
            raise MetaphorError(f"There is no lexicon for {lang!r}: give a sheet of your own.")

    @property
    def table(self) -> Table:
        """The curated senses. They are read late, because a saved pipeline brings its own copy."""
        if self._table is None:
            path = self.basic_table
            self._table = read_table(Path(path), load_wordnet(self.lang)) if path else {}
        return self._table

    @property
    def rows(self) -> tuple[Row, ...]:
        """The user's own rows of the lexicon, which are read late for the same reason."""
        if self._rows is None:
            self._rows = tuple(changed_rows(Path(self.lexicon), self.lang) if self.lexicon else ())
        return self._rows

    def use_lexicon(self, sheet: str | Path) -> None:
        self.lexicon, self._rows = sheet, None

    def __call__(self, doc: Doc) -> Doc:
        if self.needs_wordnet and (missing := missing_annotation(doc)):
            raise MetaphorError(
                f"{self.name} needs lemmas and parts of speech, but this Doc has no {missing}. "
                f"Add it at the end of a pipeline such as {default_pipeline(self.lang)}, which "
                f"`spacy-metaphor setup {self.lang}` installs. To explain only the metaphors, "
                'which needs neither, set words="metaphors" and no basic_table.'
            )
        keys = [key for key in (schema.EXPRESSIONS_KEY, schema.NEAR_MISSES_KEY) if key in doc.spans]
        spans = [span for key in keys for span in doc.spans[key]]
        values = [each for key in keys for each in schema.get_expressions(doc, key)]
        marked = self._marked(doc) if self.words == "metaphors" else []
        found = []
        if spans or marked:
            passage = Passage(doc, load_lexicon(self.lang, self.rows), load_uses(self.lang))
            expressions = list(zip(spans, values, strict=True))
            found = explain_marks(passage, expressions, marked, self._curated)
        for span, explanation in zip(spans, found, strict=False):
            schema.set_span_values(span, explanation._asdict())
        words = dict(zip(marked, found[len(spans) :], strict=True))
        if self.words == "all":
            words = self._all_words(doc)
        column = list(map(words.get, range(len(doc)), repeat(_NOTHING)))
        schema.set_column(doc, schema.BASIC_SENSE, map(itemgetter(0), column))
        schema.set_column(doc, schema.CONTEXTUAL_SENSE, map(itemgetter(1), column))
        return doc

    def _marked(self, doc: Doc) -> list[int]:
        labels = schema.get_column(doc, schema.IS_METAPHOR)
        if labels and labels.count(None) == len(labels):
            raise MetaphorError(
                f'With words="metaphors", {self.name} must follow a metaphor tagger.'
            )
        return list(compress(count(), labels))

    def _curated(self, token: Token) -> Sense | None:
        found = self.table and look_up(self.table, self.lang, token.lemma_, token.pos_)
        return dict(found) if found else None

    def _all_words(self, doc: Doc) -> dict[int, Explanation]:
        """`metaphor_contrast` learns from these, so they must not depend on any label."""
        wordnet, choose_basic = load_wordnet(self.lang), basic_senses.METHODS[self.basic]
        targets = {token.i: entry for token in doc if (entry := _find_entry(wordnet, token))}
        chosen = contextual_senses.METHODS[self.contextual](wordnet, doc, targets)
        here = dict(zip(targets, map(wordnet.sense, chosen), strict=True))
        words = {}
        for token in doc:
            if not (basic := self._curated(token)) and token.i in targets:
                basic = wordnet.sense(choose_basic(wordnet, targets[token.i]))
            words[token.i] = Explanation(basic, here.get(token.i))
        return words

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        saved = {"format": _FORMAT, "source": str(self.basic_table), "table": self.table}
        return srsly.json_dumps(saved | {"lexicon": str(self.lexicon), "rows": self.rows}).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "MetaphorSenses":
        saved = srsly.json_loads(data)
        if saved["format"] > _FORMAT:
            raise MetaphorError(f"{self.name} was saved by a later spacy-metaphor: upgrade it.")
        # Another sheet, given to `spacy.load` as an override, takes the place of the saved one.
        if not self.basic_table or str(self.basic_table) == saved["source"]:
            self._table = saved["table"]
        if not self.lexicon or str(self.lexicon) == saved.get("lexicon"):
            self._rows = tuple(Row(*row) for row in saved.get("rows", []))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _SAVED).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "MetaphorSenses":
        return self.from_bytes(Path(path, _SAVED).read_bytes())


@Language.factory(
    "metaphor_senses",
    assigns=[f"token._.{schema.BASIC_SENSE}", f"token._.{schema.CONTEXTUAL_SENSE}"],
    default_config={
        "contextual": "glosses",
        "basic": "ranker",
        "basic_table": None,
        "words": "all",
        "lexicon": None,
    },
)
def make_senses(
    nlp: Language,
    name: str,
    contextual: str,
    basic: str,
    basic_table: str | None,
    words: str,
    lexicon: str | None,
) -> MetaphorSenses:
    for _, pipe in nlp.components:
        if isinstance(pipe, Metaphor):
            pipe.hands_over = True
    return MetaphorSenses(
        str(nlp.lang),
        name,
        contextual=contextual,
        basic=basic,
        basic_table=basic_table,
        words=words,
        lexicon=lexicon,
    )
