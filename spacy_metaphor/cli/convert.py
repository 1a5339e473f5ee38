from pathlib import Path
from typing import Annotated

import typer

from ..corpora.formats import FORMATS, find_format, read_corpus
from ..corpora.gold import count_labels, save_docs
from ..corpora.splits import hold_out
from ..errors import InputError, MetaphorError
from ..pipeline.loading import blank_pipeline
from ._output import check_output


def command(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="The labelled corpus.")],
    output: Annotated[Path, typer.Argument(metavar="OUT.spacy", help="The DocBin to write.")],
    format: Annotated[str, typer.Option(help=f"One of {', '.join(FORMATS)}.")],
    lang: Annotated[str | None, typer.Option(help="Default: the format's language.")] = None,
    all_pos: Annotated[
        Path | None, typer.Option(help="vuamc: the All-POS target list, if not beside INPUT.")
    ] = None,
    verbs: Annotated[
        Path | None, typer.Option(help="vuamc: the verb target list, if not beside INPUT.")
    ] = None,
    dev: Annotated[
        Path | None, typer.Option(help="Move some whole documents to this second DocBin.")
    ] = None,
    dev_every: Annotated[int, typer.Option(min=2, help="With --dev: one document in so many.")] = 9,
) -> None:
    """Convert a labelled corpus to a DocBin, and print its counts."""
    for path in filter(None, (output, dev)):
        check_output(path, source)
        if path.suffix.lower() != ".spacy":
            raise InputError(path, None, "a DocBin's name must end in .spacy")
    if dev and dev.resolve() == output.resolve():
        raise InputError(dev, None, "--dev and the output must be different files")
    lists = {"all_pos": all_pos, "verbs": verbs} if all_pos or verbs else {}
    if lists and format != "vuamc":
        raise MetaphorError("--all-pos and --verbs are only for --format vuamc.")
    vocab = blank_pipeline(lang or find_format(format)[1]).vocab
    docs = read_corpus(format, source, vocab, **lists)

    parts = dict(zip((output, dev), hold_out(docs, dev_every), strict=True)) if dev else {}
    if not all(parts.values()):
        raise InputError(source, None, f"it has too few documents to hold out one in {dev_every}")
    for path, part in (parts or {output: docs}).items():
        save_docs(part, path)
    for path, part in {source: docs, **parts}.items():
        print(f"{path}: " + ", ".join(f"{n:,} {name}" for name, n in count_labels(part).items()))
