"""PDF: each page's words from pdfium, then a text from the words."""

from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium

from labeller.core.errors import LabellerError
from labeller.ingest import limits
from labeller.ingest.bounded import bounded
from labeller.ingest.file_text import FileText
from labeller.ingest.options import ReadOptions
from labeller.ingest.pdf_page import word_pages
from labeller.ingest.pdf_text import name_pages, page_text
from labeller.ingest.pdf_words import WordPage


def read_pdf(data: bytes, name: str, options: ReadOptions) -> FileText:
    return bounded(lambda: _text(_pages(data, name), name), name)


def _pages(data: bytes, name: str) -> list[WordPage]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise LabellerError(f"{name}: needs a password; save a copy without one") from error
        raise
    with closing(document):
        limits.check(name, len(document), limits.PAGES, "pages")
        return list(word_pages(document, data, name))


def _text(pages: list[WordPage], name: str) -> FileText:
    blank = [number for number, page in enumerate(pages, 1) if not page.words]
    if len(blank) == len(pages):
        raise LabellerError(f"{name}: has no text layer; OCR it and add the result")
    file_text = page_text(pages)
    if not blank:
        return file_text
    where = f"{name_pages(blank)} {'has' if len(blank) == 1 else 'have'}"
    notice = f"{where} no text layer; if scanned, OCR it and add the result"
    return replace(file_text, notices=(*file_text.notices, notice))
