from pathlib import Path
from typing import Annotated

import typer
from spacy.vocab import Vocab

from ..corpora.formats import FORMATS, read_corpus, usual_language
from ..errors import InputError, require_extra
from ..runtime.folder import check_destination, find_model, read_model
from ..schema import get_meta
from ._options import Overwrite
from ._output import print_table, with_interval

_FORMAT_BY_SUFFIX = {".spacy": "docbin", ".xlsx": "review", ".csv": "review", ".xml": "tei"}


def command(
    labels: Annotated[Path, typer.Argument(help="A review sheet, DocBin or labelled corpus.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    format: Annotated[
        str | None, typer.Option(help=f"One of {', '.join(FORMATS)}. Default: by the suffix.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="An exported model to start from. Default: the bundled one.")
    ] = None,
    lang: Annotated[str | None, typer.Option(help="Default: the labels' language.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Adapt a model to your own labels."""
    require_extra("train", "Adapting")
    check_destination(output, overwrite)
    from ..training.adapt import BEFORE, adapt

    if not (format := format or _FORMAT_BY_SUFFIX.get(labels.suffix.lower())):
        raise InputError(labels, None, f"give its --format: one of {', '.join(FORMATS)}")
    docs = read_corpus(format, labels, Vocab())
    lang = lang or get_meta(docs[0]).get("lang")
    start = read_model(model.expanduser() if model else find_model(lang or usual_language(format)))
    if lang and start.meta["lang"] not in (lang, "xx"):
        raise InputError(
            labels, None, f"it is in '{lang}', and the model in '{start.meta['lang']}'"
        )

    outcome = adapt(start, docs)
    outcome.model.write(output)
    before = outcome.results[BEFORE]
    print_table(
        f"{before['tokens']:,} words of held-out {outcome.held_out}, "
        f"with {before['metaphors']:,} metaphors",
        ["Model", "Precision", "Recall", "F1 (95% interval)"],
        (
            [name, f"{100 * result['p']:.1f}", f"{100 * result['r']:.1f}", with_interval(result)]
            for name, result in outcome.results.items()
        ),
    )
    gain = 100 * (outcome.results[outcome.method]["f"] - before["f"])
    low, high = (100 * bound for bound in outcome.gain_interval)
    print(
        f"Wrote {output} ({outcome.method}). F1 changes by {gain:+.1f} ({low:+.1f} to {high:+.1f})."
    )
    if gain <= 0:
        print("The adapted model is no better. Keep the one that you started from, or label more.")
    elif low <= 0:
        print("The adapted model may be no better: a gain this small can be chance. Label more.")
