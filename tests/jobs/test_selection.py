import pytest

from spacy_metaphor import MetaphorError
from spacy_metaphor.jobs.selection import Selection
from tests.marked import marked


def keep_near(record, words):
    return next(Selection(near=words).apply([record], look_up=False))


@pytest.mark.parametrize(
    "text, words, kept",
    [
        ("I [fight] CANCER. Prices [soar].", ["cancer"], ["fight"]),
        (
            "Tumours [invade]! A [long] day? Chemotherapy [hits].",
            "tumour, chemo*",
            ["invade", "hits"],
        ),
        ("The cancerous [growth]", ["cancer"], []),
        ("Cancer, says Dr. Roe, [grew] 1.5 cm.", ["cancer"], ["grew"]),
        ('"It is cancer." [Dark] days', ["cancer"], []),
        ("Cancer\r\n\r\n[Dark] days\nof cancer", ["days"], ["Dark"]),
        ("Cancer\r\n\r\n[Dark] days", ["cancer"], []),
        ("<b>Can-\ncer</b> [grew]. <a title=cancer>It</a> [sank].", ["cancer"], ["grew"]),
        ("The [road] to (a+b)", ["(a+b)"], ["road"]),
    ],
)
def test_only_the_topics_sentences_are_kept(text, words, kept):
    record = marked(text)
    near = keep_near(record, words)
    assert [metaphor["text"] for metaphor in near["metaphors"]] == kept
    assert near["words"] == marked(text)["words"]


def test_spanish_topics_ignore_accents():
    record = marked("[Lucho] con los canceres. El [camino] sigue.", lang="es")
    assert [m["text"] for m in keep_near(record, ["cáncer"])["metaphors"]] == ["Lucho"]


@pytest.mark.parametrize("words", [[""], " , ", "*"])
def test_a_topic_needs_a_word(words):
    with pytest.raises(MetaphorError, match="--near"):
        keep_near(marked("A [road]."), words)
