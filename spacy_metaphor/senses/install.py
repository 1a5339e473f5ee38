"""Compiles WN-LMF wordnets, which `wn` downloads and parses, into the user's data folder."""

import hashlib
import tarfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, MetaphorError, require_extra
from .storage import save_arrays
from .vectors import load_glosses
from .wordnet import (
    CHILD,
    ENGLISH,
    PARENT,
    RELATIVE,
    check_language,
    headword,
    load_wordnet,
    synset_ids,
    wordnet_languages,
    wordnet_path,
    wordnet_settings,
)

_PARENTS = ("hypernym", "instance_hypernym")
_CHILDREN = ("hyponym", "instance_hyponym")

Lexicon = Any
Fields = dict[str, Any]


def install_wordnet(lang: str, files: Sequence[Path] = ()) -> list[str]:
    """Install the wordnet of `lang` from `files`, or else by download. Returns what it installed.

    Another language builds on English, which is installed with it unless it is there already.
    """
    check_language(lang)
    require_extra("senses", "Installing a wordnet")
    lexicons = {code: found for path in files for code, found in _read_lexicons(path)}
    english = _installed_english() if lang != ENGLISH and ENGLISH not in lexicons else None
    needed = [lang] if english else list(dict.fromkeys([ENGLISH, lang]))
    for code in needed:
        if code not in lexicons and files:
            raise MetaphorError(
                f"The wordnet {_lexicon_id(code)} is needed too: add its file with --wordnet."
            )
        if code not in lexicons:
            lexicons.update(_read_lexicons(_download(code)))
    compiled = {}
    if english is None:
        compiled[ENGLISH] = english = _compile_english(lexicons.pop(ENGLISH))
    if lang != ENGLISH:
        compiled[lang] = english | _compile_words(lexicons[lang], lang, english["ids"])
    for code, fields in compiled.items():
        save_arrays(wordnet_path(code), fields)
    load_glosses(load_wordnet(lang))
    return list(compiled)


def _lexicon_id(lang: str) -> str:
    return wordnet_settings(lang)["lexicon"].partition(":")[0]


def _installed_english() -> Fields | None:
    try:
        return load_wordnet(ENGLISH).fields
    except MetaphorError:
        return None


def _download(lang: str) -> Path:
    import httpx
    import wn

    name = wordnet_settings(lang)["lexicon"]
    try:
        return wn.download(name, add=False)
    except (wn.Error, httpx.HTTPError) as error:
        raise MetaphorError(
            f"Could not download the wordnet {name} ({error}). "
            "Without a connection, pass its WN-LMF file with --wordnet."
        ) from None


def _read_lexicons(path: Path) -> Iterator[tuple[str, Lexicon]]:
    import wn.lmf
    import wn.project

    path.stat()
    try:
        lexicons = [
            lexicon
            for package in wn.project.iterpackages(path)
            for lexicon in wn.lmf.load(package.resource_file(), progress_handler=None)["lexicons"]
        ]
    # `wn` checks required attributes with bare assertions.
    except (wn.Error, AssertionError, KeyError, ValueError, EOFError, tarfile.TarError) as error:
        raise InputError(path, None, f"this is not a WN-LMF wordnet ({error!r})") from None
    known = {_lexicon_id(lang): lang for lang in wordnet_languages()}
    usable = [lexicon for lexicon in lexicons if lexicon["id"] in known]
    if not usable:
        names = ", ".join(lexicon["id"] for lexicon in lexicons) or "no lexicon"
        raise InputError(path, None, f"it holds {names}, but senses need {' or '.join(known)}")
    for lexicon in usable:
        synsets = lexicon.get("synsets", [])
        if not synsets or not lexicon.get("entries"):
            raise InputError(path, lexicon["id"], "the lexicon is empty")
        for synset in synsets:
            if not synset_ids(synset["id"]):
                raise InputError(path, f"synset {synset['id']}", "its id has no WordNet 3.0 offset")
        yield known[lexicon["id"]], lexicon


def _texts(elements: list[dict[str, Any]]) -> str:
    return "; ".join(" ".join(element["text"].split()) for element in elements)


def _identifier(element: dict[str, Any]) -> str:
    return (element.get("meta") or {}).get("identifier", "")


def _compile_words(lexicon: Lexicon, lang: str, ids: list[str]) -> Fields:
    """A language's entries and definitions. Synsets that English lacks are left out."""
    by_id = {synset_id: row for row, synset_id in enumerate(ids)}
    rows, definitions = {}, [""] * len(ids)
    for synset in lexicon["synsets"]:
        if (row := by_id.get(synset_ids(synset["id"])[0])) is not None:
            rows[synset["id"]] = row
            definitions[row] = _texts(synset.get("definitions", []))
    entries: dict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
    for entry in lexicon["entries"]:
        word = headword(entry["lemma"]["writtenForm"])
        for sense in entry.get("senses", []):
            if word and (row := rows.get(sense["synset"])) is not None:
                entries[f"{word} {ids[row][-1]}"].setdefault(row, sense)
    if not entries:
        raise MetaphorError(f"No word of {lexicon['id']} belongs to a synset of WordNet 3.0.")
    # "Bank" and "bank" are separate entries in WN-LMF, and `n` orders their senses together.
    senses = [
        pair
        for found in entries.values()
        for pair in sorted(found.items(), key=lambda item: int(item[1].get("n", 0)))
    ]
    counts = [sum(count["value"] for count in sense.get("counts", [])) for _, sense in senses]
    return {
        f"{lang}_definitions": definitions,
        f"{lang}_entries": list(entries),
        f"{lang}_starts": np.cumsum([0, *map(len, entries.values())], dtype="int32"),
        f"{lang}_synsets": np.array([row for row, _ in senses], "int32"),
        f"{lang}_counts": np.array(counts, "int32"),
        # A sense key is the headword, "%" and this.
        f"{lang}_keys": [_identifier(sense).partition("%")[2] for _, sense in senses],
    }


def _compile_links(lexicon: Lexicon) -> np.ndarray:
    rows = {synset["id"]: row for row, synset in enumerate(lexicon["synsets"])}
    senses = [sense for entry in lexicon["entries"] for sense in entry.get("senses", [])]
    rows |= {sense["id"]: rows[sense["synset"]] for sense in senses if sense["synset"] in rows}
    kinds = dict.fromkeys(_PARENTS, PARENT) | dict.fromkeys(_CHILDREN, CHILD)
    links = dict.fromkeys(
        (rows[source["id"]], rows[relation["target"]], kinds.get(relation["relType"], RELATIVE))
        for source in [*lexicon["synsets"], *senses]
        for relation in source.get("relations", [])
        if source["id"] in rows and relation["target"] in rows
    )
    return np.array(list(links), "int32").reshape(-1, 3)


def _compile_english(lexicon: Lexicon) -> Fields:
    synsets = lexicon["synsets"]
    ids = [synset_ids(synset["id"])[0] for synset in synsets]
    links = _compile_links(lexicon)
    hypernyms = np.full(len(ids), -1, "int32")
    for synset, parent, _ in links[links[:, 2] == PARENT][::-1].tolist():
        hypernyms[synset] = parent
    fields = {
        "ids": ids,
        "names": [_identifier(synset) for synset in synsets],
        "lexfiles": [synset.get("lexfile", "") for synset in synsets],
        "examples": [_texts(synset.get("examples", [])) for synset in synsets],
        "hypernyms": hypernyms,
        "links": links,
        **_compile_words(lexicon, ENGLISH, ids),
    }
    digest = hashlib.sha256()
    for value in fields.values():
        digest.update("\n".join(value).encode() if isinstance(value, list) else value.tobytes())
    common = {
        sense["synset"]
        for entry in lexicon["entries"]
        if not entry["lemma"]["writtenForm"][:1].isupper()
        for sense in entry.get("senses", [])
    }
    # A proper name is a synset whose English words are all capitalised.
    proper = np.array([synset["id"] not in common for synset in synsets])
    return fields | {"proper": proper, "fingerprint": [digest.hexdigest()]}
