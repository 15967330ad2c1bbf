"""The cells that wait to be reconciled: disputes, and the disagreements of finished blind passes."""

from labeller.core.gold import alive_events, as_of_today, by_field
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
        if cell.doc not in hidden and not agree(cell.field, cell.first.value, cell.second.value)
    ]
    docs = sorted({cell.doc for _, cell in differing})
    states = {
        state.info.id: state for state in visible_states(ws, docs, "Finding disagreements", predictions=False)
    }
    rivals: dict[tuple[str, str], list[Candidate]] = {
        cell: [] for cell in derived.queued_cells(ws.db, "disputed", -1) if cell[0] not in hidden
    }
    for closed, cell in differing:
        state = states[cell.doc]
        doc_type = state.doc_type
        name = doc_type.current_names.get(cell.field.name, "") if doc_type else ""
        if doc_type is None or name not in doc_type.active or state.info.excluded:
            continue
        since = [e for e in alive_events(by_field(state.events, doc_type).get(name, [])) if e.time > closed]
        second = as_of_today(cell.second, doc_type.active[name], ws.unit_history, state.info.text_hash)
        now = state.cells[name]
        settled = now.state == "gold" and second and agree(doc_type.active[name], now.value, second.value)
        if second and not settled and not any(event.by_person_here for event in since):
            rivals.setdefault((cell.doc, name), []).append(candidate_of(second, f"{second.annotator}, blind"))
    return [QueueItem(doc, name, rivals=tuple(candidates)) for (doc, name), candidates in rivals.items()]
