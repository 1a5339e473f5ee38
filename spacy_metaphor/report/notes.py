"""What a reader must know to quote the figures. The page and the workbook both say it."""

from collections import Counter
from dataclasses import dataclass, field

from ..io.records import Record


@dataclass
class Notes:
    languages: Counter[str] = field(default_factory=Counter)
    topics: dict[str, None] = field(default_factory=dict)
    has_lemmas: bool = False
    has_senses: bool = False

    def add(self, record: Record) -> None:
        self.languages[record["lang"]] += 1
        if "near" in record:
            self.topics[record["near"]] = None
        self.has_lemmas |= any("lemma" in metaphor for metaphor in record["metaphors"])
        self.has_senses |= any("contextual_sense" in metaphor for metaphor in record["metaphors"])

    def warnings(self) -> list[str]:
        found = [
            f"Only metaphors in sentences that mention a topic word are counted ({topic}). "
            "Rates are still per 1,000 words of the whole texts."
            for topic in list(self.topics)[:5]
        ]
        if len(self.languages) > 1:
            found.append(
                f"The texts are in several languages ({', '.join(self.languages)}). Each has its "
                "own model, so their rates cannot be compared."
            )
        return found

    def methods(self) -> list[str]:
        counted = (
            "Words are counted by lemma: “fought” and “fights” count as “fight”."
            if self.has_lemmas
            else "Words are counted as they were written, so “fought” and “fights” are listed "
            "apart. Both count towards the same family."
        )
        return [
            "A word is a metaphor when it has a more basic meaning elsewhere, and its meaning "
            "here can be understood by comparison with that one. This includes everyday uses, "
            "such as “high risk” or “I see”. The score is the model's estimate of that chance.",
            "Many metaphors are function words, such as “in” and “through”. They count only "
            "towards all metaphors. Families and typical words use the content words.",
            counted,
            "A family is the area of life that a word comes from, looked up in a word list "
            "without regard to the sentence. The list that comes with spacy-metaphor is "
            "model-labelled: a language model wrote it. To use your own, see --families. A family "
            "does not say what the metaphor is about; to keep to one topic, see --near.",
            "A 95% interval shows how much a rate could differ in another sample of texts like "
            "these. It allows for metaphors clustering within a text. It does not allow for the "
            "model's mistakes, or for one author writing many texts. A group that is nearly all "
            "one text has no interval.",
            "The HTML page holds the texts themselves, with their columns. Share it only as you "
            "would share them.",
        ]
