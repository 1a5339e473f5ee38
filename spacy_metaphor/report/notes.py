"""What a reader must know to quote the figures. The page and the workbook both say it."""

from dataclasses import dataclass, field
from typing import Any

from ..decisions.judging import DECIDED
from ..io.records import EXPRESSIONS, FILTERS, WORDS, Record

_FILTERED = {
    "near": "Only metaphors in sentences that mention a topic word are counted ({}).",
    "topic": "Only expressions on a chosen topic are counted ({}), with the words inside them.",
    "family": "Only metaphors from a chosen family are counted ({}).",
}
_MOST = 5


@dataclass
class Facts:
    """What the records say about themselves. Dicts serve as ordered sets."""

    texts: int = 0
    with_expressions: int = 0
    languages: dict[str, None] = field(default_factory=dict)
    #: An empty one stands for records that do not say how they were made.
    provenances: list[dict[str, Any]] = field(default_factory=list)
    #: Whether decisions were applied before, so that the tagger's own marks are not known.
    decided: bool = False
    filters: dict[str, None] = field(default_factory=dict)
    #: The names of the documents' columns, and of those that people added to lines.
    cells: dict[str, None] = field(default_factory=dict)
    columns: dict[str, None] = field(default_factory=dict)

    def add(self, record: Record) -> None:
        self.texts += 1
        self.with_expressions += EXPRESSIONS in record
        self.languages[record["lang"]] = None
        made = {key: value for key, value in record.get("provenance", {}).items() if value}
        self.decided |= bool(made.pop(DECIDED, False))
        if made not in self.provenances and len(self.provenances) < _MOST:
            self.provenances.append(made)
        for key in FILTERS:
            if record.get(key) and len(self.filters) < _MOST:
                self.filters[_FILTERED[key].format(record.get(key))] = None
        self.cells |= dict.fromkeys(map(str, record["meta"]))
        layers: Any = (record.get(key, ()) for key in (EXPRESSIONS, WORDS))
        self.columns |= {n: None for marks in layers for m in marks for n in m.get("columns", ())}

    @property
    def has_expressions(self) -> bool:
        return self.with_expressions == self.texts

    @property
    def content_only(self) -> bool:
        """Whether the tagger was told to pass over function words."""
        return any(_settings(made).get("words") == "content" for made in self.provenances)

    def warnings(self) -> list[str]:
        found = [
            f"{text} Rates are still per 1,000 words of the whole texts." for text in self.filters
        ]
        if self.decided:
            found.append(
                "These records were saved with people's decisions in them. For corrected rates, "
                "report on the file that the tagger wrote."
            )
        if 0 < self.with_expressions < self.texts:
            found.append(
                f"Only {self.with_expressions:,} of the texts were searched for expressions, so "
                "this report counts words. Tag them all again to count expressions."
            )
        if len(self.languages) > 1:
            found.append(
                f"The texts are in several languages ({', '.join(self.languages)}). Each has its "
                "own model, with its own errors, and their rates of words cannot be compared."
            )
        elif len(self.provenances) > 1:
            found.append("The texts were not all tagged with the same model and settings.")
        return found

    def tools(self) -> str:
        """The package's version, the model and its checksum, and the settings."""
        return "; and ".join(map(_tool, self.provenances))

    def explanations(self) -> list[str]:
        expressions = [
            "An expression is a word or phrase that speaks of one thing in terms of another. Its "
            "topic is what it describes, and its family the area of life that it borrows from. "
            "Both are judged in context, by a model that learnt them largely from model-labelled "
            "passages. Vividness runs from 1 (worn) through 2 (noticeable) to 3 (creative).",
        ]
        meanings = [
            "Meanings and plain paraphrases are chosen automatically, mostly from a model-labelled "
            "lexicon, and some are wrong. Check those that you quote.",
        ]
        explained = any(_settings(made).get("explain") for made in self.provenances)
        return [
            *expressions * self.has_expressions,
            *meanings * explained,
            "A word is a metaphor when it has a more basic meaning elsewhere, and its meaning "
            "here can be understood by comparison with that one. This includes everyday uses, "
            "such as “high risk” or “I see”. A score is the model's estimate of that chance.",
            "Words are counted by lemma: “fought” and “fights” count as “fight”. Families and "
            "typical words use the content words: nouns, verbs, adjectives and adverbs.",
            "A single word's family is looked up in a word list without regard to the sentence. "
            "The list that comes with spacy-metaphor is model-labelled: a language model wrote "
            "it. To use your own, see --families.",
            "A 95% interval shows how much a rate could differ in another sample of texts like "
            "these. It allows for metaphors clustering within a text, but not for one author "
            "writing many texts. Only a corrected rate allows for the model's mistakes. A group "
            "that is nearly all one text has no interval.",
            "The HTML page holds the texts themselves, with their columns. Share it only as you "
            "would share them.",
        ]


def _settings(made: dict[str, Any]) -> dict[str, Any]:
    return settings if isinstance(settings := made.get("settings"), dict) else {}


def _tool(made: dict[str, Any]) -> str:
    if not made:
        return "spacy-metaphor (the saved output does not record its version, model or settings)"
    settings = (f"{key}={value}" for key, value in _settings(made).items())
    model = (
        f"the model {made.get('model')} (checksum {made.get('checksum')}; {', '.join(settings)})"
    )
    return f"spacy-metaphor {made.get('version')}, with {model}"
