"""VUAMC as the 2018 and 2020 shared tasks gave it out: a corpus CSV and two target lists."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import schema
from ..errors import InputError
from ..tables import read_records, read_rows
from .gold import make_gold
from .vuamc import is_annotated, sentence_meta

_Targets = dict[tuple[str, str], dict[int, tuple[str, Path, int]]]


def _lists_beside(path: Path) -> tuple[Path | None, Path | None]:
    """The published target lists, if the corpus has its published name and they lie beside it."""
    suffix = {"vuamc_corpus_train": "", "vuamc_corpus_test": "_test"}.get(path.stem.lower())
    found = (path.with_name(f"{kind}_tokens{suffix}.csv") for kind in ("all_pos", "verb"))
    all_pos, verbs = (file if suffix is not None and file.exists() else None for file in found)
    return all_pos, verbs


def _read_targets(path: Path, kind: str, targets: _Targets) -> None:
    for line, row in read_rows(path):
        parts = row[0].strip().rsplit("_", 2)
        if len(parts) != 3 or not parts[2].isdecimal():
            cause = f"{row[0]!r} is not a target id such as a1e-fragment01_1_4"
            raise InputError(path, f"line {line}", cause)
        targets.setdefault((parts[0], parts[1]), {})[int(parts[2]) - 1] = (kind, path, line)


def read_shared_task(
    path: Path, vocab: Vocab, all_pos: Path | None = None, verbs: Path | None = None
) -> Iterator[Doc]:
    """One Doc per sentence. `token._.metaphor_target` marks the words of the target lists."""
    if all_pos is None and verbs is None:
        all_pos, verbs = _lists_beside(path)
    targets: _Targets = {}
    for kind, target_list in (("content", all_pos), ("verb", verbs)):
        if target_list is not None:
            _read_targets(target_list, kind, targets)

    for line, row in read_records(path, ["txt_id", "sentence_id", "sentence_txt"]):
        fragment, sentence = row["txt_id"].strip(), row["sentence_id"].strip()
        if not fragment or not sentence:
            raise InputError(path, f"line {line}", "txt_id or sentence_id is empty")
        marked = row["sentence_txt"].split()
        # A unit of several words repeats the mark inside (M_upM_to); only the first is gold.
        words = [word.replace("M_", "") or word for word in marked]
        annotated = is_annotated(fragment, sentence)
        labels = [word.startswith("M_") if annotated else None for word in marked]
        doc = make_gold(vocab, words, labels, sentence_meta("vuamc", fragment, sentence))
        kinds: list[str | None] = [None] * len(words)
        for i, (kind, source, source_line) in targets.pop((fragment, sentence), {}).items():
            if not 0 <= i < len(words):
                cause = f"word {i + 1} is outside a sentence of {len(words)} words"
                raise InputError(source, f"line {source_line}", cause)
            kinds[i] = kind
        if any(kinds):
            schema.set_column(doc, schema.TARGET, kinds)
        yield doc

    for (fragment, sentence), unmatched in targets.items():
        _, source, line = next(iter(unmatched.values()))
        raise InputError(source, f"line {line}", f"{path} has no sentence {sentence} in {fragment}")
