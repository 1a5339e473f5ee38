import pytest

from spacy_metaphor.lang.forms import lemma


@pytest.mark.parametrize(
    "lang, expected, words",
    [
        ("en", "fight", "fight Fights FOUGHT"),
        ("en", "grow", "grows growing grew"),
        ("en", "greed", "greed"),
        ("es", "raíz", "raíz raíces raices rai\u0301ces"),
        ("es", "luchar", "luchó luchando luchabamos"),
        ("es", "flor", "flores"),
        ("zz", "battles", "Battles"),
    ],
)
def test_forms_share_a_lemma(lang, expected, words):
    assert {lemma(word, lang) for word in words.split()} == {expected}
