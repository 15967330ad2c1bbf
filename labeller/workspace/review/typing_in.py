"""Reading what an annotator types, the same way in the screen and on the command line."""

from labeller.core.values import Conventions
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.review.marking import mark_document
from labeller.workspace.review.sheets import Sheet


def typing_conventions(ws: Workspace, sheet: Sheet) -> Conventions:
    """The workspace's locale, or else how the document itself writes numbers and dates."""
    return ws.conventions.or_else(Conventions.of_text(sheet.frozen.text)) if sheet.frozen else ws.conventions


def infer_type(ws: Workspace, doc: str, field: str) -> None:
    """A document with no type takes the only one that has this field."""
    fitting = [name for name, kind in ws.schema.types.items() if field in kind.active]
    if log.infos(ws.db, [doc])[doc].type is None and len(fitting) == 1:
        mark_document(ws, doc, type_name=fitting[0])
