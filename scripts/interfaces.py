"""Times every interface on a sentence, a post, a book and a corpus, and prints a Markdown table."""

import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Annotated
from xml.sax.saxutils import escape

import srsly
import typer
from spacy.tokens import Doc

from spacy_metaphor import schema
from spacy_metaphor.corpora.gold import load_docs, save_docs
from spacy_metaphor.errors import InputError, MetaphorError
from spacy_metaphor.evaluation.benchmark import seconds_for
from spacy_metaphor.evaluation.running_text import paragraphs
from spacy_metaphor.pipeline.loading import blank_pipeline, load_tagger
from spacy_metaphor.tables import MAX_CELL_CHARS, Sheet, write_table
from spacy_metaphor.text.reading import word_mask

_INPUTS = ("txt", "docx", "csv", "xlsx", "jsonl", "spacy")
_OUTPUTS = ("csv", "xlsx", "html", "spacy", "conllu", "tsv")
#: Each runs in a folder that holds in.SUFFIX for every kind of input. Some read an earlier output.
COMMANDS = (
    "tag in.txt",
    *(f"tag in.{suffix} -o out.jsonl" for suffix in _INPUTS),
    *(f"tag in.jsonl -o out.{suffix}" for suffix in _OUTPUTS),
    "tag in.jsonl --explain -o explained.jsonl",
    "report out.jsonl -o report.html",
    "convert --format cometa in.tsv gold.spacy",
    "evaluate gold.spacy",
)
#: `tag` finished, but left out a text that looks like another language.
_INCOMPLETE = 3


def _take(gold: Sequence[Doc], words: int) -> Iterator[Doc]:
    """Paragraphs, repeated if need be, that hold exactly so many words."""
    for doc in cycle(gold):
        places = word_mask(doc).nonzero()[0]
        if len(places) >= words:
            yield doc[: places[words - 1] + 1].as_doc(copy_user_data=True)
            return
        words -= len(places)
        yield doc


def _write_docx(path: Path, text: str) -> None:
    body = "".join(f"<p><r><t>{escape(part)}</t></r></p>" for part in text.split("\n\n"))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<document><body>{body}</body></document>")


def _write_inputs(folder: Path, texts: list[str], gold: list[Doc], lang: str) -> None:
    """The texts in every format that can hold them. in.txt and in.docx are folders of files."""
    for suffix in ("txt", "docx"):
        (folder / f"in.{suffix}").mkdir(parents=True)
    for number, text in enumerate(texts):
        (folder / f"in.txt/{number}.txt").write_text(text, encoding="utf-8")
        _write_docx(folder / f"in.docx/{number}.docx", text)
    for suffix in ("csv", "xlsx") if max(map(len, texts)) <= MAX_CELL_CHARS else ("csv",):
        write_table(folder / f"in.{suffix}", Sheet("Texts", ["id", "text"], enumerate(texts)))
    srsly.write_jsonl(folder / "in.jsonl", ({"text": text} for text in texts))
    save_docs(blank_pipeline(lang).pipe(texts), folder / "in.spacy")
    with (folder / "in.tsv").open("w", encoding="utf-8") as file:
        for doc in gold:
            labels = schema.get_column(doc, schema.IS_METAPHOR)
            for token, label in zip(doc, labels, strict=True):
                if not token.is_space:
                    file.write(f"{token.text}\t{'B-METAPHOR' if label else 'O'}\n")
            file.write("\n")


def _time_process(python: str, arguments: list[str], folder: Path) -> float:
    start = time.perf_counter()
    done = subprocess.run([python, *arguments], cwd=folder, capture_output=True)
    if done.returncode not in (0, _INCOMPLETE):
        raise MetaphorError(f"{' '.join(arguments)} failed: {done.stderr.decode(errors='replace')}")
    return time.perf_counter() - start


def _time_python(lang: str, model: Path | None, texts: list[str], streamed: bool) -> float:
    """A loaded pipeline on texts that it has not seen."""
    nlp = load_tagger(lang, model)
    nlp("A b c. " * 100)
    return seconds_for(lambda: nlp.pipe(texts) if streamed else map(nlp, texts))


def _row(name: str, cells: Sequence[float | None]) -> str:
    shown = ("" if s is None else f"{1000 * s:.1f} ms" if s < 0.1 else f"{s:.2f} s" for s in cells)
    return f"| `{name}` | {' | '.join(shown)} |"


def time_interfaces(
    corpus: Path, lang: str, model: Path | None, words: int, python: str, commands: Sequence[str]
) -> Iterator[str]:
    """The lines of the table. Commands are timed from start to exit."""
    docs = paragraphs(load_docs(corpus, blank_pipeline(lang).vocab))
    if not (gold := [doc for doc in docs if word_mask(doc).any()]):
        raise InputError(corpus, None, "it holds no words")
    sizes = {"Sentence": 20, "Post": 200, "Book": words, "Corpus": words}
    with tempfile.TemporaryDirectory() as root:
        samples: dict[Path, list[str]] = {}
        for name, size in sizes.items():
            taken = list(_take(gold, size))
            texts = [doc.text for doc in taken]
            samples[folder := Path(root, name)] = (
                texts if name == "Corpus" else ["\n\n".join(texts)]
            )
            _write_inputs(folder, samples[folder], taken, lang)
        heads = " | ".join(f"{name}, {size:,} words" for name, size in sizes.items())
        yield f"| Interface | {heads} in {len(texts):,} texts |"
        yield "|---" * (len(sizes) + 1) + "|"
        for name, streamed in (("nlp()", False), ("nlp.pipe", True)):
            yield _row(name, [_time_python(lang, model, t, streamed) for t in samples.values()])
        bare = _time_process(python, ["-c", "import spacy"], folder)
        yield _row("python -c 'import spacy'", [bare, None, None, None])
        for command in commands:
            arguments = command.split()
            if arguments[0] != "report":
                arguments += ["--lang", lang]
            if model and arguments[0] in ("tag", "evaluate"):
                arguments += ["--model", str(model.absolute())]
            needed = [argument for argument in arguments if argument.startswith("in.")]
            cells = [
                _time_process(python, ["-m", "spacy_metaphor", *arguments], folder)
                if all((folder / name).exists() for name in needed)
                else None
                for folder in samples
            ]
            yield _row(command, cells)


def main(
    corpus: Annotated[Path, typer.Argument(help="A labelled DocBin, which supplies the texts.")],
    lang: str = "en",
    model: Path | None = None,
    words: Annotated[int, typer.Option(min=1, help="The book's and the corpus's size.")] = 40_000,
    python: Annotated[
        str | None, typer.Option(help="The Python that runs the commands. Default: this one.")
    ] = None,
    only: Annotated[str, typer.Option(help="Run only the commands that hold this text.")] = "",
) -> None:
    """Time every interface."""
    commands = [command for command in COMMANDS if only in command]
    for line in time_interfaces(corpus, lang, model, words, python or sys.executable, commands):
        print(line, flush=True)
