"""Chooses the texts and lines that the offline page holds. The figures use no sample."""

import base64
import gzip
import io
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..decisions.judging import NEAR
from .findings import Findings
from .lines import CONTENT, EXPRESSION

#: The page holds every text if they fit both limits. Otherwise it holds a sample.
MAX_LINES, MAX_WORDS = 120_000, 1_200_000
#: Past this many characters, the data is compressed.
_PLAIN_CHARS = 1_000_000


def _chosen(findings: Findings, needed: Iterable[int]) -> np.ndarray:
    """Parts at random; then, so that a search finds it, the first use of each word they missed."""
    corpus, rows = findings.corpus, findings.corpus.rows
    shown = rows["status"] != corpus.codes.vocabularies["status"].get(NEAR, -1)
    lines = np.bincount(rows["part"][shown], minlength=len(corpus.part_documents))
    cost = np.maximum(lines / MAX_LINES, np.diff(corpus.part_words) / MAX_WORDS)
    if cost.sum() <= 1:
        return np.arange(len(cost))
    order = np.random.default_rng(0).permutation(len(cost))
    chosen = [np.fromiter(needed, int), order[np.cumsum(cost[order]) <= 0.75]]
    for unit in (EXPRESSION, CONTENT):
        lemmas, parts = (findings.counted(unit)[key] for key in ("lemma", "part"))
        missed = ~np.isin(lemmas, lemmas[np.isin(parts, np.concatenate(chosen))])
        chosen.append(parts[missed][np.unique(lemmas[missed], return_index=True)[1]])
    order = np.array(list(dict.fromkeys(np.concatenate(chosen).tolist())), int)
    return np.sort(order[np.cumsum(cost[order]) <= max(1, cost[order[:1]].sum())])


def page_data(findings: Findings, needed: Iterable[int]) -> dict[str, Any]:
    """What the page's script reads. `needed` are the parts that its figures link to."""
    corpus, numbers = findings.corpus, _chosen(findings, needed)
    packed, lines = io.BytesIO(), 0
    with gzip.GzipFile(None, "wb", 4, packed, mtime=0) as file:
        for n, number in enumerate(numbers.tolist()):
            page = corpus.page(number)
            page["lines"] = [line for line in page["lines"] if line["status"] != NEAR]
            lines += len(page["lines"])
            text = json.dumps(page, separators=(",", ":")).replace("<", "\\u003c")
            file.write(f"{',' if n else '['}{text}".encode())
        file.write(b"]")
        is_small = file.tell() < _PLAIN_CHARS
    data = (gzip.decompress if is_small else base64.b64encode)(packed.getvalue()).decode()
    texts = len(np.unique(corpus.part_documents[numbers]))
    sampled = len(numbers) < len(corpus.part_documents)
    return {"data": data, "sample": {"texts": texts, "lines": lines} if sampled else None}
