"""Reading what an annotator types, the same way in the screen and on the command line."""

from labeller.core.values import Conventions
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.review.document_views import DocumentView
from labeller.workspace.review.marking import mark_document


def typing_conventions(ws: Workspace, view: DocumentView) -> Conventions:
    """The workspace's locale, or else how the document itself writes numbers and dates."""
    return ws.conventions.or_else(Conventions.of_text(view.frozen.text)) if view.frozen else ws.conventions


def infer_type(ws: Workspace, doc: str, field: str) -> None:
    """A document with no type takes the only one that has this field."""
    fitting = [name for name, doc_type in ws.schema.types.items() if field in doc_type.active]
    if log.infos(ws.db, [doc])[doc].type is None and len(fitting) == 1:
        mark_document(ws, doc, type_name=fitting[0])
