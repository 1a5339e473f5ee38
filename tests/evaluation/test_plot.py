from scripts.plot import main, read_points

PAGE = """# Results

| Model | All-POS | Words/s |
|---|---|---|
| **Ours** | 72.8 (71.6 to 74.0) | 26,400 |
| `theirs` | about 74 | |
| Unscored | | 5 |

| Model | All-POS | Words/s |
|---|---|---|
| Later | 1 | 1 |
"""


def test_plots_the_first_table(tmp_path):
    assert list(read_points(PAGE)) == [("Ours", 72.8, 26400), ("theirs", 74, None)]
    (tmp_path / "page.md").write_text(PAGE)
    main(tmp_path / "page.md", tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
