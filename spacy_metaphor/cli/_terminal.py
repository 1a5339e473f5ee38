"""Prints tagged text, and the messages and progress of a run."""

import codecs
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise

from rich.console import Console
from rich.text import Text

from .. import schema
from ..errors import printable, say
from ..io.records import Mark, Record, as_text, to_line
from ..text.cleaning import plain

Pieces = Iterator[tuple[str, str]]

_STYLE, _LABEL = "bold magenta", "cyan"
_BLANK_LINE = re.compile(r"\r?\n\s*\n")
#: Harmless, although Python does not count them as printable.
_SHOWN = frozenset("\t\u00a0\u00ad\u200c\u200d\u2009\u202f\u3000")


def _safe(text: str) -> str:
    text = text.replace("\r\n", "\n")
    return text if text.isprintable() else "".join(c if c in _SHOWN else printable(c) for c in text)


def tolerate_any_console() -> None:
    """Spell out the characters that the console's encoding lacks, instead of failing."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


def _meanings(mark: Mark) -> Iterator[tuple[str, str]]:
    basic, contextual = mark.get("basic_sense"), mark.get("contextual_sense")
    if contextual and mark.get("contrast") is False:
        yield "meaning", f"{contextual['definition']} (found no more basic one)"
        return
    for name, sense in (("basic", basic), ("here", contextual)):
        if sense:
            yield name, sense["definition"]


def _expression(mark: Mark, lang: str) -> Pieces:
    """What is described as what, the words that do so, and the rest."""
    yield f"  {mark.get('topic', 'Something')} as {mark.get('family', 'Other')}", _LABEL
    yield f": {plain(mark['text'], lang)}", "bold"
    lines = list(_meanings(mark))
    details = (
        [f'head "{mark["head"]}"']
        if lines and mark.get("head", mark["text"]) != mark["text"]
        else []
    )
    for key, annotation in schema.shown("span").items():
        if key in mark and key not in ("topic", "family", "head") and annotation.type is not dict:
            if annotation.type is float:
                details.append(f"{key} {mark[key]:.2f}")
            elif annotation.labels:
                details.append(mark[key] if key == "kind" else f"{key} {mark[key]}")
            else:
                lines.append((annotation.title.lower() or key, as_text(mark[key])))
    yield f" ({', '.join(details)})\n", "dim"
    yield from ((f"    {name}: {value}\n", "") for name, value in lines)


def _word(mark: Mark, lang: str) -> Pieces:
    lines = list(_meanings(mark))
    yield f"  {plain(mark['text'], lang)}", "bold"
    details = [f"{mark['score']:.2f}", mark.get("family"), not lines and "no meanings"]
    yield f" ({', '.join(map(str, filter(None, details)))})\n", "dim"
    yield from ((f"    {name}: {definition}\n", "") for name, definition in lines)


def _unexplained(record: Record) -> Iterator[Mark]:
    """The words whose meanings are not printed with an expression."""
    given = {
        at: list(_meanings(mark))
        for mark in record.get("expressions", ())
        for at in range(mark["start"], mark["end"])
    }
    return (w for w in record["metaphors"] if given.get(w["start"]) != list(_meanings(w)))


def _bracketed(record: Record) -> Pieces:
    """The text in one piece, for other programs to read, and then its expressions."""
    text, at = record["text"], 0
    for word in record["metaphors"]:
        yield f"{text[at : word['start']]}[{word['text']}]", ""
        at = word["end"]
    yield text[at:].rstrip() + "\n", ""
    for expression in record.get("expressions", ()):
        yield from _expression(expression, record["lang"])


def _coloured(record: Record) -> Pieces:
    """Each paragraph, with its expressions below it."""
    text, expressions = record["text"].rstrip(), record.get("expressions", [])
    word_style = "underline" if "expressions" in record else f"{_STYLE} underline"
    changes = [(m["start"], m["end"], word_style) for m in record["metaphors"]]
    changes += [(m["start"], m["end"], _STYLE) for m in expressions]
    below: dict[int, list[Mark]] = {len(text): []}
    for mark in expressions:
        end = _BLANK_LINE.search(text, mark["end"])
        below.setdefault(end.start() if end else len(text), []).append(mark)
    styles: dict[int, str] = {}
    for start, stop, style in changes:
        styles |= {i: f"{styles.get(i, '')} {style}" for i in range(start, stop)}
    edges = {0, *below, *(edge for change in changes for edge in change[:2] if edge < len(text))}
    for start, stop in pairwise(sorted(edges)):
        piece = text[start:stop]
        yield re.sub(r"^\r?\n", "", piece) if start in below else piece, styles.get(start, "")
        if stop in below:
            yield "\n", ""
            yield from (part for mark in below[stop] for part in _expression(mark, record["lang"]))


def print_highlighted(records: Iterable[Record], *, explain: bool, with_ids: bool) -> None:
    console = Console(soft_wrap=True)
    colour = console.is_terminal and not console.is_dumb_terminal
    for number, record in enumerate(records):
        pieces = [("\n" * bool(number) + f"# {record['id']}\n", "dim")] if with_ids else []
        pieces += _coloured(record) if colour else _bracketed(record)
        for word in _unexplained(record) if explain else ():
            pieces += _word(word, record["lang"])
        pieces = [(_safe(text), style) for text, style in pieces]
        if colour:
            console.print(Text.assemble(*pieces), end="")
        else:
            sys.stdout.write("".join(text for text, _ in pieces))


def print_json_lines(records: Iterable[Record]) -> None:
    ascii_only = codecs.lookup(sys.stdout.encoding or "ascii").name != "utf-8"
    sys.stdout.writelines(to_line(record, ascii_only=ascii_only) for record in records)


@contextmanager
def progress_bar(total: int, shown: bool) -> Iterator[Callable[[int], None]]:
    """A function that takes the number of documents done. A log gets a line for each tenth."""
    if not shown:
        yield lambda done: None
    elif sys.stderr.isatty():
        from rich.progress import MofNCompleteColumn, Progress

        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        console = Console(stderr=True)
        with Progress(
            *columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=2
        ) as bar:
            task = bar.add_task("Tagging", total=total)
            yield lambda done: bar.update(
                task, completed=done, description="Tagging" if done < total else "Writing"
            )
    else:
        tenths = {0, 10}

        def log(done: int) -> None:
            if (tenth := 10 * done // total) not in tenths:
                tenths.add(tenth)
                say(f"{done:,} of {total:,} documents")

        yield log
