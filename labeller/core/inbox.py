"""What has happened in a document that somebody should hear of."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from labeller.core.events import Event
from labeller.core.field_types import same
from labeller.core.gold import alive_events, as_of_today, by_field
from labeller.core.marks import Reply
from labeller.core.parts import OMITTED, Target, key_field, target_named, value_at
from labeller.core.schema import DocumentType, Field
from labeller.core.unit_history import UnitHistory


class Message(NamedTuple):
    id: str
    to: str
    kind: Literal["answer", "handed", "changed"]
    target: Target
    source: Reply | Event
    earlier: Event | None = None
    """The label of theirs that was changed."""


def thread_of(replies: Sequence[Reply], doc_type: DocumentType, path: str) -> list[Reply]:
    """Oldest first. A reply about a whole object belongs to each of its keys."""
    targets = ((reply, target_named(doc_type, reply.field)) for reply in replies)
    return [r for r, t in targets if t and f"{path}.".startswith(f"{t.field.name}.")]


def messages(
    doc_type: DocumentType, events: Sequence[Event], replies: Sequence[Reply], units: UnitHistory
) -> Iterator[Message]:
    for reply in replies:
        if target := target_named(doc_type, reply.field):
            for name in dict.fromkeys((reply.to, *reply.askers)):
                if name and name != reply.annotator:
                    yield Message(
                        reply.id, name, "answer" if name in reply.askers else "handed", target, reply
                    )
    if len({event.annotator for event in events}) < 2:
        return
    by_id = {event.id: event for event in events}
    for name, own in by_field(alive_events(events), doc_type).items():
        if (field := doc_type.active.get(name)) is None:
            continue
        labels = [event for event in own if event.kind == "label" and not event.carried_from]
        for label in labels:
            for earlier in replaced_by(label, own, by_id):
                if earlier.annotator == label.annotator or not earlier.by_person_here:
                    continue
                target = target_named(doc_type, max(label.path, earlier.path, key=len))
                if target and earlier.kind == "flag":
                    yield Message(label.id, earlier.annotator, "answer", target, label)
                elif target and changes(field, earlier, label, units):
                    yield Message(label.id, earlier.annotator, "changed", target, label, earlier)


def replaced_by(label: Event, alive: Sequence[Event], by_id: dict[str, Event]) -> list[Event]:
    """What it supersedes, and what lies behind a flag, a confirmation or a carried label among those."""
    found, waiting = set(), list(label.supersedes)
    while waiting:
        if (earlier := by_id.get(waiting.pop())) and earlier.id not in found:
            found.add(earlier.id)
            if earlier.kind == "flag" or earlier.how == "confirmed" or earlier.carried_from:
                waiting += earlier.supersedes
    latest = {
        (e.annotator, e.kind, e.key_path): e for e in sorted(alive, key=lambda e: e.order) if e.id in found
    }
    return list(latest.values())


def changes(field: Field, earlier: Event, later: Event, units: UnitHistory) -> bool:
    """Whether two labels give other values for the same part. One that had gone stale was not wrong."""
    if earlier.kind != "label" or (earlier.text and later.text and earlier.text != later.text):
        return False
    one, other = as_of_today(earlier, field, units, None), as_of_today(later, field, units, None)
    key_path = max(earlier.key_path, later.key_path, key=len)
    if not (one and other and (own := key_field(field, key_path))):
        return False
    values = [value_at(each.value, key_path[len(each.key_path) :]) for each in (one, other)]
    return all(value is not OMITTED for value in values) and not same(own, *values)
