"""Retakes the README's picture: the report on the example posts, on a desktop and on a phone."""

import base64
import shutil
import tempfile
from pathlib import Path

import spacy_metaphor
from scripts.figures import ROOT

#: The width, screen and first element of each view.
_VIEWS = [(1040, "overview", "body"), (340, "by-1", "#by-1-screen"), (340, "lines", "#count")]
_HEIGHT = 760


def main(model: Path | None = None, output: Path = ROOT / "docs/images/report.png") -> None:
    from playwright.sync_api import sync_playwright

    records = spacy_metaphor.tag_files(ROOT / "examples/posts.csv", model=model)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        spacy_metaphor.write_report(
            records, report := Path(folder, "report.html"), ["year", "role"]
        )
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page, shots = browser.new_page(), []
        for width, screen, first in _VIEWS:
            page.set_viewport_size({"width": width, "height": _HEIGHT})
            page.goto("about:blank")
            page.goto(f"{report.as_uri()}#{screen}?" + "topic=Illness" * (screen == "lines"))
            page.wait_for_selector("body[aria-busy=false]")
            page.eval_on_selector(
                first, "node => scrollBy(0, node.getBoundingClientRect().top - 12)"
            )
            shots.append(base64.b64encode(page.screenshot()).decode())
        page.set_viewport_size({"width": sum(view[0] + 14 for view in _VIEWS), "height": _HEIGHT})
        images = (
            f'<img style="border:1px solid #bbb" src="data:;base64,{shot}">' for shot in shots
        )
        page.goto("about:blank")
        page.set_content(f'<body style="margin:0;display:flex;gap:12px">{"".join(images)}')
        page.screenshot(path=output, full_page=True)
