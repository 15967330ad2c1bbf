"""Filled form fields, which are no part of a page's text. pypdf reads them as they are stored."""

import logging
from io import BytesIO
from typing import Any

from pypdf import PdfReader

from labeller.ingest import limits
from labeller.ingest.file_text import tidy

# pypdf logs each repair that it makes, and with no handler those lines would reach the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

_UNSEEN = 2 | 32
_PASSWORD = 1 << 13
_PUSH_BUTTON = 1 << 16

FormField = tuple[str, list[float]]
"""A value, and its rectangle in the PDF's own coordinates."""


def filled_fields(data: bytes) -> dict[int, list[FormField]] | None:
    """The fields of each page, or None if they cannot be read."""
    fields: dict[int, list[FormField]] = {}
    try:
        for index, page in enumerate(PdfReader(BytesIO(data)).pages):
            for annotation in (page.annotations or [])[: limits.FIELDS_ON_A_PAGE]:
                widget = annotation.get_object()
                if widget.get("/Subtype") == "/Widget" and (value := tidy(_shown(widget))):
                    x0, y0, x1, y1 = (float(edge) for edge in widget["/Rect"])
                    if x0 != x1 and y0 != y1:
                        fields.setdefault(index, []).append((value, [x0, y0, x1, y1]))
    except Exception:
        # pdfium opens files that pypdf cannot, and their pages are still worth having.
        return None
    return fields


def _inherited(widget: Any, key: str) -> Any:
    for _ in range(limits.NESTING):
        if key in widget:
            return widget[key]
        if "/Parent" not in widget:
            break
        widget = widget["/Parent"]
    return None


def _shown(widget: Any) -> str:
    kind, value = _inherited(widget, "/FT"), _inherited(widget, "/V")
    if (_inherited(widget, "/F") or 0) & _UNSEEN or (_inherited(widget, "/Ff") or 0) & _PASSWORD:
        return ""
    if kind == "/Btn":
        if (_inherited(widget, "/Ff") or 0) & _PUSH_BUTTON:
            return ""
        return "☐" if widget.get("/AS", value) in (None, "/Off") else "☒"
    options = (option.get_object() for option in _inherited(widget, "/Opt") or [])
    labels = {str(option[0]): str(option[-1]) for option in options if isinstance(option, list)}
    values = value if isinstance(value, list) else [value]
    return ", ".join(labels.get(item, item) for item in values if isinstance(item, str))
