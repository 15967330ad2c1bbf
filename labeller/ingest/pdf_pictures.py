"""The picture of a PDF's page that OCR reads."""

from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from labeller.ingest.pdf_words import WordPage

_LONGEST_INCHES = 17
"""A larger page is drawn at this size. Some scanners state a page's pixels as its points."""


def picture_without_text(path: Path, index: int, words: WordPage, dpi: int) -> Image.Image:
    """In grey. Text is known exactly, and where a stamp lies over the print it would only hide it."""
    shape = words.shape
    with closing(pdfium.PdfDocument(path)) as document, closing(document[index]) as page:
        for each in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]) if words.words else ():
            raw.FPDFPageObj_SetIsActive(each.raw, False)
        scale = dpi * min(1 / 72, _LONGEST_INCHES / max(shape.width, shape.height))
        bitmap = page.render(scale, rotation=shape.turn, grayscale=True, draw_annots=not words.words)
        picture: Image.Image = bitmap.to_pil().convert("L")
        return picture
