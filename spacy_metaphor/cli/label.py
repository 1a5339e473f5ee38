from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer
from spacy.vocab import Vocab

from ..corpora.gold import load_docs
from ..errors import require_extra
from ..tables import read_text
from ..training.overlap import drop_overlaps, read_sentences
from ._options import GpuId


def command(
    texts: Annotated[
        list[Path],
        typer.Argument(help="Text files, one paragraph a line; or DocBins, whose labels stay."),
    ],
    output: Annotated[Path, typer.Argument(help="The folder of DocBins to write.")],
    model: Annotated[
        list[Path], typer.Option(help="A teacher: an exported model or a pipeline. Repeatable.")
    ],
    exclude: Annotated[
        list[Path] | None,
        typer.Option(help="A DocBin, or XML of <sentence>s, whose text must stay out. Repeatable."),
    ] = None,
    gpu_id: GpuId = -1,
    processes: Annotated[int, typer.Option(min=1, help="Several keep a GPU busy.")] = 1,
) -> None:
    """Score plain text with teachers, as data for distillation."""
    require_extra("train", "Labelling")
    from ..training.distil import Text, label_texts

    lines: list[Text] = []
    for path in texts:
        if path.is_dir() or path.suffix == ".spacy":
            lines += load_docs(path, Vocab())
        else:
            lines += (line for line in read_text(path).splitlines() if line.strip())
    kept = lines
    if exclude:
        kept = list(drop_overlaps(lines, read_sentences(exclude)))
        print(f"{len(lines) - len(kept):,} of {len(lines):,} paragraphs overlap the excluded text")
    for tokens in accumulate(label_texts(kept, output, model, gpu_id, processes)):
        print(f"{tokens:,} tokens labelled")
