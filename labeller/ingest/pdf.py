"""PDF: lines and their places from pdfium, then paragraphs from the lines."""

from contextlib import closing
from dataclasses import replace
from itertools import groupby

import pypdfium2 as pdfium

from labeller.core.errors import LabellerError
from labeller.ingest import limits
from labeller.ingest.bounded import bounded
from labeller.ingest.file_text import FileText
from labeller.ingest.options import ReadOptions
from labeller.ingest.pdf_lines import FormField, PrintedPage, read_page
from labeller.ingest.pdf_order import in_reading_order, without_running_text
from labeller.ingest.pdf_paragraphs import rebuild

_Form = tuple[dict[int, list[FormField]], list[str]]


def read_pdf(data: bytes, name: str, options: ReadOptions) -> FileText:
    file_text = bounded(lambda: _read(data, name, None), name)
    if file_text is None:
        # Imported here, between the two passes, it is imported once rather than once a file.
        from labeller.ingest.pdf_fields import filled_fields

        file_text = bounded(lambda: _read(data, name, filled_fields(data, name)), name)
    assert file_text is not None
    return file_text


def _read(data: bytes, name: str, form: _Form | None) -> FileText | None:
    """None if the file has a form and none was given."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise LabellerError(f"{name}: needs a password; save a copy without one") from error
        raise
    pages: list[PrintedPage] = []
    fields, warnings = form or ({}, [])
    with closing(document):
        limits.check(name, len(document), limits.PAGES, "pages")
        if form is None and document.get_formtype() != pdfium.raw.FORMTYPE_NONE:
            return None
        characters = 0
        for index in range(len(document)):
            with closing(document[index]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
                limits.check(name, characters, limits.CHARACTERS, "characters")
                pages.append(read_page(page, text, fields.get(index, [])))
    pages = without_running_text(pages)
    blank = [number for number, page in enumerate(pages, 1) if not page.lines]
    if len(blank) == len(pages):
        raise LabellerError(f"{name}: has no text layer; OCR it and add the result")
    if blank:
        where = f"page {blank[0]} has" if len(blank) == 1 else f"pages {_ranges(blank)} have"
        warnings.append(f"{name}: {where} no text layer; if scanned, OCR it and add the result")
    return replace(
        rebuild([in_reading_order(page.lines) for page in pages]),
        notices=tuple(notice.removeprefix(f"{name}: ") for notice in warnings),
    )


def _ranges(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
