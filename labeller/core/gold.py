"""The gold rule: the state of a cell as a pure function of its events, whatever their order."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct, structs

from labeller.core.errors import Unreadable
from labeller.core.events import Event
from labeller.core.field_types import read_value, value_key
from labeller.core.schema import DocumentType, Field, Value
from labeller.core.unit_history import UnitHistory

State = Literal["unlabelled", "gold", "flagged", "disputed", "stale"]
BLOCKING: tuple[State, ...] = ("flagged", "disputed", "stale")


class Cell(Struct, frozen=True, gc=False):
    state: State = "unlabelled"
    labels: tuple[Event, ...] = ()
    """The labels that count, oldest first, with their values as the field reads them today."""
    standing: tuple[Event, ...] = ()
    """Every label and flag that nothing supersedes, oldest first. A new decision supersedes these."""

    @property
    def label(self) -> Event | None:
        """The label that speaks for a gold cell: the newest, and a person's if there is one."""
        if self.state != "gold":
            return None
        return max(self.labels, key=lambda label: (label.by_person_here, label.order))

    @property
    def value(self) -> Value:
        """None both when not stated and when there is no gold: `state` tells them apart."""
        return label.value if (label := self.label) else None

    @property
    def flags(self) -> list[Event]:
        return [event for event in self.standing if event.kind == "flag"]

    @property
    def reviewed(self) -> bool:
        """Whether a person has settled it here, as against an import or a model."""
        return self.state == "gold" and any(label.by_person_here for label in self.labels)


UNLABELLED = Cell()


def cell_state(
    events: Sequence[Event],
    field: Field,
    units: UnitHistory,
    text: str | None = None,
    blind: str | None = None,
) -> Cell:
    """`text` is the hash of the document's text today. With `blind`, only that pass's labels count."""
    standing = standing_events(events, blind)
    if not standing:
        return UNLABELLED
    labels = [event for event in standing if event.kind == "label"]
    flagged = len(labels) < len(standing)
    voting = [label for label in labels if label.origin != "model"] or labels
    current = tuple(kept for label in voting if (kept := as_of_today(label, field, units, text)))
    if flagged:
        return Cell("flagged", current, standing)
    if not current:
        return Cell("stale", current, standing)
    agreed = len(current) == 1 or len({value_key(field, label.value) for label in current}) == 1
    return Cell("gold" if agreed else "disputed", current, standing)


def standing_events(events: Sequence[Event], blind: str | None = None) -> tuple[Event, ...]:
    alive = alive_events(events, blind)
    if len(alive) < 2:
        return tuple(alive)
    labels, by_id = [event for event in alive if event.kind == "label"], {e.id: e for e in events}
    gone = superseded_by(labels, by_id)
    gone.update(
        [
            copy.id
            for copy in labels
            if copy.carried_from and copy.id not in gone and _overtaken(copy, labels, by_id)
        ]
    )
    return tuple(sorted((event for event in alive if event.id not in gone), key=lambda event: event.order))


def _overtaken(copy: Event, labels: Sequence[Event], by_id: Mapping[str, Event]) -> bool:
    """Whether what it repeats was corrected by someone who had not yet seen the new text."""
    corrections = [label for label in labels if not label.carried_from and label.value != copy.value]
    return not superseded_by(corrections, by_id).isdisjoint(_originals(copy, by_id))


def _originals(copy: Event, by_id: Mapping[str, Event]) -> set[str]:
    found: set[str] = set()
    while (earlier := copy.carried_from) and earlier not in found:
        found.add(earlier)
        copy = by_id.get(earlier, copy)
    return found


def alive_events(events: Sequence[Event], blind: str | None = None) -> list[Event]:
    """The labels and flags that have not been undone. A carried label goes with its original."""
    undone = {event.undoes for event in events if event.undoes}
    if undone:
        by_id = {event.id: event for event in events}
        undone.update([e.id for e in events if e.carried_from and undone & _originals(e, by_id)])
    return [e for e in events if e.kind != "undo" and e.blind == blind and e.id not in undone]


def superseded_by(labels: Iterable[Event], by_id: Mapping[str, Event]) -> set[str]:
    """Directly or through a chain, in which undone links count too."""
    gone: set[str] = set()
    waiting = [earlier for label in labels for earlier in label.supersedes]
    while waiting:
        earlier = waiting.pop()
        if earlier not in gone:
            gone.add(earlier)
            if earlier in by_id:
                waiting.extend(by_id[earlier].supersedes)
    return gone


def as_of_today(label: Event, field: Field, units: UnitHistory, text: str | None) -> Event | None:
    """The label as today's field reads it, or None if the field or the text has moved on from it."""
    if label.revision < field.revision or (label.text and text and label.text != text):
        return None
    if units.changed(label, field):
        return None
    if label.shape == field.shape or label.value is None:
        return label
    try:
        value = read_value(field, label.value)
    except Unreadable:
        return None
    # A stated value must not turn into "not stated", as the dropped choice "none" would.
    return None if value is None else structs.replace(label, value=value)


def by_field(events: Iterable[Event], doc_type: DocumentType) -> dict[str, list[Event]]:
    """A document's events under the names that their fields have today."""
    grouped: dict[str, list[Event]] = {}
    for event in events:
        grouped.setdefault(doc_type.current_names.get(event.field, event.field), []).append(event)
    return grouped


def cells_of(
    events: Iterable[Event],
    doc_type: DocumentType,
    units: UnitHistory,
    text: str | None,
    blind: str | None = None,
) -> dict[str, Cell]:
    grouped = by_field(events, doc_type)
    return {
        name: cell_state(grouped[name], field, units, text, blind) if name in grouped else UNLABELLED
        for name, field in doc_type.active.items()
    }
