"""The page as Chromium shows it."""

import shutil

import pytest

from spacy_metaphor.report import samples, write_report
from tests.marked import marked

PHONE, DESKTOP = {"width": 360, "height": 700}, {"width": 1200, "height": 800}
MARKUP = "</script><script>window.hit=1</script><!--<img src=x onerror='window.hit=1'>\"&amp;{{1}}"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. Any script error, or request for another file, fails the test."""
    page, path, faults = browser.new_page(), tmp_path / "informe ñ.html", []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))

    def run(records, by=(), size=DESKTOP, **options):
        write_report(records, path, by, **options)
        page.set_viewport_size(size)
        page.goto(path.as_uri())
        return page

    yield run
    page.close()
    assert not faults


@pytest.fixture
def posts():
    texts = [
        "😀 I [fought:War] it [in] May.",
        "A [battle:War] with cancer, and [battles:War] with forms.",
        "The [road:Journey] is [long].",
        "My [road:Journey] [through] the [pátria].",
    ]
    return [
        marked(text, f"p{n}", date=f"{2020 + n}-05-01", role="patient" if n < 2 else "carer")
        for n, text in enumerate(texts)
    ]


def found(page):
    return page.locator("#lines mark").all_text_contents()


def test_searching(show, posts):
    page = show(posts, ["year", "role"])
    assert found(page) == ["fought", "battle", "battles", "road", "long", "road", "pátria"]
    for query, words in [("Battle", 1), ("battle*", 2), ("batt", 2), ("patria", 1), ("in", 1)]:
        page.fill("#word", query)
        assert len(found(page)) == words
    page.click("#clear")
    page.fill("#context", "may")
    page.check("#function")
    assert found(page) == ["fought", "in"]
    page.click("#by-2 .heat a[data-family=Journey][data-group=carer]")
    assert found(page) == ["road", "road"]
    page.select_option("#group-1", label="2023")
    assert page.text_content("#count") == "1 line"


def test_reading_on_a_phone(show, posts):
    senses = {"basic_sense": {"definition": "use fists"}, "contextual_sense": {"definition": "try"}}
    posts[0]["metaphors"][0] |= {"lemma": "fight", **senses}
    page = show(posts, ["year", "role"], PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.text_content("#body") == posts[0]["text"]
    page.click("#body mark >> nth=0")
    details = page.locator("#detail dd").all_text_contents()
    assert details == ["fought (fight)", "0.75 out of 1", "War", "use fists", "try"]
    page.click("#lines li:has(mark:text-is('long')) a")
    assert (page.input_value("#text"), page.text_content(".chosen")) == ("p2", "long")
    page.click("#next")
    assert page.text_content("#body") == posts[3]["text"] and page.is_disabled("#next")


def test_users_text_stays_text(show):
    records = [marked(f"{MARKUP} [x] " + "y" * 500, MARKUP, **{MARKUP: MARKUP}) for _ in range(2)]
    for record in records:
        sense = {"definition": MARKUP}
        record["metaphors"][0] |= {"lemma": MARKUP, "family": MARKUP, "contextual_sense": sense}
        record["near"] = MARKUP
    page = show(records, [MARKUP], PHONE, title=MARKUP)
    page.click("#by-1 .heat a")
    page.click("#body mark")
    assert found(page) == ["x", "x"] and page.text_content("#body") == records[0]["text"]
    assert page.title() == MARKUP and page.text_content("#by-1 h2") == f"By {MARKUP}"
    assert page.text_content("#by-1 .rates tbody th").startswith(MARKUP)
    assert page.evaluate("[window.hit, document.scripts.length, document.images.length]") == [
        None,
        2,
        0,
    ]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_large_corpus_is_sampled_but_counted_whole(show, monkeypatch):
    for name, size in [("MAX_CONTENT_LINES", 40), ("MAX_FUNCTION_LINES", 5), ("TEXTS_SIZE", 3000)]:
        monkeypatch.setattr(samples, name, size)
    texts = ["A [road] [in] town"] * 999 + ["One [rarity]"]
    page = show(marked(text, str(n)) for n, text in enumerate(texts))
    note = " ".join(page.text_content("#lines-sampled").split())
    assert "sample of 46 of the 1,999 metaphors: 40 of 1,000 content words and 5 of 999" in note
    assert "sample of 10 of the 1,000 texts" in page.text_content("#texts-sampled")
    assert page.text_content("#words td b") == "999"
    page.click("#more")
    assert len(found(page)) == 41 and "rarity" in found(page)
    sources = [int(text.split()[0]) for text in page.locator("#lines small").all_text_contents()]
    assert 10 < sum(source < 500 for source in sources) < 30


def test_a_long_text_says_where_it_is_cut(show, monkeypatch):
    monkeypatch.setattr(samples, "MAX_TEXT_CHARS", 10)
    page = show([marked("A [road] and a [path]")])
    assert page.locator("#body mark").all_text_contents() == ["road"]
    assert "last 7 characters are counted, but not shown" in page.text_content("#body")


def test_texts_without_metaphors(show):
    page = show([marked("", date=f"202{n}") for n in range(3)], ["year"])
    assert page.text_content("#count") == "0 lines"
