"""Word, OpenDocument, Rich Text and web pages."""

import html
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_metaphor import tables


def packed(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def links(**targets):
    rows = (f'<Relationship Id="{k}" Type="x/{k}" Target="{v}"/>' for k, v in targets.items())
    return f"<Relationships>{''.join(rows)}</Relationships>"


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def docx(body, parts=None, **targets):
    main = {
        "_rels/.rels": links(officeDocument="/Word/main%202.xml"),
        "word/main 2.xml": f'<document xmlns="w"><body>{body}</body></document>',
        "word/_rels/main 2.xml.rels": links(**targets),
    }
    return packed(main | (parts or {}))


def odt(body, styles=""):
    return packed({"content.xml": f'<content xmlns="o">{styles}<body>{body}</body></content>'})


def test_word_markup(read):
    body = f"""<p><pPr><tabs><tab/></tabs></pPr>{run("Prices so")}<ins>{run("ared")}</ins>
        {run("12", '<vertAlign val="superscript"/>')}
        <del><r><delText>fell</delText><tab/></r></del><r><tab/><t>up</t><br/><t>high</t></r>
        <r><AlternateContent><Choice><p>{run("Box")}</p></Choice>
        <Fallback><p>{run("Box")}</p></Fallback></AlternateContent></r></p>
        <tbl><tr><tc><p><r><instrText>PAGE</instrText><t>Cell</t></r></p></tc></tr></tbl>"""
    notes = {"word/n.xml": f"<f><footnote><p>{run('Note')}</p></footnote></f>"}
    found = read("t.docx", docx(body, notes, footnotes="n.xml"))
    assert found.texts == ["Box\n\nPrices soared¹²\tup\nhigh\n\nCell\n\nNote"]


def test_hidden_text_is_not_read(read):
    styles = """<styles><style styleId="Name"><basedOn val="Secret"/></style>
        <style styleId="Secret"><basedOn val="Name"/><rPr><vanish/></rPr></style></styles>"""
    shown, off = "<rPrChange><rPr><vanish/></rPr></rPrChange>", '<vanish val="0"/>'
    body = f"""<p>{run("We ", shown)}{run("Jane", "<vanish/>")}{run("Roe", '<rStyle val="Name"/>')}
        <r><rPr><vanish/></rPr><footnoteReference id="1"/><pict><p>{run("Jane")}</p></pict></r>
        <del><r><footnoteReference id="2"/></r></del>{run("sank.")}</p>
        <p><pPr><pStyle val="Secret"/></pPr>{run("Jane")}{run("Seen", off)}</p>"""
    notes = "".join(f'<footnote id="{n}"><p>{run(n)}</p></footnote>' for n in (1, 2, 3))
    parts = {"word/styles.xml": styles, "word/footnotes.xml": f"<f>{notes}</f>"}
    assert read("t.docx", docx(body, parts)).texts == ["We sank.\n\nSeen\n\n3"]


@pytest.mark.parametrize("mark, gap", [("del", ""), ("moveFrom", ""), ("ins", "\n\n")])
def test_a_deleted_paragraph_mark_joins_its_paragraphs(read, mark, gap):
    body = f'<p><pPr><rPr><{mark} id="1"/></rPr></pPr>{run("We sa")}</p><p>{run("nk.")}</p>'
    assert read("t.docx", docx(body)).texts == [f"We sa{gap}nk."]


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.html", "<p>Café</p>"),
        ("a.txt", "Café"),
        ("a.rtf", r"{\rtf1 Caf\'e9}"),
        ("a.docx", docx(f"<p>{run('Café')}</p>")),
        ("a.mht", "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\nCaf=E9"),
    ],
    ids=lambda value: value[:6],
)
def test_an_embedded_part_is_read_in_its_place(read, name, content):
    body = f'<p>{run("Before")}</p><altChunk id="aFChunk"/><p>{run("After")}</p>'
    found = read("t.docx", docx(body, {f"word/{name}": content}, aFChunk=name))
    assert (found.texts, found.problems) == (["Before\n\nCafé\n\nAfter"], "")


def test_other_embedded_parts_are_named(read):
    body = f'<p>{run("Kept")}</p><altChunk id="aFChunk"/>'
    found = read("t.docx", docx(body, {"word/a.doc": "?"}, aFChunk="a.doc", package="b.xlsx"))
    assert found.texts == ["Kept"] and "a.doc" in found.problems and "b.xlsx" in found.notes


def test_open_document(read):
    styles = """<style name="Secret"><text-properties display="none"/></style>
        <style name="Name" parent-style-name="Secret"/>
        <style name="Up"><text-properties text-position="super 58%"/></style>"""
    body = """<tracked-changes><deletion><p>Gone</p></deletion></tracked-changes><h>Title</h>
        <p>Prices<s/>so<span>ared</span><span style-name="Up">3</span><note><note-citation>1
        </note-citation><note-body><p>Note</p></note-body></note><annotation><creator>Jane</creator>
        <p>Check</p></annotation><span style-name="Name">Jane</span><line-break/>high</p>
        <section display="none"><p>Jane</p></section>
        <table><table-cell><p>Cell</p></table-cell></table>"""
    assert read("t.odt", odt(body, styles)).texts == [
        "Title\n\nPrices soared³\nhigh\n\nCell\n\nNote"
    ]


def test_rich_text(read):
    source = r"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}}{\header Page}
Prices {\b so}ared{\super 12} {\v Jane }{\deleted fell }\v Roe \v0 in the
 {\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt{\ul caf\'e9}}}{\footnote Note}\par
{\pict\bin2 }{}We sank \u-10179?\u-8694?\cell Cell\cell\row}"""
    found = read("t.rtf", source)
    assert found.texts == ["Prices soared in the café\n\nWe sank 😊\n\nCell"]
    assert "footnotes" in found.notes


def test_a_web_page(read):
    page = """<!doctype html><meta charset="iso-8859-1"><title>Site</title><style>p {}</style>
        <nav><a>Home</a></nav><h1>Café</h1><p>Prices <b>so</b>ared<sup>1,2</sup>

        and we<br> sank &amp; <!-- Jane --><span hidden>Jane</span>swam.<script>x</script>
        <p style="display: none">Jane<p>On<table><tr><td>One<td>Two</table>"""
    text = "Café\n\nPrices soared¹,² and we\nsank & swam.\n\nOn\n\nOne\n\nTwo"
    assert read("t.HTML", page).texts == [text]


def test_tags_that_are_never_closed_lose_no_text(read):
    assert read("t.html", "<font>up " * 3000).texts[0].split() == ["up"] * 3000


WORDS = st.lists(st.text("abñé<&{\\表😊", min_size=1), min_size=1, max_size=4).map(" ".join)


@settings(max_examples=25)
@given(st.lists(WORDS, min_size=1, max_size=4), st.integers(0, 9))
def test_text_comes_back_wherever_its_style_changes(read, paragraphs, at):
    def written(form, escape=html.escape):
        return "".join(form.format(escape(text[:at]), escape(text[at:])) for text in paragraphs)

    def units(text):
        return "".join(rf"\u{unit}?" for unit in memoryview(text.encode("utf-16-le")).cast("h"))

    files = {
        "t.docx": docx(written(f"<p>{run('{}')}{run('{}', '<b/>')}</p>")),
        "t.odt": odt(written("<p>{}<span>{}</span></p>")),
        "t.html": written("<p>{}<b>{}</b></p>"),
        "t.rtf": r"{\rtf1 " + written(r"{}{{\b {}}}\par ", units) + "}",
    }
    for name, content in files.items():
        assert read(name, content).texts == ["\n\n".join(paragraphs)], name


@pytest.mark.parametrize("name", ["t.docx", "t.odt", "t.rtf", "t.pdf", "t.vtt", "t.srt", "t.xlsx"])
@pytest.mark.parametrize("content", ["", "Some text", docx("<p>"), odt("<p>")], ids=range(4))
def test_a_damaged_file_is_named(read, name, content):
    found = read(name, content)
    assert found.texts == [] and name in found.problems


def test_a_small_file_that_unpacks_hugely_is_refused(read, monkeypatch):
    content = docx(f"<p>{run('word ' * 200)}</p>" * 3)
    monkeypatch.setattr(tables.text, "MAX_CHARS", 2000)
    assert "over 2,000 characters" in read("t.docx", content).problems
    monkeypatch.setattr(tables.archives, "MAX_PART_BYTES", 2000)
    assert "main 2.xml unpacks to over" in read("t.docx", content).problems
    assert "nested too deeply" in read("t.html", "<b>" * 30_000).problems
