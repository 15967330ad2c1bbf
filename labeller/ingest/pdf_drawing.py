"""What a page draws: its text objects, rules, filled areas and images."""

import ctypes
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import PdfMatrix, raw

from labeller.ingest.pdf_calls import Handle, four_each, unchecked
from labeller.ingest.pdf_frame import Frame
from labeller.ingest.pdf_words import Area

WHITE = 245
"""From here up, a colour's channels are those of the paper."""
_THIN = 3.5
_SEGMENTS = 2_000

_page_object = unchecked(raw.FPDFPage_GetObject, Handle)
_kind = unchecked(raw.FPDFPageObj_GetType)
_bounds = unchecked(raw.FPDFPageObj_GetBounds)
_fill = unchecked(raw.FPDFPageObj_GetFillColor)
_stroke = unchecked(raw.FPDFPageObj_GetStrokeColor)
_draw_mode = unchecked(raw.FPDFPath_GetDrawMode)
_segments = unchecked(raw.FPDFPath_CountSegments)


class Patch(NamedTuple):
    area: Area
    texts_before: int
    """How many text objects were drawn before it, and so may lie under it."""


@dataclass
class Drawing:
    texts: list[Handle] = field(default_factory=list)
    """The text objects, in drawing order."""
    forms: list[tuple[Handle, range]] = field(default_factory=list)
    """Which of the texts each form object holds."""
    rules: list[Area] = field(default_factory=list)
    walls: list[Area] = field(default_factory=list)
    """The upright rules."""
    patches: list[Patch] = field(default_factory=list)
    images: list[Patch] = field(default_factory=list)


def drawing_of(page: Any, frame: Frame) -> Drawing:
    drawing = Drawing()
    count = raw.FPDFPage_CountObjects(page.raw)
    _add(drawing, list(map(_page_object, repeat(ctypes.cast(page.raw, Handle)), range(count))), frame, None)
    return drawing


def page_object(handle: Handle) -> Any:
    return ctypes.cast(handle, raw.FPDF_PAGEOBJECT)


def fill_colours(objects: list[Handle]) -> Any:
    """Red, green, blue and opacity, from 0 to 255, in a row for each object."""
    return four_each(_fill, objects, 255)


def _add(drawing: Drawing, objects: list[Handle], frame: Frame, matrix: Any) -> None:
    shapes: list[tuple[Handle, int, int]] = []
    for one, kind in zip(objects, map(_kind, objects), strict=True):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawing.texts.append(one)
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            first, count = len(drawing.texts), raw.FPDFFormObj_CountObjects(page_object(one))
            parts = (raw.FPDFFormObj_GetObject(page_object(one), index) for index in range(count))
            _add(drawing, [ctypes.cast(part, Handle) for part in parts], frame, _matrix(one, matrix))
            drawing.forms.append((one, range(first, len(drawing.texts))))
        elif kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            shapes.append((one, kind, len(drawing.texts)))
    handles = [one for one, _, _ in shapes]
    if not handles:
        return
    bounds = four_each(_bounds, handles).view(np.float32)
    bounds = np.where(np.isfinite(bounds), bounds, 0).tolist()
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    for (one, kind, before), sides, fill in zip(shapes, bounds, fill_colours(handles).tolist(), strict=True):
        area = frame.area(*(matrix.on_rect(*sides) if matrix else sides))
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.images.append(Patch(area, before))
            continue
        if max(area.right - area.left, area.bottom - area.top) < 2:
            continue
        _draw_mode(one, ctypes.byref(filled), ctypes.byref(stroked))
        inked = (filled and _shows(fill)) or (stroked and _shows(four_each(_stroke, [one], 255)[0].tolist()))
        if min(area.right - area.left, area.bottom - area.top) <= _THIN:
            if inked:
                _add_line(drawing, area)
            continue
        if filled and fill[3] == 255:
            drawing.patches.append(Patch(area, before))
        if inked and (stroked or _segments(one) > 5):
            for line in _lines_in(one, frame, _matrix(one, matrix), bool(stroked)):
                _add_line(drawing, line)


def _add_line(drawing: Drawing, area: Area) -> None:
    width, height = area.right - area.left, area.bottom - area.top
    if height <= _THIN and width >= 2:
        drawing.rules.append(area)
    elif width <= _THIN < height:
        drawing.walls.append(area)


def _shows(colour: list[int]) -> bool:
    return colour[3] > 0 and min(colour[:3]) < WHITE


def _matrix(one: Handle, outer: Any) -> Any:
    found = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(page_object(one), found)
    matrix = PdfMatrix.from_raw(found)
    return matrix.multiply(outer) if outer else matrix


def _lines_in(one: Handle, frame: Frame, matrix: Any, stroked: bool) -> list[Area]:
    """One path may draw many lines."""
    path, x, y = page_object(one), ctypes.c_float(), ctypes.c_float()
    parts: list[list[tuple[float, float]]] = []
    for index in range(min(_segments(one), _SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == raw.FPDF_SEGMENT_MOVETO or not parts:
            parts.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        parts[-1].append(frame.point(*matrix.on_point(x.value, y.value)))
    sides = [list(pair) for points in parts for pair in pairwise(points)] if stroked else parts
    spreads = (list(zip(*points, strict=True)) for points in sides)
    return [Area(min(xs), min(ys), max(xs), max(ys)) for xs, ys in spreads]
