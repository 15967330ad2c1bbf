"""PDF: each page's words from pdfium, then a text from the words."""

from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium

from labeller.core.errors import LabellerError
from labeller.ingest import limits
from labeller.ingest.bounded import bounded
from labeller.ingest.file_text import FileText
from labeller.ingest.options import ReadOptions
from labeller.ingest.pdf_page import word_pages
from labeller.ingest.pdf_text import page_text
from labeller.ingest.scanned_file import ScannedFile, may_be_scan


def read_pdf(data: bytes, path: Path, options: ReadOptions) -> FileText | ScannedFile:
    return bounded(lambda: _read(data, path, options), path.name)


def _read(data: bytes, path: Path, options: ReadOptions) -> FileText | ScannedFile:
    name = path.name
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise LabellerError(f"{name}: needs a password; save a copy without one") from error
        raise
    with closing(document):
        limits.check(name, len(document), limits.PAGES, "pages")
        pages = list(word_pages(document, data, name))
        scans = [
            index + 1
            for index, page in enumerate(pages)
            if may_be_scan(page) and _draws_anything(document, index)
        ]
    return ScannedFile(path, options, scans, pages) if scans else page_text(pages)


def _draws_anything(document: pdfium.PdfDocument, index: int) -> bool:
    with closing(document[index]) as page:
        return bool(pdfium.raw.FPDFPage_CountObjects(page.raw) or pdfium.raw.FPDFPage_GetAnnotCount(page.raw))
