from pathlib import Path
from typing import Annotated

import typer
from spacy.vocab import Vocab

from ..corpora.formats import FORMATS, read_corpus, usual_language
from ..errors import InputError, require_extra
from ..runtime.folder import check_destination, find_model, read_model
from ..runtime.heads import INSIDE, WORD
from ..schema import get_meta
from ._decisions import Coder, Decisions, decided_docs, open_intake
from ._options import Overwrite
from ._output import print_table, with_interval

_DECISIONS = "decisions"
_LAYERS = {WORD: "Single words", INSIDE: "Expressions"}
_FORMAT_BY_SUFFIX = {".spacy": "docbin", ".xml": "tei"}
_FORMAT_BY_SUFFIX |= dict.fromkeys([".jsonl", ".ndjson", ".xlsx", ".csv"], _DECISIONS)


def command(
    labels: Annotated[
        Path,
        typer.Argument(
            help="Output of `tag` that you have reviewed, a corrected sheet, or a labelled corpus."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    format: Annotated[
        str | None,
        typer.Option(help=f"{_DECISIONS}, {', '.join(FORMATS)}. Default: by the suffix."),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="An exported model to start from. Default: the bundled one.")
    ] = None,
    lang: Annotated[str | None, typer.Option(help="Default: the labels' language.")] = None,
    overwrite: Overwrite = False,
    decisions: Decisions = None,
    coder: Coder = None,
) -> None:
    """Adapt a model to your own labels."""
    require_extra("train", "Adapting")
    check_destination(output, overwrite)
    from ..training.adapt import BEFORE, THRESHOLD_ONLY, adapt

    if not (format := format or _FORMAT_BY_SUFFIX.get(labels.suffix.lower())):
        raise InputError(labels, None, f"give its --format: one of {', '.join(FORMATS)}")
    intake = open_intake([labels], decisions, coder) if format == _DECISIONS else None
    docs = decided_docs(intake) if intake else read_corpus(format, labels, Vocab())
    lang = lang or get_meta(docs[0]).get("lang")
    start = read_model(model.expanduser() if model else find_model(lang or usual_language(format)))
    if lang and start.meta["lang"] not in (lang, "xx"):
        raise InputError(
            labels, None, f"it is in '{lang}', and the model in '{start.meta['lang']}'"
        )

    outcome = adapt(start, docs)
    if any(decision.scale <= 0 for decision in outcome.model.decisions.values()):
        cause = "its labels only contradict the model; label or check whole passages as well"
        raise InputError(labels, None, cause)
    outcome.model.write(output)
    if intake:
        intake.note_learnt(read_model(output).fingerprint)
    for layer, results in outcome.results.items():
        before = results[BEFORE]
        print_table(
            f"{_LAYERS[layer]}: {before['tokens']:,} words of held-out {outcome.held_out}, "
            f"with {before['metaphors']:,} metaphors",
            ["Model", "Precision", "Recall", "F1 (95% interval)"],
            (
                [k, *(f"{100 * v[rate]:.1f}" for rate in "pr"), with_interval(v)]
                for k, v in results.items()
            ),
        )
        gain = 100 * (results[outcome.method]["f"] - before["f"])
        low, high = (100 * bound for bound in outcome.gains[layer])
        print(f"F1 changes by {gain:+.1f} ({low:+.1f} to {high:+.1f}).")
        if gain <= 0:
            print("Here the adapted model is no better than the one that you started from.")
        elif low <= 0:
            print("Here it may be no better: a gain this small can be chance. Label more.")
    for name, shares in outcome.attributes.items():
        old, new = (100 * shares[method] for method in (THRESHOLD_ONLY, outcome.method))
        print(f"The {name} is right for {new:.0f}% of held-out expressions; before, {old:.0f}%.")
    print(f"Wrote {output} ({outcome.method}).")
