"""For tests that start from tagged records."""

import re

from spacy_metaphor.io.records import make_metaphor, make_record


def marked(source, id="1", lang="en", **meta):
    """A record from a text such as "A long [road:Journey]". Keywords become its columns."""
    text, metaphors = "", []
    for plain, word, family in re.findall(r"([^\[]*)(?:\[([^:\]]+):?([^\]]*)\])?", source):
        text += plain
        metaphors += [make_metaphor(len(text), word, 0.75, family=family)] if word else []
        text += word
    return make_record(id, text, meta, lang, len(text.split()), metaphors)
