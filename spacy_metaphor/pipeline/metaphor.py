"""`metaphor`: the ready component."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import matching, schema, scoring
from ..errors import MetaphorError
from ..lang import function_words, is_function_word
from ..runtime.engine import Batch, Engine
from ..runtime.expressions import Decision
from ..runtime.folder import ExportedModel, find_model, read_model
from ..runtime.heads import INSIDE, WORD
from ..senses.uses import load_uses
from .marking import mark


class Metaphor:
    """Tags metaphors with the bundled model for the pipeline's language, or an exported one.

    Sets `token._.is_metaphor`, `token._.metaphor_score` and `doc.spans["metaphor"]` for words, and
    `doc.spans["metaphor_expressions"]` for whole expressions.

        nlp.add_pipe("metaphor")
        doc = nlp("Prices soared.")
        [(span.text, span.label_) for span in doc.spans["metaphor_expressions"]]

    model_path: A folder from `spacy-metaphor export` or `adapt`.
    threshold: The lowest score that counts for a word. The default is the model's own.
    expression_threshold: The same for an expression.
    threads: The default is every core that the process may use, or one in a worker process.
    words: "all", or "content" to leave function words unmarked.
    """

    def __init__(
        self,
        lang: str,
        name: str = "metaphor",
        *,
        model_path: Path | str | None = None,
        threshold: float | None = None,
        expression_threshold: float | None = None,
        threads: int | None = None,
        words: str = "all",
    ) -> None:
        scoring.check_threshold(threshold)
        scoring.check_threshold(expression_threshold)
        if threads is not None and threads < 1:
            raise MetaphorError(f"threads must be at least 1, not {threads}.")
        if words not in ("all", "content"):
            raise MetaphorError(f'words must be "all" or "content", not {words!r}.')
        if words == "content" and not function_words(lang):
            raise MetaphorError(f'words="content" needs a list of function words for {lang!r}.')
        self.lang, self.name, self.threads, self.fixed_threshold = lang, name, threads, threshold
        self.words, self.expression_threshold = words, expression_threshold
        # Not read yet: `spacy.load` builds the component before it hands over the saved model.
        self._folder = find_model(lang, model_path)
        self._model: ExportedModel | None = None
        #: Whether a later `metaphor_senses` wants the words' vectors.
        self.hands_over = False

    @property
    def exported(self) -> ExportedModel:
        return self._model or self.use(read_model(self._folder))

    def use(self, model: ExportedModel) -> ExportedModel:
        """Tag with `model` from now on."""
        if self.lang != "xx" and model.meta["lang"] not in (self.lang, "xx"):
            raise MetaphorError(
                f"{model.source} is for the language '{model.meta['lang']}', but the pipeline's "
                f"language is '{self.lang}'."
            )
        self._model = model
        vars(self).pop("engine", None)
        return model

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.exported, self.threads)

    @property
    def decisions(self) -> dict[str, Decision]:
        fixed = {WORD: self.fixed_threshold, INSIDE: self.expression_threshold}
        own = self.exported.decisions
        return {name: replace(d, threshold=fixed[name] or d.threshold) for name, d in own.items()}

    @property
    def threshold(self) -> float:
        return self.decisions.get(WORD, Decision()).threshold

    def __call__(self, doc: Doc) -> Doc:
        (tagged,) = self.pipe([doc])
        return tagged

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Tag a stream. `batch_size` has no effect: each window is scored on its own."""
        heads, decisions = self.exported.heads, self.decisions
        skip = partial(is_function_word, lang=self.lang) if self.words == "content" else None
        for batch in self._logits(map(self._check_language, docs)):
            mark(batch, heads, decisions, skip)
            yield from batch.docs

    def _logits(self, docs: Iterable[Doc]) -> Iterator[Batch]:
        engine, matrix = self.engine, self.engine.matrix
        uses = load_uses(self.exported.meta["lang"]) if self.hands_over else None
        if uses and not uses.fits(self.exported):
            uses = None
        if uses:
            matrix = np.hstack([matrix, uses.projection])
        for batch in engine.project(docs, matrix):
            logits, vectors = batch.rows[:, : len(engine.bias)], batch.rows[:, len(engine.bias) :]
            logits += engine.bias
            if uses:
                uses.hand_over(batch._replace(rows=vectors.copy()))
            yield batch._replace(rows=logits)

    def _check_language(self, doc: Doc) -> Doc:
        """`add_pipe(source=…)` can put the component into a pipeline of another language."""
        lang = self.exported.meta["lang"]
        if lang != "xx" and doc.lang_ not in (lang, "xx", ""):
            raise MetaphorError(f"A model for '{lang}' cannot tag a Doc in '{doc.lang_}'.")
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
        examples = list(examples)
        return scoring.score_examples(examples) | matching.score_examples(examples)

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "_model": self.exported}
        state.pop("engine", None)
        return state

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        """Save the model too, so that the pipeline gives the same labels in every release."""
        self.exported.write(Path(path))

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "Metaphor":
        self.use(read_model(Path(path)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.exported.files)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Metaphor":
        self.use(ExportedModel(srsly.msgpack_loads(data)).check())  # type: ignore[arg-type]
        return self


@Language.factory(
    "metaphor",
    assigns=schema.TAGGER_ASSIGNS,
    default_config={
        "model_path": None,
        "threshold": None,
        "expression_threshold": None,
        "threads": None,
        "words": "all",
    },
    default_score_weights=dict.fromkeys(scoring.SCORE_WEIGHTS, 0.0),
)
def make_metaphor(
    nlp: Language,
    name: str,
    model_path: str | None,
    threshold: float | None,
    expression_threshold: float | None,
    threads: int | None,
    words: str,
) -> Metaphor:
    return Metaphor(
        nlp.lang or "xx",
        name,
        model_path=model_path,
        threshold=threshold,
        expression_threshold=expression_threshold,
        threads=threads,
        words=words,
    )
