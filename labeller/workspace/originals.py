"""A document's original, and where its characters stand in it. Neither holds an answer, so none is hidden."""

from typing import NamedTuple

from labeller.core.boxes import PageBoxes
from labeller.core.document import FrozenText, Span
from labeller.core.exact_json import digest
from labeller.core.marks import DocumentInfo
from labeller.core.originals import READER
from labeller.core.span_pages import with_page
from labeller.db import log, originals
from labeller.workspace.base import Workspace


class Original(NamedTuple):
    hash: str
    kind: str
    """Its extension, such as ".pdf": always one that `add` reads."""
    data: bytes
    differs: bool = False
    """Whether it reads differently from the frozen text, so that some characters have no box."""


def original_of(ws: Workspace, doc: str, edition: str | None = None) -> Original | None:
    """Of this text of the document, or else of today's. None where this copy does not keep it."""
    info = _info(ws, doc)
    edition = edition or info.edition or ""
    attached = originals.attachment(ws.db, doc, edition)
    if attached and (data := originals.file_bytes(ws.db, attached.hash)):
        if digest(data) != attached.hash:
            raise originals.DamagedOriginal(doc)
        return Original(attached.hash, attached.kind, data, attached.differs)
    file_hash = attached.hash if attached else info.source.original
    # A plain file that is its own text is not stored twice.
    if edition == info.edition and file_hash and file_hash == info.text_hash:
        return Original(file_hash, ".txt", log.frozen_text(ws.db, edition).text.encode())
    return None


def boxes_of(ws: Workspace, doc: str, edition: str | None = None) -> PageBoxes | None:
    """They are there even where the original is not kept. None for a file without pages."""
    stored = originals.packed_boxes(ws.db, doc, edition or _info(ws, doc).edition or "")
    return None if stored is None else originals.unpacked(stored)


class SpanPages:
    """Gives a document's spans their pages and boxes, each from the text that it is in."""

    def __init__(self, ws: Workspace, info: DocumentInfo) -> None:
        self._ws, self._info = ws, info
        self._read: dict[object, tuple[FrozenText, PageBoxes | None] | None] = {}

    @property
    def lacks_boxes(self) -> bool:
        return any(each is None or each[1] is None for each in self._read.values())

    def paged(self, span: Span) -> Span:
        if (key := (span.doc, span.text_hash)) not in self._read:
            ws, info = self._ws, _info(self._ws, span.doc) if span.doc else self._info
            edition = info.edition
            if span.text_hash and span.text_hash != info.text_hash:
                edition = log.edition_by_hash(ws.db, info.id, span.text_hash)
            self._read[key] = (
                (log.frozen_text(ws.db, edition), boxes_of(ws, info.id, edition)) if edition else None
            )
        return with_page(span, *read) if (read := self._read[key]) else span


def original_facts(ws: Workspace, info: DocumentInfo) -> dict[str, str | bool] | None:
    """Its hash, and whether this copy keeps it. None where no file is known."""
    attached = originals.attachment(ws.db, info.id, info.edition or "")
    if not (file_hash := attached.hash if attached else info.source.original):
        return None
    return {"hash": file_hash, "kept": file_hash == info.text_hash or originals.is_kept(ws.db, file_hash)}


def needs_reading_again(ws: Workspace, info: DocumentInfo) -> bool:
    """An older reader froze its text, and today's has not been seen to give the same."""
    if not info.by_older_reader:
        return False
    attached = originals.attachment(ws.db, info.id, info.edition or "")
    return attached is None or attached.differs or attached.reader < READER


def _info(ws: Workspace, doc: str) -> DocumentInfo:
    return log.infos(ws.db, [doc]).get(doc) or DocumentInfo(doc)
