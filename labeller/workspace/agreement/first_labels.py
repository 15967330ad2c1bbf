"""The labels that can measure something: those made before anyone compared, reconciled or adjudicated."""

from collections.abc import Iterator, Mapping, Sequence

from labeller.core.document_state import DocumentState
from labeller.core.events import Event
from labeller.core.gold import alive_events, as_of_today, by_field, superseded_by
from labeller.core.schema import Field
from labeller.workspace.base import Workspace
from labeller.workspace.counts import included_ids
from labeller.workspace.document_states import each_state


def by_person(label: Event) -> bool:
    return label.origin == "human" and label.how != "imported"


class Labels:
    """A document's ordinary labels by field, oldest first. Superseded ones stay, and undone ones do not."""

    def __init__(self, ws: Workspace, state: DocumentState) -> None:
        assert state.doc_type is not None
        self.state, self.doc, self.fields = state, state.info.id, state.doc_type.active
        self.by_id = {event.id: event for event in state.events}
        made = [e for e in alive_events(state.events) if e.kind == "label" and not e.carried_from]
        self.of = {
            name: [
                kept
                for label in labels
                if (kept := as_of_today(label, self.fields[name], ws.unit_history, None))
            ]
            for name, labels in by_field(sorted(made, key=lambda e: e.order), state.doc_type).items()
            if name in self.fields
        }
        self.first = {
            name: first
            for name, labels in self.of.items()
            if (first := next(filter(by_person, labels), None)) and first.how != "adjudicated"
        }
        """The first label that a person gave each cell. An adjudication is picked for its disagreement."""

    def seen_by(self, label: Event) -> set[str]:
        return superseded_by([label], self.by_id)

    def independent(self, name: str) -> list[Event]:
        """One label each from people who had seen the same of others' work, and so not each other's."""
        people = [label for label in self.of[name] if by_person(label) and label.how != "adjudicated"]
        if len({label.annotator for label in people}) < 2:
            return []
        rounds: dict[tuple[str | None, frozenset[str]], dict[str, Event]] = {}
        for label in people:
            seen = (self.by_id[earlier] for earlier in self.seen_by(label) if earlier in self.by_id)
            others = frozenset(e.id for e in seen if e.by_person_here and e.annotator != label.annotator)
            rounds.setdefault((label.text, others), {})[label.annotator] = label
        earliest = next((labels for labels in rounds.values() if len(labels) > 1), {})
        return [earliest[annotator] for annotator in sorted(earliest)]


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
