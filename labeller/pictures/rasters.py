"""From a page of a PDF or a scan to pixels, and from those to the part in view with its evidence lit."""

import io

import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw

from labeller.core.boxes import PAGE_UNITS
from labeller.ingest.images import page_picture
from labeller.pictures.requests import PageRaster, PictureRequest

_SHORTEST_INCHES = 8
_TINT = 0.35


def page_pixels(data: bytes, is_pdf: bool, raster: PageRaster) -> Image.Image:
    size = raster.width, raster.height
    unturned = size[::-1] if raster.turn % 180 else size
    page = (_pdf_page if is_pdf else _scan_page)(data, raster.page - 1, unturned)
    if page.size != unturned:
        page = page.resize(unturned, Image.Resampling.BICUBIC, reducing_gap=2)
    return page.rotate(-raster.turn, expand=True).convert("RGB")


def _pdf_page(data: bytes, index: int, size: tuple[int, int]) -> Image.Image:
    document = pdfium.PdfDocument(data)
    document.init_forms()
    page = document[index]
    # `page.render` takes one scale and rounds each side, and resizing by a pixel would blur the print.
    bitmap = pdfium.PdfBitmap.new_native(*size, pdfium.raw.FPDFBitmap_BGR)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
    place = bitmap, page, 0, 0, *size, 0, pdfium.raw.FPDF_ANNOT
    pdfium.raw.FPDF_RenderPageBitmap(*place)
    if document.formenv:
        pdfium.raw.FPDF_FFLDraw(document.formenv, *place)
    drawn: Image.Image = bitmap.to_pil()
    return drawn


def _scan_page(data: bytes, index: int, size: tuple[int, int]) -> Image.Image:
    # A little finer than is needed, for a page of any likely size.
    return page_picture(io.BytesIO(data), index, f"page {index + 1}", max(size) / _SHORTEST_INCHES)


def in_view(page: Image.Image, request: PictureRequest) -> Image.Image:
    left, top, right, bottom = request.window
    view = Image.new("RGB", (right - left, bottom - top), request.background)
    view.paste(page, (-left, -top))
    tints = Image.new("RGB", view.size, "white")
    pen = ImageDraw.Draw(tints)
    for box, colour in request.lit:
        xs = sorted(x * page.width // PAGE_UNITS - left for x in (box.left, box.right))
        ys = sorted(y * page.height // PAGE_UNITS - top for y in (box.top, box.bottom))
        tint = tuple(round(255 - (255 - level) * _TINT) for level in colour)
        pen.rectangle((xs[0] - 2, ys[0] - 2, xs[1] + 2, ys[1] + 2), tint, colour, 2)
    # As with a marker pen, the print shows through.
    return ImageChops.multiply(view, tints)
