"""Blind passes as the log has them: what each pinned, what was labelled in it, and what was seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import msgspec
from msgspec import Struct

from labeller.core.events import Event
from labeller.core.gold import as_of_today, standing_events
from labeller.core.schema import Field
from labeller.db import log
from labeller.workspace.base import Workspace


class BlindPass(Struct, frozen=True):
    id: str
    annotator: str
    time: str
    kind: Literal["self", "second_opinion"]
    seed: int
    after: int
    """The least delay that was asked for, in seconds."""
    eligible: int
    """How many documents the sample was drawn from."""
    schema: str
    guidelines: str
    baseline: dict[str, dict[str, str]]
    """For each document, in the shuffled order of the pass: from a field to the id of its first label."""
    closed: str | None = None
    """The time after which no blind label counts."""
    closed_with: tuple[str, ...] = ()
    """The blind labels and flags that stood when it was closed."""
    revealed: dict[str, str] = {}
    """From a document to the time at which its answers were shown to the annotator."""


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
    passes: dict[str, BlindPass] = {}
    records = log.records(ws.db, "blind", "blind-closed", "blind-revealed")
    for record in sorted(records, key=lambda record: record.kind != "blind"):
        if record.kind == "blind":
            passes[record.id] = msgspec.convert(record.body, BlindPass)
        elif (known := passes.get(record.body["pass"])) and record.kind == "blind-revealed":
            for doc in record.body["docs"]:
                known.revealed.setdefault(doc, record.time)
        elif known and not known.closed:
            ids = tuple(record.body["events"])
            passes[known.id] = msgspec.structs.replace(known, closed=record.time, closed_with=ids)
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
            before, again = as_of_today(first, field, second.text), as_of_today(second, field, None)
            if before and again:
                seen = doc in blind.revealed and blind.revealed[doc] < second.time
                yield Relabelled(doc, doc_type.name, field, before, again, seen)
