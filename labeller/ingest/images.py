"""The pages of PNG, JPEG and TIFF files, as a viewer shows them."""

import warnings
from pathlib import Path
from typing import BinaryIO

from PIL import Image, ImageOps

from labeller.core.errors import LabellerError
from labeller.ingest import limits

_FORMATS = ("PNG", "JPEG", "TIFF")
_USUAL_INCHES = 11.5
"""The longer side of a page: between Letter and A4."""
_LIKELY_INCHES = (5, 17)
_FEWEST_PIXELS = 500
"""On the longer side. A smaller image is a logo or an icon."""
_NEW_SUBFILE_TYPE = 254
_ORIENTATION = 274


def page_count(path: Path, name: str) -> int:
    with path.open("rb") as file, _open(file, name) as image:
        if max(image.size) < _FEWEST_PIXELS:
            raise LabellerError(f"{name}: too small to be a page; scan it at 200 dpi or more")
        return len(_frames(image, name))


def page_picture(file: BinaryIO, index: int, name: str, dpi: float) -> Image.Image:
    """In grey or RGB, on white, with square pixels."""
    with _open(file, name) as image:
        image.seek(_frames(image, name)[index])
        across, down = (float(each) for each in image.info.get("dpi", (0, 0)))
        if image.getexif().get(_ORIENTATION) in (5, 6, 7, 8):
            across, down = down, across
        picture = _on_white(ImageOps.exif_transpose(image))
    if not (across > 0 and down > 0):
        across = down = 1
    # A fax's pixels are twice as tall as they are wide.
    width, height = picture.width / across, picture.height / down
    longer = max(width, height)
    # Cameras and screenshots state a resolution that says nothing of the page.
    scale = dpi if _LIKELY_INCHES[0] <= longer <= _LIKELY_INCHES[1] else dpi * _USUAL_INCHES / longer
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return picture.resize(size, Image.Resampling.BICUBIC)


def _open(file: BinaryIO, name: str) -> Image.Image:
    """Given a path instead, Pillow scrambles an uncompressed TIFF that is stored on its side."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return Image.open(file, formats=_FORMATS)
    except Image.DecompressionBombError:
        raise limits.exceeded(name, limits.PIXELS, "pixels on a page") from None


def _frames(image: Image.Image, name: str) -> list[int]:
    """Those that are pages. The others are previews, or the steps of an animation."""
    pages: list[int] = []
    for frame in range(limits.PAGES + 1 if image.format == "TIFF" else 1):
        try:
            image.seek(frame)
        except EOFError:
            break
        limits.check(name, frame + 1, limits.PAGES, "pages")
        limits.check(name, image.width * image.height, limits.PIXELS, "pixels on a page")
        if not getattr(image, "tag_v2", {}).get(_NEW_SUBFILE_TYPE, 0) & 1:
            pages.append(frame)
    return pages or [0]


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):
        # Converting would clip 16 bits to 8, and leave a white page.
        return picture.convert("I").point(lambda level: level / 257).convert("L")
    if picture.has_transparency_data:
        ground = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(ground, picture.convert("RGBA")).convert("RGB")
    return picture.convert("L" if picture.mode in ("1", "L") else "RGB")
