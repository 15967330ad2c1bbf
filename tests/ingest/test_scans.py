"""Scanned pages and images, read by the real Tesseract where it is installed."""

import os
from io import BytesIO

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw, ImageOps
from pypdf import PdfReader, PdfWriter

from labeller.core.boxes import PAGE_UNITS
from labeller.core.errors import LabellerError
from labeller.ingest import limits, read_document, scan_marks, tesseract
from labeller.ingest.options import ReadOptions
from labeller.workspace.inputs.reading_pool import read_all
from tests.ingest.files import column, pdf, read

needs_tesseract = pytest.mark.skipif(
    not tesseract.is_installed() and not os.environ.get("LABELLER_TEST_OCR"),
    reason="Tesseract is not installed; interop/install-tesseract installs it",
)

LINES = ["The Tenant shall pay the Landlord a monthly rent of", "$2,400 for the premises at Mill Road."]
TEXT = " ".join(LINES)
STAMP = [(72, 770, "Envelope 4F2A-9C01")]


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def picture(lines=LINES):
    return pdfium.PdfDocument(pdf([column(lines)]))[0].render(200 / 72).to_pil().convert("L")


def saved(image, kind, **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def mixed(*pages):
    """Each page is a picture or None, and the text that is drawn over it."""
    writer = PdfWriter()
    for image, text in pages:
        page = writer.add_page(PdfReader(BytesIO(pdf([text]))).pages[0])
        if image:
            page.merge_page(PdfReader(BytesIO(saved(image, "PDF", resolution=200))).pages[0], over=False)
    file = BytesIO()
    writer.write(file)
    return file.getvalue()


def read_with(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content)
    return read_document(tmp_path / name, ReadOptions(**options))


def place(document, word):
    """The middle of its box, in points."""
    start = document.frozen.text.index(word)
    [box] = document.boxes.boxes(start, start + len(word))
    shape = document.boxes.pages[box.page - 1]
    across, down = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    return across / PAGE_UNITS * shape.width, down / PAGE_UNITS * shape.height


@needs_tesseract
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_an_image_is_turned_upright_and_its_words_keep_their_places(tmp_path, turn):
    document = read(tmp_path, "a.PNG", saved(picture().rotate(turn, expand=True), "PNG", dpi=(200, 200)))
    assert document.frozen.text == TEXT
    assert document.notices == ("page 1 read by OCR (eng)",)
    assert document.boxes.pages[0].turn == turn
    assert place(document, "$2,400") == pytest.approx((90, 101), abs=3)
    assert all(0 <= one.confidence <= 100 for one in document.boxes.text_boxes)


@needs_tesseract
def test_a_page_askew_keeps_its_lines_and_its_boxes_follow_the_print(tmp_path):
    askew = picture().rotate(-2, Image.Resampling.BICUBIC, center=(200, 250), fillcolor=255)
    document = read(tmp_path, "a.png", saved(askew, "PNG", dpi=(200, 200)))
    assert document.frozen.text == TEXT
    assert place(document, "rent") == pytest.approx((348, 99), abs=3)


@needs_tesseract
@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_photograph_is_turned_as_its_camera_says(tmp_path, kind):
    exif = Image.Exif()
    exif[274] = 6
    document = read(tmp_path, f"a.{kind}", saved(picture().rotate(90, expand=True), kind, exif=exif))
    assert (document.frozen.text, document.boxes.pages[0].turn) == (TEXT, 0)


@needs_tesseract
@pytest.mark.parametrize("kind", ["transparent", "16 bits", "fax"])
def test_images_as_other_programs_save_them(tmp_path, kind):
    image, options = picture(), {}
    if kind == "transparent":
        image = Image.merge("LA", (Image.new("L", image.size), ImageOps.invert(image)))
    elif kind == "16 bits":
        image = image.convert("I").point(lambda level: level * 200 + 9000).convert("I;16")
    else:
        image, options = image.resize((image.width, image.height // 2)), {"dpi": (200, 100)}
    assert "shall pay the Landlord" in read(tmp_path, "a.tif", saved(image, "TIFF", **options)).frozen.text


@needs_tesseract
def test_pages_of_several_files_are_read_together_in_order_with_progress(tmp_path):
    rest = [picture([]), picture(["Signed by both parties in Dayton."])]
    files = {
        "a.tiff": saved(picture(), "TIFF", save_all=True, append_images=rest),
        "b.txt": b"Plain words.",
        "c.png": b"not a picture",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    told = []
    results = read_all([tmp_path / name for name in files], 2, progress=lambda *step: told.append(step[1:]))
    scan, plain, damaged = (result for _, result in results)
    assert scan.frozen.text == TEXT + "\n\nSigned by both parties in Dayton."
    assert (scan.ocr_pages, scan.notices) == ((1, 3), ("pages 1, 3 read by OCR (eng)",))
    assert plain.frozen.text == "Plain words."
    assert "c.png: damaged" in damaged
    assert told == [(0, 3), (1, 3), (2, 3), (3, 3)]


@needs_tesseract
def test_a_stamped_scan_inside_a_text_pdf_is_read(tmp_path):
    document = read(tmp_path, "a.pdf", mixed((None, column(["The lease."])), (picture(), STAMP)))
    assert document.frozen.text.startswith("The lease.")
    assert TEXT in document.frozen.text
    assert document.frozen.text.count("4F2A-9C01") == 1
    assert document.ocr_pages == (2,)


@needs_tesseract
def test_a_value_typed_onto_a_scan_stands_in_its_line(tmp_path):
    form = picture(["The monthly rent is          and falls due in advance."])
    document = read(tmp_path, "a.pdf", mixed((form, [(194, 700, "$2,400")])))
    assert " ".join(document.frozen.text.split()) == "The monthly rent is $2,400 and falls due in advance."


@needs_tesseract
def test_a_smudged_word_is_doubtful(tmp_path):
    image = picture()
    figure = (195, 268, 305, 296)
    image.paste(image.crop(figure).resize((18, 5)).resize((110, 28), Image.Resampling.BICUBIC), figure)
    frozen = read(tmp_path, "a.png", saved(image, "PNG")).frozen
    [word] = frozen.layout.doubtful
    assert frozen.text[: word.start].split()[-2:] == ["rent", "of"]


@needs_tesseract
def test_a_line_through_words_makes_them_doubtful_and_an_underline_does_not(tmp_path):
    image = picture()
    pen = ImageDraw.Draw(image)
    pen.line((200, 281, 300, 281), 0, 2)
    pen.line((265, 261, 367, 261), 0, 2)
    document = read(tmp_path, "a.png", saved(image, "PNG", dpi=(200, 200)))
    [word] = document.frozen.layout.doubtful
    assert document.frozen.text[: word.start].split()[-2:] == ["rent", "of"]
    assert document.notices[1].startswith("words on page 1 look struck out")


@pytest.mark.parametrize(("foot", "raised"), [(60, False), (42, True)])
def test_a_last_digit_that_stands_above_the_baseline_is_noticed(foot, raised):
    ink = np.zeros((80, 100), bool)
    ink[30:60, 10:28] = ink[30:60, 32:50] = ink[28:foot, 54:66] = True
    word = tesseract.SeenWord("207", 10, 66, 95)
    assert scan_marks.ends_raised(ink, tesseract.SeenLine([word], 60, 44, True), word) is raised


@pytest.mark.parametrize(("doubted", "told"), [(1, False), (2, True)])
def test_a_scan_with_over_a_tenth_of_its_words_doubtful_is_a_notice(tmp_path, monkeypatch, doubted, told):
    words = [
        tesseract.SeenWord("rent", 300 + 130 * n, 410 + 130 * n, 30 if n < doubted else 95) for n in range(10)
    ]
    monkeypatch.setattr(tesseract, "is_installed", lambda: True)
    monkeypatch.setattr(tesseract, "languages", lambda *_: "eng")
    monkeypatch.setattr(
        tesseract, "read_lines", lambda *_, **__: [tesseract.SeenLine(list(words), 900, 42, True)]
    )
    notices = read(tmp_path, "a.png", saved(picture(), "PNG", dpi=(200, 200))).notices
    assert notices[1:] == ("OCR doubts 2 of 10 words; check --language, or scan it again",) * told


@needs_tesseract
def test_a_language_is_taken_by_its_usual_code(tmp_path):
    try:
        assert tesseract.languages("de-DE, English", "a.png") == "deu+eng"
    except LabellerError:
        assert not os.environ.get("LABELLER_TEST_OCR")
        pytest.skip("Tesseract lacks German")
    line = "Die Kündigung ist gemäß Vertrag jährlich möglich."
    assert read_with(tmp_path, "a.png", saved(picture([line]), "PNG"), language="de").frozen.text == line


@needs_tesseract
def test_a_missing_language_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(LabellerError, match=r"a\.png: Tesseract lacks the language fra; .*(install|add) "):
        read_with(tmp_path, "a.png", saved(picture(), "PNG"), language="fr")


@pytest.mark.parametrize("name", ["a.pdf", "a.jpeg"])
def test_without_tesseract_a_scan_is_refused_in_one_line(tmp_path, no_tesseract, name):
    stamped = mixed((picture(["Signed in Dayton."]), STAMP), (picture([]), STAMP))
    content = stamped if name == "a.pdf" else saved(picture(), "JPEG")
    with pytest.raises(LabellerError, match=r"^a\.\w+: is a scan.*needs Tesseract: run `.*install.*$"):
        read(tmp_path, name, content)


def test_without_ocr_the_scanned_pages_of_a_text_pdf_are_named(tmp_path):
    content = mixed((None, column(LINES)), (picture(), []), (picture(), STAMP))
    document = read_with(tmp_path, "a.pdf", content, ocr=False)
    [notice] = document.notices
    assert "pages 2-3 was not read; leave out --no-ocr, then add it with --replace" in notice
    assert document.ocr_pages == ()


def test_blank_sheets_logos_and_scans_with_a_text_layer_need_no_ocr(tmp_path, no_tesseract):
    logo = picture(["ALDER YARD"]).crop((150, 200, 450, 300))
    pages = (picture(), column(LINES)), (picture([]), []), (None, []), (logo, column(["Signed."]))
    document = read(tmp_path, "a.pdf", mixed(*pages))
    assert (document.frozen.text, document.notices) == (TEXT + "\n\nSigned.", ())


def test_a_word_whose_box_overlaps_its_neighbours_keeps_its_place():
    sides = [("No", 322, 370), ("Contract", 326, 812), ("of", 550, 586)]
    first, middle, last = tesseract._apart([tesseract.SeenWord(*word, 95) for word in sides], 38)
    assert first.right == 370 < middle.left < middle.right < last.left == 550


def test_images_past_a_limit_are_refused(tmp_path, monkeypatch):
    with pytest.raises(LabellerError, match="too small to be a page"):
        read(tmp_path, "logo.png", saved(Image.new("L", (200, 80)), "PNG"))
    sheet = Image.new("1", (600, 600))
    monkeypatch.setattr(limits, "PAGES", 2)
    with pytest.raises(LabellerError, match="more than 2 pages"):
        read(tmp_path, "a.tif", saved(sheet, "TIFF", save_all=True, append_images=[sheet, sheet]))
    monkeypatch.setattr(limits, "PIXELS", 1000)
    with pytest.raises(LabellerError, match="more than 1,000 pixels"):
        read(tmp_path, "a.png", saved(sheet, "PNG"))
