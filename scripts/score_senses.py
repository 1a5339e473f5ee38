"""Scores the choice of senses. Each command prints JSON, and saves it with --output."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from os.path import commonprefix
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import srsly
import typer
from lxml import etree
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_metaphor import schema
from spacy_metaphor.errors import InputError
from spacy_metaphor.evaluation.benchmark import read_paragraphs
from spacy_metaphor.pipeline.loading import load_tagger
from spacy_metaphor.pipeline.senses import MetaphorSenses
from spacy_metaphor.scoring import central_95, resample_totals
from spacy_metaphor.senses import basic, contextual
from spacy_metaphor.senses.priors import log_prior
from spacy_metaphor.senses.wordnet import Entry, Wordnet, load_wordnet
from spacy_metaphor.tables import place, read_records, read_text, replacing
from spacy_metaphor.text.reading import word_mask

from .fit_senses.rankers import OWN_LABELS, is_held_out, read_basic, read_counts
from .fit_senses.semcor import sense_keys

DEVELOPMENT = "semeval2007"
#: A Doc, and the id of the instance at each tagged position.
Tagged = tuple[Doc, dict[int, str]]
Results = dict[str, Any]


def compare(hits: Mapping[str, Iterable[float]], groups: Iterable[str]) -> Results:
    """Each method's percentage, and the first one's lead with a paired 95% bootstrap interval."""
    values = np.array([list(column) for column in hits.values()], float).T
    if not len(values):
        return {"count": 0}
    totals = resample_totals(np.c_[values, np.ones(len(values))], np.array(list(groups)))
    rates = 100 * totals[:, :-1] / totals[:, -1:]
    results: Results = {"count": len(values)}
    for i, name in enumerate(hits):
        results[name] = round(100 * float(values[:, i].mean()), 1)
        if i:
            lead = central_95(rates[:, 0] - rates[:, i])
            results[f"lead over {name}"] = [round(end, 1) for end in lead]
    return results


def _read_keys(wordnet: Wordnet, path: Path) -> dict[str, set[str]]:
    senses, gold = sense_keys(wordnet), {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.strip():
            name, *keys = line.split()
            if not keys or not set(keys) <= senses.keys():
                raise InputError(
                    path, f"line {number}", "an id and WordNet 3.0 keys must stand here"
                )
            gold[name] = {wordnet.ids[wordnet.english.all_synsets[senses[key]]] for key in keys}
    return gold


def _make_doc(vocab: Vocab, sentences: Iterable[Any]) -> Tagged:
    """A multiword unit is split into words, and its first word carries its lemma."""
    rows: list[tuple[str, str, str, bool]] = []
    instances = {}
    for sentence in sentences:
        start = len(rows)
        for token in sentence.iter("wf", "instance"):
            if token.tag == "instance":
                instances[len(rows)] = token.get("id")
            for word in (token.text or "").split():
                pos = token.get("pos") if len(rows) in instances else "X"
                rows.append((word, token.get("lemma"), pos, len(rows) == start))
    words, lemmas, tags, starts = ([row[i] for row in rows] for i in range(4))
    return Doc(vocab, words, lemmas=lemmas, pos=tags, sent_starts=starts), instances  # type: ignore[arg-type]


def _predict(method: str, docs: list[Tagged]) -> dict[str, str]:
    component = MetaphorSenses("en", contextual=method, basic="first")
    answers: dict[str, str] = {}
    for doc, instances in docs:
        senses = schema.get_column(component(doc), schema.CONTEXTUAL_SENSE)
        answers |= {name: senses[i]["id"] for i, name in instances.items() if senses[i]}
    return answers


def score_contextual(data: Path, keys: Path) -> Results:
    """All-words disambiguation in Raganato's format, from gold lemmas and parts of speech.

    Every instance counts, answered or not; where all are answered this is F1.
    """
    gold, vocab = _read_keys(load_wordnet("en"), keys), Vocab()
    try:
        root = etree.fromstring(data.read_bytes(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(data, f"line {error.lineno}", error.msg) from None
    texts = [_make_doc(vocab, text.iter("sentence")) for text in root.iter("text")]
    tags = {name: doc[i].pos_ for doc, instances in texts for i, name in instances.items()}
    if odd := tags.keys() ^ gold.keys():
        raise InputError(keys, None, f"the instance {min(odd)} is not in both this file and {data}")
    answers = {method: _predict(method, texts) for method in contextual.METHODS}
    sentences = [_make_doc(vocab, [sentence]) for sentence in root.iter("sentence")]
    answers["glosses, one sentence a Doc"] = _predict("glosses", sentences)
    parts = defaultdict(list)
    for name in gold:
        corpus = name.split(".")[0]
        for part in [corpus] if corpus == DEVELOPMENT else ["test", corpus, tags[name]]:
            parts[part].append(name)
    results: Results = {"unanswered": len(gold) - len(answers["glosses"])}
    for part, names in parts.items():
        hits = {m: [given.get(n) in gold[n] for n in names] for m, given in answers.items()}
        results[part] = compare(hits, (name.rpartition(".")[0] for name in names))
    return results


def _agreement(wordnet: Wordnet, gold: dict[Entry, np.ndarray]) -> Results:
    hits: dict[str, list[float]] = {
        name: [gold[e][wordnet.words.synsets(e) == choose(wordnet, e)][0] for e in gold]
        for name, choose in basic.METHODS.items()
    }
    return compare(hits | {"chance": [wanted.mean() for wanted in gold.values()]}, gold)


def score_vocabulary(path: Path) -> Results:
    """Agreement with a vocabulary. A lemma is reachable if the curated sense is one of its own."""
    wordnet = load_wordnet("es")
    gold = read_basic(wordnet, path)
    held_out = {entry: wanted for entry, wanted in gold.items() if is_held_out(entry)}
    parts = {
        "held out, reachable": {e: wanted for e, wanted in held_out.items() if wanted.any()},
        "held out": held_out,
        "tuning, reachable": {e: w for e, w in gold.items() if w.any() and e not in held_out},
    }
    return {name: _agreement(wordnet, part) for name, part in parts.items()}


def score_literal(path: Path) -> Results:
    """How often the basic sense is one judged literal, for words with senses of both kinds."""
    wordnet = load_wordnet("en")
    words: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for line, record in read_records(path, ["word", "sense", "metaphor", "pos"], quoted=False):
        if record["sense"] not in wordnet.rows or record["metaphor"] not in ("0", "1", ""):
            raise InputError(path, place(path, line), "it needs a synset's name, and 0, 1 or blank")
        words[record["word"], record["pos"]][wordnet.rows[record["sense"]]] = record["metaphor"]
    english, gold = wordnet.english, {}
    for (word, _), labels in words.items():
        if {"0", "1"} <= set(labels.values()):
            # The file gives an inflected word: its lemma is the one that has the listed senses.
            senses = np.concatenate([english.members(synset) for synset in labels])
            votes = Counter(english.entries[number] for number in english.all_entries[senses])
            entry = max(votes, key=lambda e: (votes[e], len(commonprefix([e, word]))))
            gold[entry] = np.array([labels.get(s) == "0" for s in english.synsets(entry).tolist()])
    return _agreement(wordnet, gold)


def score_frequency(path: Path) -> Results:
    """The share of a held-out Spanish word's uses that have the sense thought commonest."""
    wordnet = load_wordnet("es")
    counts = read_counts(wordnet, path)
    shares = {entry: n / n.sum() for entry, n in counts.items() if is_held_out(entry)}
    hits = {
        "estimate": [share[log_prior(wordnet, entry).argmax()] for entry, share in shares.items()],
        "first": [share[0] for share in shares.values()],
        "commonest": [share.max() for share in shares.values()],
    }
    return compare(hits, shares)


def time_explain(path: Path, lang: str, model: Path | None, count: int) -> Results:
    """Seconds for tagging with and without `--explain`.

    Each is warmed on one half of the paragraphs and timed on the other.
    """
    pipelines = {name: load_tagger(lang, model) for name in ("tagger", "with senses")}
    pipelines["with senses"].add_pipe("metaphor_senses", config={"words": "metaphors"})
    texts = read_paragraphs(pipelines["tagger"], path)
    if len(texts) < 2:
        raise InputError(path, None, "timing needs at least two paragraphs")
    texts = texts[:: max(1, len(texts) // (2 * count))][: 2 * count]
    words = sum(int(word_mask(pipelines["tagger"].make_doc(text)).sum()) for text in texts[1::2])
    results: Results = {"words": words, "wall": {}, "cpu": {}}
    for name, nlp in pipelines.items():
        deque(nlp.pipe(texts[::2]), maxlen=0)
        wall, cpu = time.perf_counter(), time.process_time()
        deque(nlp.pipe(texts[1::2]), maxlen=0)
        results["wall"][name] = time.perf_counter() - wall
        results["cpu"][name] = time.process_time() - cpu
    for times in (results["wall"], results["cpu"]):
        times["ratio"] = times["with senses"] / times["tagger"]
    return results


main = typer.Typer(add_completion=False, no_args_is_help=True, help=__doc__)
Output = Annotated[Path | None, typer.Option("--output", "-o", help="A JSON file.")]


def show(results: Results, output: Path | None) -> None:
    print(srsly.json_dumps(results, indent=2))
    if output:
        with replacing(output) as draft:
            srsly.write_json(draft, results)


@main.command("contextual")
def contextual_command(data: Path, keys: Path, output: Output = None) -> None:
    """English contextual senses, on ALL.data.xml and ALL.gold.key.txt."""
    show(score_contextual(data, keys), output)


@main.command("basic")
def basic_command(
    vocabulary: Path, judgements: Path, labels: Path = OWN_LABELS, output: Output = None
) -> None:
    """Basic senses, on the FLAVORS vocabulary, mml.tsv and the project's own labels."""
    results = {"flavors": score_vocabulary(vocabulary), "mml": score_literal(judgements)}
    show(results | {"model-labelled": score_vocabulary(labels)}, output)


@main.command("frequency")
def frequency_command(counts: Path, output: Output = None) -> None:
    """Spanish sense frequencies, on Tag_Count_AnCora30.csv."""
    show(score_frequency(counts), output)


@main.command("speed")
def speed_command(
    texts: Path,
    lang: str = "en",
    model: Path | None = None,
    paragraphs: Annotated[int, typer.Option(min=1, help="How many to time.")] = 400,
    output: Output = None,
) -> None:
    """The cost of `tag --explain`, on a text file or DocBin."""
    show(time_explain(texts, lang, model, paragraphs), output)
