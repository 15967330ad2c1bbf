"""The rendering process. It answers each request on its standard input with tiles, or with a refusal."""

import pickle
import sys
from functools import partial

from labeller.core.errors import LabellerError
from labeller.ingest.bounded import bounded
from labeller.pictures.protocols import tiles
from labeller.pictures.rasters import in_view, page_pixels
from labeller.pictures.requests import PictureRequest, Tile


def serve() -> None:
    data, is_pdf = b"", False
    kept = page = None
    while True:
        try:
            request: PictureRequest
            request, original = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        data, is_pdf = original or (data, is_pdf)
        raster, name = request.raster, f"page {request.raster.page}"
        answer: list[Tile] | str
        try:
            if page is None or kept != (request.original, raster):
                page = bounded(partial(page_pixels, data, is_pdf, raster), name)
                kept = request.original, raster
            answer = tiles(in_view(page, request), request)
        except LabellerError as error:
            answer = str(error)
        except Exception as error:
            answer = f"{name}: cannot be drawn ({error})"
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
