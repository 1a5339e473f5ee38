from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import MetaphorError, require_extra
from ..evaluation import benchmark
from ..pipeline.loading import load_tagger
from ..runtime.threads import default_threads
from ._options import JsonOutput, Lang, Model
from ._output import check_output, print_table, save_json

_SAMPLES = Path(benchmark.__file__).parent / "data"


def command(
    texts: Annotated[
        Path | None, typer.Argument(help="A text file or DocBin. Default: a short sample.")
    ] = None,
    model: Model = None,
    lang: Lang = None,
    words: Annotated[int, typer.Option(min=1, help="How many words to tag.")] = 50_000,
    baseline: Annotated[
        str | None, typer.Option(help="A transformers model, or 'none'. Default: RoBERTa or XLM-R.")
    ] = None,
    baseline_words: Annotated[int, typer.Option(min=1, help="Words for the baseline.")] = 10_000,
    output: JsonOutput = None,
) -> None:
    """Measure words per second, beside a transformers pipeline."""
    check_output(output, texts)
    if baseline != "none":
        require_extra("train", "The baseline (skip it with --baseline none)")
    nlp = load_tagger(lang, model)
    sample = _SAMPLES / f"{nlp.lang}.txt"
    if texts is None and not sample.exists():
        raise MetaphorError(f"There is no sample text in '{nlp.lang}'. Name a text file.")
    paragraphs = benchmark.read_paragraphs(nlp, texts or sample)
    ours = benchmark.time_pipeline(nlp, paragraphs, words)
    results: dict[str, Any] = {"cores": default_threads(), "nlp.pipe": ours}
    timed = {"nlp.pipe": ours}
    if baseline != "none":
        name = baseline or benchmark.BASELINES.get(nlp.lang or "", benchmark.BASELINES["es"])
        timed[name] = theirs = benchmark.time_baseline(nlp, paragraphs, baseline_words, name)
        ratio = ours["words_per_second"] / theirs["words_per_second"]
        results |= {"baseline": {"name": name, **theirs}, "ratio": ratio}
    rows = ([k, f"{v['words']:,}", f"{v['words_per_second']:,.0f}"] for k, v in timed.items())
    print_table(f"Speed on {results['cores']} cores", ["Engine", "Words", "Words/s"], rows)
    if "ratio" in results:
        print(f"nlp.pipe is {results['ratio']:.1f} times as fast.")
    print(f"One 20-word sentence through nlp() takes {ours['sentence_ms']:.1f} ms.")
    save_json(output, results)
