"""All that the log says about a document, worked out."""

from dataclasses import dataclass

from labeller.core.events import Event
from labeller.core.gold import Cell, alive_events
from labeller.core.marks import DocumentInfo
from labeller.core.parts import KeyPath, key_paths
from labeller.core.predictions import Prediction
from labeller.core.schema import DocumentType


@dataclass
class DocumentState:
    info: DocumentInfo
    doc_type: DocumentType | None
    events: list[Event]
    cells: dict[str, Cell]
    predictions: dict[str, dict[str, Prediction]]
    """By field, then by run, oldest run first."""
    fresh_basis: str | None = None
    """Set when the predictions had to be read anew, and so are worth storing."""
    unassisted: bool = False
    """Its predictions are hidden until every field has been decided."""
    independent: bool = False
    """Other annotators' decisions are hidden until this one has decided every field."""

    def decided_fields(self) -> dict[str, set[str]]:
        """For each annotator, the fields that they have labelled or flagged here, in every key."""
        if self.doc_type is None:
            return {}
        paths: dict[tuple[str, str], set[KeyPath]] = {}
        for event in alive_events(self.events):
            if (
                event.how != "imported"
                and (name := self.doc_type.current_names.get(event.field, "")) in self.cells
            ):
                paths.setdefault((event.annotator, name), set()).add(event.key_path)
        decided: dict[str, set[str]] = {}
        for (annotator, name), own in paths.items():
            if () in own or all(
                any(key[: len(path)] == path for path in own) for key in key_paths(self.doc_type.active[name])
            ):
                decided.setdefault(annotator, set()).add(name)
        return decided

    def first_queues(self) -> dict[str, str | None]:
        """By field, the queue that led to its first label. A later label did not choose the cell."""
        if self.doc_type is None or not any(event.queue for event in self.events):
            return {}
        labels = sorted(alive_events(self.events), key=lambda event: event.order, reverse=True)
        return {self.doc_type.current_names.get(e.field, ""): e.queue for e in labels if e.kind == "label"}

    @property
    def assigned_fields(self) -> list[str]:
        """Every field, unless only a sample's cells were assigned."""
        only = self.info.assigned_fields
        if only is None or self.doc_type is None:
            return list(self.cells)
        names = {self.doc_type.current_names.get(name) for name in only}
        return [name for name in self.cells if name in names]

    def fields_left_to(self, annotator: str) -> list[str]:
        """With overlap every assignee labels every field. Without it, any reviewed field is done."""
        alone = len(self.info.assigned) < 2
        mine = self.decided_fields().get(annotator, set())
        return [
            name
            for name in self.assigned_fields
            if name not in mine and not (alone and self.cells[name].reviewed)
        ]
