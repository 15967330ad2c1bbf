"""The cells that wait to be reconciled: disputes, and the disagreements of finished blind passes."""

from labeller.core.document_state import DocumentState
from labeller.core.gold import alive_events, as_of_today, by_field, key_cells
from labeller.core.parts import joined, key_field, target_named
from labeller.core.target_events import events_at
from labeller.db import derived
from labeller.quality.matching import agree
from labeller.workspace.base import Workspace
from labeller.workspace.blind_passes import blind_passes, relabelled
from labeller.workspace.review.cell_views import Candidate, candidate_of
from labeller.workspace.review.queues import QueueItem
from labeller.workspace.visibility import hidden_from, visible_states


def reconcile_items(ws: Workspace) -> list[QueueItem]:
    hidden = hidden_from(ws, ask=False).labels
    differing = [
        (blind.closed, cell)
        for blind in blind_passes(ws)
        if blind.closed
        for cell in relabelled(ws, blind)
        if cell.doc not in hidden and not agree(cell.target.field, cell.first.value, cell.second.value)
    ]
    disputed = [cell for cell in derived.queued_cells(ws.db, "disputed", -1) if cell[0] not in hidden]
    docs = sorted({cell.doc for _, cell in differing} | {doc for doc, _ in disputed})
    states = {
        state.info.id: state for state in visible_states(ws, docs, "Finding disagreements", predictions=False)
    }
    rivals: dict[tuple[str, str], list[Candidate]] = {
        (doc, path): [] for doc, name in disputed for path in _disputed_paths(states.get(doc), name)
    }
    for closed, cell in differing:
        state = states[cell.doc]
        target = target_named(state.doc_type, cell.target.field.name) if state.doc_type else None
        if state.doc_type is None or target is None or state.info.excluded:
            continue
        field, key_path, own = target
        events, text = by_field(state.events, state.doc_type).get(field.name, []), state.info.text_hash
        second = as_of_today(cell.second, field, ws.unit_history, text)
        if second is None or key_field(field, key_path) is None:
            continue
        since = [event for event in alive_events(events_at(events, field, key_path)) if event.time > closed]
        now = state.cells[field.name]
        if key_path:
            now = key_cells(events, field, ws.unit_history, text).get(key_path, now)
        settled = now.state == "gold" and agree(own, now.value, second.value)
        if not settled and not any(event.by_person_here for event in since):
            rival = candidate_of(second, f"{second.annotator}, blind")
            rivals.setdefault((cell.doc, own.name), []).append(rival)
    return [QueueItem(doc, path, rivals=tuple(candidates)) for (doc, path), candidates in rivals.items()]


def _disputed_paths(state: DocumentState | None, name: str) -> list[str]:
    """Of an object, only the keys on which the labels differ."""
    keys = state.cells[name].keys if state and name in state.cells else {}
    return [joined(name, *key_path) for key_path, key in keys.items() if key.state == "disputed"] or [name]
