"""Blind passes as the log has them: what each pinned, what was labelled in it, and what was seen."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import structs

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.gold import as_of_today, standing_events
from labeller.core.records import BlindPass, PassClosed, PassRevealed
from labeller.core.schema import Field
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.log_writes import append


@dataclass(frozen=True)
class Relabelled:
    doc: str
    type: str
    field: Field
    """As it was when the pass began, so that no later edit of the schema moves a figure."""
    first: Event
    second: Event
    after_reveal: bool
    """The second label was made after the answers had been shown, so it is not blind."""


def blind_passes(ws: Workspace) -> list[BlindPass]:
    """Everyone's, oldest first."""
    passes = {record.id: record.body for record in log.records(ws.db, BlindPass)}
    if not passes:
        return []
    for shown in log.records(ws.db, PassRevealed):
        if known := passes.get(shown.body.blind_pass):
            for doc in shown.body.docs:
                known.revealed.setdefault(doc, shown.time)
    for end in log.records(ws.db, PassClosed):
        if (known := passes.get(end.body.blind_pass)) and not known.closed:
            passes[known.id] = structs.replace(known, closed=end.time, closed_with=tuple(end.body.events))
    return list(passes.values())


def open_pass(ws: Workspace) -> BlindPass | None:
    """This annotator's."""
    return next((p for p in blind_passes(ws) if p.annotator == ws.annotator and not p.closed), None)


def answers(ws: Workspace, blind: BlindPass) -> dict[tuple[str, str], tuple[Event, Event | None]]:
    """For each cell of the pass that can still be labelled: its first label, and its blind label or flag."""
    docs = list(blind.baseline)
    found = {}
    infos, closed_with = log.infos(ws.db, docs), set(blind.closed_with)
    for doc, events in log.events(ws.db, docs).items():
        doc_type = ws.schema.types.get(infos[doc].type or "") if doc in infos else None
        names = doc_type.current_names if doc_type else {}
        standing = (
            [e for e in events if e.id in closed_with] if blind.closed else standing_events(events, blind.id)
        )
        seconds = {names.get(event.field): event for event in sorted(standing, key=lambda event: event.order)}
        by_id = {event.id: event for event in events}
        for name, first in blind.baseline[doc].items():
            second = seconds.get(names.get(name, name))
            if first in by_id and (second or (doc_type and names.get(name) in doc_type.active)):
                found[doc, name] = by_id[first], second
    return found


def relabelled(ws: Workspace, blind: BlindPass) -> Iterator[Relabelled]:
    """The cells that have both labels, under the same meaning of the field and the same text."""
    schema, infos = ws.schema_at(blind.schema), log.infos(ws.db, list(blind.baseline))
    for (doc, name), (first, second) in answers(ws, blind).items():
        doc_type = schema.types.get(infos[doc].type or "")
        field = doc_type.fields.get(name) if doc_type else None
        if doc_type and field and second and second.kind == "label" and second.revision == field.revision:
            before, again = (
                as_of_today(first, field, ws.unit_history, second.text),
                as_of_today(second, field, ws.unit_history, None),
            )
            if before and again:
                seen = doc in blind.revealed and blind.revealed[doc] < second.time
                yield Relabelled(doc, doc_type.name, field, before, again, seen)


def close_pass(ws: Workspace) -> BlindPass:
    with ws.db.writing():
        blind = open_pass(ws)
        if blind is None:
            raise LabellerError(
                f"{ws.annotator} has no open blind pass; start one with `labeller blind start`"
            )
        standing = [second.id for _, second in answers(ws, blind).values() if second]
        append(ws, [ws.record(PassClosed(blind.id, standing))])
    return blind
