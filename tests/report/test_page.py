"""What the offline page and the server's have in common, as Chromium shows it."""

from urllib.parse import urlencode

import pytest
from lxml import etree
from openpyxl import load_workbook
from PIL import Image

from spacy_metaphor.report import index, offline
from spacy_metaphor.tables import read_rows
from tests.marked import expressed, marked

MARKUP = "</script><script>window.hit=1</script><!--<img src=x onerror='window.hit=1'>\"&amp;{{1}}"
ALL = ["fight", "lost her battle", "battles", "a long road", "like a thief", "road"]


def test_the_report_leads_with_expressions_and_fits_the_screen(either, posts):
    tab = either(posts, ["year", "role"])
    assert tab.texts("#pairs svg text")[0] == "Illness as War2"
    assert tab.texts("#vivid mark") == ["like a thief", "a long road", "lost her battle"]
    assert tab.texts("#grid tbody tr:first-child > *") == ["War", "2", "", "", "1"]
    assert tab.click("#grid td a").found == ["fight", "lost her battle"]
    for name in tab.texts("nav a"):
        tab.click(f"nav a:text-is('{name}')")
        tab.evaluate("$$('details').forEach((node) => { node.open = true; })")
        assert tab.fits and tab.texts("nav [aria-current]") == [name]
    assert tab.evaluate("$('nav').scrollWidth <= $('nav').clientWidth")


def test_filtering_sorting_and_going_back(either, posts):
    tab = either(posts, ["year", "role"]).go("lines")
    assert tab.found == ALL
    assert tab.choose(context="war").found == ["lost her battle", "battles"]
    assert tab.choose(context="", word="battle").found == ["lost her battle", "battles"]
    assert tab.choose(word="", vividness="2,3", g2="carer").found == ["a long road", "like a thief"]
    assert tab.choose(kind="simile").found == ["like a thief"]
    assert tab.click("#lines a").texts("#texts-screen .chosen") == ["like a thief"]
    tab.go_back()
    assert (
        tab.settle().found == ["like a thief"] and tab.input_value("#filters [name=g2]") == "carer"
    )
    assert tab.choose(kind="", vividness="", unit="content").found == ["road", "thief", "road"]
    assert tab.click("#clear").found == ALL
    values = tab.evaluate("[...new FormData($('#filters')).values()].filter(Boolean)")
    assert values == ["expression"]

    orders = {"text": [3, 2, 0, 4, 1, 5], "left": [4, 3, 5, 1, 2, 0], "right": [4, 3, 2, 5, 0, 1]}
    for key, order in orders.items():
        assert tab.click(f"#lines [name={key}]").found == [ALL[n] for n in order]
    tab.click("#lines [name=vividness]").click("#lines [name=vividness]")
    assert tab.found[:3] == ["like a thief", "a long road", "lost her battle"]

    tab.click("#clear").evaluate("getSelection().selectAllChildren($('#lines tbody'))")
    tab.keyboard.press("Control+c")
    copied = tab.evaluate("navigator.clipboard.readText()")
    assert "After the war she lost her battle on the ward" in copied


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("layered", [False, True])
def test_every_figure_leads_to_exactly_its_lines(show, serve, visit, posts, live, layered):
    words = "We [fought:War] [in] May, and [fight] a [Fight:War] [in:Space] it."
    records = posts * 2 if layered else [marked(words, date=f"202{n}", role="a") for n in range(3)]
    tab = (
        visit(serve(records, ["year", "role"]).address) if live else show(records, ["year", "role"])
    )
    figures = {}
    for name in ("overview", "by-1", "by-2", "words"):
        pairs = "$$('[data-lines]').map((a) => [a.getAttribute('href'), +a.dataset.lines])"
        figures |= tab.go(name).evaluate(pairs)
    count = """async (address) => {
        const query = Object.fromEntries(new URLSearchParams(address.slice(7)));
        return (await source.lines(query, 0)).total;
    }"""
    totals = tab.evaluate(f"(all) => Promise.all(all.map({count}))", list(figures))
    assert totals == list(figures.values()) and len(figures) > 20
    lemma = "#words a >> nth=0"
    promised = tab.go("words" if layered else "overview").text_content(lemma)
    assert tab.click(lemma).text_content("#count") == f"{promised} lines"
    assert len(tab.found) == int(promised) and tab.is_visible("#filters [name=lemma]")


def test_the_page_and_the_server_find_the_same_lines(show, serve, visit, posts):
    long = "uno dos " * 6 + "[la *Raíz:Life:Plants] del año, ¡ánimo! " + "tres " * 9 + "lejos"
    records = [*posts, expressed(long, "es", "es", role="")]
    tabs = show(records, ["role"]), visit(serve(records, ["role"]).address)
    queries = [{"word": word} for word in ("raiz", "bat*", "bat", "her lost", "thief")]
    queries += [{"context": words} for words in ("ANIMO", "ano", "año uno", "lejos", "war*")]
    queries += [{"sort": key} for key in ("left", "-left", "right", "-text", "family", "-part")]
    queries += [{"score": "0.7"}, {"score": "0.8"}, {"g1": "(blank)"}, {"head": "road"}]
    queries += [{"unit": "word", "family": "(unassigned)", "sort": "-right"}]
    ask = """(all) => Promise.all(all.map(
        async (query) => (await source.lines(query, 7)).lines.map((line) => line.text)))"""
    ours, theirs = (tab.evaluate(ask, queries) for tab in tabs)
    assert dict(zip(map(urlencode, queries), ours, strict=True)) == dict(
        zip(map(urlencode, queries), theirs, strict=True)
    )
    assert list(map(len, ours[:10])) == [1, 2, 0, 1, 1, 1, 0, 1, 0, 2]


def test_taking_lines_and_charts_away(either, posts, tmp_path):
    made = {"version": "9.9", "model": "mine", "checksum": "c0ffee", "settings": {"threshold": 0.4}}
    tab = either([post | {"provenance": made} for post in posts], ["year"])
    svg = etree.parse(tab.saved("#pairs [data-chart=svg]", tmp_path))
    words = "".join(svg.getroot().itertext())
    assert "Illness as War" in words and "c0ffee" in words
    picture = Image.open(tab.go("by-1").saved("#by-1-screen [data-chart=png]", tmp_path))
    assert picture.width == 2160 and len(picture.getcolors(1 << 16)) > 50

    tab.go("lines?family=Journey&sort=-part")
    sheet = load_workbook(tab.saved("[data-save=xlsx]", tmp_path)).active
    assert [cell.value for cell in sheet["B"]] == ["text", "road", "a long road"]
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1 My ", "s")
    header, first, _ = (row for _, row in read_rows(tab.saved("[data-save=csv]", tmp_path)))
    row = dict(zip(header, first, strict=True))
    assert (row["left"], row["topic"], row["role"], row["year"]) == (
        "'=1+1 My ",
        "Illness",
        "carer",
        "2023",
    )
    assert "9.9" in row["provenance"] and header == [cell.value for cell in sheet[1]]
    assert "spacy-metaphor 9.9, with the model mine" in tab.go("methods").text_content("#paragraph")


def test_users_text_stays_text(either):
    records = [expressed(f"{MARKUP} [x:a:b:3] " + "y" * 500, MARKUP, **{MARKUP: MARKUP})] * 2
    values = dict.fromkeys(["topic", "family", "kind", "paraphrase"], MARKUP)
    records[0]["expressions"][0] |= values | {"basic_sense": {"definition": MARKUP}}
    records[0]["metaphors"][0] |= {"lemma": MARKUP, "family": MARKUP}
    records[0] |= {"near": MARKUP, "provenance": {"model": MARKUP}}
    tab = either(records, [MARKUP], MARKUP)
    assert tab.click("#grid td a").found == ["x", "x"] and tab.title() == MARKUP
    assert tab.click("#lines a").text_content("#texts-screen .body") == records[0]["text"]
    assert MARKUP in tab.texts("#detail dd")
    for name in ("by-1", "words", "methods"):
        assert MARKUP in tab.go(name).text_content(f"#{name}-screen") and tab.fits
    assert tab.evaluate("[window.hit, document.images.length]") == [None, 0]


def test_a_tapped_word_stays_in_view_with_its_meanings(either):
    record = expressed("Some words before it. " * 40 + "A [storm:Emotion:Weather and earth] came.")
    senses = {"basic_sense": {"definition": "bad weather"}, "paraphrase": "upset"}
    record["expressions"][0] |= senses | {"contextual_sense": {"definition": "a strong feeling"}}
    tab = either([record]).go("texts")
    tab.eval_on_selector("#texts-screen mark", "mark => mark.scrollIntoView({block: 'end'})")
    tab.click("#texts-screen mark")
    assert {"bad weather", "a strong feeling", "upset"} <= set(tab.texts("#detail dd"))
    on_top = """(mark) => {
        const box = mark.getBoundingClientRect();
        return document.elementFromPoint(box.x + 5, box.bottom - 3) === mark;
    }"""
    assert tab.eval_on_selector("#texts-screen mark", on_top) and tab.is_visible("#detail")


def test_printing_gives_the_lines_and_whole_tables(show, size):
    text = " ".join(f"[w{n}:Topic {n % 21}:Family {n % 28}] and so on" for n in range(60))
    tab = show([expressed(text, str(n), ward=f"Ward {n}") for n in range(14)], ["ward"], size)
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    tab.emulate_media(media="print")
    tab.set_viewport_size({"width": 700, "height": 1000})
    assert tab.locator("#lines mark:visible").count() == 300
    assert tab.is_visible("#rest span") and tab.locator(".heat:visible").count() > 10
    assert tab.evaluate("$$('table').every((table) => table.getBoundingClientRect().right <= 700)")
    assert tab.evaluate("$$('#lines td').every((cell) => cell.scrollWidth <= cell.clientWidth)")
    tab.go("lines?topic=Topic 1").evaluate("dispatchEvent(new Event('beforeprint'))")
    assert tab.locator("#lines mark:visible").count() == 42 and not tab.is_visible("#grid")
    assert "Topic: Topic 1" in tab.inner_text("#asked")


def test_a_word_level_report_claims_only_what_was_tagged(show, size, tmp_path):
    records = [marked("Las [raíces:Plants] [florecieron] [en] mí, [agarrándome].", lang="es")]
    for word, lemma in zip(records[0]["metaphors"], ["raíce", "", "en", "agarrar yo"], strict=True):
        word |= {"lemma": lemma, "pos": "X"}
    tab = show(records, size=size)
    assert "all kinds" in tab.text_content("#overview-screen")
    assert tab.texts("#words th") == ["agarrar", "florecer", "raíz Plants"]
    assert "workbook" not in tab.text_content("main")
    records[0]["provenance"] = {"settings": {"words": "content"}}
    tab = show(records, size=size, workbook=tmp_path / "tables.xlsx")
    assert "all kinds" not in tab.text_content("main") and "unction word" not in tab.text_content(
        "main"
    )
    assert "workbook tables.xlsx" in tab.text_content("#notes")


def test_every_line_of_5000_posts_has_its_text(show, size):
    filler = "Some plain words stand here. " * 15
    tab = show((marked(f"{filler}Post {n} is a [road].", str(n)) for n in range(5000)), size=size)
    assert tab.go("lines?sort=-part").text_content("#count") == "5,000 lines"
    tab.click("#lines mark >> nth=7")
    assert tab.text_content("#texts-screen .body") == f"{filler}Post 4992 is a road."


def test_a_large_corpus_is_sampled_but_counted_whole(show, monkeypatch):
    monkeypatch.setattr(offline, "MAX_LINES", 100)
    texts = ["A [road] [in] town"] * 999 + ["One [rarity]"]
    tab = show(marked(text, str(n)) for n, text in enumerate(texts))
    assert "38 of the 1,000 texts" in tab.texts("#sampled")[0]
    assert tab.click("#words a").text_content("#count") == "37 lines in this page's sample, of 999"
    assert 8 < sum(int(id) < 500 for id in tab.texts("#lines a")) < 29
    assert tab.go("lines?word=rarity").click("#lines a").texts("#texts-screen .body") == [
        "One rarity"
    ]


def test_a_long_text_is_read_in_parts(show, monkeypatch):
    monkeypatch.setattr(index, "PART_CHARS", 500)
    record = marked("😀 This is one more [road] to take. " * 40, "book")
    tab, read = show([marked("", "empty"), record]).go("texts"), ""
    tab.fill("#choose [name=id]", "book")
    tab.keyboard.press("Enter")
    tab.wait_for_selector("#texts-screen .id:text-is('book, part 1 of 3')")
    for _ in range(3):
        read += tab.text_content("#texts-screen .body")
        assert set(tab.texts("#texts-screen mark")) == {"road"}
        tab.is_enabled("#next") and tab.click("#next")
    assert read == record["text"] and tab.is_disabled("#next")


@pytest.mark.parametrize("make", [marked, expressed])
def test_texts_without_metaphors(show, make):
    tab = show([make("", date=f"202{n}") for n in range(3)], ["year"])
    assert tab.go("lines?sort=left").text_content("#count") == "0 lines"
