"""Keeping the queue `rule-changed` in step with an edit of the guidelines, at the cost of what it governs."""

from labeller.core.gold import by_field, cell_state
from labeller.core.guidelines import Guidelines
from labeller.core.parts import targets_of
from labeller.core.rule_changes import Revision
from labeller.core.schema import Field
from labeller.db import derived, log
from labeller.workspace.base import Workspace
from labeller.workspace.counts import changed_rules, queue_keys

QUEUE = "rule-changed"
_AT_ONCE = 200


def touched_cells(ws: Workspace, after: Guidelines) -> dict[str, set[str]]:
    """By document, the fields whose labels may enter or leave the queue. Ask before storing the edit."""
    fields, cited, no_field = set(), set(), Field()
    for version in {each.body.hash for each in ws.versions["guidelines"]}:
        then = ws.guidelines_at(version)
        old, new = Revision(then, ws.guidelines), Revision(then, after)
        cited |= {r for r in then.rules if bool(old.touching(no_field, r)) != bool(new.touching(no_field, r))}
        for doc_type in ws.schema.types.values():
            own = {
                target.cell.name
                for target in targets_of(doc_type).values()
                for field in (target.cell, target.field)
                if bool(old.touching(field, None)) != bool(new.touching(field, None))
            }
            fields |= {name for name, today in doc_type.current_names.items() if today in own}
    return log.fields_decided(ws.db, sorted(fields), sorted(cited))


def requeue(ws: Workspace, cells: dict[str, set[str]], batch: int | None) -> None:
    """A document that anything but that batch has touched is left to be counted whole."""
    docs = sorted(cells)
    for start in range(0, len(docs), _AT_ONCE):
        with ws.db.writing():
            ws.catch_up()
            waiting = derived.uncounted_among(ws.db, docs[start : start + _AT_ONCE])
            own = {doc for doc, _ in waiting} - {doc for doc, other in waiting if other != batch}
            _requeue(ws, {doc: cells[doc] for doc in sorted(own)})
        ws.progress("Queueing labels", min(start + _AT_ONCE, len(docs)), len(docs))


def _requeue(ws: Workspace, cells: dict[str, set[str]]) -> None:
    docs, given = list(cells), set[str]().union(*cells.values())
    names = {
        name
        for doc_type in ws.schema.types.values()
        for wanted in [{doc_type.current_names.get(each) for each in given}]
        for name, today in doc_type.current_names.items()
        if today in wanted
    }
    infos, events = log.infos(ws.db, docs), log.events(ws.db, docs, sorted(names))
    counts = derived.stored(ws.db, docs)
    for doc, (_, tally, queues) in counts.items():
        if (doc_type := ws.schema.types.get(infos[doc].type or "")) is None or infos[doc].excluded:
            continue
        before = queues.pop(QUEUE, [])
        queued = set(before)
        for name, own in by_field(events[doc], doc_type).items():
            if name in doc_type.active and name in {doc_type.current_names.get(each) for each in cells[doc]}:
                field = doc_type.active[name]
                cell = cell_state(own, field, ws.unit_history, infos[doc].text_hash)
                (queued.add if changed_rules(ws, field, cell) else queued.discard)(name)
        for key in queue_keys(QUEUE, before):
            tally.pop(key, None)
        if queued:
            queues[QUEUE] = [name for name in doc_type.active if name in queued]
            tally.update(queue_keys(QUEUE, queues[QUEUE]))
    derived.save(ws.db, list(counts.values()))
