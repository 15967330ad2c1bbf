"""What was added on top of a page: typed text, strike-outs, comments and form fields."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

from pypdfium2 import raw

from labeller.ingest import limits
from labeller.ingest.file_text import tidy
from labeller.ingest.pdf_frame import Frame
from labeller.ingest.pdf_words import Area

COMMENTS = "comments on {pages} are left out"
DRAWN = "stamps or drawings added to {pages} could not be read"
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_DRAWINGS = (
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_INK,
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_REDACT,
)
_SILENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


@dataclass
class Annotations:
    typed: list[tuple[str, Area]] = field(default_factory=list)
    strike_outs: list[Area] = field(default_factory=list)
    rules: list[Area] = field(default_factory=list)
    has_fields: bool = False
    notices: list[str] = field(default_factory=list)


def annotations_of(page: Any, frame: Frame) -> Annotations:
    found = Annotations()
    for index in range(min(raw.FPDFPage_GetAnnotCount(page.raw), limits.FIELDS_ON_A_PAGE)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if annotation and kind not in _SILENT and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            _add(found, annotation, kind, frame)
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _add(found: Annotations, annotation: Any, kind: int, frame: Frame) -> None:
    sides = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, sides)
    area, words = frame.area(sides.left, sides.bottom, sides.right, sides.top), _contents(annotation)
    start, end = raw.FS_POINTF(), raw.FS_POINTF()
    if kind == raw.FPDF_ANNOT_WIDGET:
        found.has_fields = True
    elif kind == raw.FPDF_ANNOT_FREETEXT and words:
        found.typed.append((words, area))
    elif kind in _DRAWINGS:
        found.notices.append(DRAWN)
    elif words:
        found.notices.append(COMMENTS)
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.strike_outs += _lines(annotation, frame) or [area]
    elif kind == raw.FPDF_ANNOT_LINE and raw.FPDFAnnot_GetLine(annotation, start, end):
        line = frame.area(start.x, start.y, end.x, end.y)
        if line.bottom - line.top < 4:
            found.rules.append(line)


def _contents(annotation: Any) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    raw.FPDFAnnot_GetStringValue(annotation, b"Contents", buffer, size)
    return tidy(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0"))


def _lines(annotation: Any, frame: Frame) -> list[Area]:
    areas, corners = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        xs, ys = ([getattr(corners, f"{axis}{corner}") for corner in "1234"] for axis in "xy")
        areas.append(frame.area(min(xs), min(ys), max(xs), max(ys)))
    return areas
