"""How other documents were labelled under a rule."""

from labeller.core.events import Event
from labeller.core.parts import target_at
from labeller.core.schema import Field
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.visibility import visible_states

_LOOKED_AT = 40


def precedents(ws: Workspace, rule: str, besides: str) -> list[tuple[Field, Event]]:
    """Gold labels in other documents that cite the rule, by this number or an earlier. Newest first."""
    numbers = {rule}
    for version in ws.versions["guidelines"]:
        if revision := ws.revision_since(version.body.hash):
            earlier = ws.guidelines_at(version.body.hash).rules
            numbers.update(old for old in earlier if revision.id_today(old) == rule)
    citing = [e for number in numbers for e in log.citing(ws.db, number, _LOOKED_AT) if _cites(ws, e, rule)]
    ids = {event.id for event in citing}
    found = [
        (target_at(state.doc_type.active[name], key_path).field, label)
        for state in visible_states(
            ws, sorted({e.doc for e in citing} - {besides}), "Finding precedents", predictions=False
        )
        if state.doc_type and not state.info.excluded
        for name, whole in state.cells.items()
        for key_path, cell in (whole.keys or {(): whole}).items()
        if (label := cell.label) and label.id in ids
    ]
    return sorted(found, key=lambda pair: pair[1].order, reverse=True)


def _cites(ws: Workspace, event: Event, rule: str) -> bool:
    revision = ws.revision_since(event.guidelines)
    return (revision.id_today(event.rule or "") if revision else event.rule) == rule
