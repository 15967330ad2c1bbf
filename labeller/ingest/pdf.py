"""PDF: lines and their places from pdfium, then paragraphs from the lines."""

import re
import zlib
from contextlib import closing
from dataclasses import replace
from itertools import groupby

import pypdfium2 as pdfium

from labeller.core.errors import LabellerError
from labeller.ingest import limits
from labeller.ingest.layout import Layout
from labeller.ingest.pdf_lines import Field, Page, read_page
from labeller.ingest.pdf_order import in_reading_order, without_running_text
from labeller.ingest.pdf_paragraphs import rebuild

_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")


def read_pdf(data: bytes, name: str) -> Layout:
    _check_unpacked_size(data, name)
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise LabellerError(f"{name}: needs a password; save a copy without one") from error
        raise
    pages: list[Page] = []
    warnings: list[str] = []
    with closing(document):
        limits.check(name, len(document), limits.PAGES, "pages")
        fields: dict[int, list[Field]] = {}
        if document.get_formtype() != pdfium.raw.FORMTYPE_NONE:
            from labeller.ingest.pdf_fields import filled_fields

            fields, warnings = filled_fields(data, name)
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
    return replace(rebuild([in_reading_order(page.lines) for page in pages]), warnings=tuple(warnings))


def _check_unpacked_size(data: bytes, name: str) -> None:
    """pdfium would unpack a stream of any size. It leaves images packed, so they do not count."""
    size = 0
    for stream in _STREAM.finditer(data):
        if b"/Image" in data[max(0, stream.start() - 400) : stream.start()].rpartition(b" obj")[2]:
            continue
        unpacker = zlib.decompressobj()
        for offset in range(stream.end(), len(data), 4096):
            try:
                size += max(len(unpacker.decompress(data[offset : offset + 4096])), 256)
            except zlib.error:
                break
            limits.check(name, size, 5 * limits.UNPACKED_BYTES, "bytes when unpacked")
            if unpacker.eof:
                break


def _ranges(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
