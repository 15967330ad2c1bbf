"""What a page draws: its text objects, level rules, filled areas and images."""

import ctypes
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import PdfMatrix, raw

from labeller.ingest.pdf_calls import INT, POINTER, address, by_address
from labeller.ingest.pdf_frame import Frame
from labeller.ingest.pdf_words import Area

WHITE = 245
"""From here up, a colour's channels are those of the paper."""
_THIN = 3.5
_SEGMENTS = 2_000

_page_object = by_address(raw.FPDFPage_GetObject, POINTER, POINTER, INT)
_form_object = by_address(raw.FPDFFormObj_GetObject, POINTER, POINTER, ctypes.c_ulong)
_kind = by_address(raw.FPDFPageObj_GetType, INT, POINTER)
_bounds = by_address(raw.FPDFPageObj_GetBounds, INT, *[POINTER] * 5)
_fill = by_address(raw.FPDFPageObj_GetFillColor, INT, *[POINTER] * 5)
_stroke = by_address(raw.FPDFPageObj_GetStrokeColor, INT, *[POINTER] * 5)
_draw_mode = by_address(raw.FPDFPath_GetDrawMode, INT, *[POINTER] * 3)
_segments = by_address(raw.FPDFPath_CountSegments, INT, POINTER)


class Patch(NamedTuple):
    area: Area
    texts_before: int
    """How many text objects were drawn before it, and so may lie under it."""


@dataclass
class Drawing:
    texts: list[int] = field(default_factory=list)
    """The addresses of the text objects, in drawing order."""
    forms: dict[int, range] = field(default_factory=dict)
    """Which of the texts each form object holds."""
    rules: list[Area] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    images: list[Patch] = field(default_factory=list)


def drawing_of(page: Any, frame: Frame) -> Drawing:
    drawing = Drawing()
    count = raw.FPDFPage_CountObjects(page.raw)
    _add(drawing, list(map(_page_object, repeat(address(page.raw)), range(count))), frame, None)
    return drawing


def page_object(number: int) -> Any:
    return ctypes.cast(number, raw.FPDF_PAGEOBJECT)


def fill_colours(objects: list[int]) -> Any:
    """Red, green, blue and opacity, from 0 to 255, in a row for each object."""
    return _four_each(_fill, objects, np.tile(np.array([0, 0, 0, 255], np.uint32), (len(objects), 1)))


def _four_each(function: Any, objects: list[int], values: Any) -> Any:
    start = values.ctypes.data
    list(map(function, objects, *(range(start + at, start + values.nbytes, 16) for at in (0, 4, 8, 12))))
    return values


def _add(drawing: Drawing, objects: list[int], frame: Frame, matrix: Any) -> None:
    shapes: list[tuple[int, int, int]] = []
    for one, kind in zip(objects, map(_kind, objects), strict=True):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawing.texts.append(one)
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            first, count = len(drawing.texts), raw.FPDFFormObj_CountObjects(page_object(one))
            _add(drawing, list(map(_form_object, repeat(one), range(count))), frame, _matrix(one, matrix))
            drawing.forms[one] = range(first, len(drawing.texts))
        elif kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            shapes.append((one, kind, len(drawing.texts)))
    numbers = [one for one, _, _ in shapes]
    if not numbers:
        return
    bounds = np.nan_to_num(_four_each(_bounds, numbers, np.zeros((len(numbers), 4), np.float32))).tolist()
    mode = (INT * 2)()
    modes = ctypes.addressof(mode)
    for (one, kind, before), sides, fill in zip(shapes, bounds, fill_colours(numbers).tolist(), strict=True):
        area = frame.area(*(matrix.on_rect(*sides) if matrix else sides))
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.images.append(Patch(area, before))
            continue
        if area.right - area.left < 2:
            continue
        _draw_mode(one, modes, modes + 4)
        filled, stroked = mode
        inked = (filled and _shows(fill)) or (
            stroked and _shows(_four_each(_stroke, [one], np.zeros(4, np.uint32)).tolist())
        )
        if area.bottom - area.top <= _THIN:
            if inked:
                drawing.rules.append(area)
            continue
        if filled and fill[3] == 255:
            drawing.patches.append(Patch(area, before))
        if inked and (stroked or _segments(one) > 5):
            drawing.rules += _rules_in(one, frame, _matrix(one, matrix))


def _shows(colour: list[int]) -> bool:
    return colour[3] > 0 and min(colour[:3]) < WHITE


def _matrix(one: int, outer: Any) -> Any:
    found = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(page_object(one), found)
    matrix = PdfMatrix.from_raw(found)
    return matrix.multiply(outer) if outer else matrix


def _rules_in(one: int, frame: Frame, matrix: Any) -> list[Area]:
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
    rules = []
    for points in parts:
        xs, ys = zip(*points, strict=True)
        if max(ys) - min(ys) <= _THIN and max(xs) - min(xs) >= 2:
            rules.append(Area(min(xs), min(ys), max(xs), max(ys)))
    return rules
