"""One browser for every test of the pages, and a review server on loopback."""

import shutil
import threading
from types import SimpleNamespace

import pytest

from spacy_metaphor.decisions.log import Log
from spacy_metaphor.report import write_report
from spacy_metaphor.report.corpus import Corpus
from spacy_metaphor.report.groupings import By
from spacy_metaphor.report.index import Index
from spacy_metaphor.report.server import listen
from tests.marked import expressed

SIZES = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 360, "height": 700}}


@pytest.fixture
def posts():
    texts = [
        "😀 I will [fight:Illness:War] it toward May, and [?drown:Emotion:Water] in forms.",
        "After the war she [lost her *battle:Illness:War:2] on the ward, "
        "so [battles:Work:War] end.",
        "It is [a long *road:Life:Journey:2.2], and grief came "
        "[like a *thief:Death:People:2.9:simile].",
        "=1+1 My [road:Illness:Journey] is steep and the lodger stays.",
    ]
    return [
        expressed(text, f"p{n}", date=f"{2020 + n}-05-01", role="patient" if n < 2 else "carer")
        for n, text in enumerate(texts)
    ]


@pytest.fixture
def open_corpus(tmp_path):
    """Indexes records, under the folder's record of decisions."""
    opened = []

    def run(records, by=()):
        opened.append(index := Index(tmp_path / f"index-{len(opened)}"))
        index.fill(records)
        return Corpus(index, Log(tmp_path / "decisions.sqlite"), By(tuple(by)))

    yield run
    for index in opened:
        index.close()


@pytest.fixture
def serve(open_corpus):
    servers = []

    def run(records, by=(), coder="Ana", title="Review"):
        address, server = listen(corpus := open_corpus(records, by), coder, title)
        threading.Thread(target=server.run, daemon=True).start()
        servers.append(server)
        return SimpleNamespace(address=address, corpus=corpus, server=server)

    yield run
    for server in servers:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(server.close)


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        browser.close()


@pytest.fixture(params=SIZES)
def size(request):
    return request.param


class Tab:
    """A browser's tab, whose methods wait until the page has answered."""

    def __init__(self, page, size):
        self.page, self.size = page, size

    def __getattr__(self, name):
        return getattr(self.page, name)

    def settle(self):
        self.page.wait_for_function(
            "() => document.body.ariaBusy === 'false' && shownAddress === location.hash"
        )
        self.page.evaluate("isLive ? queue : null")
        return self

    def go(self, address):
        self.page.evaluate("address => { location.hash = address }", address)
        return self.settle()

    def click(self, selector):
        self.page.click(selector)
        return self.settle()

    def choose(self, **values):
        """Sets the filters of the lines."""
        self.page.evaluate("$$('#filters details').forEach((node) => { node.open = true; })")
        for name, value in values.items():
            control = self.page.locator(f"#filters [name={name}]")
            is_list = control.evaluate("node => Boolean(node.options)")
            control.select_option(value) if is_list else control.fill(value)
            control.blur()
        return self.settle()

    def keys(self, text):
        self.page.keyboard.type(text)
        return self.settle()

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_text_contents()]

    @property
    def found(self):
        return self.texts("#lines mark")

    @property
    def fits(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def saved(self, selector, folder):
        with self.page.expect_download() as download:
            self.page.click(selector)
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path


@pytest.fixture
def visit(browser):
    """Opens an address in a new tab. A script error, or a request elsewhere, fails the test."""
    pages, faults = [], []

    def run(address, size="desktop"):
        pages.append(page := browser.new_page())
        own = (address.partition("?")[0].partition("#")[0], "data:", "blob:")
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda note: "Failed to load" in note.text or faults.append(note.text))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
        page.set_viewport_size(SIZES[size])
        page.goto(address)
        return Tab(page, size).settle()

    yield run
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def show(visit, tmp_path):
    """Opens the offline page of these records."""

    def run(records, by=(), size="desktop", **options):
        write_report(records, path := tmp_path / "informe ñ.html", by, **options)
        return visit(path.as_uri(), size)

    return run


@pytest.fixture(params=["offline-desktop", "offline-phone", "live-desktop", "live-phone"])
def either(request, show, serve, visit):
    """Opens the offline page or the server's, at either size."""
    mode, size = request.param.split("-")

    def run(records, by=(), title="Report"):
        if mode == "offline":
            return show(records, by, size, title=title)
        return visit(serve(records, by, title=title).address, size)

    return run
