"""The whole experiment as one command that can be stopped and resumed."""

import hashlib
import json
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from spacy.util import load_config
from thinc.api import Config
from typer import Argument, Option

from spacy_metaphor.corpora.flavors_instances import PAPER_INSTANCES, compare_with_paper
from spacy_metaphor.corpora.splits import SPLITS
from spacy_metaphor.errors import InputError, MetaphorError, require_extra
from spacy_metaphor.pipeline.devices import use_gpu
from spacy_metaphor.tables import replacing

from . import data, results
from .runs import Run, Runner

_FORMAT = 1
_CLASS_WEIGHTS, _LEARN_RATES = (5.0, 3.0), (1e-5, 2e-5)


def _save(path: Path, content: dict[str, Any]) -> None:
    with replacing(path) as draft:
        # srsly would round the learning rates, which must compare equal when read back.
        draft.write_text(json.dumps(content))


def _load(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text())


def _digest(path: Path) -> str:
    files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    return hashlib.sha256(b"".join(f.read_bytes() for f in files if f.name[0] != ".")).hexdigest()


def _resume(path: Path, settings: dict[str, Any]) -> dict[str, Any]:
    """The saved state, which must come from the same settings: its runs would be mixed in."""
    if not path.exists():
        return {"format": _FORMAT, "settings": settings, "prepared": []}
    state = _load(path)
    if state.get("format") != _FORMAT:
        raise InputError(path, None, "it is not in a format that this release can resume")
    if changed := [key for key, value in settings.items() if state["settings"].get(key) != value]:
        cause = f"it holds an experiment that differs in {', '.join(changed)}; choose a new folder"
        raise InputError(path.parent, None, cause)
    return state


def _train(runs: Sequence[Run], runner: Runner, folder: Path, estimate_only: bool) -> None:
    probes = {run.condition: run for run in runs}
    seconds = {condition: runner.estimate(run) for condition, run in probes.items()}
    minutes = sum(seconds[run.condition] for run in runs) / 60
    print(f"{len(runs)} runs to do: about {minutes:,.1f} minutes", flush=True)
    for number, run in enumerate([] if estimate_only else runs, 1):
        record = runner.run(run)
        _save(folder / f"{run.name}.json", record)
        print(f"{number}/{len(runs)} {run.name}: dev F1 {record['dev_f']:.3f}", flush=True)


def _read_config(path: Path, encoder: str | None, layers: int | None) -> Config:
    config = load_config(path)
    if "metaphor_contrast" not in config.get("components", {}):
        raise InputError(path, None, "it has no [components.metaphor_contrast]")
    model = config["components"]["metaphor_contrast"]["model"]
    # No pipeline is saved here, and the setting must not keep an earlier experiment from resuming.
    config["components"]["metaphor_contrast"].pop("saved_definitions", None)
    if encoder:
        model["name"] = encoder
    if layers:
        model.setdefault("transformer_config", {})["num_hidden_layers"] = layers
    return config.interpolate()


def main(
    corpus: Annotated[Path, Argument(help="A folder of .conllup files, or a Table 1 file.")],
    output: Annotated[Path, Argument(help="The folder for splits, predictions and results.")],
    vocabulary: Annotated[Path, Option(help="The curated FLAVORS-AECC vocabulary.")],
    config: Annotated[Path, Option(help="The model.")] = Path("configs/contrast_paper.cfg"),
    encoder: Annotated[str | None, Option(help="Default: the config's.")] = None,
    layers: Annotated[int, Option(min=0, help="Keep this many encoder layers; 0 for all.")] = 0,
    contextual: Annotated[str, Option(help="The method for the contextual sense.")] = "lesk",
    condition: Annotated[
        list[str] | None,
        Option(help="Repeatable: control, manual, first, or also ranker, lexicon."),
    ] = None,
    class_weight: Annotated[list[float] | None, Option(help="Repeatable. Default: 5, 3.")] = None,
    learn_rate: Annotated[
        list[float] | None, Option(help="Repeatable. Default: 1e-5, 2e-5.")
    ] = None,
    best_only: Annotated[
        bool, Option("--best-only", help="Only the first weight and rate: the paper's best.")
    ] = False,
    seeds: Annotated[int, Option(min=1)] = 5,
    epochs: Annotated[int, Option(min=1)] = 10,
    stand_in: Annotated[bool, Option("--stand-in", help="CORPUS is a CoMeta file.")] = False,
    stand_in_size: Annotated[int, Option(min=1)] = PAPER_INSTANCES,
    pipeline: Annotated[str | None, Option(help="For lemmas. Default: from `setup`.")] = None,
    gpu_id: Annotated[int, Option(help="-1 for the CPU.")] = -1,
    estimate: Annotated[bool, Option("--estimate", help="Stop after the estimate.")] = False,
) -> None:
    """Run the FLAVORS-AECC experiments. Runs that OUTPUT already holds are not repeated."""
    require_extra("train", "The experiment")
    from .figures import draw_figures

    conditions = list(dict.fromkeys(condition or data.PAPER_CONDITIONS))
    if unknown := [name for name in conditions if name not in data.CONDITIONS]:
        raise MetaphorError(
            f"No condition {unknown[0]!r}. Choose from {', '.join(data.CONDITIONS)}."
        )
    grid = list(product(class_weight or _CLASS_WEIGHTS, learn_rate or _LEARN_RATES))
    grid = list(dict.fromkeys(grid[:1] if best_only else grid))
    if min(map(min, grid)) <= 0:
        raise MetaphorError("Class weights and learning rates must be above 0.")
    filled = _read_config(config, encoder, layers)
    component, training = filled["components"]["metaphor_contrast"], filled["training"]
    size = stand_in_size if stand_in else None
    settings = {
        "corpus": _digest(corpus),
        "vocabulary": _digest(vocabulary),
        "stand-in": size,
        "pipeline": pipeline,
        "contextual sense": contextual,
        "model": component,
        "training": {key: training.get(key) for key in ("dropout", "optimizer")},
        "epochs": epochs,
    }
    state = _resume(output / "experiment.json", settings)

    needed = dict.fromkeys(name if data.CONDITIONS[name] else "first" for name in conditions)
    if unprepared := [name for name in needed if name not in state["prepared"]]:
        docs = data.read_instances(corpus, vocabulary, size, pipeline)
        for name in unprepared:
            data.save_splits(docs, output, name, vocabulary, contextual)
        state |= {"prepared": state["prepared"] + unprepared, "counts": compare_with_paper(docs)}
        _save(output / "experiment.json", state)
    print(state["counts"], flush=True)

    plan = product(range(seeds), SPLITS, conditions, grid)
    runs = [Run(split, name, *setting, seed) for seed, split, name, setting in plan]
    folder = output / "predictions"
    if remaining := [run for run in runs if not (folder / f"{run.name}.json").exists()]:
        use_gpu(gpu_id)
        _train(remaining, Runner(filled, output, epochs), folder, estimate)
        if estimate:
            return

    source = "A stand-in from CoMeta, not FLAVORS-AECC" if stand_in else f"Corpus {corpus.name}"
    label = (
        f"{source}. {state['counts'].splitlines()[0]}. Config {config.name}; encoder "
        f"{component['model']['name']}; layers {layers or 'all'}; contextual sense {contextual}; "
        f"epochs {epochs}; seeds {seeds}."
    )
    summaries = results.summarise(_load(folder / f"{run.name}.json") for run in runs)
    results.write_tables(summaries, output / "results", label)
    draw_figures(summaries, output / "results", label)
    print((output / "results" / "table2-best.md").read_text(encoding="utf-8"))
