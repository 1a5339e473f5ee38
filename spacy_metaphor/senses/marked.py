"""Explains what a tagger marked in a Doc: from the lexicon, or else from an installed wordnet."""

from collections.abc import Callable, Iterable

from spacy.tokens import Span, Token

from ..schema import Expression
from . import figurative
from .explaining import Explanation, explain
from .lookup import is_installed
from .passage import Passage
from .wordnet import Sense, load_wordnet

#: A span and what the tagger says of it. A word that is in no expression has an empty one.
Marked = tuple[Span, Expression]


def _last_content(passage: Passage, positions: range) -> int | None:
    return max(reversed(positions), key=passage.content.__getitem__, default=None)


def find_head(passage: Passage, span: Span, head: str | None) -> int | None:
    """The position of the head, or else of the span's last content word, or else its last."""
    if head and len(span) > 1 and head in span.text:
        whole = (token.idx for token in span if token.text == head)
        start = next(whole, span.start_char + span.text.index(head))
        span = span.doc.char_span(start, start + len(head), alignment_mode="expand") or span
    return _last_content(passage, passage.positions(span.start, span.end))


def _with_basic(found: Explanation, basic: Sense | None) -> Explanation:
    if not basic:
        return found
    here = found.contextual_sense or {}
    twice = any(basic[key] == here.get(key) for key in ("id", "definition"))
    return Explanation(basic) if twice else found._replace(basic_sense=basic)


def explain_marks(
    passage: Passage,
    expressions: list[Marked],
    words: Iterable[int],
    curated: Callable[[Token], Sense | None],
) -> list[Explanation]:
    """An explanation for each expression, and then for each of the tokens `words`.

    `curated` gives the basic sense that a user has fixed for a token, if any.
    """
    doc, holders = passage.doc, dict[int, tuple[range, Expression]]()
    targets = []
    for span, expression in expressions:
        extent = passage.positions(span.start, span.end)
        targets.append((find_head(passage, span, expression.get("head")), extent, expression))
        holders |= dict.fromkeys(range(span.start, span.end), (extent, expression))
    for i in words:
        extent, expression = holders.get(i, (range(0), {}))
        targets.append((_last_content(passage, passage.positions(i, i + 1)), extent, expression))

    explained, lacking = {}, {}
    for at, extent, expression in targets:
        if at is not None and at not in explained:
            if (found := explain(passage, at, extent, expression)) is not None:
                explained[at] = found
            elif passage.content[at]:
                lacking[at] = expression
    if lacking and is_installed(passage.lang):
        explained |= figurative.explain_words(load_wordnet(passage.lang), passage, lacking)
    return [
        Explanation()
        if at is None
        else _with_basic(explained.get(at, Explanation()), curated(doc[passage.tokens[at]]))
        for at, _, _ in targets
    ]
