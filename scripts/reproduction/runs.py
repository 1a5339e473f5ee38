"""Trains and scores the models of a plan such as configs/tables.yml, each once per seed."""

import gc
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.training import Example
from spacy.util import load_config
from spacy.vocab import Vocab
from thinc.api import Config
from weasel.util import get_checksum, get_hash

from spacy_metaphor.corpora.gold import load_docs
from spacy_metaphor.errors import InputError
from spacy_metaphor.models.features import read_ratings
from spacy_metaphor.tables import replacing

from .._training import scored_columns
from .session import Session

_FORMAT = 1
_RESULT = ("history", "gold", "labels", "sentences")
_MODEL = "components.metaphor_tagger.model"


@dataclass
class Runs:
    """Results are kept under `output`, and are made again only if their settings or data change.

    corpus: A folder with train.spacy, dev.spacy and test.spacy.
    epochs: Replaces the configs' limit for models on the random split.
    """

    plan_path: Path
    corpus: Path
    output: Path
    vectors: str
    ratings: Path
    epochs: int | None = None
    log: Callable[[str], None] = print

    @cached_property
    def plan(self) -> Any:
        return srsly.read_yaml(self.plan_path)

    @cached_property
    def _session(self) -> Session:
        return Session(self.vectors)

    @cached_property
    def _data_checksums(self) -> list[str]:
        files = [self._path(part) for part in ("train", "dev", "test")] + [self.ratings]
        for file in files:
            if not file.is_file():
                raise InputError(file, None, "there is no such file")
        if Path(self.vectors).is_dir():
            files.append(Path(self.vectors, "vocab"))
        return list(map(get_checksum, files))

    def _path(self, part: str) -> Path:
        return self.corpus / f"{part}.spacy"

    def _kept(self, path: Path, settings: Any, make: Callable[[], dict]) -> dict[str, Any]:
        """The result at `path` if it is current, or else a new one."""
        fingerprint = get_hash([_FORMAT, settings, self._data_checksums])
        if path.exists():
            kept: Any = srsly.read_json(path)
            if kept["fingerprint"] == fingerprint:
                return kept
            path.unlink()
        result = {"fingerprint": fingerprint, **make()}
        with replacing(path) as draft:
            srsly.write_json(draft, result, indent=0)
        return result

    def count_ratings(self) -> list[int]:
        """The training corpus's tokens with a rating from 1 to 2, 2 to 3, 3 to 4 and 4 to 5."""

        def count() -> dict[str, Any]:
            ratings, words = read_ratings(self.ratings), Counter[str]()
            for part in ("train", "dev"):
                for doc in load_docs(self._path(part), Vocab()):
                    words.update(token.text.lower() for token in doc)
            values = [ratings.get(word, -1) for word in words]
            counts = np.histogram(values, range(1, 6), weights=list(words.values()))[0]
            return {"counts": counts.tolist()}

        return self._kept(self.output / "concreteness.json", None, count)["counts"]

    def _folder(self, name: str, seed: int) -> Path:
        return self.output / name / f"seed-{seed}"

    def _config(self, model: dict[str, Any], suffixes: list[str], seed: int) -> Config:
        split = self.plan["splits"][model.get("split", "random")]
        overrides = {"paths.vectors": self.vectors, "system.seed": seed}
        if "members" in model:
            overrides["paths.members"] = [str(self._folder(m, seed)) for m in model["members"]]
        else:
            overrides["paths.ratings"] = str(self.ratings)
        for block in (self.plan, split, model):
            overrides |= block.get("overrides", {})
        for suffix in suffixes:
            overrides |= self.plan["suffixes"][suffix]
        if self.epochs and "held_out" in split:
            overrides["training.max_epochs"] = self.epochs
        overrides = {_MODEL + k if k[0] == "." else k: v for k, v in overrides.items()}
        return load_config(self.plan_path.parent / model["config"], overrides, interpolate=True)

    def _split(self, config: Config, held_out: int | None) -> list[list[Example]]:
        """The training, development and test examples."""

        def read(part: str) -> list[Example]:
            reader = config["corpora"]["train" if part == "train" else "dev"]
            return self._session.read({**reader, "path": str(self._path(part))})

        if held_out is None:
            return [read("train"), read("dev"), read("test")]
        pool = read("train") + read("dev")
        if len(pool) <= 2 * held_out:
            cause = f"{len(pool):,} sentences are too few to hold out {held_out:,} twice"
            raise InputError(self.corpus, None, cause)
        random.Random(0).shuffle(pool)
        return [pool[2 * held_out :], pool[held_out : 2 * held_out], pool[:held_out]]

    def result(self, name: str, seed: int) -> dict[str, Any]:
        """The development "history", and "gold", "labels" and "sentences" for the test words."""
        base, *suffixes = name.split("+")
        model = self.plan["models"][base]
        members = [self.result(member, seed)["fingerprint"] for member in model.get("members", [])]
        config, folder = self._config(model, suffixes, seed), self._folder(name, seed)
        held_out = self.plan["splits"][model.get("split", "random")].get("held_out")

        def run() -> dict[str, Any]:
            train, dev, test = self._split(config, held_out)
            gc.freeze()  # Otherwise every collection would walk the corpora.
            try:
                trained = self._session.train(config, dev if members else train, dev)
            finally:
                gc.unfreeze()
            folder.mkdir(parents=True, exist_ok=True)
            # The vectors are large, so only the first seed's final pipelines carry them.
            trained.nlp.to_disk(folder, exclude=["vocab"] if held_out or seed else [])
            columns = [c.astype(int).tolist() for c in scored_columns(trained.nlp, test)]
            self.log(f"{name}, seed {seed}: development F1 {100 * max(trained.history):.1f}")
            return dict(zip(_RESULT, [trained.history, *columns], strict=True))

        return self._kept(folder / "result.json", [config.to_str(), held_out, members], run)
