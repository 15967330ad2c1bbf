"""The gold rule: the state of a cell as a pure function of its events, whatever their order."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct, structs

from labeller.core.alternatives import Alternative, not_among, of_key
from labeller.core.errors import Unreadable
from labeller.core.events import Event
from labeller.core.field_types import read_value, type_of, value_key
from labeller.core.parts import (
    OMITTED,
    KeyPath,
    joined,
    key_field,
    key_paths,
    put_at,
    spans_under,
    spans_within,
    value_at,
    within,
)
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
    keys: dict[KeyPath, "Cell"] = {}
    """Each key's own state, where the keys of an object do not all rest on the same decisions."""
    gold_keys: Event | None = None
    """Then: those that are gold as one label, even while another key is flagged, disputed or stale."""
    open_keys: int = 0
    """Then: how many are still unlabelled, if someone has begun to decide them one by one."""

    @property
    def is_open(self) -> bool:
        return self.state == "unlabelled" or self.open_keys > 0

    @property
    def label(self) -> Event | None:
        """The label that speaks for a gold cell: the newest, and a person's if there is one."""
        if self.state != "gold":
            return None
        if self.gold_keys:
            return self.gold_keys
        return max(self.labels, key=lambda label: (label.by_person_here, label.order))

    @property
    def value(self) -> Value:
        """None both when not stated and when there is no gold: `state` tells them apart."""
        return label.value if (label := self.label) else None

    @property
    def also(self) -> tuple[Alternative, ...]:
        """What any of the labels that agree accepts besides."""
        labels = [self.gold_keys] if self.gold_keys else self.labels if self.state == "gold" else ()
        return not_among((each for label in labels for each in label.also), ())

    @property
    def flags(self) -> list[Event]:
        return [event for event in self.standing if event.kind == "flag"]

    @property
    def reviewed(self) -> bool:
        """Whether a person has settled it here, as against an import or a model."""
        if self.keys:
            return not self.open_keys and all(key.reviewed for key in self.keys.values() if key.standing)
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
    if not type_of(field).has_keys:
        return _state(standing_events(events, blind), field, units, text)
    whole, standing = None, standing_events(events, blind)
    if not any(event.key_path for event in standing):
        whole = _state(standing, field, units, text)
        if whole.state not in ("disputed", "stale"):
            return whole
    by_key = cell_of_keys(key_cells(events, field, units, text, blind))
    if whole is None or by_key.state == "gold":
        return by_key
    return structs.replace(whole, keys=by_key.keys, gold_keys=by_key.gold_keys)


def _state(standing: tuple[Event, ...], field: Field, units: UnitHistory, text: str | None) -> Cell:
    if not standing:
        return UNLABELLED
    labels = [event for event in standing if event.kind == "label"]
    voting = [label for label in labels if label.origin != "model"] or labels
    current = tuple(kept for label in voting if (kept := as_of_today(label, field, units, text)))
    if len(labels) < len(standing):
        return Cell("flagged", current, standing)
    if not current:
        return Cell("stale", current, standing)
    if len(current) > 1:
        own = key_field(field, current[0].key_path) or field
        if len({value_key(own, label.value) for label in current}) > 1:
            return Cell("disputed", current, standing)
    return Cell("gold", current, standing)


def key_cells(
    events: Sequence[Event], field: Field, units: UnitHistory, text: str | None, blind: str | None = None
) -> dict[KeyPath, Cell]:
    """Each key of an object. One that the schema lacks is there only while it holds a flag or a value."""
    cells = {}
    for key_path in (*key_paths(field), *_unknown_keys(events, field)):
        standing = standing_on_key(events, field, key_path, blind)
        if key_field(field, key_path):
            cells[key_path] = _state(standing, field, units, text)
        elif left := tuple(event for event in standing if event.kind == "flag" or event.value is not None):
            cells[key_path] = _state(left, field, units, text)
    return cells


def _unknown_keys(events: Iterable[Event], field: Field) -> list[KeyPath]:
    return sorted({e.key_path for e in events if e.key_path and key_field(field, e.key_path) is None})


def standing_on_key(
    events: Iterable[Event], field: Field, key_path: KeyPath, blind: str | None = None
) -> tuple[Event, ...]:
    """A label of the whole that leaves the key out supersedes what was there, and says nothing itself."""
    standing = standing_events(events_on_key(events, field, key_path), blind)
    return tuple(event for event in standing if event.value is not OMITTED)


def events_on_key(events: Iterable[Event], field: Field, key_path: KeyPath) -> list[Event]:
    """The events of a cell that bear on one key, each as if it had been made for that key alone.

    A label that leaves the key out has the value OMITTED.
    """
    found = []
    for event in events:
        if event.kind == "undo" or event.key_path == key_path:
            found.append(event)
        elif key_path[: len(event.key_path)] == event.key_path:
            found.append(_narrowed(event, field, key_path))
    return found


def _narrowed(event: Event, field: Field, key_path: KeyPath) -> Event:
    rest, value, whole = (
        key_path[len(event.key_path) :],
        event.value,
        key_field(field, event.key_path) or field,
    )
    if event.shape != field.shape and value is not None:
        try:
            value = read_value(whole, value)
        except Unreadable:
            if not isinstance(value, dict) or not value.keys() <= whole.keys.keys():
                # Nothing says which of today's keys its values belong to, so it is stale for each.
                return structs.replace(event, key_path=key_path, revision=0)
    prefix = ".".join(rest)
    return structs.replace(
        event,
        key_path=key_path,
        value=value_at(value, rest) if event.kind == "label" else None,
        evidence=spans_within(event.evidence, prefix),
        also=of_key(event.also, prefix),
        accepted={
            run: own
            for run, paths in event.accepted.items()
            if (own := tuple(filter(None, (within(path, prefix) for path in paths))))
        },
        quotes=tuple(
            structs.replace(quote, part=within(quote.part, prefix) or "")
            for quote in event.quotes
            if not quote.part or within(quote.part, prefix) is not None
        ),
    )


def cell_of_keys(keys: dict[KeyPath, Cell]) -> Cell:
    standing = {event.id: event for cell in keys.values() for event in cell.standing}
    if not standing:
        return UNLABELLED
    states = [cell.state for cell in keys.values()]
    state: State = next((each for each in BLOCKING if each in states), "gold")
    shown = [cell for cell in keys.values() if cell.state == state]
    labels = tuple(label for cell in shown for label in cell.labels)
    begun = any(event.how != "imported" for event in standing.values())
    return Cell(
        state,
        labels,
        tuple(sorted(standing.values(), key=lambda event: event.order)),
        keys,
        _as_one_label(keys),
        states.count("unlabelled") if begun else 0,
    )


def _as_one_label(keys: Mapping[KeyPath, Cell]) -> Event | None:
    """With the author, rule and reason of the one that would speak for a cell."""
    labels = {key_path: label for key_path, cell in keys.items() if (label := cell.label)}
    if not labels:
        return None
    value: dict[str, Value] = {}
    accepted: dict[str, tuple[str, ...]] = {}
    for key_path, label in labels.items():
        put_at(value, key_path, label.value)
        for run, paths in label.accepted.items():
            accepted[run] = (*accepted.get(run, ()), *(joined(*key_path, path) for path in paths))
    return structs.replace(
        max(labels.values(), key=lambda label: (label.by_person_here, label.order)),
        key_path=(),
        value=value,
        evidence=tuple(
            s for path, label in labels.items() for s in spans_under(label.evidence, ".".join(path))
        ),
        citations=tuple(dict.fromkeys(path for label in labels.values() for path in label.citations)),
        quotes=tuple(
            structs.replace(quote, part=joined(*path, quote.part))
            for path, label in labels.items()
            for quote in label.quotes
        ),
        runs=tuple(dict.fromkeys(run for label in labels.values() for run in label.runs)),
        accepted=accepted,
        also=tuple(structs.replace(each, part=joined(*path)) for path in labels for each in keys[path].also),
        unassisted=all(label.unassisted for label in labels.values()),
    )


def standing_decisions(events: Sequence[Event], field: Field) -> list[Event]:
    """As `standing_events`. A whole object's label that stands only for some keys comes once for each."""
    if not any(event.key_path for event in events):
        return list(standing_events(events))
    paths = (*key_paths(field), *_unknown_keys(events, field))
    return [event for key_path in paths for event in standing_on_key(events, field, key_path)]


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
    if (own := key_field(field, label.key_path)) is None:
        return None
    try:
        value = read_value(own, label.value)
    except Unreadable:
        return None
    # A stated value must not turn into "not stated", as the dropped choice "none" would.
    return (
        None
        if value is None
        else structs.replace(label, value=value, also=read_alternatives(own, label.also))
    )


def read_alternatives(field: Field, also: Iterable[Alternative]) -> tuple[Alternative, ...]:
    """Without those that the field cannot read."""
    kept = []
    for each in also:
        with suppress(Unreadable):
            if (own := key_field(field, each.key_path)) and (
                value := read_value(own, each.value)
            ) is not None:
                kept.append(structs.replace(each, value=value))
    return tuple(kept)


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


def agreeing(events: Sequence[Event], labels: Sequence[str], key_path: KeyPath, value: Value) -> list[str]:
    """The people who gave this value: in these labels, or in those that they confirmed or upheld."""
    by_id = {event.id: event for event in events}
    found: dict[str, Event] = {}
    waiting = list(labels)
    while waiting:
        event = by_id.get(waiting.pop())
        if event is None or event.id in found or key_path[: len(event.key_path)] != event.key_path:
            continue
        if (
            event.kind == "flag"
            or value_at(event.value, key_path[len(event.key_path) :]) == value
            or event.id in labels
        ):
            found[event.id] = event
            waiting += event.supersedes
    undone = {event.undoes for event in events}
    own = (e for e in found.values() if e.kind == "label" and e.by_person_here and e.id not in undone)
    return sorted({event.annotator for event in own})
