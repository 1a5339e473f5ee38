"""Scores the explanations of metaphors. Each scoring command prints JSON, or saves it with -o."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import typer
from spacy.language import Language

from spacy_metaphor import schema, tables
from spacy_metaphor.corpora.expressions import read_json_lines
from spacy_metaphor.lang.forms import lemma
from spacy_metaphor.pipeline.loading import load_tagger
from spacy_metaphor.scoring import central_95, resample_totals
from spacy_metaphor.senses.basic import basic_scores
from spacy_metaphor.senses.figurative import source_sense, synonym
from spacy_metaphor.senses.wordnet import load_wordnet
from spacy_metaphor.text.reading import make_doc

from ._expressions import as_found
from .fit_senses.semcor import sense_keys
from .score_senses import Output, Results, compare, show

main = typer.Typer(add_completion=False, no_args_is_help=True, help=__doc__)
_SENSES = ("basic_sense", "contextual_sense")
#: A text, and the "start", "end" and "head" of an expression in it.
Case = tuple[str, schema.Expression]


def explain(nlp: Language, cases: Iterable[Case]) -> Iterator[schema.Expression]:
    senses = nlp.create_pipe("metaphor_senses", config={"words": "metaphors"})
    for text, given in cases:
        doc = nlp(make_doc(nlp, text))
        schema.set_expressions(doc, [as_found(doc, given)])
        schema.set_expressions(doc, [], schema.NEAR_MISSES_KEY)
        yield schema.get_expressions(senses(doc))[0]


@main.command()
def sample(
    passages: Path, output: Path, lang: str = "en", model: Path | None = None, seed: int = 0
) -> None:
    """Write a sheet of 200 random labelled expressions with their explanations, to be judged."""
    drawn = [(p, e) for _, p in read_json_lines(passages) for e in p["expressions"]]
    drawn = random.Random(seed).sample(drawn, min(200, len(drawn)))
    cases = [
        (p["text"], {"start": e["start"], "end": e["end"], "head": p["text"][slice(*e["head"])]})
        for p, e in drawn
    ]
    rows = []
    for (passage, _), found in zip(drawn, explain(load_tagger(lang, model), cases), strict=True):
        text, start, end = passage["text"], found["start"], found["end"]
        senses = [found.get(key, {}) for key in _SENSES]
        rows.append(
            [passage["source"], passage["doc"], start, end, *(s.get("id") for s in senses)]
            + [f"{text[:start]}[[{text[start:end]}]]{text[end:]}", found["head"]]
            + [*(sense.get("definition") for sense in senses), found.get("paraphrase")]
        )
    columns = "source doc start end basic_id contextual_id passage head basic contextual paraphrase"
    tables.write_table(output, tables.Sheet("Sample", columns.split(), rows))


def score_verdicts(path: Path) -> Results:
    """Percentages with 95% bootstrap intervals over documents."""
    parts = ["basic", "contextual", "contrast", "paraphrase"]
    rows = [row for _, row in tables.read_records(path, ["source", "doc", *parts])]
    hits = {
        "both right, and they contrast": [all(r[p] == "yes" for p in parts[:3]) for r in rows],
        "a meaning is shown and wrong": [any(r[p] == "no" for p in parts[:2]) for r in rows],
        "only the basic meaning, or none": [not r["contextual"] for r in rows],
        "the paraphrase is right": [r["paraphrase"] == "yes" for r in rows],
    }
    results: Results = {"count": len(rows)}
    documents = np.array([f"{row['source']} {row['doc']}" for row in rows])
    for name, values in hits.items():
        totals = resample_totals(np.c_[values, np.ones(len(rows))], documents)
        shares = [sum(values) / len(rows), *central_95(totals[:, 0] / totals[:, 1])]
        results[name] = [round(100 * share, 1) for share in shares]
    return results


@main.command()
def verdicts(folder: Path, output: Output = None) -> None:
    """Sum up the judged samples in data/explanations."""
    show({path.stem: score_verdicts(path) for path in sorted(folder.glob("*.tsv"))}, output)


def _munch_cases(path: Path, fragments: set[str]) -> Iterator[tuple[Case, str, list[str]]]:
    for _, row in tables.read_records(path, ["s0", "sid", "human_ans"]):
        if row["sid"].rpartition("-")[0] in fragments:
            before, word, after = re.split("</?b>", row["s0"])
            place = {"start": len(before), "end": len(before + word), "head": word}
            answers = row["human_ans"].lower().replace("_", "-").split()
            yield (before + word + after, place), row["sid"], answers


def score_munch(path: Path, test: Path, model: Path | None) -> Results:
    """How often the paraphrase is one that people gave. A word with none counts as a miss."""
    fragments = {row["txt_id"] for _, row in tables.read_records(test, ["txt_id"])}
    cases, sentences, answers = zip(*_munch_cases(path, fragments), strict=True)
    wordnet = load_wordnet("en")

    def first_synonym(word: str) -> str:
        if not (entry := wordnet.find(lemma(word, "en"), None, word)):
            return ""
        found = (synonym(wordnet, entry, row) for row in wordnet.words.synsets(entry).tolist())
        return next(filter(None, found), "")

    def hits(words: Iterable[str], form: Any = lambda word: lemma(word, "en")) -> list[bool]:
        def key(phrase: str) -> list[str]:
            return list(map(form, re.split("[ -]", phrase)))

        return [key(w) in map(key, given) for w, given in zip(words, answers, strict=True)]

    ours = [found.get("paraphrase", "") for found in explain(load_tagger("en", model), cases)]
    methods = {
        "paraphrase": hits(ours),
        "first WordNet synonym": hits(first_synonym(place["head"]) for _, place in cases),
        "paraphrase, letter for letter": hits(ours, str),
    }
    return compare(methods, sentences) | {
        "answered": round(100 * sum(map(bool, ours)) / len(ours), 1)
    }


@main.command()
def munch(answers: Path, test: Path, model: Path | None = None, output: Output = None) -> None:
    """Paraphrases, on MUNCH's sentences from the fragments of vuamc_corpus_test.csv."""
    show(score_munch(answers, test, model), output)


def score_sources(path: Path) -> Results:
    """How often WordNet's basic sense is the one that ChainNet says a figurative sense extends."""
    wordnet, links = load_wordnet("en"), srsly.read_json(path)["content"]  # type: ignore[call-overload,index]
    english, keys = wordnet.english, sense_keys(wordnet)
    hits: dict[str, list[bool]] = {"given the figurative sense": [], "ranker alone": []}
    entries = []
    for link in links:
        source, figurative = (keys.get(link[end]) for end in ("from_sense", "to_sense"))
        if source is not None and figurative is not None:
            entries.append(entry := english.entries[english.all_entries[figurative]])
            first = english.span(entry).start
            chosen = source_sense(wordnet, entry, figurative=figurative - first)
            hits["given the figurative sense"].append(first + chosen == source)
            hits["ranker alone"].append(first + basic_scores(wordnet, entry).argmax() == source)
    return compare(hits, entries)


@main.command()
def sources(links: Path, output: Output = None) -> None:
    """The basic senses of words that the lexicon lacks, on chainnet_metaphor.json."""
    show(score_sources(links), output)


@main.command()
def coverage(
    passages: Path, lang: str = "en", model: Path | None = None, output: Output = None
) -> None:
    """The share of the expressions that the model finds in random passages that get meanings."""
    nlp = load_tagger(lang, model)
    nlp.add_pipe("metaphor_senses", config={"words": "metaphors"})
    texts = (p["text"] for _, p in read_json_lines(passages) if p["pick"] == "random")
    found = [e for doc in nlp.pipe(texts) for e in schema.get_expressions(doc)]
    counts = Counter(key for e in found for key in (*_SENSES, "paraphrase") if key in e)
    counts[f"all in {lang}"] = sum(
        all(e[k]["lang"] == lang for k in _SENSES if k in e) for e in found
    )
    show(
        {"count": len(found)} | {k: round(100 * n / len(found), 1) for k, n in counts.items()},
        output,
    )
