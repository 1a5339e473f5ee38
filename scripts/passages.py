"""Picks passages to label under the expression scheme, and keeps their labels without their text.

A file of data/expressions has a row for each passage: source, document, how it was picked,
checksum, expressions and, for our own invented passages alone, the text. Each expression is its
offsets, its head's offsets and the scheme's codes, as in "4 19 13 19 WAR ill 2".
"""

import hashlib
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer

from spacy_metaphor.corpora.expressions import read_json_lines
from spacy_metaphor.errors import InputError
from spacy_metaphor.matching import candidates
from spacy_metaphor.pipeline.loading import load_tagger
from spacy_metaphor.schema import KINDS
from spacy_metaphor.tables import read_text

LABELS = Path(__file__).parent.parent / "data" / "expressions"
_OWN_SOURCES = ("invented", "retold", "written")
_NAMES = dict(re.findall(r"^\| (\w{3}) \| ([^|]+?) \|", read_text(LABELS / "SCHEME.md"), re.M))
_CODES = {
    key: {n: c for c, n in _NAMES.items() if c.isupper() == (key == "family")}
    for key in ("family", "topic")
}
_KINDS = dict(zip(["", "s", "p", "i"], KINDS, strict=True))
_ROW = re.compile(r"(\d+)\t(.+?)(?:#(\d))?\t([A-Z]{3}\t[a-z]{3}\t[123][spi]?)\s*")
_WORD = re.compile(r"\w+(?:-\w+)*")
Passage = dict[str, Any]

main = typer.Typer(add_completion=False, pretty_exceptions_enable=False, help=__doc__)


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _passages(paths: Iterable[Path]) -> Iterator[Passage]:
    return (passage for path in paths for _, passage in read_json_lines(path))


def _rows(paths: Iterable[Path]) -> Iterator[list[str]]:
    files = (file for p in paths for file in (sorted(p.rglob("*.tsv")) if p.is_dir() else [p]))
    return (line.split("\t") for path in files for line in read_text(path).split("\n") if line)


def _expression(start: int, end: int, head: Iterable[int], codes: list[str]) -> dict[str, Any]:
    family, topic, grade = codes
    place = {"start": start, "end": end, "head": list(head)}
    named = {"family": _NAMES[family], "topic": _NAMES[topic], "kind": _KINDS[grade[1:]]}
    return place | named | {"vividness": int(grade[0])}


def _cell(e: dict[str, Any]) -> str:
    kind = next(letter for letter, name in _KINDS.items() if name == e["kind"])
    codes = [*(_CODES[key][e[key]] for key in _CODES), f"{e['vividness']}{kind}"]
    return " ".join(map(str, [e["start"], e["end"], *e["head"], *codes]))


def _worth(found: list[dict[str, Any]], words: int) -> float:
    """Doubt for each word read. The thin classes count double."""
    doubts = (e["score"] * (1 - e["score"]) for e in found)
    thin = (e["kind"] != "metaphor" or e["vividness"] >= 1.8 for e in found)
    return sum(doubt * (1 + rare) for doubt, rare in zip(doubts, thin, strict=True)) / (words + 15)


@main.command()
def pick(
    unlabelled: Path,
    output: Annotated[Path, typer.Argument(help="JSON Lines. A numbered .txt goes beside it.")],
    model: Annotated[Path, typer.Option()],
    words: int = 60_000,
    pool: Annotated[int, typer.Option(help="How many passages of each source to try.")] = 2500,
) -> None:
    """Pick the unlabelled passages that the model is least sure of."""
    done = {row[3] for row in _rows([LABELS])}
    sources: dict[str, list[Passage]] = {}
    for passage in _passages([unlabelled]):
        if checksum(passage["text"]) not in done:
            sources.setdefault(passage["source"], []).append(passage)
    chance = random.Random(len(done))
    tried = [p for own in sources.values() for p in chance.sample(own, min(pool, len(own)))]
    docs = load_tagger(None, model).pipe(passage["text"] for passage in tried)
    worths = [_worth(candidates(doc), len(doc)) for doc in docs]
    chosen = []
    for _, i in sorted(zip(worths, range(len(tried)), strict=True), reverse=True):
        if (words := words - len(tried[i]["text"].split())) >= 0:
            chosen.append(tried[i] | {"pick": "uncertain"})
    chance.shuffle(chosen)
    srsly.write_jsonl(output, chosen)
    lines = (f"{number}\t{passage['text']}\n" for number, passage in enumerate(chosen, 1))
    output.with_suffix(".txt").write_text("".join(lines), "utf-8")


def _add_row(passages: list[Passage], row: str) -> None:
    if not (match := _ROW.fullmatch(row)):
        raise ValueError("it is not a row as SCHEME.md describes them")
    passage, marked = passages[int(match[1]) - 1], match[2].rstrip()
    words, known = marked.replace("*", "", 1), passage["expressions"]
    places = [m.span() for m in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", passage["text"])]
    places = [places[int(match[3]) - 1]] if match[3] else places
    free = [(a, b) for a, b in places if all(b <= e["start"] or e["end"] <= a for e in known)]
    if not free or not (head := _WORD.search(words, max(marked.find("*"), 0))):
        raise ValueError("its words are not in the passage, or overlap another expression")
    start, end = next((p for p in free if not known or p[0] >= known[-1]["end"]), free[0])
    known.append(_expression(start, end, (start + at for at in head.span()), match[4].split()))


@main.command()
def store(
    passages: Path,
    output: Annotated[Path, typer.Argument(help="A .tsv for data/expressions.")],
    rows: Annotated[Path | None, typer.Option(help="Their labels, as the scheme's rows.")] = None,
) -> None:
    """Write the labels of some passages as offsets."""
    labelled: list[Passage] = [{"expressions": []} | passage for passage in _passages([passages])]
    for number, row in enumerate(read_text(rows).split("\n") if rows else [], 1):
        try:
            if row.strip():
                _add_row(labelled, row)
        except (ValueError, LookupError) as error:
            raise InputError(str(rows), f"line {number}", str(error)) from error
    with output.open("w", encoding="utf-8", newline="\n") as file:
        for p in labelled:
            cells = ";".join(map(_cell, sorted(p["expressions"], key=lambda e: e["start"])))
            text = p["text"] if p["source"] in _OWN_SOURCES else ""
            print(
                p["source"],
                p["doc"],
                p["pick"],
                checksum(p["text"]),
                cells,
                text,
                sep="\t",
                file=file,
            )


@main.command()
def restore(
    labels: Annotated[list[Path], typer.Argument(help="Files or folders of data/expressions.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="JSON Lines for `convert`.")],
    texts: Annotated[Path, typer.Option(help="The folder of passages.")] = Path(
        "assets/expressions"
    ),
) -> None:
    """Join stored labels to their passages again."""
    known = {checksum(p["text"]): p["text"] for p in _passages(texts.glob("*.jsonl*"))}
    restored = []
    for source, doc, picked, digest, cells, text in _rows(labels):
        if not (text := text or known.get(digest, "")):
            raise InputError(texts, None, f"it lacks the passage {digest} of {source} {doc}")
        parts = (cell.split() for cell in cells.split(";") if cell)
        found = [_expression(int(a), int(b), map(int, rest[:2]), rest[2:]) for a, b, *rest in parts]
        restored.append(
            {"source": source, "doc": doc, "pick": picked, "text": text, "expressions": found}
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, restored)
