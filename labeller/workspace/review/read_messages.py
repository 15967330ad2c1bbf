"""Which messages a person has read. That is this copy's own."""

from collections.abc import Iterable
from contextlib import suppress

from labeller.core.errors import NotSaved
from labeller.core.inbox import messages
from labeller.workspace.base import Workspace
from labeller.workspace.review.document_views import FullView


def read_ids(ws: Workspace) -> set[str]:
    return set(ws.db.local(f"inbox:{ws.annotator}") or ())


def mark_read(ws: Workspace, ids: Iterable[str]) -> None:
    """Not worth holding up the screen for, nor worth an error where nothing can be written."""
    if new := set(ids) - read_ids(ws):
        with suppress(NotSaved), ws.db.writing(patience=0.5):
            ws.db.set_local(f"inbox:{ws.annotator}", sorted(read_ids(ws) | new))


def read_cell(ws: Workspace, view: FullView, path: str) -> None:
    """Whoever has a cell before them has heard all that the view holds of it."""
    own = (
        m for m in messages(view.declared, view.events, view.info.replies, view.units) if m.to == ws.annotator
    )
    if ids := [
        m.id for m in own if f"{path}.".startswith(f"{m.target.field.name}.") or m.target.cell.name == path
    ]:
        mark_read(ws, ids)
