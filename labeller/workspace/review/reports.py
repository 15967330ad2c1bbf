"""A document and the log as plain data, for `show` and `log`."""

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from labeller.core.events import Event
from labeller.core.gold import Cell
from labeller.core.plain_text import listed
from labeller.core.predictions import Prediction
from labeller.db import derived, log
from labeller.workspace.base import Workspace
from labeller.workspace.document_states import each_state, load_state
from labeller.workspace.review.document_views import (
    FullView,
    is_own_side,
    labels_independently,
    open_view,
    text_of,
)


def document_report(ws: Workspace, doc: str) -> tuple[dict[str, Any], FullView | None]:
    """A document that has no type yet has text and clauses, but no view."""
    state = load_state(ws, doc)
    assert state is not None
    info = state.info
    view = open_view(ws, doc) if state.doc_type else None
    frozen = view.frozen if view else text_of(ws, info.edition, None)
    report = {
        "id": doc,
        "type": info.type,
        "file": info.file,
        "hash": info.text_hash,
        "text": frozen.text if frozen else None,
        "clauses": [structs.asdict(clause) for clause in frozen.clauses] if frozen else [],
        "pages": frozen.pages if frozen else [],
        "tags": info.tags,
        "notes": info.notes,
        "held_out": info.held_out,
        "excluded": info.excluded,
        "assigned": info.assigned,
        "carried": info.carried,
        "predictions_hidden": bool(view and view.unassisted),
        "others_hidden": bool(view and view.independent),
        "fields": {name: _field(cell, view.predictions(name)) for name, cell in view.cells.items()}
        if view
        else {},
    }
    return report, view


def _field(cell: Cell, predictions: dict[str, Prediction]) -> dict[str, Any]:
    label = cell.label
    return {
        "state": cell.state,
        "value": cell.value,
        "evidence": label.evidence if label else [],
        "citations": label.citations if label else [],
        "annotator": label.annotator if label else None,
        "origin": label.origin if label else None,
        "rule": label.rule if label else None,
        "reason": label.reason if label else None,
        "flags": [
            {"annotator": f.annotator, "rule": f.rule, "reason": f.reason, "typed": f.typed}
            for f in cell.flags
        ],
        "contenders": [
            {"annotator": c.annotator, "value": c.value} for c in cell.labels if cell.state == "disputed"
        ],
        "predictions": {run: _prediction(prediction) for run, prediction in predictions.items()},
    }


def _prediction(prediction: Prediction) -> dict[str, Any]:
    return {
        "value": prediction.raw if prediction.status == "invalid" else prediction.value,
        "status": prediction.status,
        "problem": prediction.problem,
        "given": prediction.raw,
        "confidence": prediction.confidence,
        "quotes": [quote.text for quote in prediction.quotes],
        "anchor": prediction.anchor.status,
        "anchor_note": prediction.anchor.note or None,
        "spans": prediction.anchor.spans,
    }


def logged_events(ws: Workspace, doc: str | None = None, field: str | None = None) -> Iterator[Event]:
    """Oldest first, less what others decided on shared documents that this annotator has not finished."""
    mine = [doc] if doc else derived.queue_ids(ws.db, f"mine:{ws.annotator}")
    states = each_state(ws, mine, "Reading the log", predictions=False)
    shared = {state.info.id for state in states if labels_independently(ws, state)}
    if shared:
        ws.notices.append(
            f"Others' decisions on {listed(sorted(shared), 3)} are hidden until you finish there."
        )
    return (event for event in _events(ws, doc, field) if event.doc not in shared or is_own_side(ws, event))


def _events(ws: Workspace, doc: str | None, field: str | None) -> Iterator[Event]:
    """A field's earlier names count as that field."""
    if doc is None:
        return log.all_events(ws.db)
    state = load_state(ws, doc)
    assert state is not None
    events = sorted(state.events, key=lambda event: event.order)
    if field is None or state.doc_type is None:
        return iter(events)
    names = state.doc_type.current_names
    wanted = names.get(field) or state.doc_type.field(field).name
    return (event for event in events if names.get(event.field) == wanted)
