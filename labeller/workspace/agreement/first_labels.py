"""The labels that can measure something: those made before anyone compared, reconciled or adjudicated."""

from collections.abc import Iterator, Mapping, Sequence

from labeller.core.document_state import DocumentState
from labeller.core.events import Event
from labeller.core.gold import alive_events, as_of_today, by_field, superseded_by
from labeller.core.parts import OMITTED, KeyPath, key_paths
from labeller.core.schema import Field
from labeller.core.target_events import events_at, whole_label
from labeller.workspace.base import Workspace
from labeller.workspace.counts import included_ids
from labeller.workspace.document_states import each_state


def by_person(label: Event) -> bool:
    return label.origin == "human" and label.how != "imported"


class Labels:
    """A document's ordinary labels by field and key, oldest first. Superseded ones stay; undone ones go."""

    def __init__(self, ws: Workspace, state: DocumentState) -> None:
        assert state.doc_type is not None
        self.state, self.doc, self.fields = state, state.info.id, state.doc_type.active
        self.by_id = {event.id: event for event in state.events}
        made = [e for e in alive_events(state.events) if e.kind == "label" and not e.carried_from]
        self.of = {
            name: _by_key(ws, self.fields[name], labels)
            for name, labels in by_field(sorted(made, key=lambda e: e.order), state.doc_type).items()
            if name in self.fields
        }
        self.first_by_key = {name: first for name, keys in self.of.items() if (first := _first_labels(keys))}
        self.first = {name: whole_label(self.fields[name], keys) for name, keys in self.first_by_key.items()}

    def seen_by(self, label: Event) -> set[str]:
        return superseded_by([label], self.by_id)

    def independent(self, name: str) -> list[Event]:
        """One label each, which for an object holds only the keys that someone else labelled too."""
        sides: dict[str, dict[KeyPath, Event]] = {}
        for key_path, labels in self.of[name].items():
            for label in self._independent(labels, key_path):
                sides.setdefault(label.annotator, {})[key_path] = label
        return [whole_label(self.fields[name], sides[annotator]) for annotator in sorted(sides)]

    def _independent(self, labels: list[Event], key_path: KeyPath) -> list[Event]:
        """From people who had seen the same of others' work, and so not each other's."""
        people = [label for label in labels if by_person(label) and label.how != "adjudicated"]
        if len({label.annotator for label in people}) < 2:
            return []
        rounds: dict[tuple[str | None, frozenset[str]], dict[str, Event]] = {}
        for label in people:
            seen = (self.by_id[earlier] for earlier in self.seen_by(label) if earlier in self.by_id)
            others = frozenset(
                e.id
                for e in seen
                if e.by_person_here
                and e.annotator != label.annotator
                and e.key_path == key_path[: len(e.key_path)]
            )
            rounds.setdefault((label.text, others), {})[label.annotator] = label
        return next((list(each.values()) for each in rounds.values() if len(each) > 1), [])


def _by_key(ws: Workspace, field: Field, labels: list[Event]) -> dict[KeyPath, list[Event]]:
    """All under () unless someone has decided a key on its own."""
    return {
        key_path: [
            kept
            for label in events_at(labels, field, key_path)
            if label.value is not OMITTED and (kept := as_of_today(label, field, ws.unit_history, None))
        ]
        for key_path in (key_paths(field) if any(label.key_path for label in labels) else [()])
    }


def _first_labels(keys: dict[KeyPath, list[Event]]) -> dict[KeyPath, Event]:
    """The first that a person gave each. An adjudication is picked for its disagreement."""
    firsts = {key_path: next(filter(by_person, labels), None) for key_path, labels in keys.items()}
    return {key_path: first for key_path, first in firsts.items() if first and first.how != "adjudicated"}


def labelled_documents(ws: Workspace) -> Iterator[Labels]:
    """With nothing hidden. The caller leaves out what its `Hidden` names."""
    for state in each_state(ws, included_ids(ws), "Comparing labels"):
        if state.doc_type and state.events:
            yield Labels(ws, state)


def unit_in(field: Field, labels: Mapping[str, Event]) -> object:
    """The unit that goes with an amount, from the same side's labels for the document."""
    label = labels.get(field.match.unit_field or "")
    return label.value if label else None


def was_assisted(labels: Sequence[Event]) -> bool:
    """Whether each was made with an answer on screen."""
    return all(label.runs or label.how in ("accepted", "confirmed") for label in labels)
