"""Times `review` and `report` on a large corpus, and writes the result into the manual.

The corpus is made of labelled passages, so nothing is tagged: their expressions stand for the
tagger's, and one word in eight is marked at random. With --folder, the corpus, its index and the
slow measurements are kept there for the next run.
"""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import srsly

from scripts.figures import update_figures
from spacy_metaphor.io.records import Record, make_mark, make_record

Ask = Callable[..., Any]
_GROUPS = ["--by", "year", "--by", "role"]
_QUERIES: list[dict[str, str]] = [
    {},
    {"topic": "Illness", "family": "War", "g2": "carer"},
    {"vividness": "2,3", "sort": "-score"},
    {"word": "fight*", "sort": "left"},
    {"context": "war"},
    {"status": "near", "sort": "text"},
    {"unit": "word", "context": "the of", "sort": "right"},
]


def _posts(path: Path, words: int) -> Iterator[Record]:
    passages, chance, written = list[Any](srsly.read_jsonl(path)), random.Random(0), 0
    for number in count():
        text, spans = "", []
        for passage in chance.sample(passages, 3):
            for each in passage["expressions"]:
                words_in, head = (
                    passage["text"][a:b] for a, b in ((each["start"], each["end"]), each["head"])
                )
                values = each | {"head": head}
                spans.append(
                    make_mark(len(text) + each["start"], words_in, chance.random(), values)
                )
            text += passage["text"] + "\n"
        tokens = list(re.finditer(r"\w+", text))
        marked = [make_mark(t.start(), t[0], 0.8, {}) for t in tokens if chance.random() < 0.125]
        meta = {"year": str(2015 + number % 10), "role": chance.choice(["patient", "carer"])}
        found = [span for span in spans if span["score"] >= 0.15]
        layers = {"expressions": found, "near_misses": [s for s in spans if s["score"] < 0.15]}
        yield make_record(str(number), text, meta, "en", len(tokens), marked, **layers)
        if (written := written + len(tokens)) >= words:
            return


def _start(*arguments: Any) -> subprocess.Popen[str]:
    command = [sys.executable, "-m", "spacy_metaphor", *map(str, arguments), *_GROUPS]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def _cost(process: subprocess.Popen[str]) -> str:
    usage = os.wait4(process.pid, 0)[2]
    return f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB"


@contextmanager
def _serving(corpus: Path, costs: dict[str, str]) -> Iterator[Ask]:
    """A function that asks the server as the page does."""
    process, opener = _start("review", corpus, "--no-browser"), build_opener(ProxyHandler({}))
    try:
        line = next(line for line in process.stdout or () if line.startswith("Open "))
        root, token = line.split()[1].split("?token=")

        def ask(path: str, body: Any = None, **query: str) -> Any:
            address = f"{root}{path}?{urlencode({**query, 'token': token})}"
            data = body and json.dumps(body).encode()
            with opener.open(
                Request(address, data, {"Content-Type": "application/json"})
            ) as answer:
                return json.load(answer) if path else answer.read()

        yield ask
    finally:
        process.terminate()
        costs.setdefault("Indexing, once", _cost(process))


def _decide(ask: Ask, line: dict[str, Any], verdict: str) -> None:
    place = {key: line[key] for key in ("part", "start", "end", "seen")}
    ask("decide", place | {"layer": "expressions", "verdict": verdict, "values": {}})


def _prepare(passages: Path, corpus: Path, words: int) -> dict[str, str]:
    """Write and index the corpus, and give it a study's worth of decisions."""
    srsly.write_jsonl(corpus, _posts(passages, words))
    costs: dict[str, str] = {}
    with _serving(corpus, costs):
        pass
    with _serving(corpus, costs) as ask:
        for _ in range(200):
            drawn = ask("next")
            ask("check", {"passage": drawn["passage"], "seen": drawn["page"]["seen"]})
        for line in ask("lines", family="War", limit="1000")["lines"]:
            _decide(ask, line, "rejected")
    page = corpus.with_name("report.html")
    cost = _cost(_start("report", corpus, "-o", page))
    return costs | {"`report`": f"{cost}; a page of {page.stat().st_size / 1e6:.1f} MB"}


def _seconds(function: Callable[..., Any], *arguments: Any, **query: str) -> float:
    started = time.perf_counter()
    function(*arguments, **query)
    return time.perf_counter() - started


def _spread(seconds: list[float]) -> str:
    return (
        f"median {1000 * statistics.median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms"
    )


def main(passages: Path, words: int = 5_000_000, folder: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = (folder or Path(scratch)) / "posts.jsonl"
        if not (kept := corpus.with_name("costs.json")).exists():
            corpus.parent.mkdir(parents=True, exist_ok=True)
            srsly.write_json(kept, _prepare(passages, corpus, words))
        costs: Any = srsly.read_json(kept)
        started = time.perf_counter()
        with _serving(corpus, costs) as ask:
            ask("")
            ask("screen/overview")
            opening, decisions, searches, figures = time.perf_counter() - started, [], [], []
            # Each search and each screen follows a decision, so that nothing is ready beforehand.
            lines = iter(ask("lines", status="open", family="Journey")["lines"])
            for query in _QUERIES * 3:
                decisions.append(_seconds(_decide, ask, next(lines), "accepted"))
                searches.append(_seconds(ask, "lines", **query))
            for name in ("overview", "by-1", "by-2", "words", "accuracy"):
                decisions.append(_seconds(_decide, ask, next(lines), "accepted"))
                figures.append(_seconds(ask, f"screen/{name}"))
    rows = {"Opening `review`, to the overview's figures": f"{opening:.1f} s"}
    rows[f"A filter, search or sort ({len(searches)} of them)"] = _spread(searches)
    rows[f"A decision, saved ({len(decisions)})"] = _spread(decisions)
    rows[f"A screen of figures after a decision ({len(figures)})"] = _spread(figures)
    update_figures({"long-reports": [[f"On {words:,} words", "Takes"], *(rows | costs).items()]})
