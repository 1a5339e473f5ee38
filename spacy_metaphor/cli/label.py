from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer
from spacy.vocab import Vocab

from ..corpora.gold import load_docs
from ..pipeline.loading import blank_pipeline
from ..runtime.engine import Engine
from ..runtime.folder import read_model
from ..tables import read_text
from ..training.distil import drop_overlaps, label, save_shards


def _sentences(path: Path) -> Iterator[str]:
    if path.suffix == ".spacy":
        return (doc.text for doc in load_docs(path, Vocab()))
    from lxml import etree

    return (" ".join(node.itertext()) for node in etree.parse(path).iter("sentence"))


def command(
    texts: Annotated[Path, typer.Argument(help="A text file with one paragraph on each line.")],
    output: Annotated[Path, typer.Argument(help="The folder of DocBins to write.")],
    model: Annotated[Path, typer.Option(help="The teacher, as an exported model.")],
    exclude: Annotated[
        list[Path] | None,
        typer.Option(help="A DocBin, or XML of <sentence>s, whose text must stay out. Repeatable."),
    ] = None,
) -> None:
    """Score plain text with a teacher, as data for distillation."""
    teacher = read_model(model)
    lines = [line for line in read_text(texts).splitlines() if line.strip()]
    kept = list(drop_overlaps(lines, (text for path in exclude or [] for text in _sentences(path))))
    print(f"{len(lines) - len(kept):,} of {len(lines):,} paragraphs overlap the excluded text")
    docs = label(blank_pipeline(teacher.meta["lang"]), Engine(teacher), kept)
    for tokens in accumulate(save_shards(docs, output)):
        print(f"{tokens:,} tokens labelled")
