"""The cells that wait to be reconciled: disputes, and the disagreements of finished blind passes."""

from labeller.core.gold import alive_events, as_of_today, by_field
from labeller.db import derived
from labeller.quality.matching import agree
from labeller.workspace.base import Workspace
from labeller.workspace.dossiers import load_dossiers
from labeller.workspace.review.offers import Offer, offer_of
from labeller.workspace.review.queues import Stop
from labeller.workspace.trust.blind_passes import blind_passes, relabelled


def reconcile_stops(ws: Workspace) -> list[Stop]:
    differing = [
        (blind.closed, cell)
        for blind in blind_passes(ws)
        if blind.closed
        for cell in relabelled(ws, blind)
        if not agree(cell.field, cell.first.value, cell.second.value)
    ]
    docs = sorted({cell.doc for _, cell in differing})
    dossiers = {dossier.info.id: dossier for dossier in load_dossiers(ws, docs, predictions=False)}
    rivals: dict[tuple[str, str], list[Offer]] = {
        cell: [] for cell in derived.queued_cells(ws.db, "disputed", -1)
    }
    for closed, cell in differing:
        dossier = dossiers[cell.doc]
        kind = dossier.kind
        name = kind.current_names.get(cell.field.name, "") if kind else ""
        if kind is None or name not in kind.active or dossier.info.excluded:
            continue
        since = [e for e in alive_events(by_field(dossier.events, kind).get(name, [])) if e.time > closed]
        second = as_of_today(cell.second, kind.active[name], dossier.info.text_hash)
        now = dossier.cells[name]
        settled = now.state == "gold" and second and agree(kind.active[name], now.value, second.value)
        if second and not settled and not any(event.by_person_here for event in since):
            rivals.setdefault((cell.doc, name), []).append(offer_of(second, f"{second.annotator}, blind"))
    return [Stop(doc, name, rivals=tuple(offers)) for (doc, name), offers in rivals.items()]
