"""What the screen needs to show a document's pages, short of the original's bytes."""

from typing import NamedTuple

from labeller.core.boxes import PageBoxes
from labeller.core.errors import LabellerError
from labeller.db import originals
from labeller.words.keys import key_or
from labeller.workspace.base import Workspace
from labeller.workspace.originals import Original, boxes_of, original_of
from labeller.workspace.review.document_views import DocumentView

ATTACH = "`labeller add FILE` attaches it, and changes no text."


class Pages(NamedTuple):
    boxes: PageBoxes
    original: str | None
    """Its hash, if this copy keeps the file."""
    differs: bool
    """Whether the original reads differently from the frozen text, so that some words have no box."""


def pages_of(ws: Workspace, view: DocumentView) -> Pages:
    attached = originals.attachment(ws.db, view.id, view.edition or "")
    boxes = attached and boxes_of(ws, view.id, view.edition)
    kept = attached.hash if attached and originals.is_kept(ws.db, attached.hash) else None
    if attached and boxes and boxes.pages:
        return Pages(boxes, kept, attached.differs)
    if attached and kept:
        raise LabellerError(
            f"A {attached.kind} file has no fixed pages. {key_or('V', 'viewer')} opens it in the "
            "system's viewer."
        )
    if attached or (view.frozen and not view.frozen.pages):
        raise LabellerError("This document's text has no pages. Only PDFs and scans have them.")
    raise LabellerError(f"This document's original is not kept here. {ATTACH}")


def check_kept(ws: Workspace, doc: str, edition: str | None) -> None:
    """Refuses as `kept_original` would, without reading a large file."""
    attached = originals.attachment(ws.db, doc, edition or "")
    if not (attached and originals.is_kept(ws.db, attached.hash)):
        kept_original(ws, doc, edition)


def kept_original(ws: Workspace, doc: str, edition: str | None) -> Original:
    original = original_of(ws, doc, edition)
    if original is None:
        raise LabellerError(f"This document's original is not kept here. {ATTACH}")
    return original
