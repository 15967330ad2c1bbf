"""The pages and boxes that a release stores with its evidence."""

from labeller.core.exact_json import dumps
from labeller.core.marks import DocumentInfo
from labeller.core.release import GoldDocument
from labeller.core.span_pages import with_pages, without_pages
from labeller.db import log, releases
from labeller.workspace.base import Workspace
from labeller.workspace.originals import boxes_of


def with_evidence_pages(
    ws: Workspace, document: GoldDocument, info: DocumentInfo, inherited: releases.Contents
) -> GoldDocument:
    """A copy that lacks the boxes keeps the last release's row, so that who releases is no change."""
    if not info.edition or not any(label.evidence for label in document.labels.values()):
        return document
    boxes = boxes_of(ws, info.id, info.edition)
    paged = with_pages(document, log.frozen_text(ws.db, info.edition), boxes)
    if boxes is None and paged != document and info.id in inherited:
        for earlier in releases.documents(ws.db, {info.id: inherited[info.id]}):
            if dumps(without_pages(earlier)) == dumps(document):
                return earlier
    return paged
