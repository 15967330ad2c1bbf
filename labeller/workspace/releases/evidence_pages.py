"""The pages and boxes that a release stores with its evidence."""

from labeller.core.exact_json import dumps
from labeller.core.marks import DocumentInfo
from labeller.core.release import GoldDocument
from labeller.core.span_pages import with_each_span, without_pages
from labeller.db import releases
from labeller.workspace.base import Workspace
from labeller.workspace.originals import SpanPages


def with_evidence_pages(
    ws: Workspace, document: GoldDocument, info: DocumentInfo, inherited: releases.Contents
) -> GoldDocument:
    """A copy that lacks the boxes keeps the last release's row, so that who releases is no change."""
    if not info.edition or not any(label.evidence for label in document.labels.values()):
        return document
    pages = SpanPages(ws, info)
    paged = with_each_span(document, pages.paged)
    if pages.lacks_boxes and paged != document and info.id in inherited:
        for earlier in releases.documents(ws.db, {info.id: inherited[info.id]}):
            if dumps(without_pages(earlier)) == dumps(document):
                return earlier
    return paged
