"""Prints tagged text, and the messages and progress of a run."""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from ..io.records import Metaphor, Record, to_line
from ._output import printable

_STYLE = "bold underline magenta"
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


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def _explanation(metaphor: Metaphor) -> Iterator[tuple[str, str]]:
    basic, contextual = metaphor.get("basic_sense"), metaphor.get("contextual_sense")
    if contextual and metaphor.get("contrast") is False:
        yield "meaning", f"{contextual['definition']} (found no more basic one)"
        return
    for name, sense in (("basic", basic), ("here", contextual)):
        if sense:
            yield name, sense["definition"]


def _highlight(record: Record, colour: bool, explain: bool) -> Iterator[tuple[str, str]]:
    """Pieces of text with their styles. Without colour, brackets mark the metaphors."""
    text, at = record["text"], 0
    for metaphor in record["metaphors"]:
        yield text[at : metaphor["start"]], ""
        yield metaphor["text"] if colour else f"[{metaphor['text']}]", _STYLE
        at = metaphor["end"]
    yield text[at:].rstrip() + "\n", ""
    for metaphor in record["metaphors"] if explain else ():
        lines = list(_explanation(metaphor))
        yield f"  {metaphor['text']}", "bold"
        details = [f"{metaphor['score']:.2f}", metaphor.get("family"), not lines and "no meanings"]
        yield f" ({', '.join(map(str, filter(None, details)))})\n", "dim"
        yield from ((f"    {name}: {definition}\n", "") for name, definition in lines)


def print_highlighted(records: Iterable[Record], *, explain: bool, with_ids: bool) -> None:
    console = Console(soft_wrap=True)
    colour = console.is_terminal and not console.is_dumb_terminal
    for number, record in enumerate(records):
        heading = [("\n" * bool(number) + f"# {record['id']}\n", "dim")] if with_ids else []
        pieces = [
            (_safe(t), style) for t, style in [*heading, *_highlight(record, colour, explain)]
        ]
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
