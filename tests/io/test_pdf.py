import ctypes
import io
import zlib

import pypdfium2
from pypdfium2 import raw


def pdf(*pages):
    """Each page is a list of (height, text) or (height, text, indent, size), or else a picture."""
    document = pypdfium2.PdfDocument.new()
    for lines in pages:
        page = document.new_page(600, 800)
        if lines == "picture":
            picture = pypdfium2.PdfImage.new(document)
            picture.set_bitmap(pypdfium2.PdfBitmap.new_native(9, 9, raw.FPDFBitmap_BGR))
            page.insert_obj(picture)
        for height, text, *more in [] if lines == "picture" else lines:
            indent, size = more or (0, 10)
            line = raw.FPDFPageObj_NewTextObj(document, b"Courier", size)
            data = (text + "\0").encode("utf-16-le")
            raw.FPDFText_SetText(line, ctypes.cast(data, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(line, 1, 0, 0, 1, 50 + indent, height)
            raw.FPDFPage_InsertObject(page, line)
        page.gen_content()
    document.save(file := io.BytesIO())
    return file.getvalue()


def test_only_paragraphs_are_parted_by_blank_lines(read):
    first = [(770, "Journal 4, 11"), (700, "A Title"), (670, "Prices soared and the minister at-")]
    first += [(658, "tacked the plan in the café on"), (646, "Monday.")]
    first += [(634, "We sank"), (638, "12", 42, 6), (622, "like B12 stones, and so did"), (30, "1")]
    second = [
        (770, "Journal 4, 12"),
        (700, "Ana and all of her good friends."),
        (30, "Page 2 of 2"),
    ]
    assert read("t.pdf", pdf(first, second)).texts[0].split("\n\n") == [
        "A Title",
        "Prices soared and the minister at-\ntacked the plan in the café on\nMonday.",
        "We sank¹²\nlike B12 stones, and so did\nAna and all of her good friends.",
    ]


def test_a_repeated_sentence_is_no_running_head(read):
    page = [(770, "We sank."), (758, "We swam.")]
    assert read("t.pdf", pdf(*[page] * 5)).texts[0].split() == ["We", "sank.", "We", "swam."] * 5


def test_scanned_pages_get_a_message(read):
    found = read("t.pdf", pdf("picture", "picture"))
    assert found.texts == [] and "no text layer" in found.problems and "OCR" in found.problems
    found = read("t.pdf", pdf([(700, "We sank.")], [], "picture"))
    assert found.texts == ["We sank."] and "page 3: it is a picture" in found.problems


def test_a_page_that_unpacks_hugely_is_left_out(read):
    packer = zlib.compressobj()
    # A flushed block can be repeated, which spares packing it all.
    head, block = (packer.compress(b" " * 10**7) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    stream = b"<</Filter/FlateDecode>>stream\n" + head + block * 150 + b"\nendstream"
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[3 0 R]/Count 1>>"]
    objects += [b"<</Type/Page/Parent 2 0 R/Contents 4 0 R>>", stream]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    found = read("t.pdf", b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>")
    assert "too large to unpack" in found.problems
