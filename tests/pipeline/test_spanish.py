import unicodedata

import pytest
import spacy


@pytest.fixture(scope="module")
def spanish():
    nlp = spacy.blank("es")
    nlp.add_pipe("metaphor")
    return nlp


def marked(doc):
    return [token.text for token in doc if token._.is_metaphor]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("La inflación se disparó y el ministro atacó la propuesta.", ["disparó", "atacó"]),
        ("Ya empiezo a ver la luz al final del túnel.", ["luz", "túnel"]),
        ("mucho animo, ya veras la luz al final del tunel", ["luz", "tunel"]),
        ("YA EMPIEZO A VER LA LUZ AL FINAL DEL TÚNEL!!! 💪💪🙏🏽", ["LUZ", "TÚNEL"]),
        ("no se como afrontarlo, me estoy hundiendo 😢", ["afrontarlo", "hundiendo"]),
        ("El camino al hospital está cortado y no hay luz en el túnel.", []),
        ("Gracias 癌 привет", []),
    ],
)
def test_press_and_forum_writing(spanish, text, words):
    assert marked(spanish(text)) == words


def test_decomposed_accents_score_the_same(spanish):
    text = "La inflación se disparó ayer."
    first, second = (spanish(unicodedata.normalize(form, text)) for form in ("NFC", "NFD"))
    assert [t._.metaphor_score for t in first] == [t._.metaphor_score for t in second]


def test_leaves_a_trained_pipeline_as_it_was(spanish):
    nlp, text = spacy.load("es_core_news_md"), "María ganó la batalla al cáncer en Madrid."
    before = nlp(text).to_json()
    nlp.add_pipe("metaphor")
    after = nlp(text)
    assert marked(after) == marked(spanish(text)) != []
    assert {key: after.to_json()[key] for key in before} == before
