import json
from pathlib import Path

import pytest

from spacy_metaphor.io.language import wrong_language

ENGLISH, SPANISH = "Prices soared, and the café sank.", "La vida es una batalla."


@pytest.mark.parametrize(
    "name, text",
    [
        ("German", "Ich habe große Angst vor der Operation."),
        ("French", "Le traitement de la maladie a commencé en mars."),
        ("Italian", "La vita è una battaglia."),
        ("Portuguese", "Estou cansada de lutar contra esta doença todos os dias."),
        ("Catalan", "No sé què he de fer amb la meva mare."),
        ("Chinese", "我很害怕"),
        (
            "German",
            '<div class="the post">Die Preise\x07 sind gestiegen.</div> www.a.org/of/it',
        ),
    ],
)
@pytest.mark.parametrize("lang", ["en", "es"])
def test_another_language_is_named(name, text, lang):
    assert wrong_language(text, lang).startswith(f"the text looks {name}, but")


@pytest.mark.parametrize(
    "lang, text",
    [
        ("en", "Los Angeles, Las Vegas, El Paso"),
        ("en", "la la la la"),
        ("en", "See https://example.org/el-mar-de-la-paz"),
        ("en", "She said que sera sera to the rest of us, and it was fine"),
        ("en", "Tamoxifen, letrozole, anastrozole"),
        ("en", "🙏 \ufffe"),
        ("es", "LUCHAMOS CONTRA EL MAL"),
        ("es", "Vi The Lord of the Rings con mi tía y los niños"),
        ("es", "ola a todas, q tal va esa kimio? yo fatal xq no duermo"),
    ],
)
def test_names_quotations_and_informal_spelling_pass(lang, text):
    assert wrong_language(text, lang) is None


def test_the_other_language_is_not_silently_tagged(tag, records, make_model):
    result = tag("--text", SPANISH)
    assert (result.code, result.out) == (1, "") and "Spanish" in result.err
    assert "use --lang es" in result.err
    assert len(records("--text", SPANISH, "--any-language")) == 1
    model = make_model(Path("es"), "es")
    (record,) = records("--text", SPANISH, "--text", ENGLISH, "--model", model, code=3)
    assert (record["lang"], record["text"]) == ("es", SPANISH)


@pytest.mark.parametrize(
    "spanish, english, lang", [(1, 0, "es"), (60, 3, "es"), (30, 30, "en"), (0, 1, "en")]
)
def test_a_corpus_gets_the_model_of_its_language(cli, tmp_path, spanish, english, lang):
    lines = ["El ministro atacó la propuesta."] * spanish + [ENGLISH] * english
    (path := tmp_path / "posts.txt").write_text("\n".join(lines), "utf-8")
    found = [json.loads(line) for line in cli("tag", path, "--lines", "--jsonl").out.splitlines()]
    assert [record["lang"] for record in found] == [lang] * {"es": spanish, "en": english}[lang]
