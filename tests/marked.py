"""For tests that start from tagged records."""

import re

from spacy_metaphor.io.records import make_mark, make_metaphor, make_record


def marked(source, id="1", lang="en", **meta):
    """A record from a text such as "A long [road:Journey]". Keywords become its columns."""
    text, metaphors = "", []
    for plain, word, family in re.findall(r"([^\[]*)(?:\[([^:\]]+):?([^\]]*)\])?", source):
        text += plain
        metaphors += [make_metaphor(len(text), word, 0.75, family=family)] if word else []
        text += word
    return make_record(id, text, meta, lang, len(text.split()), metaphors)


def expressed(source, id="1", lang="en", **meta):
    """A record from a text such as "It is [a long *road:Life:Journey:2.4]", whose heads are words.

    After the family may come the vividness and the kind. "[?road]" is a near miss.
    """
    text, layers = "", {"metaphors": [], "expressions": [], "near_misses": []}
    for plain, near, inside in re.findall(r"([^\[]*)(?:\[(\??)([^\]]+)\])?", source):
        text += plain
        if inside:
            words, *labels = inside.split(":")
            head, at = re.search(r"\w+", words.rpartition("*")[2])[0], max(words.find("*"), 0)
            values = {"head": head, "vividness": 1, "kind": "metaphor"}
            values |= zip(["topic", "family", "vividness", "kind"], labels, strict=False)
            values["vividness"], words = float(values["vividness"]), words.replace("*", "")
            mark = make_mark(len(text), words, 0.3 if near else 0.75, values)
            layers["near_misses" if near else "expressions"].append(mark)
            layers["metaphors"] += [] if near else [make_metaphor(len(text) + at, head, 0.75)]
            text += words
    return make_record(id, text, meta, lang, len(text.split()), **layers)
