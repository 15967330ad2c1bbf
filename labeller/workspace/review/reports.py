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
from labeller.workspace.dossiers import each_dossier, load_dossier
from labeller.workspace.review.sheets import FullSheet, is_own_side, labels_independently, open_sheet, text_of


def document_report(ws: Workspace, doc: str) -> tuple[dict[str, Any], FullSheet | None]:
    """A document that has no type yet has text and clauses, but no sheet."""
    dossier = load_dossier(ws, doc)
    assert dossier is not None
    info = dossier.info
    sheet = open_sheet(ws, doc) if dossier.kind else None
    frozen = sheet.frozen if sheet else text_of(ws, info.edition, None)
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
        "predictions_hidden": bool(sheet and sheet.unassisted),
        "others_hidden": bool(sheet and sheet.independent),
        "fields": {name: _field(cell, sheet.predictions(name)) for name, cell in sheet.cells.items()}
        if sheet
        else {},
    }
    return report, sheet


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
    dossiers = each_dossier(ws, mine, "Reading the log", predictions=False)
    shared = {dossier.info.id for dossier in dossiers if labels_independently(ws, dossier)}
    if shared:
        ws.notices.append(
            f"Others' decisions on {listed(sorted(shared), 3)} are hidden until you finish there."
        )
    return (event for event in _events(ws, doc, field) if event.doc not in shared or is_own_side(ws, event))


def _events(ws: Workspace, doc: str | None, field: str | None) -> Iterator[Event]:
    """A field's earlier names count as that field."""
    if doc is None:
        return log.all_events(ws.db)
    dossier = load_dossier(ws, doc)
    assert dossier is not None
    events = sorted(dossier.events, key=lambda event: event.order)
    if field is None or dossier.kind is None:
        return iter(events)
    names = dossier.kind.current_names
    wanted = names.get(field) or dossier.kind.field(field).name
    return (event for event in events if names.get(event.field) == wanted)
