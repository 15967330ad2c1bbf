"""Reading a page that may be a scan, and the text of a file that has some."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
from PIL import Image, ImageDraw

from labeller.core.boxes import PAGE_UNITS, Box, PageShape, TextBox
from labeller.core.errors import LabellerError
from labeller.ingest import images, ocr, tesseract
from labeller.ingest.bounded import bounded
from labeller.ingest.file_text import FileText
from labeller.ingest.options import ReadOptions
from labeller.ingest.pdf_text import name_pages, page_text
from labeller.ingest.pdf_words import Word, WordPage
from labeller.ingest.scanned_file import PageJob, PageReading, ScannedFile, characters, is_one_picture

_FEWEST_CHARACTERS = 5
_CHARACTERS_OF_A_LOGO = 80
_CHARACTERS_OF_A_STAMP = 300
_DOUBTFUL_SHARE_OF_A_POOR_SCAN = 0.1
_SHARE_OF_HANDWRITING = 0.25
"""A text layer leaves out signatures and specks, up to this share of its own size."""


def read_page(job: PageJob) -> PageReading:
    return bounded(lambda: _read(job), job.path.name)


def _read(job: PageJob) -> PageReading:
    name = job.path.name
    if page := job.page:
        from labeller.ingest.pdf_pictures import picture_without_text

        picture = picture_without_text(job.path, job.number - 1, page, ocr.DPI)
    else:
        with job.path.open("rb") as file:
            picture = images.page_picture(file, job.number - 1, name, ocr.DPI).convert("L")
        page = WordPage([], PageShape(picture.width * 72 / ocr.DPI, picture.height * 72 / ocr.DPI))
    unread = ocr.printed_characters(_without(page, picture))
    allowed = _SHARE_OF_HANDWRITING * characters(page)
    if unread < max(
        _FEWEST_CHARACTERS, allowed if is_one_picture(page) else min(allowed, _CHARACTERS_OF_A_LOGO)
    ):
        return PageReading(page)
    if not job.options.ocr or not tesseract.is_installed():
        return PageReading(page, unread)
    scale = page.shape.width / picture.width
    seen = ocr.read_picture(picture, scale, tesseract.languages(job.options.language, name), name)
    turned = _turned(page, seen.turn)
    middle = turned.shape.width / 2, turned.shape.height / 2
    own = [_moved(word, -seen.slope, *middle) for word in turned.words]
    new = [word for word in seen.words if not any(_covers(other, word) for other in own)]
    if not new:
        return PageReading(page, unread)
    return PageReading(replace(turned, words=_merged(new, own)), 0, True, seen.slope, seen.crossed)


def _without(page: WordPage, picture: Image.Image) -> Image.Image:
    """With the print painted over that a text layer already stands for."""
    scale, rest = picture.width / page.shape.width, picture.copy()
    pen, paper = ImageDraw.Draw(rest), ocr.paper_level(picture)
    for word in page.words:
        (left, right), (top, bottom) = sorted((word.left, word.right)), sorted((word.top, word.bottom))
        pen.rectangle([side * scale for side in (left - 2, top - 2, right + 2, bottom + 2)], paper)
    return rest


def _turned(page: WordPage, turn: int) -> WordPage:
    words, width, height = page.words, page.shape.width, page.shape.height
    for _ in range(turn // 90):
        words = [
            Word(w.text, height - w.bottom, w.left, height - w.top, w.right, struck=w.struck, sideways=True)
            for w in words
        ]
        width, height = height, width
    shape = PageShape(width, height, (page.shape.turn + turn) % 360)
    return replace(page, words=words, shape=shape, rules=() if turn else page.rules)


def _moved(word: Word, slope: float, middle_x: float, middle_y: float) -> Word:
    """To where it stands once the page is tilted by the slope."""
    across = -slope * ((word.top + word.bottom) / 2 - middle_y)
    down = slope * ((word.left + word.right) / 2 - middle_x)
    left, top, right, bottom = word.left + across, word.top + down, word.right + across, word.bottom + down
    edges = [edge + across for edge in word.edges]
    return replace(word, left=left, top=top, right=right, bottom=bottom, edges=edges)


def _covers(own: Word, seen: Word) -> bool:
    """A value typed over a line of the scan covers none of its words."""
    across = min(own.right, seen.right) - max(own.left, seen.left)
    return across > 0.6 * (seen.right - seen.left) and own.top <= (seen.top + seen.bottom) / 2 <= own.bottom


def _merged(seen: list[Word], own: list[Word]) -> list[Word]:
    """A word that was typed onto a line of the scan takes its place in that line."""
    words, apart = list(seen), []
    for word in own:
        middle = (word.top + word.bottom) / 2
        line = [index for index, other in enumerate(words) if other.top <= middle <= other.bottom]
        if not line or word.sideways:
            apart.append(word)
            continue
        before = [index for index in line if words[index].left <= word.left]
        beside = words[before[-1] if before else line[0]]
        words.insert(
            before[-1] + 1 if before else line[0], replace(word, top=beside.top, bottom=beside.bottom)
        )
    above = [word for word in apart if word.top < seen[0].top]
    return above + words + [word for word in apart if word.top >= seen[0].top]


def scanned_text(file: ScannedFile, readings: Sequence[PageReading]) -> FileText:
    """`readings` are those of the file's jobs."""
    name, options = file.path.name, file.options
    read = dict(zip(file.numbers, readings, strict=True))
    every = dict(enumerate(file.pages, 1)) | {number: reading.page for number, reading in read.items()}
    pages = list(every.values())
    by_ocr = [number for number, reading in read.items() if reading.by_ocr]
    unread = [number for number, reading in read.items() if reading.unread]
    if unread and not by_ocr and all(_has_at_most_a_stamp(read.get(n, PageReading(every[n]))) for n in every):
        raise LabellerError(f"{name}: is a scan or a picture, and was not read; {_remedy(options)}")
    file_text = bounded(lambda: page_text(pages), name)
    notices = []
    if by_ocr:
        notices.append(f"{name_pages(by_ocr)} read by OCR ({tesseract.languages(options.language, name)})")
        seen = sum(word.confidence is not None for page in pages for word in page.words)
        if (doubtful := len(file_text.layout.doubtful)) > _DOUBTFUL_SHARE_OF_A_POOR_SCAN * seen:
            notices.append(f"OCR doubts {doubtful:,} of {seen:,} words; check --language, or scan it again")
    if crossed := [number for number in by_ocr if read[number].crossed]:
        notices.append(
            f"words on {name_pages(crossed)} look struck out, and OCR cannot leave them out; "
            "they are marked as doubtful, so check the page"
        )
    if unread:
        why = f"{_remedy(options)}, then add it with --replace"
        notices.append(f"a scan or a picture on {name_pages(unread)} was not read; {why}")
    if boxes := file_text.boxes:
        slopes = {number: read[number].slope for number in by_ocr}
        placed = [_as_scanned(one, slopes.get(one.box.page, 0), boxes.pages) for one in boxes.text_boxes]
        boxes = msgspec.structs.replace(boxes, text_boxes=placed)
    return replace(file_text, notices=(*notices, *file_text.notices), boxes=boxes, ocr_pages=tuple(by_ocr))


def _remedy(options: ReadOptions) -> str:
    if not options.ocr:
        return "leave out --no-ocr"
    if not tesseract.is_installed():
        return f"OCR needs Tesseract: {tesseract.how_to_install()}"
    return "OCR found nothing legible: if it has words, check --language or scan it again"


def _has_at_most_a_stamp(reading: PageReading) -> bool:
    stamp = _CHARACTERS_OF_A_STAMP if is_one_picture(reading.page) else 0
    return characters(reading.page) <= max(stamp, reading.unread)


def _as_scanned(one: TextBox, slope: float, shapes: Sequence[PageShape]) -> TextBox:
    """Lines were made level to be read. Their boxes belong where the picture has them."""
    if not slope:
        return one
    page, left, top, right, bottom = one.box
    aspect = shapes[page - 1].width / shapes[page - 1].height
    across = round(-slope * (top + bottom - PAGE_UNITS) / 2 / aspect)
    down = round(slope * (left + right - PAGE_UNITS) / 2 * aspect)
    sides = (
        min(max(side, 0), PAGE_UNITS) for side in (left + across, top + down, right + across, bottom + down)
    )
    return msgspec.structs.replace(
        one, box=Box(page, *sides), edges=tuple(edge + across for edge in one.edges)
    )
