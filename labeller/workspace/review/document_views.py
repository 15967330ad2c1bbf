"""A document as one annotator may see it. What a view does not hold, no screen can show."""

import hashlib
from dataclasses import dataclass, field

from labeller.core.checks import broken_checks
from labeller.core.document import FrozenText
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.gold import Cell, by_field, cells_of
from labeller.core.guidelines import Guidelines
from labeller.core.marks import DocumentInfo
from labeller.core.predictions import Prediction
from labeller.core.schema import DocumentType, Schema
from labeller.db import log
from labeller.db.derived import Predictions
from labeller.workspace.base import Workspace
from labeller.workspace.counts import decided_fields, fields_left_to
from labeller.workspace.document_states import DocumentState, load_state


@dataclass
class DocumentView:
    """Text, fields, guidelines and the annotator's own work: all that a blind pass may show."""

    id: str
    doc_type: DocumentType
    guidelines: Guidelines
    edition: str | None
    text_hash: str | None
    frozen: FrozenText | None
    cells: dict[str, Cell]
    history: dict[str, list[Event]]
    blind: str | None = None

    def predictions(self, name: str) -> dict[str, Prediction]:
        return {}

    def contradictions(self, name: str) -> list[str]:
        """The broken cross-field checks in which this field's gold takes part."""
        values = {each: cell.value for each, cell in self.cells.items() if cell.state == "gold"}
        return [broken.words for broken in broken_checks(self.doc_type, values) if name in broken.fields]


@dataclass(kw_only=True)
class FullView(DocumentView):
    info: DocumentInfo
    all_predictions: Predictions = field(default_factory=dict)
    unassisted: bool = False
    """Predictions are withheld until every field has been decided."""
    independent: bool = False
    """Other annotators' labels are withheld until this one has decided every field."""

    def predictions(self, name: str) -> dict[str, Prediction]:
        return self.all_predictions.get(name, {})


def in_unassisted_share(schema: Schema, doc: str) -> bool:
    draw = hashlib.sha256(f"{schema.unassisted_seed}\n{doc}".encode()).digest()
    return int.from_bytes(draw[:8]) / 2**64 < schema.unassisted_share


def typed_state(ws: Workspace, doc: str) -> tuple[DocumentState, DocumentType]:
    state = load_state(ws, doc)
    if state is None:
        raise LabellerError(f"{doc} is no longer in this workspace")
    if state.doc_type is None:
        types = "|".join(ws.schema.types)
        raise LabellerError(
            f"{doc} has no document type; give it one with `labeller mark {doc} --type {types}`"
        )
    return state, state.doc_type


def text_of(ws: Workspace, edition: str | None, earlier: DocumentView | None) -> FrozenText | None:
    """`earlier` saves reading the same text again."""
    if earlier and earlier.edition == edition:
        return earlier.frozen
    return log.frozen_text(ws.db, edition) if edition else None


def labels_independently(ws: Workspace, state: DocumentState) -> bool:
    """Whether this annotator shares the document with others, and has fields left in it."""
    assigned = state.info.assigned
    overlap = len(assigned) > 1 and ws.annotator in assigned
    return overlap and bool(fields_left_to(ws.annotator, state, decided_fields(state)))


def is_own_side(ws: Workspace, event: Event) -> bool:
    """Whether it may be seen while labelling independently."""
    return event.annotator == ws.annotator or not event.by_person_here


def open_view(ws: Workspace, doc: str, earlier: DocumentView | None = None) -> FullView:
    state, kind = typed_state(ws, doc)
    info, cells = state.info, state.cells
    events = [event for event in state.events if not event.blind]
    independent = labels_independently(ws, state)
    if independent:
        events = [event for event in events if is_own_side(ws, event)]
        cells = cells_of(events, kind, info.text_hash)
    unassisted = (
        in_unassisted_share(ws.schema, doc)
        and any(cell.state == "unlabelled" for cell in cells.values())
        # Once a prediction has been on screen for this document, hiding the rest would prove nothing.
        and not any(event.runs for event in events)
    )
    return FullView(
        doc,
        kind,
        ws.guidelines,
        info.edition,
        info.text_hash,
        text_of(ws, info.edition, earlier),
        cells,
        by_field(sorted(events, key=lambda event: event.order), kind),
        info=info,
        all_predictions={} if unassisted else state.predictions,
        unassisted=unassisted,
        independent=independent,
    )
