from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..corpora import flavors_instances as instances
from ..corpora.formats import FORMATS, read_corpus, usual_language
from ..corpora.gold import count_labels, load_docs, save_docs
from ..corpora.splits import document_ids, hold_out, set_aside, split_words, without_copies
from ..corpora.vuamc import TEST_FRAGMENTS
from ..errors import InputError, MetaphorError
from ..pipeline.loading import blank_pipeline
from ..senses.lemmatizer import load_lemmatizer
from ._output import check_output

_UNFILTERED = (
    f"Every word is labelled. For the paper's filter ({instances.PAPER_INSTANCES:,} instances, "
    f"{instances.PAPER_METAPHOR_SHARE:.0%} metaphors, on the full corpus), add --vocabulary."
)


def _check_outputs(outputs: list[Path], *inputs: Path | None) -> None:
    for path in outputs:
        check_output(path, *inputs)
        if path.suffix.lower() != ".spacy":
            raise InputError(path, None, "a DocBin's name must end in .spacy")
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError(outputs[-1], None, "--dev, --test and the output must be different files")


#: The formats that take each of the readers' own options.
_TAKEN_BY = {
    **dict.fromkeys(["all_pos", "verbs"], ["vuamc"]),
    "natural": ["cometa", "meta4xnli"],
    "mark_heads": ["expressions"],
    "context": ["lcc"],
}


def _reader_options(format: str, **options: object) -> dict[str, object]:
    given = {name: value for name, value in options.items() if value}
    for name in given:
        if format not in _TAKEN_BY[name]:
            formats = " and ".join(_TAKEN_BY[name])
            raise MetaphorError(f"--{name.replace('_', '-')} is only for --format {formats}.")
    return given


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
    split: Annotated[
        str | None, typer.Option(help="random or lemma: share out words to OUT, --dev and --test.")
    ] = None,
    test: Annotated[
        Path | None,
        typer.Option(help="With --split, the third DocBin. tei: the shared task's test set."),
    ] = None,
    natural: Annotated[
        bool, typer.Option("--natural", help="cometa, meta4xnli: text as written, for training.")
    ] = False,
    mark_heads: Annotated[
        bool, typer.Option("--mark-heads", help="expressions: heads teach the word layer too.")
    ] = False,
    context: Annotated[
        int | None, typer.Option(min=1, help="lcc: keep so many words around the judged one.")
    ] = None,
    only: Annotated[
        Path | None, typer.Option(help="Keep only the documents that this DocBin has too.")
    ] = None,
    exclude: Annotated[
        Path | None, typer.Option(help="Leave out the sentences of this file, in the same format.")
    ] = None,
    vocabulary: Annotated[
        Path | None, typer.Option(help="Keep the labels that the FLAVORS paper's filter keeps.")
    ] = None,
    pipeline: Annotated[
        str | None,
        typer.Option(help="Adds lemmas and parts of speech. Default, if needed: from `setup`."),
    ] = None,
) -> None:
    """Convert a labelled corpus to a DocBin, and print its counts."""
    format, outputs = format.lower(), [path for path in (output, dev, test) if path]
    _check_outputs(outputs, source, exclude, only)
    if (split or (test and format != "tei")) and not (split and dev and test):
        raise MetaphorError("--split, --dev and --test go together.")
    options = _reader_options(
        format,
        all_pos=all_pos,
        verbs=verbs,
        natural=natural,
        mark_heads=mark_heads,
        context=context,
    )
    lang = lang or usual_language(format)
    vocab = blank_pipeline(lang).vocab
    docs = read_corpus(format, source, vocab, **options)
    shown = {str(source): docs}
    if exclude:
        others = read_corpus(format, exclude, vocab, **_reader_options(format, natural=natural))
        if not (docs := without_copies(docs, others)):
            raise InputError(exclude, None, f"it holds every sentence of {source}")
        shown[f"Without copies from {exclude}"] = docs
    if only:
        wanted = set(document_ids(list(load_docs(only, vocab))))
        docs = [doc for doc, id in zip(docs, document_ids(docs), strict=True) if id in wanted]
        shown[f"Only the documents of {only}"] = docs
    needs_lemmas = vocabulary or split == "lemma"
    if pipeline or (needs_lemmas and not all(doc.has_annotation("LEMMA") for doc in docs)):
        instances.add_lemmas(docs, load_lemmatizer(lang, pipeline))
    if vocabulary:
        docs = instances.paper_filter(docs, instances.read_lemmas(vocabulary))

    tests: list[list[Doc]] = []
    if test and not split:
        docs, *tests = set_aside(docs, TEST_FRAGMENTS)
    parts: Sequence[list[Doc]] = [docs]
    if split:
        parts = list(split_words(docs, split).values())
    elif dev and not all(parts := hold_out(docs, dev_every)):
        raise InputError(source, None, f"it has too few documents to hold out one in {dev_every}")
    for path, part in zip(outputs, [*parts, *tests], strict=True):
        save_docs(part, path)
        if dev or test:
            shown[str(path)] = part
    for title, part in shown.items():
        print(f"{title}: " + ", ".join(f"{n:,} {name}" for name, n in count_labels(part).items()))
    if vocabulary or format.startswith("flavors"):
        filtered = vocabulary or format == "flavors-table"
        print(instances.compare_with_paper(docs) if filtered else _UNFILTERED)
