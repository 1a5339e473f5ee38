"""Fits the choice among the lexicon's meanings to the examples and uses in data/meanings.

First comes a projection of the bundled encoder's vectors, in which each use is nearest to the other
uses of its meaning. The weights of the features are then fitted on the uses that were drawn at
random, while the projection and the meanings' vectors have yet to see them.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from torch.nn.functional import dropout, normalize

from spacy_metaphor import schema, tables
from spacy_metaphor.corpora.expressions import read_json_lines
from spacy_metaphor.pipeline.loading import load_tagger
from spacy_metaphor.runtime.folder import ENCODER
from spacy_metaphor.scoring import fit_logistic
from spacy_metaphor.senses.choosing import FEATURES, evidence, options
from spacy_metaphor.senses.entries import find_matches
from spacy_metaphor.senses.lexicon import load_lexicon, meaning_key, shipped_rows
from spacy_metaphor.senses.marked import find_head
from spacy_metaphor.senses.passage import Passage
from spacy_metaphor.senses.storage import quantised
from spacy_metaphor.senses.uses import Uses
from spacy_metaphor.text.reading import make_doc

from .._expressions import as_found
from ..passages import checksum

LABELS = Path("data/meanings")
_WIDTH, _STEPS, _RATE, _DROPOUT, _SHARPNESS = 64, 50, 0.006, 0.2, 10.0
_PRIOR = 0.5


class Case(NamedTuple):
    text: str
    #: Its "start", "end" and "head".
    given: schema.Expression
    #: The keys of the meanings that are right.
    right: list[int]
    #: "example", or how a real use was drawn.
    origin: str


def read_cases(lang: str, passages: Path) -> Iterator[Case]:
    for _, row in tables.read_records(LABELS / f"{lang}-examples.tsv", ["meaning", "examples"]):
        for example in row["examples"].split("|"):
            before, word, after = example.split("*", 2)
            given = {"start": len(before), "end": len(before + word), "head": word}
            yield Case(before + word + after, given, [int(row["meaning"], 16)], "example")
    known = {checksum(passage["text"]): passage for _, passage in read_json_lines(passages)}
    for _, row in tables.read_records(LABELS / f"{lang}-uses.tsv", ["passage", "start", "drawn"]):
        text, listed = (known[row["passage"]][key] for key in ("text", "expressions"))
        e = next(each for each in listed if each["start"] == int(row["start"]))
        given = {"start": e["start"], "end": e["end"], "head": text[slice(*e["head"])]}
        yield Case(text, given, [int(key, 16) for key in row["meanings"].split()], row["drawn"])


def _head(passage: Passage, given: schema.Expression) -> tuple[int, range]:
    span = passage.doc.char_span(given["start"], given["end"], alignment_mode="expand")
    at = find_head(passage, span, given["head"]) if span else None
    return at or 0, passage.positions(span.start, span.end) if span else range(0)


class Fitter:
    def __init__(self, lang: str, cases: list[Case]) -> None:
        self.lang, self.cases, self.lexicon = lang, cases, load_lexicon(lang)
        self.nlp = load_tagger(lang, None)
        self.tagger: Any = self.nlp.get_pipe("metaphor")
        self.vectors = self._encode()
        self.rivals = defaultdict(list)
        for row in shipped_rows(lang):
            self.rivals[row.word].append(meaning_key(row))
        self.words = {key: word for word, keys in self.rivals.items() for key in keys}

    def _encode(self) -> torch.Tensor:
        numbers, engine = defaultdict(list), self.tagger.engine
        for number, case in enumerate(self.cases):
            numbers[case.text].append(number)
        vectors = np.zeros((len(self.cases), len(engine.matrix)), "float32")
        docs = (make_doc(self.nlp, text) for text in numbers)
        for batch in engine.project(docs, np.eye(len(engine.matrix))):
            for doc, reading, rows in batch.by_doc():
                passage = Passage(doc, self.lexicon)
                for n in numbers[reading.text]:
                    at, _ = _head(passage, self.cases[n].given)
                    vectors[n] = rows[passage.places[at]]
        return torch.tensor(vectors)

    def space(self, used: list[int]) -> dict[str, Any]:
        """The fields of `Uses` but for the weights, from these cases."""
        used = [n for n in used if self.cases[n].right]
        rights = [self.cases[n].right for n in used]
        keys = sorted({key for right in rights for key in right})
        place = {key: n for n, key in enumerate(keys)}
        cases, meanings = torch.tensor([(n, place[k]) for n, r in enumerate(rights) for k in r]).T
        # Each case is set against every meaning of its word.
        contests = [
            (n, place[key], key in right)
            for n, right in enumerate(rights)
            for key in self.rivals[self.words[right[0]]]
            if key in place
        ]
        case, rival, own = torch.tensor(contests).T
        others = torch.bincount(meanings)[rival] - own
        alone, prior = (others == 0).float(), _PRIOR * others.log1p()
        vectors = self.vectors[used] - (mean := self.vectors[used].mean(0))
        axes = torch.linalg.eigh(vectors.T.cov()).eigenvectors[:, -_WIDTH:]
        projection = torch.nn.Parameter(axes.clone())

        def directions(noise: float) -> tuple[torch.Tensor, torch.Tensor]:
            each = normalize(dropout(vectors, noise) @ projection)
            return each, torch.zeros(len(keys), _WIDTH).index_add(0, meanings, each[cases])

        torch.manual_seed(0)
        optimizer = torch.optim.Adam([projection], _RATE)
        for _ in range(_STEPS):
            each, sums = directions(_DROPOUT)
            # The cosine with the meaning's other cases, all of which have length 1.
            products = (sums.index_select(0, rival) * each.index_select(0, case)).sum(1)
            squares = sums.square().sum(1)[rival] + own * (1 - 2 * products)
            cosines = (products - own) / squares.clamp(min=0.1).sqrt()
            odds = (_SHARPNESS * cosines + prior).exp() * (1 - alone)
            right, total = (
                torch.zeros(len(used)).index_add(0, case, x) for x in (odds * own, odds)
            )
            optimizer.zero_grad()
            (total[right > 0] / right[right > 0]).log().mean().backward()
            optimizer.step()
        real = torch.tensor([self.cases[n].origin != "example" for n in used])[cases]
        with torch.no_grad():
            return {
                "encoder": [self.tagger.exported.meta["checksums"][ENCODER]],
                "projection": projection.half().numpy(),
                "centre": (mean @ projection).numpy(),
                "meanings": np.array(keys, "uint32"),
                "typical": normalize(directions(0)[1]).numpy(),
                "counts": np.bincount(meanings[real], minlength=len(keys)).astype("uint16"),
            }

    def contests(self, numbers: list[int], uses: Uses) -> Iterator[tuple[Any, Any]]:
        """For each case that the lexicon has entries for, its options' features and labels."""
        docs = self.nlp.pipe(make_doc(self.nlp, self.cases[n].text) for n in numbers)
        doc: Doc
        for n, doc in zip(numbers, docs, strict=True):
            case, passage = self.cases[n], Passage(doc, self.lexicon, uses)
            at, span = _head(passage, case.given)
            use = uses.direction(self.vectors[n].numpy() @ uses.projection)
            if matches := find_matches(passage, at, span):
                # The tagger has learnt these passages. In new text it says nothing of many words.
                known = as_found(doc, case.given) if n % 4 else case.given
                found = options(passage, matches, known, uses, use)
                labels = [meaning_key(option.row) in case.right for option in found]
                yield np.array([option.features for option in found], float), np.array(labels)


def fit_weights(contests: list[tuple[Any, Any]]) -> np.ndarray:
    features, right = (torch.tensor(np.concatenate(part)) for part in zip(*contests, strict=True))
    case = torch.arange(len(contests)).repeat_interleave(
        torch.tensor([len(x) for x, _ in contests])
    )
    none = torch.tensor([not labels.any() for _, labels in contests]).double()
    weights = torch.zeros(len(FEATURES), dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        odds = (features @ weights).exp()
        total, good = (
            torch.ones_like(none).index_add(0, case, odds),
            none.index_add(0, case, odds * right),
        )
        (value := (total / good).log().sum() + 0.05 * weights.square().sum()).backward()
        return value

    optimizer.step(loss)
    return weights.detach().numpy()


def fit_meanings(lang: str, passages: Path) -> dict[str, Any]:
    fitter = Fitter(lang, cases := list(read_cases(lang, passages)))
    drawn = [n for n, case in enumerate(cases) if case.origin == "random"]
    fields = fitter.space([n for n, case in enumerate(cases) if case.origin != "random"])
    weights = fit_weights(contests := list(fitter.contests(drawn, Uses(lang, fields))))
    odds = [np.exp(features @ weights) for features, _ in contests]
    right = np.array(
        [labels[own.argmax()] for (_, labels), own in zip(contests, odds, strict=True)]
    )
    sureness = fit_logistic(
        np.array(list(map(evidence, odds))), right, np.zeros(3), np.full(3, 0.1)
    )
    fields = fitter.space(list(range(len(cases)))) | {"weights": weights, "sureness": sureness}
    return fields | quantised("typical", fields["typical"], 1 / 8)
