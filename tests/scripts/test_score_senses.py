import pytest

from scripts import score_senses as senses
from spacy_metaphor.errors import InputError

pytestmark = pytest.mark.usefixtures("tiny_wordnets")


def sentence(name, context):
    words = "".join(f'<wf lemma="{word}" pos="X">{word}</wf>' for word in context.split())
    target = f'<instance id="{name}.t0" lemma="attack" pos="VERB">attacked</instance>'
    return f"<text><sentence>{target}{words}</sentence></text>"


def test_contextual_scores_leave_out_the_development_set(tmp_path):
    data, keys = tmp_path / "data.xml", tmp_path / "keys.txt"
    cases = [
        ("semeval2007.s0", "the enemy", "90000022"),
        ("other.s0", "the policy in a speech", "90000022"),
        ("other.s1", "the enemy with weapons", "90000021"),
    ]
    data.write_text(f"<corpus>{''.join(sentence(name, text) for name, text, _ in cases)}</corpus>")
    keys.write_text("".join(f"{name}.t0 attack%{key}\n" for name, _, key in cases))
    results = senses.score_contextual(data, keys)
    assert [results["test"][k] for k in ("count", "glosses", "lesk", "first")] == [2, 100, 100, 50]
    assert results["semeval2007"]["lesk"] == 0
    keys.write_text("other.s0.t0 attack%90000022\nother.s1.t0 attack%1\n")
    with pytest.raises(InputError, match="line 2"):
        senses.score_contextual(data, keys)


def test_literal_scores_count_words_with_senses_of_both_kinds(tmp_path):
    rows = ["word sense metaphor pos", "roots 90000004-n 1 noun", "roots 90000005-n 0 noun"]
    (tmp_path / "mml.tsv").write_text(
        "\n".join([*rows, "plans 90000008-n 0 noun"]).replace(" ", "\t")
    )
    results = senses.score_literal(tmp_path / "mml.tsv")
    assert [results[k] for k in ("count", "ranker", "first", "chance")] == [1, 100, 0, 50]
