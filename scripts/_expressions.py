"""Joins a labelled expression with what a tagger makes of it."""

from spacy.tokens import Doc

from spacy_metaphor import schema


def as_found(doc: Doc, given: schema.Expression) -> schema.Expression:
    """The expression, with what the model says of the one that overlaps it, if any."""
    found = [*schema.get_expressions(doc), *schema.get_expressions(doc, schema.NEAR_MISSES_KEY)]
    overlapping = (e for e in found if e["start"] < given["end"] and given["start"] < e["end"])
    return next(overlapping, {}) | given | {"text": doc.text[given["start"] : given["end"]]}
