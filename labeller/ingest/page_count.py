"""How many pages a PDF has, whether or not any can be read."""

import pypdfium2 as pdfium

from labeller.core.errors import LabellerError
from labeller.ingest.bounded import bounded


def page_count(data: bytes, name: str) -> int | None:
    """None if it does not open."""

    def count() -> int | None:
        try:
            return len(pdfium.PdfDocument(data))
        except pdfium.PdfiumError:
            return None

    try:
        return bounded(count, name)
    except LabellerError:
        return None
