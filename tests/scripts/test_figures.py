import pytest
import srsly

from scripts.figures import ROOT, fill, pages, plot, read_figures

TABLE = [
    ["Model", "All-POS", "Words/s"],
    ["**Ours**", [72.8, 71.6, 74.0], 26400],
    ["`theirs`", 74, None],
    ["Unscored", None, 5],
]


def test_the_manual_is_current():
    """If not, run `python -m scripts figures`."""
    figures = read_figures()
    texts = {page.name: page.read_text("utf-8") for page in pages()}
    assert [name for name, text in texts.items() if fill(text, figures) != text] == []
    assert [name for name in figures if f"figures: {name} " not in "".join(texts.values())] == []
    image = (ROOT / "docs/images/results.png").read_bytes()
    assert srsly.json_dumps(figures["english"]).encode() in image


def test_only_the_marked_table_is_replaced():
    page = fill("<!-- figures: a -->\n| Old |\n|---|\n\n| Kept |\n", {"a": TABLE[:3]})
    assert page.splitlines()[1:] == [
        "| Model | All-POS | Words/s |",
        "|---|---|---|",
        "| **Ours** | 72.8 (71.6 to 74.0) | 26,400 |",
        "| `theirs` | 74 |  |",
        "",
        "| Kept |",
    ]
    with pytest.raises(ValueError, match="does not fit"):
        fill(page, {"a": [*TABLE, ["An unquoted", "comma", 1, 2]]})


def test_a_timed_model_is_a_point_and_another_a_line():
    (axes,) = plot(TABLE).axes
    assert [line.get_xydata().tolist() for line in axes.lines] == [
        [[26400, 72.8]],
        [[0, 74], [1, 74]],
    ]
    assert [text.get_text() for text in axes.texts] == ["Ours", "theirs"]
