"""A pytest plugin with tiny English and Spanish wordnets, written for these tests.

The ids of the top concepts are WordNet's. The others, and all definitions, are made up.
"""

from collections import defaultdict
from xml.sax.saxutils import escape

import pytest

from spacy_metaphor.senses.install import install_wordnet
from spacy_metaphor.senses.storage import HOME_VARIABLE

# id | hypernym | lexfile | English words:counts | definition | Spanish words | definition
# A word's senses are in the order of these lines.
SYNSETS = """
00001740-n||noun.Tops|entity|anything that exists|entidad|
00001930-n|00001740-n|noun.Tops|physical entity|a thing made of matter||
00002137-n|00001740-n|noun.Tops|abstraction|an idea that cannot be touched||
90000001-n|00002137-n|noun.act|conflict|an open clash between two sides|conflicto|
90000002-n|90000001-n|noun.act|battle:9,fight:5|armed combat between soldiers in a war|batalla,lucha,guerra|combate armado entre soldados
90000003-n|00002137-n|noun.act|battle:6,fight:4|a long effort to overcome an illness or a problem|batalla,lucha|esfuerzo largo contra una enfermedad
90000004-n|00002137-n|noun.cognition|root:6|the cause or origin of a problem|raíz|causa de un problema
90000005-n|00001930-n|noun.plant|root:5|the part of a tree or plant that grows in the soil|raíz|
90000006-n|00002137-n|noun.group|bank:6|a company that keeps money and makes loans|banco|empresa que guarda dinero
90000007-n|00001930-n|noun.object|bank:5|the sloping land beside the water of a river|orilla|
90000008-n|00002137-n|noun.cognition|plan:9|a set of steps worked out in advance|plan|
90000009-n|00001930-n|noun.person|minister:3|the head of a government department|ministro|
90000010-n|00002137-n|noun.possession|price:9|the money asked for a thing|precio|dinero que cuesta algo
90000011-n|00002137-n|noun.state|cancer:4|a disease in which cells grow out of control|cáncer|enfermedad de las células
90000012-n|00001930-n|noun.artifact|road:8,path:4|a strip of ground for walking or driving|camino|franja de tierra para andar
90000013-n|00002137-n|noun.act|road:2,path:5|a course of action in life|camino|
90000014-n|00001930-n|noun.animal|bench shark|a flat fish of the sea floor|banco|
90000015-n|00001930-n|noun.object|Cancer|a group of stars shaped like a crab|cáncer|
90000016-n|00002137-n|noun.cognition|ergot:9,taint|a bad influence||
90000017-n|00001930-n|noun.plant|ergot:1|a fungus on a plant||
90000020-v||verb.competition|fight:9|take part in armed combat|luchar,combatir|tomar parte en un combate
90000021-v|90000020-v|verb.competition|attack:9|strike an enemy with weapons or fists|atacar|golpear al enemigo con armas
90000022-v||verb.communication|attack:7|criticize a plan, policy or opinion in speech or writing|atacar|
90000023-v||verb.social|fight:6|try hard to overcome an illness or a problem|luchar|esforzarse contra una enfermedad
90000024-v||verb.motion|move:9|go from one place to another|mover|
90000025-v|90000024-v|verb.motion|soar:3|fly high in the air on wings|volar|ir por el aire
90000026-v||verb.change|soar:3|increase fast, as prices or costs do|dispararse|
90000027-v||verb.contact|break:9|split into pieces by a blow|romper|
90000028-v||verb.change|break down:4|stop working|averiarse|
90000029-v|90000024-v|verb.motion|sink:5|go down under water|hundir|ir al fondo del agua
90000030-s||adj.all|bright:7|giving much light|brillante|que da mucha luz
90000031-s||adj.all|bright:4|clever and quick to learn|brillante|
"""  # noqa: E501


def lmf(lang, lexicon_id=None):
    """The WN-LMF text of one of the two wordnets."""
    name = lexicon_id or f"omw-{lang}"
    entries, synsets = defaultdict(list), []
    for line in SYNSETS.strip().splitlines():
        key, parent, lexfile, *texts = line.split("|")
        words, definition = texts[:2] if lang == "en" else texts[2:]
        if lang != "en":
            key, parent, lexfile = key.replace("-s", "-a"), "", ""
        for word, _, count in (word.partition(":") for word in words.split(",") if word):
            entries[word, key[-1].replace("s", "a")].append(
                f'<Sense id="{name}-{word.replace(" ", "_")}-{key}" synset="{name}-{key}" '
                + f'dc:identifier="{word}%{key[:8]}">'
                + (f"<Count>{count}</Count>" if count else "")
                + "</Sense>"
            )
        synsets.append(
            f'<Synset id="{name}-{key}" ili="" partOfSpeech="{key[-1]}" lexfile="{lexfile}">'
            + (f"<Definition>{escape(definition)}</Definition>" if definition else "")
            + (f'<SynsetRelation target="{name}-{parent}" relType="hypernym"/>' if parent else "")
            + "</Synset>"
        )
    return "\n".join(
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">',
            '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">',
            f'<Lexicon id="{name}" label="Tiny" language="{lang}" email="" license="" version="1">',
            *(
                f'<LexicalEntry id="{name}-{number}">'
                f'<Lemma writtenForm="{word}" partOfSpeech="{pos}"/>'
                f"{''.join(senses)}</LexicalEntry>"
                for number, ((word, pos), senses) in enumerate(entries.items())
            ),
            *synsets,
            "</Lexicon></LexicalResource>",
        ]
    )


@pytest.fixture(scope="session")
def wordnet_files(tmp_path_factory):
    """`{"en": path, "es": path}`: the two wordnets as WN-LMF files."""
    folder = tmp_path_factory.mktemp("lmf")
    for lang in ("en", "es"):
        (folder / f"{lang}.xml").write_text(lmf(lang), encoding="utf8")
    return {lang: folder / f"{lang}.xml" for lang in ("en", "es")}


@pytest.fixture(scope="session")
def tiny_wordnets_home(tmp_path_factory, wordnet_files):
    """A data folder with both wordnets, for fixtures that outlive one test."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(HOME_VARIABLE, str(home))
        install_wordnet("es", list(wordnet_files.values()))
    return home


@pytest.fixture
def tiny_wordnets(tiny_wordnets_home, monkeypatch):
    """Makes the tiny wordnets the installed ones, in child processes too. Gives their folder."""
    monkeypatch.setenv(HOME_VARIABLE, str(tiny_wordnets_home))
    return tiny_wordnets_home


@pytest.fixture
def no_wordnets(tmp_path_factory, monkeypatch):
    """An empty data folder, as before `setup`."""
    monkeypatch.setenv(HOME_VARIABLE, str(home := tmp_path_factory.mktemp("user") / "empty-home"))
    return home
