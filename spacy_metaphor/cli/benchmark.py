from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import MetaphorError, require_extra
from ..evaluation import benchmark
from ..lang import defaults, resource
from ..pipeline.loading import load_tagger
from ..runtime.threads import default_threads
from ..training.int8_baseline import time_int8_baseline
from ._options import JsonOutput, Lang, Model
from ._output import check_output, print_table, save_json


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
    """Measure words per second, beside a transformers pipeline and the same model as int8 ONNX."""
    check_output(output, texts)
    if baseline != "none":
        require_extra("train", "The baseline (skip it with --baseline none)")
    nlp = load_tagger(lang, model)
    sample = texts or resource(str(nlp.lang), "sample.txt")
    if sample is None:
        raise MetaphorError(f"There is no sample text in '{nlp.lang}'. Name a text file.")
    paragraphs = benchmark.read_paragraphs(nlp, sample)
    ours = benchmark.time_pipeline(nlp, paragraphs, words)
    results: dict[str, Any] = {"cores": default_threads(), "nlp.pipe": ours}
    timed = {"nlp.pipe": ours}
    if baseline != "none":
        name = baseline or defaults(str(nlp.lang)).get("baseline", benchmark.BASELINE)
        plain = benchmark.time_baseline(nlp, paragraphs, baseline_words, name)
        int8 = time_int8_baseline(*benchmark.baseline_inputs(nlp, paragraphs, baseline_words), name)
        for prefix, kind, theirs in (("", "transformers", plain), ("int8_", "int8 ONNX", int8)):
            if theirs is None:
                print(f"{name} is of a kind that cannot be exported, so it has no int8 figure.")
                continue
            timed[f"{name}, {kind}"] = theirs
            results[f"{prefix}baseline"] = {"name": name, **theirs}
            results[f"{prefix}ratio"] = ours["words_per_second"] / theirs["words_per_second"]
    rows = ([k, f"{v['words']:,}", f"{v['words_per_second']:,.0f}"] for k, v in timed.items())
    print_table(f"Speed on {results['cores']} cores", ["Engine", "Words", "Words/s"], rows)
    for key, kind in (("ratio", "the transformers pipeline"), ("int8_ratio", "int8 ONNX")):
        if key in results:
            print(f"nlp.pipe is {results[key]:.1f} times as fast as {kind}.")
    print(f"One 20-word sentence through nlp() takes {ours['sentence_ms']:.1f} ms.")
    save_json(output, results)
